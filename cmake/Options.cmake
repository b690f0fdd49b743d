# e2lab_options: the language level, warnings and instrumentation of every target.

option(E2LAB_TESTS "Build the tests" OFF)
option(E2LAB_BENCHMARKS "Build the benchmarks" OFF)
option(E2LAB_FUZZ "Build the fuzz targets; needs Clang" OFF)
option(E2LAB_WERROR "Treat warnings as errors" OFF)
set(E2LAB_SANITIZE OFF CACHE STRING "ON for the address and undefined-behaviour sanitizers, or thread")

add_library(e2lab_options INTERFACE)
target_include_directories(e2lab_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_features(e2lab_options INTERFACE cxx_std_20)
# A fused multiply-add rounds differently, and a seed must give the same board everywhere.
target_compile_options(e2lab_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off)

if(E2LAB_WERROR)
  target_compile_options(e2lab_options INTERFACE -Werror)
endif()
if(E2LAB_SANITIZE)
  # oneTBB's flow graph casts a task that it has destroyed, which the vptr check would report.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  if(E2LAB_SANITIZE STREQUAL thread)
    set(sanitizers -fsanitize=thread -Wno-tsan)
  endif()
  target_compile_options(e2lab_options INTERFACE ${sanitizers} -fno-omit-frame-pointer)
  target_compile_definitions(e2lab_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(e2lab_options INTERFACE ${sanitizers})
endif()
if(E2LAB_FUZZ)
  target_compile_options(e2lab_options INTERFACE -fsanitize=fuzzer-no-link)
  target_link_options(e2lab_options INTERFACE -fsanitize=fuzzer-no-link)
endif()
