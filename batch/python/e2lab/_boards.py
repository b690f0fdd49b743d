"""The commands that give boards and store no runs."""

import json
import os
import pathlib
import tempfile
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ._board import Board, Numbers
from ._errors import Interrupted
from ._program import Call, call
from ._results import Path


def _rows(ended: Call) -> list[pd.Series]:
    """Each record, with its puzzle's name and a `Board`."""
    rows = []
    for record in ended.records_so_far():
        rows.append(pd.Series(record))
        if "board" in record:
            puzzle = record["puzzle"]
            codes = np.array(record["board"], np.int16).reshape(record["height"], record["width"])
            board = Board.of(puzzle, codes, record["score"])
            rows[-1].at["board"] = board
            rows[-1].at["puzzle"] = puzzle["name"]
    return rows


def polish(*boards: Board | Numbers | Path, **flags: Any) -> pd.Series | pd.DataFrame:
    """A board after `seconds` of searches over its regions, with its `score`, its `start_score` and
    what was `proved`; for several boards, a table of them."""
    ended = call("polish", boards, {**flags, "json": True, "with_instance": True})
    rows = _rows(ended)
    result = rows[0] if len(rows) == 1 else pd.DataFrame(rows)
    if ended.interrupted:
        raise Interrupted(result)
    return result


def exact(**flags: Any) -> pd.Series:
    """The exact search's answer: whether it is `complete`, its `solutions`, and a `board`, whose
    empty cells are -1. With `all`, `boards` has every solution."""
    ended = call("exact", [], {**flags, "json": True, "with_instance": True}, progress=True)
    *solutions, answer = _rows(ended) or [None]
    if answer is not None and flags.get("all"):
        answer = pd.Series({**answer, "boards": [each.board for each in solutions]})
    if ended.interrupted:
        raise Interrupted(answer)
    return answer


@dataclass(frozen=True, eq=False)
class Puzzle:
    """A made-up puzzle, which stands for its file wherever a puzzle is taken."""

    name: str
    path: str
    pieces: Numbers = field(repr=False)
    solution: Board = field(repr=False)
    _scratch: object = field(repr=False)  # keeps a temporary file alive

    def __fspath__(self) -> str:
        return self.path


def generate(size: int | str | tuple[int, int], **flags: Any) -> Puzzle:
    """A solvable puzzle of 8, "12x6" or (12, 6) cells a side. Without `output`, its file lasts as
    long as it does."""
    scratch = tempfile.TemporaryDirectory(prefix="e2lab-")
    path = os.path.abspath(flags.pop("output", None) or flags.pop("o", None)
                           or os.path.join(scratch.name, "puzzle.json"))
    solution = flags.pop("solution", None) or os.path.join(scratch.name, "solution.txt")
    sides = "x".join(map(str, size)) if isinstance(size, (tuple, list)) else size
    call("generate", [], {**flags, "size": sides, "output": path, "solution": solution}).records()
    instance = json.loads(pathlib.Path(path).read_text(encoding="utf-8"))
    # A perfect board comes back from polish at once, and as it is.
    return Puzzle(instance["name"], path, np.array(instance["pieces"], np.int16),
                  polish(solution, puzzle=path).board, scratch)
