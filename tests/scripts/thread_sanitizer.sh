#!/usr/bin/env bash
# Runs all tests under ThreadSanitizer, and then each search on more threads than most tests use.
# The sanitizer cannot see the locks inside a packaged oneTBB, so this first builds an instrumented
# one from Debian's source package. Needs dpkg-dev. Everything stays in build-threads/.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$PWD/build-threads
sanitize=(-G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG="-O1 -g1"
  -DCMAKE_CXX_FLAGS="-fsanitize=thread -Wno-tsan")

if [[ ! -d $work/tbb ]]; then
  mkdir -p "$work"/apt/{sources,lists/partial}
  sed 's/^Types: deb$/Types: deb-src/' /etc/apt/sources.list.d/debian.sources \
    >"$work/apt/sources/debian.sources"
  apt=(apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$work/apt/sources"
    -o "Dir::State::lists=$work/apt/lists" -o "Dir::Cache=$work/apt")
  (cd "$work/apt" && "${apt[@]}" update && "${apt[@]}" source onetbb)
  cmake -S "$work"/apt/onetbb-*/ -B "$work/tbb-build" "${sanitize[@]}" -DTBB_TEST=OFF \
    -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF -DCMAKE_BUILD_TYPE=Release
  cmake --build "$work/tbb-build"
  cmake --install "$work/tbb-build" --prefix "$work/tbb"
fi

cmake -S . -B "$work/e2lab" "${sanitize[@]}" -DCMAKE_PREFIX_PATH="$work/tbb" -DE2LAB_TESTS=ON \
  -DE2LAB_SANITIZE=thread
cmake --build "$work/e2lab"

export TSAN_OPTIONS=halt_on_error=1
ctest --test-dir "$work/e2lab" --parallel "$(nproc)" --timeout 3600 --output-on-failure
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for command in "grid --seeds 1-3 --iterations 3000" "cas --frames 3 --width 20000" \
  "solve --width 5000" "solve --width 40000" "solve --seconds 5" "hunt --width 500 --rounds 8" \
  "hunt --width 8000 --set kept=2000 --rounds 2 --seed 2 --save-every 0"; do
  # shellcheck disable=SC2086  # the command is several words
  "$work/e2lab/e2lab" $command --threads 4 -q -o "$scratch/${command%% *}.h5" >/dev/null
done
"$work/e2lab/e2lab" generate --size 6x5 -o "$scratch/small.json"
for command in "exact --puzzle $scratch/small.json --all -o $scratch/all.json" \
  "exact --start tests/data/cas-437.txt --free G7:I10 --best" \
  "polish tests/data/cas-437.txt --seconds 10" "polish $scratch/hunt.h5 --seconds 1"; do
  # shellcheck disable=SC2086
  "$work/e2lab/e2lab" $command --threads 4 >/dev/null
done
echo "ThreadSanitizer found nothing."
