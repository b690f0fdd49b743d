#!/usr/bin/env python3
"""Times pairs of whole e2lab commands in turns, and prints the median ratio of each pair."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

GRID = "grid --puzzle corners-00 --rules study --iterations 100000 -o OUT --quiet"
FRAMES = "cas -o OUT --quiet --frames"

Command = list[str]
Pair = tuple[str, Command, Command]


def seconds_of(command: Command) -> float:
    with tempfile.TemporaryDirectory() as folder:
        words = [str(Path(folder) / "out.h5") if word == "OUT" else word for word in command]
        began = time.perf_counter()
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began


def repair_variants(program: str) -> list[str]:
    lines = subprocess.check_output([program, "variants", "repair-study", "--json"], text=True)
    names = [json.loads(line)["name"] for line in lines.splitlines()]
    return [name for name in names if name != "start-dfs"]


def against_release(program: str, release: str, work: str) -> Iterator[Pair]:
    names = repair_variants(program)
    jobs = {
        "grids": {name: f"{GRID} --variants {name} --seeds 1-32" for name in names},
        "legal": {name: f"{GRID.replace('study', 'legal')} --variants {name} --seeds 1-32"
                  for name in names},
        # A run's speed depends on its seed, so several run one after another, each in no group.
        "runs": {name: f"run --variant {name} --puzzle corners --iterations 100000"
                 for name in [*names, "repair-best"]},
        "beams": {"cas --frames 1000": f"{FRAMES} 1000",
                  "solve --width 200000": "solve --width 200000"}}[work]
    for name, job in jobs.items():
        words = [*job.split(), "--threads", "1"]
        yield name, [release, *words], [program, *words]


def two_threads(program: str) -> Iterator[Pair]:
    jobs = {"a grid": f"{GRID} --variants greedy-mismatch,random-destroy --seeds 1-128",
            "2000 frames": f"{FRAMES} 2000",
            "a guided beam, width 500000": "solve --width 500000",
            "a ring beam, width 1000000": f"{FRAMES} 1 --width 1000000"}
    for name, job in jobs.items():
        words = [program, *job.split(), "--threads"]
        yield name, [*words, "1"], [*words, "2"]


def instruction_sets(program: str, narrow: str, wide: str) -> Iterator[Pair]:
    for name in repair_variants(program):
        words = [program, *f"{GRID} --variants {name} --seeds 1-64 --threads 1 --isa".split()]
        yield name, [*words, narrow], [*words, wide]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--e2lab", default="build/e2lab", metavar="PATH")
    parser.add_argument("--rounds", type=int, default=5)
    kind = parser.add_mutually_exclusive_group(required=True)
    kind.add_argument("--release", metavar="PATH", help="against an earlier e2lab")
    kind.add_argument("--threads", action="store_true", help="two threads against one")
    kind.add_argument("--isa", nargs=2, metavar=("NARROW", "WIDE"), help="on the grid")
    parser.add_argument("--work", choices=["grids", "legal", "runs", "beams"], default="grids",
                        help="with --release")
    options = parser.parse_args()

    if options.release:
        pairs = against_release(options.e2lab, options.release, options.work)
    elif options.threads:
        pairs = two_threads(options.e2lab)
    else:
        pairs = instruction_sets(options.e2lab, *options.isa)
    ratios = []
    for name, slow, fast in pairs:
        ratios.append(median(seconds_of(slow) / seconds_of(fast) for _ in range(options.rounds)))
        print(f"{name:36}{ratios[-1]:6.2f}x", flush=True)
    if not options.threads:
        print(f"{'geometric mean':36}{geometric_mean(ratios):6.2f}x")


if __name__ == "__main__":
    main()
