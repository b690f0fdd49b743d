"""What each kind of row has and lacks, and what may be claimed of it."""

import csv
import io
import json
import os
import re

import h5py
from matplotlib.figure import Figure

from support import needs_plain_build
from test_python import PackageTest, e2lab


class Rows(PackageTest):
    def report(self, *arguments):
        return " ".join(self.call("report", *arguments).stdout.split())

    def test_a_polish_keeps_its_proofs(self):
        self.call("generate --size 4 -o g.json --solution g.url")
        first, again = (self.rows("polish g.url --puzzle g.json -o p.h5") for _ in range(2))
        self.assertEqual((first, first[0]["optimal"]), (again, True))
        self.assertIn("Proved optimal: 1", self.report("p.h5"))
        self.call("solve --width 300 -o c.h5")
        for seconds in (1, 8, 64):  # a slow build needs longer for its first proof
            (self.folder / "q.h5").unlink(missing_ok=True)
            [printed] = self.rows("polish c.h5 --threads 1 -o q.h5 --seconds", seconds)
            if printed["proved"]:
                break
        self.assertGreater(len(printed["proved"]), 0)
        self.call("merge q.h5 p.h5 -o all.h5")
        for row in (self.rows("polish c.h5 -o all.h5 --seconds", seconds)[0],
                    self.rows("export all.h5")[0], e2lab.load("all.h5").runs.iloc[0]):
            for field in ("optimal", "proved_side", "proved"):
                self.assertEqual(row[field], printed[field])
        self.assertIn(printed["proved"][0], self.report("q.h5"))

    def test_the_report_of_a_polish_lists_each_board_against_its_start(self):
        self.call("cas --frames 4 -o c.h5")
        rows = self.rows("polish c.h5 --seconds 0.1 -o p.h5")
        report = self.report("p.h5")
        better = sum(row["score"] > row["start_score"] for row in rows)
        self.assertIn(f"polish on official: polish/seconds=0.1 improved {better} of 4", report)
        for number, row in enumerate(rows):
            self.assertIn(f"c.h5, row {number} {row['start_score']} {row['score']} ", report)

    def test_the_report_of_a_staged_hunt_says_first_how_its_rounds_did(self):
        self.call("hunt --width 3000 --rounds 4 -o a.h5")
        rows = self.rows("hunt --start a.h5 --keep-last-rows 2 --width 4 --rounds 8 -o s.h5")
        means = [sum(row[field] for row in rows) / 8 for field in ("start_score", "score")]
        self.assertRegex(self.report("s.h5"), r"^# e2lab report: s.h5 A hunt on official: \S+ "
                         "improved on the start in 0 of 8 rounds; 0 stayed level and 8 ended "
                         f"lower. The mean went from {means[0]:.1f} to {means[1]:.1f}")
        self.assertEqual(self.rows("report s.h5")[0]["below_start"], 8)

    def test_a_near_copy_of_a_start_is_no_find_unless_it_is_better(self):
        [start] = self.rows("solve --width 3000 -o a.h5")
        hunt = "hunt --keep-last-rows 15 --rounds 6 --start"
        rows = self.rows(hunt, "a.h5 --width 1 --set noise=3 --set polish=0 -o near.h5")
        self.assertEqual({(row["near_copy"], row["new_best"]) for row in rows}, {(True, False)})
        for row in rows:
            [verdict] = self.rows("verify", row["url"], "--known a.h5")
            self.assertEqual(row["changed"], verdict["distance"])
        self.assertIn("found no new board", self.report("near.h5"))
        self.assertEqual(self.rows("export near.h5 --distinct"), [])
        self.assertEqual(self.rows("report near.h5 --target 400")[0]["reached"], 0)
        chart = e2lab.plot_run_times(e2lab.load("near.h5"), Figure().subplots(), target=400)
        self.assertEqual(max(chart.lines[0].get_ydata()), 0)
        worst = min(rows, key=lambda row: row["score"])
        self.assertLess(worst["score"], start["score"])
        mended = self.rows(hunt, worst["url"], "--width 3000 -o mended.h5")
        self.assertEqual({(row["near_copy"], row["lift"] > 0) for row in mended}, {(False, True)})

    def test_the_best_board_is_a_find_rather_than_its_near_copy(self):
        rounds = self.rows("hunt --width 3000 --rounds 6 -o a.h5")
        best = max(rounds, key=lambda row: row["score"])
        self.assertLess(min(row["score"] for row in rounds), best["score"])
        [copy] = self.rows("hunt --keep-last-rows 15 --width 3000 --rounds 1 -o s.h5 --start",
                           best["url"])
        self.assertEqual((copy["score"], copy["near_copy"]), (best["score"], True))
        headline = f"The best board scores {best['score']} of 480"
        self.assertIn(f"{headline}, and is a near copy of a start:", self.report("s.h5"))
        for files in ("a.h5 s.h5", "s.h5 a.h5"):
            self.assertIn(f"{headline}: {best['variant']} on", self.report(files))

    def test_an_imported_run_claims_only_what_its_table_says(self):
        self.call("grid --variants random-destroy --puzzle official --seeds 1-2 --iterations 9",
                  "-o a.h5")
        self.call("import - -o a.h5", input="variant,puzzle,seed,seconds,score\n"
                  "theirs,official,1,60,440\ntheirs,official,2,60,441\n")
        lacking = "start_score lift iterations last_best_iter accept_rate restarts".split()
        arm, row = self.rows("report a.h5")[1], self.rows("export a.h5")[-1]
        for field in lacking:
            self.assertEqual((arm[field], row[field]), (None, None))
        self.assertEqual((arm["reached"], arm["iterations_to_target"], arm["seconds_to_target"]),
                         (2, None, None))
        self.assertIn("theirs (unverified) 2 of 2 - - - -", self.report("a.h5"))
        self.assertNotRegex(self.report("a.h5"), "variant parent|their parents")
        results = e2lab.load("a.h5")
        self.assertTrue(results.runs[lacking][2:].isna().all(axis=None))
        self.assertEqual(results.runs.iterations.mean(), 9)
        self.assertEqual(len(e2lab.plot_run_times(results, Figure().subplots()).lines), 1)

    def test_python_plots_processor_time_and_takes_a_relative_target(self):
        self.call("grid --variants random-destroy --puzzle official --seeds 1-3 --iterations 999",
                  "-o a.h5")
        with h5py.File("a.h5", "r+") as file:
            file["runs/cpu_seconds"][:] = file["runs/seconds"][:] / 10
        results = e2lab.load("a.h5")
        for target in (360, "max-120", "75%"):
            [line] = e2lab.plot_run_times(results, Figure().subplots(), target=target).lines
            [arm] = self.rows("report a.h5 --target", target)
            self.assertAlmostEqual(line.get_xdata()[1:-1].mean() / arm["seconds_to_target"], 1)
        [line] = e2lab.plot_run_times(results, Figure().subplots(), target="max").lines
        self.assertEqual(max(line.get_ydata()), 0)

    def test_a_sweep_of_what_nothing_reads_is_refused(self):
        study = """[[variant]]\nname = "s"\nparent = "repair-weighted"
            set = { weight = "a + conflicts" }\nsweep = { k = [4, 5], %s = [1, 3] }"""
        self.refuses("line 5: nothing in this variant reads b", "variants",
                     self.write("s.toml", study % "b"))
        self.call("variants", self.write("s.toml", study % "a"))

    def test_a_sweeps_highest_mean_is_that_of_its_table_and_a_tie_has_no_winner(self):
        self.write("s.toml", """puzzles = ["corners-00", "corners-01"]\nseeds = 1\niterations = 99
            variant = [{ name = "s", parent = "restart-kick", sweep.patience = [400, 999] }]""")
        self.call("grid s.toml -o a.h5")
        self.assertIn("is at patience=400, tied with 1 other", self.report("a.h5"))
        self.assertEqual(self.report("a.h5 --table by").count("s/patience=999, tied"), 2)

    def test_a_sweeps_best_may_be_a_second_name_of_a_recipe(self):
        self.write("s.toml", """seeds = 1\niterations = 99
            variant = [{ name = "s", parent = "start-random", sweep.start = ["greedy", "cas"] }]""")
        self.call("grid s.toml -o a.h5")
        with h5py.File("a.h5", "r+") as file:
            # As timed runs of one recipe may, two names now have two means.
            file["variants/recipe"][2] = file["variants/recipe"][0]
        self.assertIn("is at start=cas.", self.report("a.h5"))

    def test_an_interval_ends_at_a_perfect_score(self):
        self.call("import - -o a.h5", input="variant,puzzle,seed,seconds,score\n"
                  "theirs,official,1,0,480\ntheirs,official,2,0,470\n"
                  "more,official,1,1e-6,470\nmore,official,2,1e-6,470\n")
        self.assertEqual(self.rows("report a.h5")[0]["high"], 480)
        self.assertIn("to 480.0", self.report("a.h5"))
        self.assertNotIn("The times differ", self.report("a.h5"))

    def test_a_hunts_report_follows_its_target(self):
        rows = self.rows("hunt --width 30 --rounds 40 -o a.h5")
        target = min(row["score"] for row in rows) + 1
        report = self.report("a.h5 --target", target)
        self.assertRegex(report, rf"A {target} is expected in [^A]*core")
        self.assertIn(f" {sum(row['score'] >= target for row in rows)} of 40 ", report)
        best = max(row["score"] for row in rows)
        self.assertIn(f"A {best + 2} is expected in", self.report("a.h5 --target", best + 2))
        far = self.report("a.h5 --target", best + 3)
        self.assertIn(f"A {best + 3} is too far above that for a forecast", far)
        self.assertNotRegex(far, rf" {best + 3} 0 ")

    def test_a_dry_run_says_that_its_shard_has_no_round(self):
        self.assertIn("none of the rounds is this shard's", self.call(
            "hunt --seconds 10 --width 100 --rounds 3 --shard 3/4 --dry-run").stdout)

    def test_a_beam_of_one_cell_is_reported_as_a_beam(self):
        self.call("generate --size 3 --pins 8 -o p.json")
        self.call("solve --puzzle p.json --seconds 1 -o a.h5")
        [step] = self.rows("export a.h5 --table widths")
        self.assertIn("reached 12, by a beam of width", self.report("a.h5"))
        self.assertEqual(step["step"], 0)

    def test_a_stop_saves_a_round_and_one_that_has_ended_is_not_under_way(self):
        hunt = "hunt --width 6e4 --rounds 1 --threads 1 --save-every 1h -o h.h5 --seconds"
        seconds = 0.05
        while not any(".round-" in name for name in self.files()):
            self.assertEqual(self.rows(hunt, seconds := seconds * 1.3), [])
        [(name, saved)] = [item for item in self.files().items() if ".round-" in item[0]]
        self.assertEqual(len(self.rows("report h.h5")[-1]["under_way"]), 1)
        layout, revision, rest = saved.removeprefix(b"e2lab round\n").split(b" ", 2)
        earlier = b"e2lab round\n%s %d %s" % (layout, int(revision) - 1, rest)
        (self.folder / name).write_bytes(earlier)
        self.assertNotIn("under way", self.report("h.h5"))
        (self.folder / name).write_bytes(saved)
        self.call(hunt, "1h")
        (self.folder / name).write_bytes(saved)  # as a kill just after the row was stored leaves it
        self.assertNotIn("under way", self.report("h.h5"))
        self.call(hunt, "1h")
        self.assertEqual(list(self.files()), ["h.h5"])

    def test_a_name_like_a_formula_comes_back_as_it_was(self):
        names = ["-a", "=b", "@c", "+d", "'=e", "'f"]
        self.write("s.toml", "iterations = 9\nvariants = " + json.dumps(names) + "".join(
            f'\n[[variant]]\nname = "{name}"\nparent = "random-destroy"' for name in names))
        self.call("grid s.toml -q", ["--output=-a.h5"])
        table = self.call("export --format csv -- -a.h5").stdout
        self.assertFalse([row for row in csv.reader(io.StringIO(table)) if row[0][0] in "-=@+"])
        self.call("import - -o b.h5", input=table)
        self.assertCountEqual([row["variant"] for row in self.rows("export b.h5")], names)
        arm = json.loads(self.call("report --json -- -a.h5").stdout.splitlines()[0])
        self.assertIn("1 of 1", self.shell(arm["repeat"]).stdout)

    def test_an_export_with_a_bare_score_serves_as_boards(self):
        [row] = self.rows("solve --width 9 -o a.h5")
        self.call("import - -o a.h5", input="variant,puzzle,seed,seconds,score\nx,official,1,1,7\n")
        self.call("solve --width 9 --seed 2 -o a.h5")
        for form in ("csv", "jsonl"):
            self.write("boards", self.call("export a.h5 --format", form).stdout)
            self.assertFalse(self.rows("verify", row["url"], "--known boards")[0]["new"])
            self.call("solve --width 9 --keep-rows 3 --start boards")
        self.assertEqual([row["source"] for row in self.rows("verify a.h5")],
                         ["a.h5, row 0", "a.h5, row 2"])
        self.refuses("leave nothing to search", "solve --start a.h5 --keep-rings 8")


