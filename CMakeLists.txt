cmake_minimum_required(VERSION 3.22)
# C is for FindHDF5 alone.
project(e2lab VERSION 1.3.0 LANGUAGES C CXX
  DESCRIPTION "Fast, seeded, repeatable experiments on Eternity II")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# A unity build parses the libraries' headers a few times, and not once for each of our files.
option(CMAKE_UNITY_BUILD "Compile many source files as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Options.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Kernels.cmake)

add_subdirectory(src)
add_subdirectory(batch)
include(cmake/Install.cmake)

if(E2LAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(E2LAB_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(E2LAB_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
