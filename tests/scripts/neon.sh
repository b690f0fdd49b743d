#!/usr/bin/env bash
# Builds the kernels' tests for 64-bit Arm and runs them under emulation. Needs Debian's
# g++-aarch64-linux-gnu, qemu-user, googletest and libxsimd-dev.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
gtest=/usr/src/googletest/googletest
ln -s /usr/include/xsimd "$work"
cross=(aarch64-linux-gnu-g++ -std=c++20 -fno-strict-aliasing -I. -isystem "$work"
  -isystem "$gtest" -isystem "$gtest/include")

"${cross[@]}" -O3 -Wall -Wextra -Wno-missing-field-initializers -Werror \
  -DE2LAB_VECTOR_TABLE=neon_kernels -DE2LAB_VECTOR_NAME='"neon"' \
  -c kernels/vector.cpp -o "$work/neon.o"
"${cross[@]}" -O1 -static kernels/{dispatch,scalar}.cpp tests/kernels/*.cpp \
  "$gtest"/src/gtest{-all,_main}.cc "$work/neon.o" -o "$work/tests"
qemu-aarch64 "$work/tests" | tee "$work/log"
grep -q 'OK.*neon' "$work/log"
