"""Hunting in stages: rounds from boards, polishing into a file, and telling what is new."""

import json
import random
import re
import signal
import time

from support import PROJECT, ProgramTest, outcomes

STAGED = "hunt --start harvest.h5 --keep-last-rows 4 --width 200"


def cells(letters):
    return re.findall("....", letters)


class Stages(ProgramTest):
    def setUp(self):
        super().setUp()
        self.call("generate --size 10 --colours 14 --pins 2 -o p.json")
        self.harvest = self.rows("hunt --puzzle p.json --width 30 --rounds 3 --threads 1",
                                 "-o harvest.h5")

    def stored(self, name):
        return outcomes(self.rows("export", name))

    def test_rounds_take_the_boards_in_turn_and_replay_from_their_file_alone(self):
        rows = sorted(self.rows(STAGED, "--rounds 7 -o a.h5"), key=lambda row: row["seed"])
        for number, row in enumerate(rows):
            start = self.harvest[number % 3]
            self.assertEqual(cells(row["board_edges"])[60:], cells(start["board_edges"])[60:])
            self.assertEqual((row["puzzle"], row["start_score"], row["kind"], row["origin"]),
                             (start["puzzle"], start["score"], "round", rows[number % 3]["origin"]))
            self.assertRegex(row["source"], f"^harvest.h5, row {number % 3}$")
        (self.folder / "harvest.h5").unlink()
        self.assertIn("7 of 7", self.call("replay a.h5").stdout)
        again = json.loads(self.shell(rows[4]["repeat"] + " --json").stdout)
        self.assertEqual(again["board_edges"], rows[4]["board_edges"])

    def test_the_rows_keep_the_puzzles_name_from_any_file(self):
        for puzzle in ("official", "official-centre", "corners-03"):
            [row] = self.rows("solve --width 9 --puzzle", puzzle, f"-o {puzzle}.h5")
            for start in (f"{puzzle}.h5", self.write("a.url", row["url"])):
                [staged] = self.rows("hunt --width 9 --keep-rows 3 --rounds 1 --start", start,
                                     f"-o {puzzle}-{len(start)}.h5")
                self.assertEqual(staged["puzzle"], puzzle)
        self.call("merge official.h5 corners-03.h5 -o mixed.h5")
        hunt = "hunt --start mixed.h5 --keep-rows 3 --width 9 --rounds 1 -o b.h5"
        self.refuses_untouched("boards of different puzzles", hunt)
        self.assertIn("left out 1 board", self.call(hunt, "--puzzle official").stderr)

    def test_killed_and_sharded_it_ends_with_the_rows_of_one_left_alone(self):
        hunt = STAGED.replace("200", "40000") + " --rounds 8 --save-every 0"
        self.call(hunt, "-o whole.h5")
        moments = random.Random(1)
        for _ in range(8):
            process = self.start(hunt, "-o killed.h5")
            process.stderr.readline()
            time.sleep(moments.uniform(0, 0.15))
            process.send_signal(moments.choice([signal.SIGKILL, signal.SIGINT]))
            process.wait()
        self.call(hunt, "-o killed.h5")
        self.assertEqual(self.stored("killed.h5"), self.stored("whole.h5"))
        for shard in range(3):
            self.call(hunt, f"--shard {shard}/3 -o {shard}.h5")
        self.assertEqual(self.rows("merge 0.h5 1.h5 2.h5 -o merged.h5")[0]["missing"], 0)
        self.assertEqual(self.stored("merged.h5"), self.stored("whole.h5"))

    def test_other_starts_or_another_part_make_other_rounds(self):
        self.write("one.url", self.harvest[0]["url"])
        hunts = (STAGED, STAGED.replace("last-", ""),
                 STAGED.replace("harvest.h5", "one.url --puzzle p.json"))
        names = {row["variant"] for hunt in hunts for row in self.rows(hunt, "--rounds 1 -o a.h5")}
        self.assertEqual(len(names), 3)
        self.refuses_untouched("the start board is full", "hunt --start harvest.h5 -o b.h5")
        self.refuses_untouched("need --start", "hunt --keep-rows 3 -o b.h5")

    def test_a_round_that_gives_back_its_start_is_no_find(self):
        self.call("generate --size 6 --colours 12 -o small.json --solution solved.url")
        hunt = "hunt --puzzle small.json --start solved.url --keep-rows 5 --width 50 -o a.h5"
        rows = self.rows(hunt, "--rounds 6 --target max")
        self.assertEqual([(row["same_as_start"], row["new_best"]) for row in rows],
                         [(True, False)] * 6)
        summary = " ".join(self.call(hunt, "--rounds 6").stderr.split())
        self.assertIn("None found a new board", summary)
        self.assertEqual(self.rows("report a.h5")[0]["repeats"], 6)
        self.assertIn("found no new board", " ".join(self.call("report a.h5").stdout.split()))
        self.call("report a.h5 --html a.html")
        self.assertEqual(self.rows("export a.h5 --distinct"), [])

    def test_polish_stores_each_board_once_and_prints_them_in_order(self):
        for threads, name in ((2, "a.h5"), (4, "b.h5")):
            polish = f"polish harvest.h5 harvest.h5 --seconds 0.05s --threads {threads} -o {name}"
            printed = self.rows(polish)
            self.assertEqual([row["start_score"] for row in printed],
                             [row["score"] for row in self.harvest] * 2)
            rows = self.rows("export", name)
            self.assertCountEqual(
                *([(row["source"], row["start_score"], row["url"]) for row in each]
                  for each in (rows, printed[:3])))
            self.assertEqual({(row["kind"], row["puzzle"]) for row in rows},
                             {("polish", self.harvest[0]["puzzle"])})
            self.assertEqual([row["url"] for row in self.rows(polish)],
                             [row["url"] for row in printed])
            self.assertEqual(self.rows("export", name), rows)
        self.call("merge harvest.h5 -o a.h5")
        self.assertRegex(self.call("report a.h5").stdout, r"improved\s\d\sof\s3\sboards")
        self.assertIn("polish keeps no tape", self.call("replay a.h5").stdout)

    def test_a_polish_that_is_cut_short_is_printed_and_not_stored(self):
        process = self.start("polish harvest.h5 --seconds 1h --json -o a.h5")
        self.wait_until(lambda: "a.h5" in self.files())
        process.send_signal(signal.SIGINT)
        self.assertEqual(len(process.communicate()[0].splitlines()), 3)
        self.assertEqual(self.rows("export a.h5"), [])

    def test_known_gives_the_nearest_board_and_its_distance(self):
        self.write("known.txt", "".join(row["url"] + "\n" for row in self.harvest[:2]))
        self.call(STAGED, "--rounds 3 -o a.h5")
        self.call("merge harvest.h5 -o a.h5")
        rows = self.rows("export a.h5 --known known.txt")
        for row, verdict in zip(rows, self.rows("verify a.h5 --known known.txt"), strict=True):
            distances = [sum(a != b for a, b in zip(cells(row["board_edges"]),
                                                    cells(known["board_edges"])))
                         for known in self.harvest[:2]]
            nearest = distances.index(min(distances))
            for found in (row, verdict):
                self.assertEqual((found["distance"], found["new"]),
                                 (min(distances), min(distances) > 0))
                self.assertEqual(found["nearest_source"], f"known.txt, line {nearest + 1}")
                self.assertIn(self.harvest[nearest]["board_edges"], found["nearest"])
        upside_down = "".join(cell[2:] + cell[:2] for cell in cells(rows[-1]["board_edges"])[::-1])
        self.assertIn("not new", self.call("verify", upside_down, "--known harvest.h5").stdout)
        self.call("solve --width 9 -o official.h5")
        self.assertIsNone(self.rows("export official.h5 --known harvest.h5")[0]["nearest"])

    def test_the_manuals_recipes_run_with_small_budgets(self):
        page = (PROJECT / "docs/hunt.md").read_text()
        script = "".join(re.findall(r"```sh\n(.*?)```", page, re.S))
        for large, small in [(r"--width \S+", "--width 50"), (r"--rounds \d+", "--rounds 4"),
                             (r"--target \d+", "--width 50 --target 440 --quiet"),
                             (r"--min-score \d+", "--min-score 1"),
                             (r"--seconds \S+", "--seconds 0.02"),
                             (r"--known (\w+)\S+", r"\g<0> > \1.found")]:
            script, count = re.subn(large, small, script)
            self.assertGreater(count, 0)
        self.write("known.txt", self.rows("solve --width 9")[0]["url"])
        self.shell("set -e\n" + script)
        for name in ("known.found", "good.found"):
            lines = (self.folder / name).read_text().splitlines()
            self.assertTrue(any(json.loads(line)["new"] for line in lines), name)


