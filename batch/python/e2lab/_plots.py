"""Plots. Each draws on `ax`, or on a new figure, and returns the axes.

Each has a line or a box for every variant in every cohort, so unlike runs are never pooled.
`runs` narrows it to some rows of `results.runs`.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from ._board import Board
from ._errors import InputError
from ._program import spelled
from ._results import Results, checked_as

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Work = Literal["iteration", "seconds"]
AXES = {"iteration": "iteration", "seconds": "seconds of processor time"}
DASHES = ("-", "--", ":", "-.")


def _axes(ax: "Axes | None") -> "Axes":
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(8, 5), layout="constrained")[1]


def _arms(results: Results, runs: pd.DataFrame | None) -> list[tuple[str, pd.DataFrame]]:
    """Each variant's runs in each cohort, with a label that says what sets them apart."""
    runs = results.runs if runs is None else runs
    if runs.empty:
        raise InputError("there are no runs to plot")
    revised = runs.groupby("variant").revision.nunique() > 1
    several = runs.cohort.nunique() > 1
    arms = []
    for (cohort, variant, revision), own in runs.groupby(["cohort", "variant", "revision"]):
        label = variant + (f" (revision {revision})" if revised[variant] else "")
        label += "".join(f" ({check})" for check in ("unverified", "partial")
                         if checked_as(own, check).any())
        label += f" ({cohort})" if several else ""
        # A dollar would begin a formula.
        arms.append(((cohort, -own.score.mean()), label.replace("$", r"\$"), own))
    return [(label, own) for _, label, own in sorted(arms, key=lambda arm: arm[0])]


