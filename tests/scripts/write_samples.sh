#!/usr/bin/env bash
# Writes the results files and journals that tests/cli/test_compatibility.py keeps of a format
# version, each with the CSV that its writer exports from it. Run it with the release that began
# that version:
#   tests/scripts/write_samples.sh build/e2lab tests/data/version-2.tar.xz
set -euo pipefail

e2lab=$(realpath "${1:?name the e2lab program}")
archive=$(realpath "${2:?name the archive to write}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$e2lab" generate --size 8x7 --pins 2 -o puzzle.json
cat >study.toml <<'END'
puzzles = "puzzle.json"
rules = ["legal", "study"]
iterations = 300
variants = ["greedy-mismatch", "a", "b", "c", "d", "e", "f", "g", "h"]
variant = [
  { name = "a", parent = "start-random", set = { destroy = "random", repair = "jitter", accept = "anneal", restart = "kick(50)" } },
  { name = "b", parent = "start-rare", set = { destroy = "band", accept = "late", restart = "revert(50)" } },
  { name = "c", parent = "start-dfs", set = { destroy = "component", accept = "strict" } },
  { name = "d", parent = "cas-baseline" },
  { name = "e", parent = "cas-alns", set = { start = "cas(width=32, rings=2)" } },
  { name = "f", parent = "repair-exact", set = { start = "cas(width=32, shell=guided)" } },
  { name = "g", parent = "guided", set = { width = 300, destroy = "scattered", repair = "assignment" } },
  { name = "h", parent = "accept-anneal", seconds = 0.002 },
]
END

# A grid that was killed: seed 1 is in the file, and some later runs are in the journal alone.
"$e2lab" grid study.toml --seeds 1 -q -o killed.h5
"$e2lab" grid study.toml --seeds 1-200 --threads 1 --json -q -o killed.h5 | head -n 25 >/dev/null || true
[[ -s killed.h5.journal ]]

for seed in 1 2; do
  "$e2lab" solve --seconds 0.2 --seed $seed --threads 1 -q -o solve-$seed.h5 >/dev/null
done
"$e2lab" cas --puzzle puzzle.json --shell guided --width 16 --frames 2 -q -o shell.h5

# Release 1.0.0, which began version 1, has neither of these.
if "$e2lab" hunt --help &>/dev/null; then
  "$e2lab" hunt --puzzle puzzle.json --width 64 --rounds 3 -q -o hunt.h5 >/dev/null
  "$e2lab" generate --size 6x5 --colours 7 -o small.json
  "$e2lab" exact --puzzle small.json --count --shard 0/2 -o half.json >/dev/null
fi

# From format version 3 on.
if "$e2lab" import --help &>/dev/null; then
  "$e2lab" hunt --start hunt.h5 --keep-rows 3 --width 64 --rounds 2 -q -o kinds.h5 >/dev/null
  "$e2lab" polish hunt.h5 --seconds 0.01 -q -o kinds.h5 >/dev/null
  "$e2lab" run --iterations 99 --set 'destroy=adaptive(pool=[band, window(weight=a + ring)])' \
    --set 'accept=formula(exp(gain))' -o kinds.h5 >/dev/null
  printf 'variant,puzzle,seed,seconds,score\nother,official,1,60,440\n' |
    "$e2lab" import - -o kinds.h5 >/dev/null
fi

for file in *.h5; do "$e2lab" export "$file" --format csv >"${file%.h5}.csv"; done
tar --create --xz --owner=0 --group=0 --file "$archive" -- *
