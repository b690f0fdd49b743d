"""Loads the runs, the curves and the best board of a results file, and plots them.

    python3 analyse.py study.h5 plot.png
"""

import json
import sys

import h5py
import numpy as np
import numpy.typing as npt
import pandas as pd
from matplotlib.figure import Figure


def table(group: h5py.Group) -> pd.DataFrame:
    return pd.DataFrame({name: column.asstr("utf-8")[:] if column.dtype.kind == "S" else column[:]
                         for name, column in group.items()})


def with_run(file: h5py.File, name: str) -> pd.DataFrame:
    """A list of every run, such as events or boards, with each item's row in /runs."""
    counts = file["counts"][name][:]
    return table(file[name]).assign(run=np.repeat(np.arange(len(counts)), counts))


def sides_of(file: h5py.File, run: int, puzzle: str) -> npt.NDArray[np.int64]:
    """A run's board as colours, indexed by row, column and side (up, right, down, left)."""
    instance = json.loads(table(file["puzzles"]).set_index("name").instance[puzzle])
    counts = file["counts/boards"][:]
    codes = file["boards/values"][counts[:run].sum():][:counts[run]]
    sides = [np.roll(instance["pieces"][code // 4], code % 4) for code in codes]
    return np.array(sides).reshape(instance["height"], instance["width"], 4)


def main(results: str, picture: str) -> None:
    with h5py.File(results) as file:
        runs = table(file["runs"])
        events = with_run(file, "events")
        best = runs.score.idxmax()
        sides = sides_of(file, best, runs.puzzle[best])
    print(runs.groupby(["rules", "variant"]).score.describe())
    across = (sides[:, :-1, 1] == sides[:, 1:, 3]) & (sides[:, :-1, 1] > 0)
    down = (sides[:-1, :, 2] == sides[1:, :, 0]) & (sides[:-1, :, 2] > 0)
    print(f"best board: {across.sum() + down.sum()} matched seams")

    figure = Figure(figsize=(9, 5))
    axes = figure.subplots()
    for (rules, variant), arm in runs.groupby(["rules", "variant"]):
        own = events[events.run.isin(arm.index)]
        gains = own.groupby("run").score.diff().fillna(own.score)
        curve = gains.groupby(own.iteration).sum().cumsum() / len(arm)
        axes.step(curve.index + 1, curve.to_numpy(), where="post", label=f"{variant} ({rules})")
    axes.set(xscale="log", xlabel="iteration", ylabel="mean best score")
    axes.legend(fontsize="small")
    figure.savefig(picture)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
