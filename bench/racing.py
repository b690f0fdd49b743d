#!/usr/bin/env python3
"""How often `tune` finds the best of 24 variants with racing and without, and with how many runs.

Each repeat has four seeds of its own. The known best has the highest mean over all of them.
"""

import argparse
import tempfile
from typing import Any

import pandas as pd

import e2lab

SPACE = {"k": [4, 8, 12, 16], "t0": [0.3, 1, 3], "weight": ["1", "0.03 + conflicts^3"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=20)
    tables = []
    for repeat in range(parser.parse_args().repeats):
        with tempfile.TemporaryDirectory() as folder:
            flags: dict[str, Any] = dict(
                trials=24, parameters=SPACE, iterations=10_000, quiet=True, sampler_seed=repeat,
                seeds=range(4 * repeat, 4 * repeat + 4), check_seeds=10 ** 6,
                output=f"{folder}/a.h5")
            for race in (True, False):
                trials = e2lab.tune("repair-weighted", race=race, **flags).trials
                tables.append(trials.assign(race=race, won=trials.index == 0))
    table = pd.concat(tables)
    means = table[~table.race].groupby("variant")["mean"].mean().sort_values(ascending=False)
    print(means.head(3).to_string())
    for race, own in table.groupby("race"):
        found = (own[own.won].variant == means.index[0]).sum()
        print(f"race={race}: the best in {found} of {own.won.sum()}, with {own.runs.sum()} runs")


if __name__ == "__main__":
    main()
