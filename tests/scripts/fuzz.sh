#!/usr/bin/env bash
# Fuzzes each parser under the sanitizers, for that many seconds (default 180). Needs Clang and its
# runtime (Debian: clang, libclang-rt-dev). Findings and the corpus stay in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-180}

cmake -S . -B build-fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_CXX_FLAGS_DEBUG="-O1 -gline-tables-only" -DE2LAB_FUZZ=ON -DE2LAB_SANITIZE=ON
cmake --build build-fuzz
cd build-fuzz

mkdir -p corpus/{document,study,journal}
./e2lab generate --size 4 --pins 2 -o puzzle.json --solution solution.url --force
for format in instance csv pieces; do
  ./e2lab convert puzzle.json --to $format --allow-loss >corpus/document/$format
done
for format in board-json link bucas edges grid; do
  ./e2lab convert solution.url --puzzle puzzle.json --to $format --allow-loss >corpus/document/$format
done
cp ../tests/data/cas-437.txt corpus/document
cp ../data/studies/*.toml ../data/variants.toml corpus/study

for target in document study journal; do
  tests/fuzz/fuzz_$target corpus/$target -max_total_time="$seconds" -timeout=10 -print_final_stats=1
done
