"""Python's `tune`."""

import os
import subprocess
import sys
import unittest
from importlib.util import find_spec
from unittest import mock

import numpy as np
import pandas as pd

from support import PATIENCE, PROJECT, ProgramTest, outcomes

PACKAGE = PROJECT / "batch/python"
sys.path.insert(0, str(PACKAGE))
import e2lab  # noqa: E402
from e2lab import _race, _tune  # noqa: E402

# Optuna's first ten trials are random, so these go on to some that depend on the scores.
SEARCH = dict(variant="random-destroy", trials=18, puzzles="corners-00,corners-01", iterations=200,
              quiet=True, parameters={"k": (2, 40), "accept": ["anneal", "threshold"],
                                      "t0": (0.1, 20)})


@unittest.skipUnless(find_spec("optuna"), "it needs Optuna")
class Tune(ProgramTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def test_tune_takes_arrays_ranges_and_a_variant_of_a_study(self):
        os.mkdir("deep")
        self.call("generate --size 6 -o deep/p.json")
        self.write("deep/s.toml", 'puzzles = "p.json"\niterations = 40\nvariant = [{ name = "warm",'
                   ' parent = "random-destroy", set = { accept = "anneal" } }]')
        tuned = e2lab.tune("warm", study="deep/s.toml", trials=np.int64(4), seeds=np.arange(1, 3),
                           check_seeds=np.arange(7, 9), set={"t1": np.float32(0.125)},
                           parameters={"k": range(4, 9, 2), "t0": np.linspace(0.5, 1, 3)})
        self.assertLessEqual(set(tuned.trials["destroy.k"]), {4, 6, 8})
        self.assertLessEqual(set(tuned.trials["accept.t0"]), {0.5, 0.75, 1})
        runs = tuned.results.runs
        self.assertEqual((set(runs.max_score), set(runs.iterations), set(runs.seed)),
                         ({60}, {40}, {1, 2, 7, 8}))
        # The winner needs no other study.
        tuned.save("won.toml")
        rows = self.rows("grid won.toml --puzzle deep/p.json --variants warm-tuned -o won.h5")
        own = runs[(runs.variant == tuned.name) & (runs.seed > 2)]
        self.assertEqual({(row["seed"], row["score"], row["accept_rate"]) for row in rows},
                         set(zip(own.seed, own.score, own.accept_rate)))

    def test_tune_chooses_among_operators_and_their_constants(self):
        flags = dict(puzzles="corners-00,corners-01", iterations=900, output="t.h5", quiet=True,
                     set={"destroy": "adaptive", "pool": ["weighted(8, a + conflicts)", "band"]},
                     parameters={"accept": ["threshold", "formula(exp(gain / b))", "record(1)"],
                                 "t0": (20, 30), "a": (0.1, 3), "b": [0.25, 0.5]})
        first = e2lab.tune("random-destroy", trials=12, **flags)
        trials = first.trials
        self.assertEqual(trials.accept.nunique(), 3)
        self.assertEqual(list(trials["accept.t0"].notna()), list(trials.accept == "threshold"))
        self.assertEqual(list(trials["accept.b"].notna()), list(trials.accept.str.contains("gain")))
        self.assertTrue(trials["destroy.a"].between(0.1, 3).all())
        # A threshold of 20 is hopeless, and is dropped after the first lap.
        self.assertEqual(set(trials[trials.accept == "threshold"].runs), {4})
        self.assertEqual(trials.runs[0], 8)
        again = e2lab.tune("random-destroy", trials=12, **flags)
        self.assertTrue(again.trials.sort_index(axis=1).equals(trials.sort_index(axis=1)))
        self.assertEqual(len(again.results.runs), len(first.results.runs))
        plain = e2lab.tune("random-destroy", trials=12, race=False, **flags)
        self.assertEqual(set(plain.trials.runs), {8})

    def test_tune_varies_the_constants_of_a_size_that_is_a_formula(self):
        flags = dict(puzzles="corners-00", iterations=300, trials=3, quiet=True,
                     set={"k": "a - 4 * stall", "a": 20, "weight": "age + near"})
        tuned = e2lab.tune("repair-weighted", **flags)
        self.assertEqual(set(tuned.settings), {"destroy.a", "accept.t0", "accept.t1"})
        sizes = [7, "6 + 4 * progress"]
        tuned = e2lab.tune("repair-weighted", parameters={"k": sizes}, **{**flags, "trials": 6})
        self.assertLessEqual(set(sizes), set(tuned.trials["destroy.k"]))

    def test_the_saved_study_has_the_winners_recipe_whatever_was_set(self):
        for number, (fixed, parameters) in enumerate([
                ({"k": "a - 6 * progress", "a": 14}, {"a": (20, 30)}),
                ({"k": "14 - 6 * progress"}, {"destroy": ["recent"]}),
                ({"t0": 1}, {"accept": ["record", "deluge"]})]):
            tuned = e2lab.tune("repair-weighted", set=fixed, parameters=parameters, trials=1,
                               seeds=1, puzzles="corners-00", iterations=50, quiet=True,
                               output=f"{number}.h5")
            tuned.save("won.toml")
            saved = {row["name"]: row for row in self.rows("variants won.toml")}
            self.assertEqual(saved["repair-weighted-tuned"]["recipe"],
                             tuned.results.variants.set_index("variant").recipe[tuned.name])

    def test_tune_resumes_and_checks_its_winner_on_fresh_seeds(self):
        flags = dict(variant="random-destroy", set={"accept": "anneal(0.5, 0.1)"}, seeds="1-2",
                     puzzle="official", iterations=500, output="t.h5")
        first = e2lab.tune(trials=5, **flags)
        tuned = e2lab.tune(trials=8, **flags)
        self.assertEqual(set(tuned.settings), {"destroy.k", "accept.t0", "accept.t1"})
        self.assertEqual(len(tuned.trials), 8)
        self.assertLessEqual(set(first.trials.variant), set(tuned.trials.variant))
        fresh = tuned.results.runs.query("seed > 2").groupby("variant").score.mean()
        self.assertEqual(tuned.check.pairs, 4)
        self.assertAlmostEqual(tuned.check.difference,
                               fresh[tuned.name] - fresh[tuned.check.against])
        rows = self.rows("grid", self.write("s.toml", str(tuned)), "--iterations 500 --seeds 1-2",
                         "--variants random-destroy-tuned -o s.h5")
        self.assertEqual(np.mean([row["score"] for row in rows]), tuned.trials["mean"][0])
        with self.assertRaisesRegex(e2lab.InputError, "destroy.k may range from 1 to 256"):
            e2lab.tune(parameters={"k": (1, 999)}, **flags)

    def stored(self, name):
        return outcomes(self.rows("export", name))

    def test_a_search_that_is_stopped_again_and_again_ends_with_the_same_rows(self):
        with mock.patch.object(_tune, "grid", wraps=e2lab.grid) as counted:
            whole = e2lab.tune(output="whole.h5", **SEARCH)
        self.assertGreater(whole.trials.runs.nunique(), 1, "nobody was dropped from a race")
        for last in (2, 5, counted.call_count - 4, counted.call_count):
            def stop_within_a_lap(study, **flags):
                if stopping.call_count < last:
                    return e2lab.grid(study, **flags)
                e2lab.grid(study, **{**flags, "seeds": flags["seeds"][:-1]})
                raise KeyboardInterrupt

            with mock.patch.object(_tune, "grid", side_effect=stop_within_a_lap) as stopping:
                self.assertRaises(KeyboardInterrupt, e2lab.tune, output="parts.h5", **SEARCH)
        resumed = e2lab.tune(output="parts.h5", **SEARCH)
        self.assertEqual(self.stored("parts.h5"), self.stored("whole.h5"))
        pd.testing.assert_frame_equal(resumed.trials, whole.trials)

    def test_more_trials_go_on_as_if_asked_for_at_once(self):
        e2lab.tune(output="parts.h5", **{**SEARCH, "trials": 13})
        pd.testing.assert_frame_equal(e2lab.tune(output="parts.h5", **SEARCH).trials,
                                      e2lab.tune(output="whole.h5", **SEARCH).trials)

    def test_the_rows_depend_neither_on_the_threads_nor_on_the_process(self):
        for threads in (1, 16):
            code = f"import e2lab; e2lab.tune(output='{threads}.h5', threads={threads}, **{SEARCH})"
            subprocess.run([sys.executable, "-B", "-c", code], check=True, timeout=PATIENCE, env={
                **os.environ, "PYTHONPATH": str(PACKAGE), "PYTHONHASHSEED": str(threads)})
        self.assertEqual(self.stored("16.h5"), self.stored("1.h5"))


class Racing(unittest.TestCase):
    def test_racing_finds_a_known_best_as_often_with_half_the_runs(self):
        random = np.random.default_rng(1)
        truth = pd.Series(-0.02 * np.arange(24) ** 2, [f"c{place}" for place in range(24)])
        cases = pd.MultiIndex.from_product([range(1, 5), range(10)])
        found, runs = {"plain": 0, "raced": 0}, 0
        for _ in range(150):
            every = pd.DataFrame(random.normal(0, 1.5, (40, 24)) + random.normal(0, 5, (40, 1))
                                 + truth.to_numpy(), cases, truth.index)
            seen = every * np.nan

            def run(names, seeds):
                seen.loc[seeds, names] = every.loc[seeds, names]
                return seen

            for batch in np.split(random.permutation(truth.index), 3):
                _race.race(list(batch), _race.laps([1, 2, 3, 4], 10), run)
            # The best three are within 0.1 of each other.
            found["plain"] += truth[every.mean().idxmax()] > -0.1
            found["raced"] += truth[seen.dropna(axis=1).mean().idxmax()] > -0.1
            runs += seen.count().sum()
        self.assertGreaterEqual(found["raced"], found["plain"] - 4)
        self.assertLess(runs, 0.5 * 150 * every.size)
