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

mkdir -p corpus/{document,table,study,journal}
./e2lab generate --size 4 --pins 2 -o puzzle.json --solution solution.url --force
for format in instance csv pieces; do
  ./e2lab convert puzzle.json --to $format --allow-loss >corpus/document/$format
done
for format in board-json link bucas edges grid course editor; do
  ./e2lab convert solution.url --puzzle puzzle.json --to $format --allow-loss >corpus/document/$format
done
cp ../tests/data/cas-437.txt ../tests/data/misread/* corpus/document
cp corpus/document/{pieces,grid,course,editor} corpus/table
printf 'id,top,right,bottom,left\n1,,,1,2\n2,,,2,1\n3,,,1,2\n4,,,2,1\n' >corpus/table/header
printf 'A 1 12 1 XABX\nB 2 3 0 XBFA\n' >corpus/table/lettered
printf -- '-piece:1,row:0:bottom,column,turn:ccw+1\n6 1 2 0\n4 2 0 3\n' >corpus/table/clues
printf '4\n8\n1\n2 3 6 0\n' | cat - <(tail -n +2 corpus/table/pieces) >corpus/table/hints
cp ../data/studies/*.toml ../data/variants.toml corpus/study

for target in document table study journal; do
  tests/fuzz/fuzz_$target corpus/$target -max_total_time="$seconds" -timeout=10 -print_final_stats=1
done