class LongHunts(ProgramTest):
    def test_times_have_units_and_targets_may_be_relative(self):
        plans = [self.rows("hunt --dry-run --seconds", text) for text in ("180", "3m", "0.05h")]
        self.assertEqual(plans, [plans[0]] * 3)
        self.assertEqual(self.rows("hunt --dry-run --seconds 7d --target max-22"),
                         self.rows("hunt --dry-run --seconds 604800 --target 458"))
        self.assertGreaterEqual(self.rows("solve --seconds 36h --target 90%")[0]["score"], 432)
        self.write("s.toml", 'variants = ["repair-best"]\nseeds = 1\nseconds = "1d"')
        self.assertGreaterEqual(self.rows("grid s.toml --dry-run")[0]["core_seconds"], 86400)
        self.refuses("such as 90s, 36h or 7d", "hunt --seconds 7w")

    def test_a_dry_run_gives_memory_that_is_enough_and_names_the_corner(self):
        hunt = "hunt --width 2e6 --threads 2 --dry-run"
        [plan] = self.rows(hunt)
        self.assertGreater(plan["job_memory_mb"], 2 * plan["memory_mb"])
        done = self.call(hunt, env={"SLURM_MEM_PER_NODE": str(plan["job_memory_mb"])})
        self.assertNotIn("warning", done.stderr)
        for turn in range(8):
            plan = self.call(hunt, f"--set turn={turn}").stdout
            corner = re.search(r"at the (\w+ \w+), by", plan)
            self.assertIn(f"{turn} {corner[1]}", self.call("hunt --help").stdout)

    def test_a_dry_run_says_how_many_rounds_fit_and_the_best_to_expect(self):
        self.call("generate --size 10 --colours 18 -o p.json")
        hunt = "hunt --puzzle p.json --width 3000 --threads 2"
        [plan] = self.rows(hunt, "--dry-run --seconds 1h")
        self.assertAlmostEqual(plan["rounds"], 2 * 3600 / plan["core_seconds"], delta=2)
        [few] = self.rows(hunt, "--dry-run --seconds 1h --rounds 20 --shard 1/2")
        self.assertEqual(few["rounds"], 10)
        self.assertLess(few["expected_best"], plan["expected_best"])
        best = max(row["score"] for row in self.rows(hunt, "--rounds 20 --shard 1/2 -o a.h5"))
        self.assertTrue(few["expected_best_low"] <= best <= few["expected_best_high"], (few, best))
        self.assertIn(f"expect a best of {plan['expected_best']} (95% interval",
                      self.call(hunt, "--dry-run --seconds 1h").stdout)
        [short] = self.rows("hunt --width 1e6 --dry-run --seconds 0.1")
        self.assertEqual((short["rounds"], short.get("expected_best")), (0, None))

    def test_no_score_is_forecast_where_the_trials_cannot_speak_for_the_rounds(self):
        self.call("convert", PROJECT / "tests/data/cas-437.txt", "--to grid -o whole.txt")
        rows = (self.folder / "whole.txt").read_text().splitlines()[-16:]
        self.write("most.txt", "\n".join([*rows[:7], "---/- " * 16, *rows[8:]]))
        for flags, cause in (("--start whole.txt --keep-last-rows 3", "hunt is not forecast"),
                             ("--clues most.txt", "trial rounds repeat each other")):
            [plan] = self.rows("hunt --dry-run --seconds 1h", flags)
            self.assertEqual((plan["rounds"] > 0, plan.get("expected_best")), (True, None))
            self.assertIn(cause, self.call("hunt --dry-run --seconds 1h", flags).stdout)

    def test_many_threads_get_a_round_each_of_the_same_rounds(self):
        def plan(flags):
            return self.call("hunt --width 500000 --dry-run", flags).stdout

        self.assertIn("64 rounds at once on 64 threads", plan("--threads 64"))
        self.assertIn("8 rounds at once on 64 threads", plan("--threads 64 --memory 1800"))
        names = {self.rows("hunt --dry-run --seconds 7d --threads", threads)[0]["variant"]
                 for threads in ("1", "64")}
        self.assertEqual(len(names), 1)

    def test_the_progress_line_and_the_report_show_how_far_a_round_has_come(self):
        process = self.start("hunt --width 4e6 --memory 200 --threads 1 --save-every 0 -o a.h5")
        line = next(line for line in process.stderr if "under way" in line)
        self.assertRegex(line, r"seed 1000000000 at \d+ of 251 cells")
        process.kill()
        process.wait()
        [saved] = self.rows("report a.h5")[0]["under_way"]
        self.assertIn(f"seed 1000000000 at {saved['filled']} of 251",
                      self.call("report a.h5").stdout)

    def test_a_round_that_is_stopped_in_its_polish_says_so_and_ends_with_the_same_board(self):
        hunt = "hunt --width 1000 --set polish=100 --rounds 1 --save-every 0"
        process = self.start(hunt, "-o a.h5")
        self.wait_until(lambda: any(b"|1000000000 251 251" in path.read_bytes()[:999]
                                    for path in self.folder.glob("a.h5.round-1000000000")))
        process.send_signal(signal.SIGINT)
        process.wait()
        self.assertIn("251 of 251 cells (polishing)", self.call("report a.h5").stdout)
        self.assertEqual(outcomes(self.rows(hunt, "-o a.h5")), outcomes(self.rows(hunt, "-o b.h5")))

    def test_the_report_says_how_alike_rounds_are(self):
        self.call("hunt --width 2000 --rounds 20 -o a.h5")
        self.call("hunt --width 2000 --rounds 20 --set shake=0 --set noise=0.001 -o a.h5")
        usual, alike = (row["cells_in_common"] for row in self.rows("report a.h5")[:2])
        self.assertGreater(alike, 3 * usual)
        self.assertIn("begin at the bottom right", self.call("report a.h5").stdout)

    def test_learned_prices_are_stored_with_the_rounds(self):
        self.call("generate --size 7 --colours 9 -o p.json")
        [learned] = self.rows("learn --puzzle p.json --beams 20 -o prices.txt")
        self.assertEqual((self.folder / "prices.txt").read_text(), learned["prices"] + "\n")
        hunt = f"hunt --width 50 --rounds 2 --set prices={learned['prices']} -o a.h5"
        self.refuses_untouched("are not those of the pieces of 'official'", hunt)
        [row, _] = self.rows(hunt, "--puzzle p.json")
        self.assertRegex(row["variant"], r"/prices=\w{8}$")
        again = json.loads(self.shell(row["repeat"] + " --json").stdout)
        self.assertEqual(again["url"], row["url"])
        self.assertIn("2 of 2", self.call("replay a.h5").stdout)
