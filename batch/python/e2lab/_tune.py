"""Tuning a variant with Optuna (Akiba and others, 2019), whose candidates race."""

import functools
import hashlib
import json
import os
import pathlib
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from . import _race
from ._commands import grid
from ._errors import Error, InputError
from ._program import call, plain, spelled
from ._recipes import operators_of
from ._results import Path, Results
from ._space import Range, Settings, Space, Wanted

LONGEST_NAME = 128
# Fixed, as the candidates depend on it and must not depend on the machine.
BATCH = 4
MOST_FRUITLESS_BATCHES = 20


def _toml(value: object) -> str:
    # A JSON string, number or list is a TOML one too.
    return json.dumps(value, ensure_ascii=False)


def _variant_table(name: str, parent: str, settings: Mapping[str, object]) -> str:
    pairs = ", ".join(f"{key if key.isalnum() else _toml(key)} = {_toml(value)}"
                      for key, value in settings.items())
    return f"[[variant]]\nname = {_toml(name)}\nparent = {_toml(parent)}\nset = {{ {pairs} }}\n"


def _named_after(stem: str, settings: Iterable[str]) -> str:
    name = stem + "".join("/" + "".join(each.split()).replace(",", ";") for each in settings)
    if len(name.encode()) <= LONGEST_NAME:
        return name
    return f"{stem[:LONGEST_NAME // 5]}/{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _seed_list(seeds: int | str | Iterable[int]) -> list[int]:
    try:
        ends = [[int(end) for end in item.split("-")] for item in spelled(seeds).split(",")]
    except ValueError:
        raise InputError(f"seeds are such as range(1, 5) or '1-4', and not {seeds!r}") from None
    return sorted({seed for pair in ends for seed in range(pair[0], pair[-1] + 1)})


@dataclass(repr=False)
class Tuned:
    """The winner, and how it did against its parent on fresh seeds."""

    name: str
    settings: Settings
    toml: str
    check: pd.Series
    trials: pd.DataFrame
    results: Results
    study: str

    def save(self, path: Path) -> None:
        """Writes `study`, which `grid` runs."""
        pathlib.Path(path).write_text(self.study, encoding="utf-8")

    def __repr__(self) -> str:
        check = self.check
        return (f"{self.toml}# Against {check.against} on fresh seeds: {check.verdict}, "
                f"{check.difference:+.2f} over {check.pairs:.0f} pairs.\n")


class _Runner:
    """Runs the parent and its children into one results file."""

    def __init__(self, variant: str, fixed: Mapping[str, object], study: Path | None,
                 flags: dict[str, Any]) -> None:
        self.parent = _named_after(variant, (f"{key}={spelled(value)}"
                                             for key, value in fixed.items()))
        self._head = _variant_table(self.parent, variant, fixed) if fixed else ""
        self._study, self._flags = study, flags

    def name_of(self, settings: Settings) -> str:
        return _named_after(f"{self.parent}-tuned", (
            f"{key.split('.')[-1]}={value if isinstance(value, str) else format(value, '.12g')}"
            for key, value in settings.items()))

    def run(self, children: Iterable[Settings], seeds: list[int]) -> Results:
        named = {self.name_of(settings): settings for settings in children}
        with tempfile.TemporaryDirectory() as folder:
            trials = os.path.join(folder, "tune.toml")
            with open(trials, "w", encoding="utf-8") as file:
                file.write(f"variants = {_toml([self.parent, *named])}\n{self._head}")
                file.writelines(_variant_table(name, self.parent, settings)
                                for name, settings in named.items())
            return grid(self._study or trials, **{
                **self._flags, "seeds": seeds, "quiet": True,
                "variants_from": trials if self._study else None})


def _suggest(trial: Any, label: str, of: Range) -> Any:
    if of.words:
        return trial.suggest_categorical(label, of.words)
    if of.whole:
        return trial.suggest_int(label, int(of.least), int(of.most), log=of.least > 0)
    return of.rounded(trial.suggest_float(label, of.least, of.most, log=of.least > 0))


