"""The commands run, cas and solve."""

import json
import signal

from support import ProgramTest, outcomes


class Cas(ProgramTest):
    def test_exported_frames_give_the_same_boards(self):
        first = self.rows("cas --frames 3 --width 16 --frames-to frames.txt -o a.h5")
        again = self.rows("cas --frames-from frames.txt --width 16 -o b.h5")
        self.assertEqual(outcomes(again), outcomes(first))
        more = self.rows("cas --frames 4 --width 16 --baseline 2 --iterations 100 -o a.h5")
        self.assertCountEqual([(row["variant"], row["frame"]) for row in more],
                              [("cas", 3), ("cas-baseline", 0), ("cas-baseline", 1)])
        self.assertRegex(self.call("report a.h5").stdout, r"cas-baseline +2 +2/0/0")
        self.refuses("began from another frame", "cas --width 16 --frames-from", self.write(
            "other.txt", first[0]["url"] if first[0]["frame"] else first[1]["url"]), "-o b.h5")

    def test_an_imperfect_frame_is_refused_at_its_line_and_cell(self):
        good = self.call("cas --frames 1 --frames-to -").stdout
        [bad] = self.rows("run --variant start-random --iterations 1")
        self.refuses("frames.txt, line 2: the frame is not perfect: A1 ", "cas -o a.h5",
                     "--frames-from", self.write("frames.txt", good + bad["url"]))

    def test_each_shell_has_a_name_of_its_own(self):
        self.call("generate --size 5 -o p.json")
        for shell in ("beam", "guided", "mip"):
            self.call(f"cas --puzzle p.json --shell {shell} --width 16 --frames 1 -o a.h5")
        self.assertEqual([row["variant"] for row in self.rows("export a.h5")],
                         ["cas", "cas-guided", "cas-mip"])

    def test_the_page_study_runs_every_arm(self):
        self.call("generate --size 6 -o small.json")
        rows = self.rows("grid cas-page --puzzle small.json --frames 2 --iterations 100 -o a.h5")
        self.assertEqual(len(rows), 14)
        self.assertIn("14 of 14", self.call("replay a.h5 --threads 1").stdout)


class Solve(ProgramTest):
    def test_a_width_repeats_on_any_threads_and_instruction_set(self):
        first = self.rows("solve --width 2500 --threads 1 --isa scalar")
        self.assertEqual(outcomes(self.rows("solve --width 2500 --threads 8")), outcomes(first))
        self.assertEqual(first[0]["clues"], 5)

    def test_every_attempt_is_stored_and_replays(self):
        [best] = self.rows("solve --seconds 0.6 -o a.h5")
        self.assertEqual(self.table("a.h5").score.max(), best["score"])
        self.call("replay a.h5")

    def test_solves_merge_and_lose_no_beam(self):
        solves = {"a.h5": "--seconds 0.1", "b.h5": "--seconds 0.1 --seed 2",
                  "c.h5": "--seconds 0.05", "d.h5": "--seconds 0.05 --set tail=3"}
        for name, flags in solves.items():
            self.call("solve", flags, "-o", name)
        self.call("merge", *solves, "a.h5 -o all.h5")
        self.assertEqual(set(outcomes(self.rows("export all.h5"))),
                         {row for name in solves for row in outcomes(self.rows("export", name))})
        self.call("replay all.h5")

    def test_a_board_that_was_printed_is_stored(self):
        for number, command in enumerate(["solve --seconds 30", "solve --width 2000000"]):
            name = f"{number}.h5"
            process = self.start(command, "--threads 1 --json -o", name)
            self.wait_until((self.folder / name).exists)
            process.send_signal(signal.SIGINT)
            best = json.loads(process.communicate(timeout=60)[0])
            self.assertIn(best["url"], [row["url"] for row in self.rows("export", name)])
            self.call("replay", name)
        printed = [self.rows("run --variant accept-anneal --seconds 0.01 -o a.h5") for _ in "12"]
        self.assertEqual({row["url"] for [row] in printed}, {self.rows("export a.h5")[0]["url"]})

    def test_it_stops_at_a_perfect_board(self):
        self.call("generate --size 6x5 --colours 12 -o easy.json")
        self.assertEqual(self.rows("solve --puzzle easy.json --seconds 1e6")[0]["score"], 49)

    def test_ctrl_c_gives_the_best_board(self):
        process = self.start("solve --seconds 1e6 --json")
        first = int(process.stderr.readline().split()[-1])
        process.send_signal(signal.SIGINT)
        best = json.loads(process.communicate(timeout=60)[0])
        self.assertGreaterEqual(self.rows("verify", best["url"])[0]["score"], first)

    def test_it_keeps_part_of_a_board(self):
        [old] = self.rows("run --iterations 10")
        [new] = self.rows("solve --width 100 --keep-rows 6 --start", old["url"])
        self.assertEqual(new["board_edges"][:384], old["board_edges"][:384])
        self.assertGreater(new["score"], old["score"])

    def test_beams_and_runs_from_different_start_boards_share_a_file(self):
        [old] = self.rows("solve --width 20")
        for rows in (4, 8, 4):
            self.call("solve --width 30 -o a.h5 --keep-last-rows", rows, "--start", old["url"])
        for row in self.rows("export a.h5"):
            self.call("run --iterations 10 -o a.h5 --start", row["url"])
        self.assertIn("4 of 4", self.call("replay a.h5").stdout)

    def test_it_works_away_from_what_it_keeps(self):
        [old] = self.rows("solve --width 200 --set turn=0")
        keep = "solve --width 200 --keep-rows 8 --start"
        [away], [toward] = (self.rows(keep, old["url"], turn) for turn in ("", "--set turn=3"))
        self.assertGreater(away["score"], toward["score"])
        weak = self.call("solve --width 1 --keep-last-rows 2 --json --start", old["url"])
        self.assertEqual(json.loads(weak.stdout)["board_edges"][-128:], old["board_edges"][-128:])
        self.assertIn(f"still the better one, with {old['score']}", weak.stderr)