def _lines(results: Results, runs: pd.DataFrame | None,
           table: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, pd.DataFrame, dict[str, str]]]:
    """For each arm: its runs, their rows of `table`, and the style of its line."""
    for number, (label, own) in enumerate(_arms(results, runs)):
        yield own, table[table.run.isin(own.index)], {
            "label": label, "linestyle": DASHES[number // 10 % len(DASHES)]}


def _finish(ax: "Axes", **settings: object) -> "Axes":
    ax.set(**settings)
    # Named outright, or a label that begins with an underscore would be left out.
    ax.legend(ax.lines, [" " + line.get_label() for line in ax.lines], fontsize="small")
    return ax


def _events(results: Results) -> pd.DataFrame:
    """With their times as processor time, as the report has them."""
    share = (_work(results.runs, "seconds") / results.runs.seconds).fillna(1)
    return results.events.assign(seconds=results.events.seconds * results.events.run.map(share))


def _work(runs: pd.DataFrame, by: Work) -> pd.Series:
    if by == "iteration":
        return runs.iterations
    return runs.get("cpu_seconds", runs.seconds).fillna(runs.seconds)


def _target(target: int | str, perfect: int) -> int:
    """As --target takes it."""
    text = str(target).lower().replace(" ", "")
    found = re.fullmatch(r"(\d+)(?:\.0)?|max(-\d+)?|([\d.]+)%", text)
    if found is None:
        raise InputError(f"a target is a score, or such as max, max-3 or 95%, not '{target}'")
    score, less, percent = found.groups()
    return int(score or np.ceil(perfect * float(percent or 100) / 100 - 1e-9) + int(less or 0))


def _on_log_axis(work: pd.Series, by: Work) -> pd.Series:
    return work.clip(lower=1 if by == "iteration" else 1e-6)


def plot_scores(results: Results, ax: "Axes | None" = None, *,
                runs: pd.DataFrame | None = None) -> "Axes":
    """How the final scores are spread."""
    labels, arms = zip(*reversed(_arms(results, runs)))
    ax = _axes(ax)
    for place, own in enumerate(arms):
        least, low, middle, high, most = own.score.quantile([0, 0.25, 0.5, 0.75, 1])
        ax.plot([least, most], [place, place], color="C0", linewidth=1)
        ax.plot([low, high], [place, place], color="C0", linewidth=7, solid_capstyle="butt")
        ax.plot(middle, place, "o", color="C0", markerfacecolor="white")
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlabel="score: range, quartiles and median", ylim=(-0.6, len(labels) - 0.4))
    return ax


def _margin(mean: pd.Series, squares: pd.Series, runs: int) -> pd.Series:
    """Half the 95% interval of a mean. From four runs on, Student's t is its series in 1 / freedom
    (Fisher, 1925), which needs no SciPy and is within 2%."""
    freedom = runs - 1
    quantile = {1: 12.706, 2: 4.303}.get(freedom, 1.96 + 2.372 / freedom + 2.823 / freedom ** 2
                                         + 2.556 / freedom ** 3)
    return quantile * np.sqrt((squares - mean ** 2).clip(lower=0) / freedom)


def plot_convergence(results: Results, ax: "Axes | None" = None, *, by: Work = "iteration",
                     runs: pd.DataFrame | None = None, band: bool = True) -> "Axes":
    """The best score so far, averaged over the runs, in a `band` of its 95% interval."""
    ax = _axes(ax)
    longest = np.nan_to_num(_work(results.runs if runs is None else runs, by).max(), nan=1)
    for own, events, style in _lines(results, runs, _events(results)):
        if events[by].hasnans:
            # Nothing is known of these runs but where they ended.
            end = np.nan_to_num(_work(own, by).mean(), nan=longest)
            ax.plot(end, own.score.mean(), "o", label=style["label"] + ", final score")
            continue
        work = _on_log_axis(events[by], by)
        # Before every run has its start board, there is no mean.
        first = work.groupby(events.run).min().max()
        curve, squares = (
            (values.groupby(events.run).diff().fillna(values).groupby(work).sum().cumsum()
             / len(own)).loc[first:] for values in (events.score, events.score.astype(float) ** 2))
        # A variant that does not iterate is a level to set the others against.
        steps = [*curve.index, max(_work(own, by).max() or longest, curve.index[-1])]
        [line] = ax.step(steps, [*curve, curve.iloc[-1]], where="post", **style)
        if band and len(own) > 1:
            margin = _margin(curve, squares, len(own))
            low, high = ([*edge, edge.iloc[-1]] for edge in (curve - margin, curve + margin))
            ax.fill_between(steps, low, np.minimum(high, own.max_score.max()), step="post",
                            color=line.get_color(), alpha=0.2, lw=0)
    return _finish(ax, xscale="log", xlabel=AXES[by], ylabel="mean best score")


def plot_run_times(results: Results, ax: "Axes | None" = None, *,
                   target: int | str | Iterable[int | str] | None = None, by: Work = "seconds",
                   runs: pd.DataFrame | None = None) -> "Axes":
    """The share of runs that reach `target` within a given work; with several, of the pairs of a
    run and a target. The default is each cohort's median score. Runs that do not say when they
    reached a score are left out, and a hunt's near copy of a start meets no target."""
    ax = _axes(ax)
    targets = [] if target is None else spelled(target).split(",")
    medians = (results.runs if runs is None else runs).groupby("cohort").score.median().astype(int)
    for own, events, style in _lines(results, runs, _events(results)):
        if events[by].hasnans:
            continue
        wanted = {_target(each, own.max_score.iloc[0])
                  for each in targets or [medians[own.cohort.iloc[0]]]}
        if "near_copy" in own:
            # Format version 3 does not say which rounds are near copies, so any may be that began
            # from a board and gained nothing.
            may_be = (own.origin != "") & (own.lift <= 0)
            copies = own[own.near_copy.fillna(may_be) & (own.kind == "round")]
            events = events[~events.run.isin(copies.index)]
        reached = pd.concat([events[events.score >= each].groupby("run")[by].min()
                             for each in wanted])
        work = np.sort(_on_log_axis(reached, by))
        end = _on_log_axis(_work(own, by), by).max()
        shares = np.arange(len(work) + 1) / len(own) / len(wanted)
        ax.step([work[0] if len(work) else end, *work, end], [*shares, shares[-1]], where="post",
                **style)
    goal = " and ".join(targets) or " or ".join(map(str, medians.unique()))
    return _finish(ax, xscale="log", xlabel=AXES[by],
                   ylabel=f"share of runs that reached {goal}", ylim=(-0.02, 1.02))


def plot_rings(results: Results, ax: "Axes | None" = None, *,
               runs: pd.DataFrame | None = None) -> "Axes":
    """CAS's losses: the mean breaks in each ring."""
    if results.rings.empty:
        raise InputError("no run here has rings; CAS makes them")
    ax = _axes(ax)
    for _, rings, style in _lines(results, runs, results.rings):
        if not rings.empty:
            losses = rings.groupby("ring").breaks.mean()
            ax.plot(losses.index.to_numpy(), losses.to_numpy(), marker="o", **style)
    return _finish(ax, xlabel="ring", ylabel="mean breaks")


def plot_board(board: Board | Results, ax: "Axes | None" = None) -> "Axes":
    """A board with its breaks marked; of results, the best."""
    ax = _axes(ax)
    (board.board() if isinstance(board, Results) else board).draw(ax)
    return ax
