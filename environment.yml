# For building without root; docs/install.md has the commands.
name: e2lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - tbb-devel
  - xsimd
  - hdf5
  - cli11
  - nlohmann_json
  - tomlplusplus
  - fmt
  - libboost-headers
  - coin-or-cbc
  - muparser
  - zlib
  # Tests, benchmarks and analysis.
  - gtest
  - gmock
  - benchmark
  - h5py
  - pandas
  - matplotlib-base
  - scipy
  - optuna
