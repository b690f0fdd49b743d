"""Operators written as formulas, wherever a recipe can be given."""

import os

from support import ProgramTest, outcomes

STUDY = """
puzzles = "corners-00"
seeds = "1-2"
rules = ["legal", "study"]
iterations = 300

[[variant]]
name = "mine"
parent = "repair-best"
set = { a = 2, pool = ["window(2, 3, conflicts^a)", "related(6)"], accept = "formula" }
sweep = { keep = ["gain >= -a", "min(1, exp(gain / b))"], b = [0.5] }

[[variant]]
name = "pools"
parent = "repair-best"
sweep = { pool = [["random(4)", "band"], "weighted(5, ring)"] }
"""


class Formulas(ProgramTest):
    def test_they_work_in_studies_sweeps_and_replay(self):
        self.call("grid", self.write("s.toml", STUDY), "-o a.h5")
        rows = self.rows("export a.h5")
        self.assertEqual({row["variant"] for row in rows}, {
            "repair-best", "mine/keep=gain>=-a/b=0.5", "mine/keep=min(1,exp(gain/b))/b=0.5",
            "pools/pool=[random(4),band]", "pools/pool=weighted(5,ring)"})
        self.assertIn("20 of 20 replayed", self.call("replay a.h5 --isa scalar").stdout)
        self.assertIn("weight=conflicts^a, a=2)", self.call("report a.h5").stdout)
        chosen = self.rows("report a.h5 --variants pools/pool=[random(4),band]")
        self.assertEqual({row.get("variant") for row in chosen} - {None},
                         {"pools/pool=[random(4),band]"})
        before = self.files()["a.h5"]
        self.call("grid", self.write("s.toml", STUDY.replace("^", " ^ ")), "-o a.h5")
        self.assertEqual(self.files()["a.h5"], before)
        self.refuses("is already defined as", "grid",
                     self.write("s.toml", STUDY.replace("a = 2", "a = 3")), "-o a.h5")

    def test_those_that_remember_work_in_sweeps_pools_and_timed_runs_and_replay(self):
        self.call("grid", self.write("s.toml", """
            puzzles = "corners-00"
            seeds = "1-2"
            seconds = 0.03
            [[variant]]
            name = "tabu"
            parent = "repair-weighted"
            set = { weight = "(age > 2) / (1 + near)", accept = "formula(exp(gain / 2) + stall)" }
            sweep = { k = [9, "12 - 6 * progress + mod(256 * stall, 3)"] }
            [[variant]]
            name = "pool"
            parent = "repair-best"
            set = { pool = ["weighted(4 + 9 * stall, age)", "window(2, 2, 16 - near)", "weighted"] }
            """), "-o a.h5")
        self.assertIn("10 of 10 replayed", self.call("replay a.h5 --isa scalar").stdout)
        self.refuses_untouched("gives a size below 1 at progress = ", "run -o a.h5 --variant",
                               "repair-weighted --set", ["k=9-9*progress"])

    def test_a_constant_reaches_every_formula_wherever_its_flag_stands(self):
        def run(*settings):
            [row] = self.rows("run --iterations 500", [word for each in settings
                                                       for word in ("--set", each)])
            return outcomes([{**row, "variant": "", "run_id": 0}])

        formulas = ["destroy=window(3,4)", "weight=conflicts^a", "accept=formula",
                    "keep=score + gain >= best - a"]
        spelled_out = run("destroy=window(3,4,conflicts^2)", "accept=record(2)")
        self.assertEqual(run(*formulas, "a=2"), spelled_out)
        self.assertEqual(run("a=2", *formulas), spelled_out)
        self.assertNotEqual(run(*formulas, "accept.a=2"), spelled_out)
        by_axis = ["accept.a=2", "destroy.a=2"]
        for constants in (["a=7", *by_axis], [*by_axis, "a=7"]):
            self.assertEqual(run(*constants, *formulas), spelled_out)
        self.assertEqual(run("destroy=recent", "k=a + 1", "a=8"), run("destroy=recent(9)"))

    def test_a_long_formula_gets_a_short_name_of_its_own(self):
        names = {self.rows("run --iterations 9 -o a.h5 --set accept=formula --set",
                           "keep=gain" + "+0" * 80 + last)[0]["variant"] for last in (">0", ">1")}
        self.assertEqual([len(name) for name in names], [len("greedy-mismatch/12345678")] * 2)

    def test_a_bad_one_is_refused_before_any_run(self):
        self.write("s.toml", STUDY.replace("gain / b", "gian / b"))
        self.refuses_untouched(
            "s.toml, line 11: keep 'min(1, exp(gian / b))': 'gian' at position 12",
            "grid s.toml -o a.h5")
        self.write("s.toml", STUDY.replace("5, ring", "5, ring - 1"))
        self.refuses_untouched("gives the negative weight -1 at ring = 0", "grid s.toml -o a.h5")
        self.refuses_untouched("gives no number at score = ", "grid -o a.h5",
                               "--variants repair-small --set accept=formula(sqrt(score-start))")
        self.refuses("'k' at position 1: it is unknown", "run --set destroy=recent --set k=k-stall")

    def test_muparsers_openmp_does_not_tie_the_threads_to_one_core(self):
        process = self.start("grid --variants random-destroy --set accept=formula --seconds 60",
                             "-o a.h5", env={**os.environ, "OMP_PROC_BIND": "true"})
        self.assertIn("runs to do", process.stderr.readline())
        self.assertEqual(os.sched_getaffinity(process.pid), os.sched_getaffinity(0))
