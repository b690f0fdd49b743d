"""The program's commands as functions. Each takes its command's flags as keywords."""

import os
import tempfile
from typing import Any

import pandas as pd

from ._board import Board, Numbers
from ._errors import InputError, Interrupted
from ._program import Call, call, spelled
from ._results import Path, Results, load


def _stored(command: str, arguments: list[object], flags: dict[str, Any],
            as_json: bool = False) -> tuple[Call, Results | None]:
    """Runs a command into `output`, or into a file that lasts as long as its results do."""
    output = flags.pop("output", None) or flags.pop("o", None)
    scratch = None if output else tempfile.TemporaryDirectory(prefix="e2lab-")
    if scratch:
        output = os.path.join(scratch.name, "results.h5")
    if flags.get("dry_run"):
        [estimate] = call(command, arguments, {**flags, "output": output, "json": True}).records()
        raise InputError(f"a dry run has no results; its estimate is {estimate}")
    ended = call(command, arguments, {**flags, "output": output, "json": as_json}, progress=True)
    results = load(output) if os.path.exists(output) else None
    if results:
        results._scratch = scratch
    return ended, results


def _batch(command: str, arguments: list[object], flags: dict[str, Any]) -> Results:
    ended, results = _stored(command, arguments, flags)
    if ended.interrupted:
        raise Interrupted(results)
    if results is None:
        raise InputError(f"with these keywords, {command} writes no results")
    return results


def grid(study: Path | None = None, **flags: Any) -> Results:
    """Variants x puzzles x seeds, on every core. The same call with the same `output` resumes."""
    return _batch("grid", [] if study is None else [study], flags)


def cas(**flags: Any) -> Results:
    """Perfect frames, then a beam ring by ring."""
    return _batch("cas", [], flags)


def hunt(**flags: Any) -> Results:
    """Rounds of the strongest search, until `seconds`, `rounds`, `target` or an interrupt."""
    return _batch("hunt", [], flags)


def import_runs(table: Path | pd.DataFrame, **flags: Any) -> Results:
    """Adds another solver's runs to `output`, from a file or a DataFrame. `set` gives its fields,
    as in {"variant": "{algo}"}, and `events` takes the lines as each run's progress."""
    if not isinstance(table, pd.DataFrame):
        return _batch("import", [table], flags)
    # As JSON, in which no number can be misread. Paths in it are taken from the present folder.
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl", encoding="utf-8") as file:
        table.to_json(file, orient="records", lines=True, double_precision=15,
                      default_handler=spelled)
        file.flush()
        return _batch("import", [file.name], flags)


def solve(**flags: Any) -> pd.Series:
    """The record of the strongest board within `seconds`, or at `width`, with its `board`."""
    kept = "output" in flags or "o" in flags
    ended, results = _stored("solve", [], flags, as_json=True)
    best = None
    if results and ended.output:
        record = max(ended.records_so_far(), key=lambda each: int(each["score"]))
        if not kept:
            record.pop("repeat", None)  # it names the temporary file
        key = ["variant", "puzzle", "seed", "score"]
        same = (results.runs[key] == [record[name] for name in key]).all(axis=1)
        best = pd.Series({**record, "board": None})
        best.at["board"] = results.board(results.runs.index[same][-1])
    if ended.interrupted:
        raise Interrupted(best)
    return best


def verify(*boards: Board | Numbers | Path, **flags: Any) -> pd.Series | pd.DataFrame:
    """The verdict on a board, its codes, a file or a link; for several boards, a table of them. An
    illegal board is no error: see `legal` and `problems`."""
    rows = call("verify", boards, {**flags, "json": True}, fine=(0, 1)).records()
    return pd.Series(rows[0]) if len(rows) == 1 else pd.DataFrame(rows)
