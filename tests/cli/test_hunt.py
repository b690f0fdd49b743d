"""The command hunt, and the harvest."""

import json
import os
import signal
import time

from support import ProgramTest, needs_plain_build, outcomes

HUNT = "hunt --puzzle p.json --width 300 --rounds 12"


class Hunt(ProgramTest):
    def setUp(self):
        super().setUp()
        self.call("generate --size 10 --colours 14 --pins 2 -o p.json")

    def stored(self, name):
        return outcomes(self.rows("export", name))

    def test_resumed_and_sharded_hunts_hold_the_same_rounds(self):
        self.assertEqual(len(self.rows(HUNT, "-o whole.h5")), 12)
        self.call("hunt --puzzle p.json --width 300 --rounds 5 -o resumed.h5")
        self.assertEqual(len(self.rows(HUNT, "-o resumed.h5")), 7)
        self.assertEqual(self.rows(HUNT, "-o resumed.h5"), [])
        self.assertEqual(self.stored("resumed.h5"), self.stored("whole.h5"))

        for shard in range(3):
            self.call(HUNT, f"--shard {shard}/3 -o {shard}.h5")
        self.assertEqual(self.rows("merge 0.h5 1.h5 -o merged.h5")[0]["missing"], 4)
        self.call("merge 2.h5 -o merged.h5")
        self.assertEqual(self.stored("merged.h5"), self.stored("whole.h5"))
        self.assertIn("12 of 12", self.call("replay merged.h5").stdout)

    def test_a_killed_round_goes_on_from_its_progress(self):
        hunt = "hunt --width 75000 --memory 16 --rounds 1"
        for ending in (signal.SIGKILL, signal.SIGINT):
            saved = self.folder / "a.h5.round-1000000000"
            before = saved.stat().st_ino if saved.exists() else 0
            process = self.start(hunt, "--save-every 0 -o a.h5")
            self.wait_until(lambda: saved.exists() and saved.stat().st_ino != before)
            process.send_signal(ending)
            process.wait()
        done = self.call(hunt, "-o a.h5")
        self.assertNotIn("warning", done.stderr)
        [fresh] = self.rows(hunt, "-o b.h5")
        self.assertIn("/kept=", fresh["variant"])
        self.assertEqual(self.stored("a.h5"), self.stored("b.h5"))
        self.assertEqual(sorted(self.files()), ["a.h5", "b.h5", "p.json"])

    @needs_plain_build
    def test_the_hosts_memory_never_changes_the_search(self):
        def on_host(megabytes):
            return {**os.environ, "SLURM_MEM_PER_NODE": str(megabytes)}
        for flags in ("--width 8e6", "--seconds 1000", "--memory 32000 --width 1e8"):
            [planned] = self.rows("hunt --dry-run", flags)
            for megabytes in (100, 1000):
                self.assertEqual(self.rows("hunt --dry-run", flags, env=on_host(megabytes)),
                                 [planned])
        done = self.call("hunt --width 8e6 -o a.h5", env=on_host(100), status=2)
        [planned] = self.rows("hunt --dry-run --width 8e6")
        self.assertRegex(done.stderr,
                         rf"needs {planned['memory_mb']} MB, and this host or job leaves \d+")
        self.assertNotIn("a.h5", self.files())

    def test_a_hunt_with_other_settings_leaves_a_saved_round_alone(self):
        hunt = "hunt --width 75000 --memory 16 --rounds 1 --save-every 0 -o a.h5"
        saved = self.folder / "a.h5.round-1000000000"
        saved.touch()
        process = self.start(hunt)
        self.wait_until(lambda: saved.stat().st_size > 0)
        process.kill()
        process.wait()
        progress = saved.read_bytes()
        for other in ("--width 300", "--width 75000 --memory 20"):
            self.assertEqual(len(self.rows("hunt --rounds 1 --save-every 0 -o a.h5", other)), 1)
            self.assertEqual(sorted(self.files()), ["a.h5", saved.name, "p.json"])
            self.assertEqual(saved.read_bytes(), progress)
        self.assertNotIn("warning", self.call(hunt).stderr)
        self.assertEqual(sorted(self.files()), ["a.h5", "p.json"])

    def test_a_kill_during_the_first_save_leaves_no_draft_for_long(self):
        hunt = "hunt --width 100000 --rounds 1 --save-every 0 -o a.h5"
        self.call("run --iterations 1 -o a.h5")
        process = self.start(hunt)
        while not any("draft" in name for name in os.listdir(self.folder)):
            process.send_signal(signal.SIGCONT)
            self.assertIsNone(process.poll())
            time.sleep(0.0005)
            process.send_signal(signal.SIGSTOP)
            os.waitpid(process.pid, os.WUNTRACED)
        process.kill()
        process.wait()
        self.call("run --iterations 1 -o a.h5")
        self.assertFalse(any("draft" in name for name in os.listdir(self.folder)))

    def test_rounds_count_only_for_their_own_settings(self):
        hunt = "hunt --puzzle p.json -o a.h5"
        self.assertEqual(len(self.rows(hunt, "--width 200 --rounds 3")), 3)
        self.assertEqual(len(self.rows(hunt, "--width 400 --rounds 4")), 4)
        self.assertEqual(len(self.rows(hunt, "--width 400 --rounds 2 --set turn=0")), 2)
        self.assertEqual(self.rows("merge a.h5 -o b.h5")[0]["missing"], 0)
        for flags in ("--width 200 --rounds 3", "--width 500 --target 100"):
            done = self.call(hunt, flags)
            self.assertNotIn("resumes", done.stderr)
            self.assertEqual("The target is met" in done.stderr, "target" in flags)

    def test_a_rows_kind_does_not_follow_from_its_name(self):
        self.write("s.toml", 'variant = ['
                   '{ name = "hunt", parent = "guided", sweep.width = [4, 8] },'
                   '{ name = "solve", parent = "guided", sweep.attempt = [1, 2] }]')
        rows = self.rows("grid s.toml --puzzle p.json -o a.h5")
        self.assertEqual({row["kind"] for row in rows}, {"run"})
        self.assertEqual({row.get("kind", "study") for row in self.rows("report a.h5")}, {"study"})
        self.assertEqual({row["kind"] for row in self.rows(HUNT, "-o a.h5")}, {"round"})
        self.assertEqual(self.rows("solve --seconds 0.01")[0]["kind"], "attempt")

    def test_rounds_are_shaken_unless_told_otherwise(self):
        for flags, name in [("--width 300", "hunt/width=300/shake=0.3"),
                            ("--width 300 --set shake=0", "hunt/width=300"),
                            ("--set start=guided(300,shake=0.1)", "hunt/width=300/shake=0.1"),
                            ("--set start=guided(4096,shake=0)", "hunt/width=4096")]:
            self.assertEqual(self.rows("hunt --dry-run", flags)[0]["variant"], name)

    def test_each_new_best_is_printed_with_the_command_that_repeats_it(self):
        rounds = self.rows(HUNT, "--threads 1 --set tail=3 -o a.h5")
        bests = [row for row in rounds if row["new_best"]]
        self.assertEqual(bests[-1]["score"], max(row["score"] for row in rounds))
        again = json.loads(self.shell(bests[-1]["repeat"] + " --json").stdout)
        self.assertEqual(again["board_edges"], bests[-1]["board_edges"])
        printed = self.call(HUNT, "--threads 1 --set tail=3 -o b.h5").stdout
        self.assertEqual(printed.count("to repeat it: e2lab solve"), len(bests))

    def test_it_ends_at_the_target_or_the_time(self):
        rounds = self.rows("hunt --puzzle p.json --target 150 --threads 1 -o a.h5")
        self.assertEqual([row["score"] >= 150 for row in rounds], [True])
        self.assertEqual(self.rows("hunt --puzzle p.json --target 150 -o a.h5"), [])
        self.call("hunt --width 40000000 --memory 900 --seconds 0.05 -o b.h5")
        self.assertEqual(self.rows("export b.h5") if "b.h5" in self.files() else [], [])

    def test_hunts_of_different_seeds_share_no_round(self):
        seeds = [row["seed"] for seed in (1, 2) for row in self.rows(HUNT, "-o a.h5 --seed", seed)]
        self.assertEqual(len(set(seeds)), 24)

    def test_the_yield_marks_what_is_extrapolated(self):
        done = self.call(HUNT, "--set shake=1 -o a.h5")
        self.call("report a.h5 --html a.html")
        for text in (done.stderr, self.call("report a.h5").stdout):
            self.assertRegex(text, r"\d+ +0 .* core-.* extrapolated")
        self.assertIn('aria-label="finds a core-hour"', self.files()["a.html"].decode())

    def test_the_harvest_has_each_good_board_once(self):
        rounds = self.rows(HUNT, "-o a.h5")
        best = max(rounds, key=lambda row: row["score"])
        self.shell(best["repeat"] + " -o a.h5")
        good = [row["board_edges"] for row in rounds if row["score"] == best["score"]]
        harvest = f"export a.h5 --min-score {best['score']}"
        self.assertEqual(len(self.rows(harvest)), len(good) + 1)
        self.assertCountEqual([row["board_edges"] for row in self.rows(harvest, "--distinct")],
                              set(good))

    def test_mistakes_are_refused_before_anything_is_written(self):
        for flags, message in (("--puzzle corners", "needs one puzzle"),
                               ("--target 481", "480"),
                               ("--set width=0", "fixed width"),
                               ("--set destroy=random", "guided beam alone"),
                               ("--shard 2/2", "--shard")):
            self.refuses_untouched(message, "hunt -o a.h5", flags)

    def test_solve_stores_its_widths_and_says_how_to_repeat_it(self):
        [best] = self.rows("solve --seconds 0.2 -o a.h5")
        again = json.loads(self.shell(best["repeat"] + " --json").stdout)
        self.assertEqual(again["board_edges"], best["board_edges"])
        widths = [row for row in self.rows("export a.h5 --table widths")
                  if row["variant"] == best["variant"]]
        self.assertEqual([row["step"] for row in widths], list(range(251)))
        self.assertTrue(all(row["width"] >= row["kept"] >= 1 for row in widths))
