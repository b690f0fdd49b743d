"""Results files as tables."""

import json
import os
import pathlib
import tempfile
import warnings
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ._board import Board, Numbers
from ._errors import FileError, InputError, ProgramNotFound
from ._program import call
from ._recipes import settings_of
from ._snapshot import NEWEST_FORMAT, Column, Snapshot

Path = str | os.PathLike[str]

KEY = ["variant", "puzzle", "seed", "rules", "frame", "revision"]
FIGURES = ["score", "rim_faults", "start_score", "lift", "iterations", "last_best_iter",
           "accept_rate", "mean_destroy", "restarts", "seconds", "iters_per_sec", "isa"]
BUDGET = ["iterations", "seconds", "target", "stall", "target_percent", "target_less"]


def checked_as(runs: pd.DataFrame, check: str) -> pd.Series:
    """Which runs are "unverified", for lack of a board, or have a "partial" one."""
    return runs.get("score_check", pd.Series("", runs.index)) == check


def _rewritten(paths: list[str], first_row: int = 0) -> Snapshot:
    """The runs from that row on, with those of the journals, as the program reads them."""
    with tempfile.TemporaryDirectory() as folder:
        copy = os.path.join(folder, "copy.h5")
        try:
            call("merge", paths, {"from_row": first_row, "keep_apart": True, "output": copy,
                                  "json": True}).records()
        except InputError as error:
            raise FileError(str(error)) from None
        return Snapshot(copy, paths[0])


def _snapshots(paths: list[str]) -> list[Snapshot]:
    """A file, and then the runs that only its journal has. The program joins several files, and
    migrates an old one."""
    if len(paths) > 1:
        return [_rewritten(paths)]
    [path] = paths
    journal = os.path.realpath(path) + ".journal"
    had_journal = os.path.exists(journal)
    published = Snapshot(path, path)
    finished = not had_journal and not os.path.exists(journal)
    if published.version == NEWEST_FORMAT:
        return [published] if finished else [published, _rewritten(paths, published.rows)]
    try:
        return [_rewritten(paths)]
    except ProgramNotFound:
        if finished:
            return [published]  # as it was stored, without the later columns
        raise


def _joined(tables: list[dict[str, Column]]) -> dict[str, Column]:
    if len(tables) == 1:
        return dict(tables[0])
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[-1]}


def _variants_of(snapshot: Snapshot) -> pd.DataFrame:
    table = pd.DataFrame(snapshot.variants).rename(
        columns={"name": "variant", **{name: f"budget.{name}" for name in BUDGET}})
    return table.join(pd.DataFrame([settings_of(recipe) for recipe in table.recipe]))


