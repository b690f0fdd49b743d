"""Racing, after Birattari and others (2002): who is clearly behind gets no more runs."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

FEWEST_PAIRS = 4


def laps(seeds: list[int], runs_a_seed: int) -> list[list[int]]:
    """The seeds that a candidate has run by the end of each lap: about twice as many each time."""
    count = math.ceil(FEWEST_PAIRS / runs_a_seed)
    counts = [count << doublings for doublings in range(len(seeds).bit_length())]
    return [*(seeds[:each] for each in counts if each < len(seeds)), seeds]


def clearly_behind(scores: pd.DataFrame) -> set[str]:
    """Of candidates in columns, with a row for each case: those that trail another by a paired,
    one-sided t-test at about 2.5%."""
    cases = len(scores)
    critical = 2 + 4 / (cases - 1)  # within 10% of Student's t from four cases on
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