def _scores(results: Results, seeds: list[int], puzzles: set[str]) -> pd.DataFrame:
    """A row for each case and a column for each variant, at its newest revision."""
    runs = results.runs
    runs = runs[runs.seed.isin(seeds) & runs.puzzle.isin(puzzles)
                & (runs.revision == runs.groupby("variant").revision.transform("max"))]
    return runs.pivot(index=["seed", "puzzle", "rules", "frame"], columns="variant", values="score")


class _Search:
    """Optuna's study. Only the runs are stored, so a search resumes by starting again: it asks for
    the same runs in the same order, and those that the file has cost nothing."""

    def __init__(self, optuna: Any, runner: _Runner, seeds: list[int], wanted: Wanted,
                 sampler_seed: int, races: bool) -> None:
        self.runner, self._optuna = runner, optuna
        results = runner.run([], seeds)
        parent = results.variants[results.variants.variant == runner.parent].iloc[-1]
        self._puzzles = set(results.runs[results.runs.variant == runner.parent].puzzle)
        self._scores = _scores(results, seeds, self._puzzles)[[runner.parent]].dropna()
        self._laps = _race.laps(seeds, len(self._scores) // len(seeds)) if races else [seeds]
        sizes = results.puzzles.loc[sorted(self._puzzles)]
        self._space = Space(parent.recipe, wanted, {
            "cells": (sizes.width * sizes.height).min(), "rows": sizes.height.min(),
            "columns": sizes.width.min()})
        self.tried: dict[str, Settings] = {}
        self.refusal = ""
        self._study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(
            seed=sampler_seed, multivariate=True, group=True))

    def _run(self, children: list[Settings], seeds: list[int]) -> None:
        try:
            scores = _scores(self.runner.run(children, seeds), seeds, self._puzzles)
        except InputError as error:
            # Values that are each in range may make no sense together; find out whose.
            self.refusal = str(error)
            for child in children if len(children) > 1 else []:
                self._run([child], seeds)
            self.runner.run([], seeds)  # raises if no child was at fault
            return
        # The file may be further on. To see those runs now would change who is dropped.
        named = {self.runner.name_of(settings): settings for settings in children}
        self._scores = pd.concat([self._scores.drop(columns=list(named), errors="ignore"),
                                  scores[list(named)].reindex(self._scores.index)], axis=1)
        self.tried.update(named)

    def _lead(self, name: str) -> float:
        """Over the parent, which puts candidates with few runs on one scale with the others."""
        return float((self._scores[name] - self._scores[self.runner.parent]).mean())

    def table(self) -> pd.DataFrame:
        """The best of those that ran every lap comes first."""
        scores = self._scores
        table = pd.DataFrame([
            {"variant": name, **settings, "mean": scores[name].mean(), "lead": self._lead(name),
             "runs": scores[name].count()} for name, settings in self.tried.items()])
        return table.sort_values(["runs", "lead", "variant"], ascending=[False, False, True],
                                 ignore_index=True)

    def try_batch(self, most: int) -> None:
        """Proposes a whole batch even for fewer, so that more `trials` keep the earlier ones."""
        trials = [self._study.ask() for _ in range(BATCH)]
        children = [self._space.candidate(functools.partial(_suggest, trial)) for trial in trials]
        names = [self.runner.name_of(settings) for settings in children]
        new = {name: settings for name, settings in zip(names, children) if name not in self.tried}

        def run(entrants: list[str], seeds: list[int]) -> pd.DataFrame:
            self._run([new[name] for name in entrants], seeds)
            return self._scores[list(self.tried)]

        if new:
            _race.race(list(new)[:most], self._laps, run)
        for trial, name in zip(trials, names):
            if name in self.tried:
                self._study.tell(trial, self._lead(name))
            else:
                self._study.tell(trial, state=self._optuna.trial.TrialState.FAIL)


def _search(search: _Search, trials: int, quiet: bool) -> None:
    fruitless = 0
    while len(search.tried) < trials and fruitless < MOST_FRUITLESS_BATCHES:
        before = len(search.tried)
        search.try_batch(trials - before)
        fruitless = 0 if len(search.tried) > before else fruitless + 1
        if search.tried and not fruitless and not quiet:
            print(f"{len(search.tried)}/{trials} trials, best mean {search.table()['mean'][0]:.2f}",
                  file=sys.stderr)
    if not search.tried:
        raise InputError("the program refused every trial; narrow the ranges with `parameters`. "
                         f"The last refusal: {search.refusal}")