class AnyPuzzle(ProgramTest):
    def test_every_method_runs_on_the_smallest_and_the_largest(self):
        for size in ("2", "32"):
            self.call(f"generate --size {size} -o {size}.json --solution {size}.url")
            [solution] = self.rows(f"verify {size}.url --puzzle {size}.json")
            self.assertEqual(solution["score"], solution["max_score"])
            for command in ("run --iterations 100", "solve --width 20", "solve --seconds 0.05",
                            f"cas --frames 1 --width 8 -o {size}.h5"):
                [row] = self.rows(command, f"--puzzle {size}.json")
                self.call("verify", row["url"], f"--puzzle {size}.json")

    def test_a_results_file_and_its_exports_give_their_boards(self):
        for colours in (10, 40):
            self.call(f"generate --size 8x6 --colours {colours} --pins 2 -o p.json --force")
            name = f"{colours}.h5"
            runs = self.rows("grid --variants random-destroy --puzzle p.json --iterations 9",
                             "-o", name)
            csv = self.write("a.csv", self.call("export --format csv", name).stdout)
            for source in (name, f"{csv} --puzzle p.json"):
                self.assertEqual([(row["score"], row["pins_held"], row["legal"])
                                  for row in self.rows("verify", source)],
                                 [(row["score"], 2, True) for row in runs])
            [again] = self.rows("run --iterations 1 --start", name)
            self.assertEqual(again["start_score"], max(row["score"] for row in runs))
        self.call("cas --frames 3 --width 8 -o cas.h5")
        self.assertEqual(len(self.rows("cas --frames-from cas.h5 --width 8 -o again.h5")), 3)

    def test_a_part_to_keep_that_has_no_piece_is_refused(self):
        [whole] = self.rows("solve --width 50 --puzzle official-free")
        self.refuses("no piece in the part that is to be kept", "solve --keep-rows 1 --start",
                     self.write("part.txt", "a" * 64 + whole["board_edges"][64:]))

    def test_a_partial_board_from_standard_input_is_a_start(self):
        [whole] = self.rows("solve --width 50")
        partial = whole["board_edges"][:-64] + "a" * 64
        [row] = self.rows("run --start - --iterations 10", input=partial)
        [verdict] = self.rows("verify -", input=partial, status=1)
        self.assertEqual(verdict["placed"], 240)
        self.assertGreater(row["start_score"], verdict["score"])
