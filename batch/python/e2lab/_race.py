"""Racing, after Birattari and others (2002): who is clearly behind gets no more runs."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

FEWEST_PAIRS = 4


def laps(seeds: list[int], runs_a_seed: int) -> list[list[int]]:
    """The seeds that a candidate has run by the end of each lap: about half as many again."""
    counts = [math.ceil(FEWEST_PAIRS / runs_a_seed)]
    while counts[-1] < len(seeds):
        counts.append(math.ceil(1.5 * counts[-1]))
    return [seeds[:count] for count in counts]


def clearly_behind(scores: pd.DataFrame) -> set[str]:
    """Of candidates in columns, with a row for each case: those that trail another by a paired,
    one-sided t-test at 5%."""
    cases = len(scores)
    # Student's t, within 2% from four cases on.
    critical = 1.645 + 1.52 / (cases - 1) + 1.42 / (cases - 1) ** 2
    table = scores.to_numpy(float)
    behind = set()
    for column, name in enumerate(scores.columns):
        leads = table - table[:, [column]]
        errors = leads.std(axis=0, ddof=1) / math.sqrt(cases)
        if np.any(leads.mean(axis=0) > critical * errors):
            behind.add(name)
    return behind


def race(entrants: list[str], schedule: list[list[int]],
         run: Callable[[list[str], list[int]], pd.DataFrame]) -> pd.DataFrame:
    """`run` gives those candidates those seeds, and returns every score so far: a column for each
    candidate, also earlier ones, and a row for each case, whose index begins with its seed."""
    for seeds in schedule:
        scores = run(entrants, seeds)
        if seeds == schedule[-1]:
            break
        behind = clearly_behind(scores.loc[seeds].dropna(axis=1))
        entrants = [name for name in entrants if name in scores and name not in behind]
        if not entrants:
            break
    return scores
