"""Tuning a variant's parameters with Optuna (Akiba and others, 2019)."""

import json
import os
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ._commands import grid
from ._errors import Error, InputError
from ._program import plain, spelled
from ._recipes import Value, settings_of
from ._results import Path, Results
from ._space import Range, Wanted, ranges_of

Settings = dict[str, Value]

SMALLEST_BATCH = 4
MOST_FRUITLESS_BATCHES = 20


def _variant_table(name: str, parent: str, settings: Mapping[str, object]) -> str:
    # A JSON string or number is a TOML one too.
    def quoted(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    pairs = ", ".join(f"{quoted(key)} = {quoted(value)}" for key, value in settings.items())
    return f"[[variant]]\nname = {quoted(name)}\nparent = {quoted(parent)}\nset = {{ {pairs} }}\n"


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

    def __repr__(self) -> str:
        check = self.check
        return (f"{self.toml}# Against {check.against} on fresh seeds: {check.verdict}, "
                f"{check.difference:+.2f} over {check.pairs:.0f} pairs.\n")


class _Runner:
    """Runs the parent and its children into one results file."""

    def __init__(self, variant: str, fixed: Mapping[str, object], study: Path | None,
                 flags: dict[str, Any]) -> None:
        self.parent = variant + "".join(f"/{key}={value}" for key, value in fixed.items()).replace(
            " ", "").replace(",", ";")
        self._head = _variant_table(self.parent, variant, fixed) if fixed else ""
        self._study, self._flags = study, flags

    def name_of(self, settings: Settings) -> str:
        return f"{self.parent}-tuned" + "".join(
            f"/{key.split('.')[-1]}={value if isinstance(value, str) else format(value, '.12g')}"
            for key, value in settings.items())

    def run(self, children: Iterable[Settings], seeds: list[int]) -> Results:
        named = {self.name_of(settings): settings for settings in children}
        with tempfile.TemporaryDirectory() as folder:
            trials = os.path.join(folder, "tune.toml")
            with open(trials, "w", encoding="utf-8") as file:
                file.write(f"variants = {json.dumps([self.parent, *named])}\n{self._head}")
                file.writelines(_variant_table(name, self.parent, settings)
                                for name, settings in named.items())
            return grid(self._study or trials, **{
                **self._flags, "seeds": seeds, "quiet": True,
                "variants_from": trials if self._study else None})

    def stored(self, results: Results, keys: Iterable[str]) -> list[Settings]:
        """The children that the file has, whether or not all their runs are done."""
        own = results.variants[results.variants.parent == self.parent]
        found = [{key: settings.get(key, "") for key in keys}
                 for settings in map(settings_of, own.recipe)]
        return [each for each, name in zip(found, own.variant) if self.name_of(each) == name]


def _distribution(optuna: Any, of: Range) -> Any:
    if of.words:
        return optuna.distributions.CategoricalDistribution(of.words)
    if of.whole:
        return optuna.distributions.IntDistribution(int(of.least), int(of.most), log=of.least > 0)
    return optuna.distributions.FloatDistribution(of.least, of.most, log=of.least > 0)


class _Search:
    """Optuna's study, rebuilt from the results file, which is all that is stored."""

    def __init__(self, optuna: Any, runner: _Runner, seeds: list[int], wanted: Wanted,
                 sampler_seed: int) -> None:
        self.runner, self.seeds, self._optuna = runner, seeds, optuna
        results = runner.run([], seeds)
        parent = results.variants[results.variants.variant == runner.parent].iloc[-1]
        self.runs_a_trial = int((results.runs.variant == runner.parent).sum())
        sizes = results.puzzles
        self.ranges = ranges_of(settings_of(parent.recipe), wanted, {
            "cells": (sizes.width * sizes.height).min(), "rows": sizes.height.min()})
        self._space = {key: _distribution(optuna, each) for key, each in self.ranges.items()}
        self.scores: dict[str, tuple[Settings, float]] = {}
        earlier = [settings for settings in runner.stored(results, self.ranges)
                   if all(self.ranges[key].holds(value) for key, value in settings.items())]
        self._study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(
            seed=sampler_seed + len(earlier), constant_liar=True, multivariate=True))
        self._measure(earlier)
        for settings, score in self.scores.values():
            self._study.add_trial(optuna.trial.create_trial(
                params=settings, distributions=self._space, value=score))

    def _measure(self, children: list[Settings]) -> None:
        try:
            runs = self.runner.run(children, self.seeds).runs
        except InputError:
            # Values that are each in range may make no sense together; find out whose.
            for child in children if len(children) > 1 else []:
                self._measure([child])
            self.runner.run([], self.seeds)  # raises if no child was at fault
            return
        means = runs[runs.seed.isin(self.seeds)].groupby("variant").score.mean()
        for settings in children:
            name = self.runner.name_of(settings)
            self.scores[name] = settings, means[name]

    def try_batch(self, size: int) -> None:
        trials = [self._study.ask(self._space) for _ in range(size)]
        children = [{key: each.rounded(trial.params[key]) for key, each in self.ranges.items()}
                    for trial in trials]
        self._measure(children)
        for trial, settings in zip(trials, children):
            if (name := self.runner.name_of(settings)) in self.scores:
                self._study.tell(trial, self.scores[name][1])
            else:
                self._study.tell(trial, state=self._optuna.trial.TrialState.FAIL)


def _search(search: _Search, trials: int, threads: int, quiet: bool) -> None:
    batch = max(SMALLEST_BATCH, -(-4 * threads // search.runs_a_trial))
    fruitless = 0
    while len(search.scores) < trials and fruitless < MOST_FRUITLESS_BATCHES:
        before = len(search.scores)
        search.try_batch(min(batch, trials - before))
        fruitless = 0 if len(search.scores) > before else fruitless + 1
        if search.scores and not fruitless and not quiet:
            best = max(score for _, score in search.scores.values())
            print(f"{len(search.scores)}/{trials} trials, best mean {best:.2f}", file=sys.stderr)
    if not search.scores:
        raise InputError("the program refused every trial; narrow the ranges with `parameters`")


def tune(variant: str = "repair-best", *, output: Path = "tune.h5", trials: int = 40,
         parameters: Wanted = None, seeds: int | str | Iterable[int] = range(1, 5),
         check_seeds: int | str | Iterable[int] | None = None, sampler_seed: int = 1,
         study: Path | None = None, **flags: Any) -> Tuned:
    """Searches for the parameters of `variant` with the highest mean score on `seeds`.

    `parameters` names them, or maps each to a (least, most) or to a list of values. `trials` counts
    those that `output` holds already, so the same call resumes. The variant, the puzzles and the
    budget may come from a `study`. Other keywords are those of `grid`.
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
            search = _Search(optuna, runner, tuning, parameters, sampler_seed)
            _search(search, trials, flags.get("threads") or len(os.sched_getaffinity(0)),
                    bool(flags.get("quiet")))
    finally:
        optuna.logging.set_verbosity(verbosity)

    table = pd.DataFrame([{"variant": name, **settings, "mean": score}
                          for name, (settings, score) in search.scores.items()])
    table = table.sort_values(["mean", "variant"], ascending=[False, True], ignore_index=True)
    name = table.variant[0]
    settings = search.scores[name][0]
    results = runner.run([settings], fresh)
    report = results.report(seeds=fresh, variants=[runner.parent, name])
    return Tuned(name, settings, _variant_table(f"{variant}-tuned", variant, {**fixed, **settings}),
                 report[report.variant == name].iloc[0], table, results)
