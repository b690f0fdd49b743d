"""A claim is no wider than its evidence."""

import json
import re

from scipy import stats
from support import PROJECT, ProgramTest

THREE = "grid --variants start-random,greedy-mismatch,start-dfs --iterations 300 -q"


class Claims(ProgramTest):
    def answer(self, *arguments):
        return " ".join(self.call("report", *arguments).stdout.split("\n## ")[0].split())

    def test_an_unfinished_study_names_what_it_lacks_and_leads_only_what_it_compared(self):
        self.write("s.toml", """puzzles = "corners"\niterations = 300
            variants = ["start-random", "greedy-mismatch", "slow"]
            variant = [{ name = "slow", parent = "component-destroy", iterations = 1e7 }]""")
        process = self.start("grid s.toml --threads 1 --json -o f.h5")
        for _ in range(20):
            process.stdout.readline()
        process.kill()
        answer = self.answer("f.h5")
        self.assertIn("so far, among 2 of 3 variants, greedy-mismatch has the highest", answer)
        self.assertIn("its lead over start-random is established", answer)
        self.assertIn("unfinished, so its order may change. It lacks 10 planned runs; done are "
                      "0 of 10 for slow; 10 of 10 for greedy-mismatch and start-random", answer)
        narrowed = self.answer("f.h5 --variants start-random,greedy-mismatch")
        self.assertIn("rules: among 2 of 3 variants", narrowed)
        self.assertNotIn("unfinished", narrowed)

    def test_shards_are_unfinished_alone_and_finished_together(self):
        for shard in (0, 1):
            self.call(THREE.replace(",start-dfs", ""), f"--seed 1 --shard {shard}/2 -o {shard}.h5")
        self.assertIn("unfinished", self.rows("report 0.h5")[-1]["warnings"][0])
        self.assertNotIn("unfinished", self.answer("0.h5 1.h5"))
        self.assertIn("over every other variant is established", self.answer("0.h5 1.h5"))

    def test_a_narrowed_report_says_so_and_gains_no_certainty(self):
        self.call(THREE, "--seed 1 -o f.h5")
        narrowing = "f.h5 --variants start-random,greedy-mismatch"
        self.assertRegex(self.answer(narrowing),
                         "among 2 of 3 variants, greedy-mismatch .* over start-random is estab")
        arm = self.rows("report", narrowing)[0]
        self.assertEqual((arm["ranked"], arm["variants"]), (2, 3))
        self.assertEqual(arm["p_corrected"], 2 * arm["p"])

    def test_a_sweeps_name_stands_for_its_variants(self):
        self.call("grid example --iterations 20 -o f.h5")
        self.assertEqual([arm["variant"][:5] for arm in self.rows("report f.h5 --variants warm")],
                         ["warm/"] * 3)

    def test_two_names_for_one_recipe_are_one_competitor(self):
        self.write("s.toml", """puzzles = "corners"\niterations = 300
            variants = ["greedy-mismatch", "twin", "start-random"]
            variant = [{ name = "twin", parent = "greedy-mismatch" }]""")
        self.call("grid s.toml -o f.h5")
        self.assertRegex(self.answer("f.h5"), r"greedy-mismatch \(also named twin\) has the highest"
                         ".* over every other variant is established")
        self.assertEqual(self.rows("report f.h5")[1]["verdict"], "same recipe")

    def test_a_tie_is_no_lead(self):
        self.write("s.toml", """iterations = 50\nseeds = "1-3"
            variant = [{ name = "late", parent = "restart-kick", set = { patience = 999 } }]""")
        self.call("grid s.toml -o f.h5")
        answer = self.answer("f.h5")
        self.assertIn("restart-kick ties with late for the highest mean", answer)
        self.assertIn("a difference from late is not established", answer)
        self.assertNotIn("lead", answer)

    def test_several_puzzles_get_the_comparison_over_instances_too(self):
        self.call(THREE, "--seeds 1-3 -o f.h5")
        means = self.table("f.h5").groupby(["variant", "puzzle"]).score.mean()
        gains = means[b"start-dfs"] - means[b"greedy-mismatch"]
        low, high = stats.t.interval(0.95, 9, gains.mean(), stats.sem(gains))
        [arm] = [arm for arm in self.rows("report f.h5") if arm["variant"] == "start-dfs"]
        self.assertEqual((arm["pairs"], arm["instances"]), (30, 10))
        self.assertAlmostEqual(arm["instances_low"], low)
        self.assertAlmostEqual(arm["instances_high"], high)
        self.assertIn("Verdicts are over runs, on these 10 puzzles", self.answer("f.h5"))
        self.assertIn(f"{low:+.1f} to {high:+.1f}",
                      self.call("report f.h5 --table instances").stdout)

    def test_a_hunt_whose_rounds_repeat_counts_one_board_once_and_forecasts_nothing(self):
        grid = self.call("convert", PROJECT / "tests/data/cas-437.txt", "--to grid").stdout
        rows = grid.splitlines()[-16:]
        self.write("pre.txt", "\n".join(["---/- " * 16] + rows[1:]))
        done = self.call("hunt --clues pre.txt --width 2000 --rounds 12 -o f.h5")
        distinct = len(self.rows("export f.h5 --distinct"))
        self.assertLess(distinct, 6)
        report = self.call("report f.h5").stdout
        for text in (done.stderr, report):
            self.assertIn(f"{12 - distinct} of the 12 rounds", " ".join(text.split()))
            self.assertNotRegex(text.split("no forecast")[-1], "expected|extrapolated")
            self.assertEqual(re.search(r"at least.*\n *\d+ +(\d+)", text)[1], str(distinct))
        self.assertNotIn("expected", report)

    def test_a_hunt_of_a_few_rounds_speaks_of_no_forecast(self):
        self.call("hunt --width 8 --rounds 3 -o f.h5")
        self.assertNotRegex(self.call("report f.h5").stdout, "expected|extrapolated")

    def test_a_solve_that_gives_back_its_start_says_so(self):
        self.write("start.txt", self.rows("solve --width 200")[0]["url"])
        again = "solve --start start.txt --keep-rows 15 --width 2000"
        self.assertIn("nothing new", self.call(again).stdout.splitlines()[0])
        self.assertTrue(self.rows(again)[0]["same_as_start"])
        self.assertFalse(self.rows(again.replace("15", "1"))[0]["same_as_start"])

    def test_half_within_is_the_median_time_of_the_runs(self):
        self.call("grid --variants random-destroy --seeds 1-2 --iterations 20000 -o f.h5")
        runs = {(row["puzzle"], row["seed"]): row for row in self.rows("export f.h5")}
        target = min(row["score"] for row in runs.values())
        firsts = {}
        for event in self.rows("export f.h5 --table events"):
            run = runs[key := (event["puzzle"], event["seed"])]
            if event["score"] >= target:
                firsts.setdefault(key, min(event["seconds"] / run["seconds"], 1)
                                  * run["cpu_seconds"])
        table = self.call("report f.h5 --markdown --target", target, ["--table", "time to"]).stdout
        number, unit = table.splitlines()[-1].split("|")[5].split()
        self.assertAlmostEqual(float(number) * {"ms": 1e-3, "s": 1}[unit],
                               middle := sorted(firsts.values())[9], delta=0.06 * middle + 5e-6)

    def test_captions_and_legends_promise_only_what_is_drawn(self):
        self.write("s.toml", 'iterations = 100\nvariant = [{ name = "s", parent = '
                   f'"random-destroy", sweep = {{ k = {json.dumps(list(range(2, 16)))} }} }}]')
        self.call("grid s.toml -o f.h5")
        page = self.call("report f.h5 --html - --target 1").stdout
        self.assertNotIn("with its 95% interval", page)
        self.assertNotRegex(page, "Run-time distribution[^<]*never reached")
        self.assertRegex(page, "Run-time distribution[^<]*For room, it leaves out 5 of 15")
        self.call("grid s.toml --seeds 1-2 -o f.h5")
        self.assertIn("mean, with its 95% interval", self.call("report f.h5 --html -").stdout)
