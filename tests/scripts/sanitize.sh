#!/usr/bin/env bash
# Runs all tests under the address and undefined-behaviour sanitizers, in build-sanitize/. It needs
# the packages of `./setup.sh test`, and takes longer than all of .ci/run.
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake -S . -B build-sanitize -G Ninja -DE2LAB_TESTS=ON -DE2LAB_SANITIZE=ON \
  -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG="-O1 -g1"
cmake --build build-sanitize --parallel "$(nproc)"
ctest --test-dir build-sanitize --parallel "$(nproc)" --timeout 3600 --output-on-failure
