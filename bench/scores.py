#!/usr/bin/env python3
"""`solve` against another e2lab with a multiple of its time, in pairs, each on one core."""

import argparse
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from statistics import mean, stdev


def score_of(program: str, puzzle: str, seed: int, seconds: float) -> int:
    words = ["--puzzle", puzzle, f"--seed={seed}", f"--seconds={seconds}", "--threads=1"]
    record = json.loads(subprocess.check_output([program, "solve", *words, "-q", "--json"]))
    return int(record["score"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", metavar="PATH", help="the earlier e2lab")
    parser.add_argument("puzzles", nargs="*", default=[f"corners-0{n}" for n in range(10)])
    parser.add_argument("--e2lab", default="build/e2lab", metavar="PATH")
    parser.add_argument("--seconds", type=float, default=0.5)
    parser.add_argument("--times", type=float, default=3, help="as long for the earlier one")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()

    def pair(number: int) -> tuple[int, int]:
        case = options.puzzles[number % len(options.puzzles)], 3001 + number
        return (score_of(options.e2lab, *case, options.seconds),
                score_of(options.release, *case, options.times * options.seconds))

    with ThreadPoolExecutor(options.jobs) as pool:
        ours, earlier = zip(*pool.map(pair, range(options.pairs)))
    leads = [one - other for one, other in zip(ours, earlier)]
    print(f"{mean(ours):.2f} against {mean(earlier):.2f}: {mean(leads):+.2f}, with a standard "
          f"error of {stdev(leads) / len(leads) ** 0.5:.2f}")


if __name__ == "__main__":
    main()
