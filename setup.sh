#!/usr/bin/env bash
# On Debian or Ubuntu: installs the packages that are missing, and builds into build/.
#   ./setup.sh [CMAKE_OPTION...]        then runs a demonstration grid and writes its report
#   ./setup.sh test [CMAKE_OPTION...]   then runs the tests
set -euo pipefail
cd "$(dirname "$0")"

packages=(g++ cmake ninja-build pkg-config libtbb-dev libxsimd-dev libhdf5-dev libbenchmark-dev
  libcli11-dev nlohmann-json3-dev libtomlplusplus-dev libfmt-dev libboost-dev zlib1g-dev
  coinor-lib{cbc,cgl,clp,osi,coinutils}-dev libbz2-dev liblapack-dev libmuparser-dev)
options=()
job=demonstration
if [[ ${1:-} == test ]]; then
  job=$1
  shift
  packages+=(libgtest-dev libgmock-dev python3-{h5py,pandas,matplotlib,scipy,optuna})
  options+=(-DE2LAB_TESTS=ON)
fi

installed=$(dpkg-query --show --showformat='${db:Status-Status}\n' "${packages[@]}" 2>&1 || true)
if grep -qvx installed <<<"$installed"; then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  for package in "${packages[@]}"; do
    apt-cache show "$package" &>/dev/null && continue
    echo "This system has no package $package. setup.sh needs Debian 12, Ubuntu 24.04 or later;" \
      "on others, use conda as in docs/install.md." >&2
    exit 1
  done
  "${as_root[@]}" apt-get install -qq --no-install-recommends "${packages[@]}"
fi

CMAKE_GENERATOR=Ninja cmake -S . -B build "${options[@]}" "$@"
cmake --build build --parallel "$(nproc)"

if [[ $job == test ]]; then
  ctest --test-dir build --parallel "$(nproc)" --timeout 600 --output-on-failure
else
  build/e2lab grid repair-study --iterations 500000 -o build/demo.h5
  build/e2lab report build/demo.h5 --html build/demo.html --force
  echo "The program is build/e2lab. Open build/demo.html for the report with charts."
fi