def _puzzles_of(snapshot: Snapshot, instances: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(snapshot.puzzles).drop(columns="instance")
    table = table.rename(columns={"name": "puzzle"})
    table["max_score"] = 2 * table.width * table.height - table.width - table.height
    table["colours"] = [len(np.unique([*each["pieces"], [0] * 4])) - 1 for each in instances]
    table["pins"] = [len(each["hints"]) for each in instances]
    table["pieces"] = [each["pieces"] for each in instances]
    table["cohort"] = [f"{each.width}x{each.height}, {each.colours} colours, {each.pins} pins"
                       + (", official pieces" if getattr(each, "official", 0) else "")
                       for each in table.itertuples()]
    return table


class Results:
    """The runs of some files. The index of `runs` is the `run` of `events` and `rings`, and the
    place in `boards`."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = [os.path.abspath(path) for path in paths]
        self._parts = _snapshots(paths)
        self._scratch: object = None  # keeps a temporary file alive
        self.variants = _variants_of(self._parts[-1])
        self._instances = [json.loads(text) for text in self._parts[-1].puzzles["instance"]]
        self.puzzles = _puzzles_of(self._parts[-1], self._instances).set_index("puzzle")
        columns = _joined([part.runs for part in self._parts])
        if not {*KEY, *FIGURES} <= set(columns):
            raise FileError(f"{paths[0]}: it is damaged: /runs lacks some of its columns")
        ordered = {**dict.fromkeys(KEY + FIGURES), **columns, **self._details(columns)}
        self.runs = pd.DataFrame(ordered, copy=False)
        for flag in self.runs.columns.intersection(["near_copy", "optimal"]):
            self.runs[flag] = self.runs[flag].astype("boolean")

    def __getstate__(self) -> dict[str, Any]:
        """A temporary file goes along, since it ends with the process that made it."""
        contents = pathlib.Path(self.paths[0]).read_bytes() if self._scratch else None
        return {**vars(self), "_scratch": contents}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if state["_scratch"] is not None:
            self._scratch = scratch = tempfile.TemporaryDirectory(prefix="e2lab-")
            self.paths = [os.path.join(scratch.name, "results.h5")]
            pathlib.Path(self.paths[0]).write_bytes(state["_scratch"])

    def _details(self, runs: dict[str, Column]) -> dict[str, Column]:
        """What each run's variant and puzzle say about it."""
        codes, names = pd.factorize(runs["variant"])
        variant = np.full(len(codes), -1)
        for revision in np.unique(runs["revision"]):
            own = self.variants[self.variants.revision == revision]
            places = np.append(own.index, -1)[pd.Index(own.variant).get_indexer(names)]
            variant = np.where(runs["revision"] == revision, places[codes], variant)
        puzzle = self.puzzles.index.get_indexer(runs["puzzle"])
        if (variant < 0).any() or (puzzle < 0).any():
            raise FileError(f"{self.paths[0]}: it is damaged: a run is not in its catalog")
        kinds = np.array([f"{cohort}, {rules} rules{frames}" for cohort in self.puzzles.cohort
                          for rules in ("legal", "study") for frames in ("", ", from frames")],
                         object)
        cohort = kinds[4 * puzzle + 2 * (runs["rules"] == "study") + (runs["frame"] >= 0)]
        activity = np.asarray(self.variants.get("activity", ["study"] * len(self.variants)), object)
        alone = (activity != "study")[variant]
        cohort[alone] = activity[variant[alone]] + " on " + runs["puzzle"][alone]
        hidden = {"variant", "revision", "change", "about", "recipe", "board", "kind", "swept",
                  "activity"}
        return {"cohort": cohort,
                "max_score": self.puzzles.max_score.to_numpy()[puzzle],
                **{name: column.to_numpy()[variant] for name, column in self.variants.items()
                   if name not in hidden}}

    def _list_table(self, lists: list[tuple[Column, dict[str, Column]]],
                    first: list[str]) -> pd.DataFrame:
        run = np.repeat(self.runs.index.to_numpy(), np.concatenate([part[0] for part in lists]))
        items = _joined([part[1] for part in lists])
        return pd.DataFrame({"run": run, **{name: self.runs[name].to_numpy()[run] for name in KEY},
                             **{name: items[name] for name in [*first, *items]}}, copy=False)

    @cached_property
    def events(self) -> pd.DataFrame:
        """Each run's start board, and then each new best score."""
        events = self._list_table([part.events for part in self._parts], ["iteration", "seconds"])
        if self.runs.iterations.hasnans:
            events["iteration"] = events.iteration.mask(events.run.map(self.runs.iterations.isna()))
        return events

    @cached_property
    def rings(self) -> pd.DataFrame:
        """Each ring that CAS filled."""
        return self._list_table([part.rings for part in self._parts], ["ring", "pool"])

    def _codes(self, run: int, puzzle: Any) -> Numbers:
        row = int(self.runs.index[run])
        for part in self._parts:
            if row < part.rows:
                break
            row -= part.rows
        ends, values = part.boards
        codes: Numbers = values[ends[row - 1] if row > 0 else 0:ends[row]]
        if codes.size == 0:
            return np.full((puzzle.height, puzzle.width), -1, np.int16)
        return codes.reshape(puzzle.height, puzzle.width)

    @cached_property
    def boards(self) -> Numbers | list[Numbers]:
        """Each run's codes, as in `Board`: one array, or a list if the sizes differ. A score that
        was imported without a board has -1 in every cell."""
        sizes = self.puzzles[["height", "width"]].drop_duplicates().to_numpy()
        if len(sizes) == 1 and not checked_as(self.runs, "unverified").any():
            codes: Numbers = np.concatenate([part.boards[1] for part in self._parts])
            return codes.reshape(-1, *sizes[0])
        puzzles = {puzzle.Index: puzzle for puzzle in self.puzzles.itertuples()}
        each = [self._codes(run, puzzles[name]) for run, name in enumerate(self.runs.puzzle)]
        return np.array(each) if len(sizes) == 1 else each

    def board(self, run: int | None = None) -> Board:
        """One run's best board. Without `run`, the best of all, and a legal one if there is one."""
        with_board = self.runs[~checked_as(self.runs, "unverified")]
        if run is None:
            whole = with_board[~checked_as(with_board, "partial")]
            if whole.empty:
                raise InputError("there is no run with a whole board yet")
            legal = whole[whole.rim_faults == 0]
            run = int((whole if legal.empty else legal).score.idxmax())
        if self.runs.index[run] not in with_board.index:
            raise InputError(f"run {run} is an unverified score, imported without a board")
        puzzle = self.puzzles.loc[self.runs.puzzle.iloc[run]]
        instance = self._instances[self.puzzles.index.get_loc(puzzle.name)]
        return Board.of({**instance, "name": puzzle.name}, self._codes(run, puzzle),
                        int(self.runs.score.iloc[run]))

    def report(self, **flags: object) -> pd.DataFrame:
        """The program's statistics of the files as they are now, a row for each variant and cohort.
        Its warnings become Python's."""
        rows = call("report", self.paths, {**flags, "json": True}).records()
        for warning in rows.pop()["warnings"] if rows and "warnings" in rows[-1] else []:
            warnings.warn(warning, stacklevel=2)
        return pd.DataFrame(rows)

    def __repr__(self) -> str:
        return f"<e2lab.Results: {len(self.runs)} runs of {len(self.variants)} variants>"


def load(*paths: Path | list[Path]) -> Results:
    """Reads results files, finished or not, as one. A run that is in several counts once, and
    variants that conflict are kept apart, under names with their files'."""
    names = [os.fspath(path) for given in paths
             for path in (given if isinstance(given, (list, tuple)) else [given])]
    if not names:
        raise InputError("name at least one results file")
    return Results(names)
