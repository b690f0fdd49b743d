"""What a report compares, what it keeps apart, and what it says first."""

import json

from support import ProgramTest

SMALL = "grid --seeds 1-8 --iterations 300 -q -o f.h5"
NARROW = 'variant = [{ name = "narrow", parent = "cas", set = { width = 8 }%s }]\n'


class Verdicts(ProgramTest):
    def report(self, *arguments):
        """The arms, and the warnings as one text."""
        rows = self.rows("report", *(arguments or ["f.h5"]))
        return ([row for row in rows if "variant" in row],
                " ".join(text for row in rows for text in row.get("warnings", [])))

    def answer(self):
        return " ".join(self.call("report f.h5").stdout.split("\n## ")[0].split())

    def test_runs_that_must_give_the_same_board_are_one_sample(self):
        self.call("cas --frames 3 --frames-to frames.txt")
        self.write("s.toml", 'frames_from = "frames.txt"\n' + NARROW % "")
        self.call("grid s.toml --seeds 1 -o a.h5")
        self.call("grid s.toml --seeds 1-10 -o b.h5")
        (once, none), (tenfold, warning) = self.report("a.h5"), self.report("b.h5")
        for key in ("mean", "low", "high", "samples", "pairs", "p", "verdict"):
            self.assertEqual([arm.get(key) for arm in tenfold], [arm.get(key) for arm in once])
        self.assertEqual(none, "")
        self.assertIn("count once", warning)

    def test_variants_are_ranked_on_the_cases_that_they_share(self):
        self.write("s.toml", "frames = 8\n" + NARROW.replace("8", "512") % ", frames = 4")
        rows = self.rows("grid s.toml -o f.h5")
        arms, warning = self.report()
        for arm in arms:
            shared = [row["score"] for row in rows
                      if row["variant"] == arm["variant"] and row["frame"] < 4]
            self.assertEqual(arm["shared_mean"], sum(shared) / 4)
        self.assertGreater(arms[1]["mean"], arms[0]["mean"])
        self.assertIn("ranked on the 4 that they share", warning)
        self.assertRegex(self.answer(), "cas has the highest mean, .* on the 4 cases that all ran")
        done = self.call("cas --frames 20 --baseline 4 --iterations 9 -o sound.h5")
        self.assertIn("cas-baseline against cas, on 4 pairs: worse", " ".join(done.stdout.split()))
        self.assertEqual(self.report("sound.h5")[1], "")
        self.call("grid --variants guided --set width=8 --puzzle official --frames 8 --seed 2",
                  "-o f.h5")
        self.assertIn("Not ranked", self.answer())

    def test_unlike_puzzles_and_clue_sets_are_kept_apart(self):
        self.call("generate --size 8 --colours 3 --seed 1 -o easy.json")
        self.call("generate --size 8 --colours 20 --seed 2 -o hard.json")
        self.call(SMALL, "--variants greedy-mismatch --puzzles hard.json")
        self.call(SMALL, "--variants start-random --puzzles easy.json,hard.json")
        self.assertIn("20 colours), legal rules: greedy-mismatch has the highest", self.answer())
        self.call(SMALL, "--variants start-rare --puzzles official,official-centre,corners")
        arms, warning = self.report()
        self.assertEqual(([arm["runs"] for arm in arms], warning), ([8] * 5 + [80], ""))

    def test_unlike_budgets_and_instruction_sets_get_a_warning(self):
        self.call(SMALL, "--variants greedy-mismatch --puzzle official")
        self.call("grid --variants random-destroy --puzzle official --seeds 1-8 --iterations 2000",
                  "-o f.h5")
        self.assertIn("Warning: The budgets differ", self.answer())
        self.call(SMALL.replace("1-8", "9"), "--variants greedy-mismatch --puzzle official",
                  "--isa scalar")
        self.assertRegex(self.report()[1], "greedy-mismatch does .* on scalar")

    def test_a_setting_keeps_child_and_parent_and_a_baseline_replaces_the_parent(self):
        self.call(SMALL, "--variants greedy-mismatch,random-destroy,accept-strict",
                  "--set accept=strict --puzzle official")
        self.assertEqual([arm.get("against") for arm in self.report()[0]],
                         [None] + ["greedy-mismatch/accept=strict"] * 2)
        arms, _ = self.report("f.h5 --baseline accept-strict")
        self.assertEqual([arm.get("against") for arm in arms], ["accept-strict"] * 2 + [None])
        self.refuses("--baseline: unknown variant 'x'", "report f.h5 --baseline x")

    def test_several_files_are_one_and_a_name_with_two_meanings_stays_two(self):
        grid = "grid --variants greedy-mismatch,start-random --iterations 100 --seeds"
        for seeds, name in [("1-2", "a"), ("2-3", "b"), ("1-3", "whole")]:
            self.call(grid, seeds, f"-o {name}.h5")
        for key in ("runs", "mean", "p"):
            self.assertEqual([arm.get(key) for arm in self.report("a.h5 b.h5")[0]],
                             [arm.get(key) for arm in self.report("whole.h5")[0]])
        self.call("grid --variants start-random --iterations 9 --seeds 1-2 -o c.h5")
        arms, warning = self.report("a.h5 c.h5")
        self.assertEqual(arms[-1]["variant"], "start-random (of c.h5)")
        self.assertIn("budgets differ", warning)

    def test_a_solve_and_a_hunt_are_no_rivals_and_the_command_repeats_the_best_board(self):
        self.call("hunt --width 8 --rounds 6 -o f.h5")
        [best] = self.rows("solve --seconds 0.6 --threads 1 -o f.h5")
        answer = self.answer()
        self.assertRegex(answer, r"A solve on official: \d search.* A hunt on official: 6 rounds")
        self.assertNotIn("established", self.call("report f.h5").stdout)
        command = answer[answer.index("e2lab replay"):].split(" http")[0]
        self.assertEqual(json.loads(self.shell(command + " --json").stdout)["url"], best["url"])

    def test_a_sweep_ends_in_a_screenful_and_its_charts_say_what_they_leave_out(self):
        self.write("s.toml", 'seeds = "1-2"\niterations = 100\nvariant = [{ name = "s", parent = '
                   f'"random-destroy", sweep = {{ k = {list(range(2, 52))} }} }}]')
        lines = self.call("grid s.toml -o f.h5").stdout.splitlines()
        self.assertLessEqual(len(lines), 22)
        self.call("report f.h5 --html p.html")
        figures = (self.folder / "p.html").read_text().split('<figure class="chart">')[1:]
        self.assertIn("The score against k.", "".join(figures))
        for figure in (text.split("</figure>")[0] for text in figures):
            self.assertTrue("leaves out" in figure or figure.count("s/k=") in (0, 50))
            self.assertTrue("random-destroy" in figure or "against the parent" in figure)

    def test_a_study_over_patterns_and_families_has_relative_targets_and_a_size_chart(self):
        for seed in (1, 2):
            self.call(f"generate --size 7 --seed {seed} -o set-{seed}.json")
        self.write("s.toml", 'puzzles = "set-*.json"\nvariants = "random-destroy"\ntarget = "60%"\n'
                   'generate = [{ size = [4, "6x5"], seeds = "1-3" }]')
        rows = self.rows("grid s.toml -o f.h5")
        self.assertEqual(len({row["puzzle"] for row in rows}), 8)
        self.assertLess(max(row["iterations"] for row in rows), 100_000)
        self.assertEqual([(arm["target"], arm["reached"]) for arm in self.report()[0]],
                         [(15, 3), (30, 3), (51, 2)])
        self.assertEqual([arm["target"] for arm in self.report("f.h5 --target max-1")[0]],
                         [23, 48, 83])
        self.assertIn("Against size", self.call("report f.h5").stdout)
        self.call("replay f.h5")
        self.refuses("no file matches 'none-*'", "grid --puzzles none-* -o g.h5")
        self.refuses("such as max, max-3 or 95%", "run --target max+1")

    def test_latex_keeps_names_as_text(self):
        self.write("s.toml", "[[variant]]\nname = '\\input{x}_50%'\nparent = 'start-random'")
        self.call("grid s.toml --iterations 9 -o f.h5")
        latex = self.call("report f.h5 --latex").stdout
        self.assertIn(r"\textbackslash{}input\{x\}\_50\% &", latex)
        self.assertEqual(latex.count(r"\begin{tabular}"), latex.count(r"\end{tabular}"))
