#!/usr/bin/env python3
"""Times e2lab beside the reference programs, in turns on one core, and prints median ratios.

Build the reference (github.com/raphael-anjou/eternity2) yourself, with
RUSTFLAGS="-C target-cpu=native", and name those of its programs that you want to compare.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, mean, median
from typing import Any

BREAK_ONE_NODES = 20_000_000
CAS_FRAMES = 5
GRID_RUNS = 32
GRID_ITERATIONS = 100_000


def output_of(*words: object, text: str = "") -> str:
    done = subprocess.run([str(word) for word in words], input=text, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{words[0]} failed: {done.stderr}")
    return done.stdout


def timed(*words: object) -> tuple[str, float]:
    began = time.perf_counter()
    return output_of(*words), time.perf_counter() - began


def result_fields(output: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=(\S+)", output))


def draw_ratios(names: list[str], ratios: list[float], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    order = sorted(range(len(names)), key=ratios.__getitem__)
    axes.bar_label(axes.barh([names[i] for i in order], sorted(ratios)), fmt="%.0f", padding=2)
    axes.set(xlabel="iterations a second, as a multiple of the reference's")
    figure.savefig(path, dpi=90)


class Comparison:
    """Each pair of runs gives the reference's rate, then e2lab's."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.instance = folder / "instance.json"
        self.instance.write_text(self.e2lab("convert", "corners-00", "--to", "instance"))

    def e2lab(self, *words: object, text: str = "") -> str:
        return output_of(self.options.e2lab, *words, text=text)

    def runs(self, *words: object, text: str = "") -> list[dict[str, Any]]:
        lines = self.e2lab(*words, "--json", "--threads", 1, "--isa", self.options.isa, text=text)
        return [json.loads(line) for line in lines.splitlines()]

    def study_run(self, *words: object) -> dict[str, Any]:
        return self.runs("run", "--puzzle", self.instance, "--rules", "study", *words)[0]

    def repair(self, variant: str, seed: int) -> tuple[float, float]:
        """Our side is a whole process: its start, the start boards and the file are all counted."""
        theirs = result_fields(output_of(self.options.run_repair, "--puzzle", self.instance,
                                         "--algo", variant, "--seed", seed, "--budget-s", 0.5))
        _, seconds = timed(self.options.e2lab, "grid", "--variants", variant, "--quiet",
                           "--puzzle", self.instance, "--rules", self.options.rules,
                           "--seeds", f"{seed * GRID_RUNS + 1}-{(seed + 1) * GRID_RUNS}",
                           "--iterations", GRID_ITERATIONS, "--threads", 1,
                           "--isa", self.options.isa, "-o", self.folder / f"{variant}-{seed}.h5")
        return float(theirs["ips"]), GRID_RUNS * GRID_ITERATIONS / seconds

    def break_one(self, _seed: int) -> tuple[float, float]:
        theirs = result_fields(output_of(self.options.run_dfs, "--puzzle", self.instance,
                                         "--algo", "break-1", "--max-nodes", BREAK_ONE_NODES))
        ours = self.study_run("--set", f"start=dfs({BREAK_ONE_NODES})", "--set", "destroy=none")
        return float(theirs["nps"]), BREAK_ONE_NODES / ours["seconds"]

    def cas(self, seed: int) -> tuple[float, float]:
        output, seconds = timed(self.options.cas_annular, CAS_FRAMES, 0, 1024, 1)
        links = [frame["url"] for frame in json.loads(output)["cas"]["frames"]]
        ours = self.runs("cas", "--frames-from", "-", "-o", self.folder / f"{seed}.h5",
                         text="\n".join(links))
        if not all(row["board_edges"] in links[row["frame"]] for row in ours):
            sys.exit("the CAS boards differ")
        return CAS_FRAMES / seconds, 1 / mean(row["seconds"] for row in ours)

    def ratio(self, name: str, pair: Callable[[int], tuple[float, float]]) -> float:
        rates = [pair(seed) for seed in range(1, self.options.rounds + 1)]
        ratio = median(ours / theirs for theirs, ours in rates)
        theirs, ours = (median(column) for column in zip(*rates))
        print(f"{name:30}{theirs:14,.1f}{ours:14,.1f}{ratio:9.1f}x", flush=True)
        return ratio

    def compare_repair(self) -> None:
        listed = self.e2lab("variants", "repair-study", "--json").splitlines()
        names = [json.loads(line)["name"] for line in listed]
        ratios = [self.ratio(name, partial(self.repair, name))
                  for name in names if name != "start-dfs"]
        print(f"{'repair, geometric mean':58}{geometric_mean(ratios):9.1f}x")
        print(f"{'repair, slowest':58}{min(ratios):9.1f}x")
        if self.options.picture:
            draw_ratios([name for name in names if name != "start-dfs"], ratios,
                        self.options.picture)

    def compare_beams(self, puzzle: str, width: int) -> None:
        pieces = self.folder / "pieces.csv"
        pieces.write_text(self.e2lab("convert", puzzle, "--to", "csv"))
        rounds = []
        for seed in range(1, self.options.rounds + 1):
            output, seconds = timed(self.options.producer_trie, pieces, "--order", "comb:14",
                                    "--beam", width, "--tol", 0, "--seed", seed, "--threads", 1)
            [theirs] = csv.DictReader(output.splitlines())
            [ours] = self.runs("solve", "--puzzle", puzzle, "--seed", seed, "--seconds", seconds)
            rounds.append((seconds, int(theirs["score"]), ours["score"]))
        seconds, their_mean, our_mean = (mean(column) for column in zip(*rounds))
        print(f"{f'{puzzle}, score in {seconds:.2f} s':30}{their_mean:14.1f}{our_mean:14.1f}",
              flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--e2lab", default="build/e2lab", metavar="PATH")
    for program in ("run-repair", "run-dfs", "cas-annular", "producer-trie"):
        parser.add_argument(f"--{program}", metavar="PATH")
    parser.add_argument("--widths", type=int, nargs="+", default=[256, 2048],
                        help="of producer_trie; solve then gets the time that it took")
    parser.add_argument("--picture", metavar="PNG", help="draw the repair ratios there")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--isa", default="auto")
    parser.add_argument("--rules", default="study", help="of e2lab's repair grids")
    options = parser.parse_args()
    if not (options.run_repair or options.run_dfs or options.cas_annular or options.producer_trie):
        parser.error("name at least one reference program")

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(options, Path(folder))
        print(f"{'':30}{'reference':>14}{'e2lab':>14}{'ratio':>10}")
        if options.run_repair:
            comparison.compare_repair()
        if options.run_dfs:
            comparison.ratio("break-1, nodes a second", comparison.break_one)
        if options.cas_annular:
            comparison.ratio("CAS, frames a second", comparison.cas)
        if options.producer_trie:
            for puzzle in ("official", "official-centre"):
                for width in options.widths:
                    comparison.compare_beams(puzzle, width)


if __name__ == "__main__":
    main()