def _winner_table(variant: str, study: Path | None, changes: Mapping[str, object],
                  winner: pd.Series) -> str:
    """It stands alone: a parent from a study gives way to its nearest built-in ancestor."""
    def parents(*file: Path) -> dict[str, str]:
        return {each["name"]: each["parent"]
                for each in call("variants", file, {"json": True}).records()}

    built_in, own = parents(), parents(study) if study else {}
    parent = variant
    while parent not in built_in and parent in own:
        parent = own[parent]
    if parent == variant or parent not in built_in or winner.board:
        return _variant_table(f"{variant}-tuned", variant, changes)
    return _variant_table(f"{variant}-tuned", parent, operators_of(winner.recipe))


def _study_head(results: Results, winner: pd.Series, seeds: list[int]) -> str:
    """The check's seeds, rules and budget, and its puzzles if they are built in."""
    runs = results.runs[results.runs.variant == winner.variant]
    keys: dict[str, object] = {"seeds": seeds, "rules": sorted(set(runs.rules))}
    if runs.puzzle.str.fullmatch(r"official(-centre|-free)?|corners-0\d").all():
        keys["puzzles"] = sorted(set(runs.puzzle))
    keys.update({name: plain(winner[f"budget.{name}"]) for name in
                 ("iterations", "seconds", "target", "stall") if winner[f"budget.{name}"] > 0})
    return "".join(f"{key} = {_toml(value)}\n" for key, value in keys.items())


def tune(variant: str = "repair-best", *, output: Path = "tune.h5", trials: int = 40,
         parameters: Wanted = None, seeds: int | str | Iterable[int] = range(1, 5),
         check_seeds: int | str | Iterable[int] | None = None, sampler_seed: int = 1,
         study: Path | None = None, race: bool = True, **flags: Any) -> Tuned:
    """Searches for the parameters of `variant` with the highest mean score on `seeds`.

    `parameters` names them, or maps each to a (least, most) or to a list of values; an axis maps to
    a list of operators. The same call resumes, and one with more `trials` goes on. With `race`, a
    candidate that is clearly behind on the first seeds gets no more. The variant, the puzzles and
    the budget may come from a `study`. Other keywords are those of `grid`.
    """
    try:
        import optuna
    except ImportError:
        raise Error("tune needs Optuna: install e2lab[tune], or the package optuna") from None
    variant, trials, parameters, check_seeds, sampler_seed, flags = plain(
        (variant, trials, parameters, check_seeds, sampler_seed, flags))
    tuning = _seed_list(flags.pop("seed", seeds))
    fresh = _seed_list(check_seeds or range(tuning[-1] + 1, tuning[-1] + 1 + 2 * len(tuning)))
    if set(fresh) & set(tuning):
        raise InputError("check_seeds must be fresh: none may be among the seeds of the search")
    if "puzzle" not in flags and study is None:
        flags.setdefault("puzzles", "corners")
    fixed = flags.pop("set", None) or {}
    if not isinstance(fixed, Mapping):
        fixed = dict(item.split("=", 1) for item in ([fixed] if isinstance(fixed, str) else fixed))
    runner = _Runner(variant, fixed, study, {**flags, "output": flags.pop("o", output), "o": None})

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            search = _Search(optuna, runner, tuning, parameters, sampler_seed, race)
            _search(search, trials, bool(flags.get("quiet")))
    finally:
        optuna.logging.set_verbosity(verbosity)

    table = search.table()
    name = table.variant[0]
    settings = search.tried[name]
    results = runner.run([settings], fresh)
    report = results.report(seeds=fresh, variants=[runner.parent, name])
    winner = results.variants[results.variants.variant == name].iloc[-1]
    # Settings on top of fixed ones need not give the same recipe as both in one table.
    changes: Settings = {**operators_of(winner.recipe)} if fixed else settings
    toml = _winner_table(variant, study, changes, winner)
    return Tuned(name, settings, toml, report[report.variant == name].iloc[0], table, results,
                 f"{_study_head(results, winner, fresh)}\n{toml}")