class Running(PackageTest):
    def test_a_timed_run_has_its_seconds_on_a_core_that_it_shares(self):
        core = {min(os.sched_getaffinity(0))}
        self.write("s.toml", """seconds = 0.1\nseeds = "1-2"
            variants = ["random-destroy", "start-dfs", "paced"]
            variant = [{ name = "paced", parent = "guided", set = { width = 0 } }]""")
        rows = self.rows("grid s.toml --threads 6 -o a.h5",
                         preexec_fn=lambda: os.sched_setaffinity(0, core))
        for row in rows:
            self.assertGreaterEqual(row["cpu_seconds"], 0.1 if row["iterations"] else 0.05)

    def test_a_variants_tables_are_on_no_runs_clock(self):
        self.call("generate --size 32 -o p.json")
        self.write("s.toml", """puzzles = "p.json"\nseeds = "1-4"\nseconds = 0.05
            [[variant]]\nname = "s"\nparent = "repair-weighted"
            sweep.weight = ["1 + conflicts", "1 + conflicts + 0 * exp(-ring * progress)"]""")
        self.assertTrue(all(row["iterations"] > 0 for row in self.rows("grid s.toml -o a.h5")))

    def test_a_read_error_names_its_file(self):
        self.call("run --iterations 9 -o a.h5")
        failing = {**os.environ, "LD_PRELOAD": os.environ["E2LAB_FAILING_CALLS"],
                   "ASAN_OPTIONS": "verify_asan_link_order=0",
                   "FAIL_CALL": "read", "FAIL_AT": "0", "FAIL_ERRNO": "5"}
        for command in ("report a.h5", "verify a.h5", "merge a.h5 -o b.h5", "run -o a.h5"):
            self.assertRegex(self.call(command, env=failing, status=None).stderr,
                             r"a\.h5\S*: .*Input/output error")

    @needs_plain_build
    def test_learning_keeps_to_its_memory(self):
        done = self.call("learn --beams 10 --threads 64 --memory 16")
        self.assertLess(int(re.search(r"threads (\d+)", done.stderr)[1]), 16)
