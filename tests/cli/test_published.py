"""Agreement with published results and other people's files, which lie in ../shared."""

import csv
import json
import re

from support import SHARED, ProgramTest, needs_shared

SAMPLES = SHARED / "samples"


def tsv(path):
    with open(path, encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@needs_shared
class Published(ProgramTest):
    def test_every_sample_gives_its_expected_result(self):
        for sample in tsv(SAMPLES / "INDEX.tsv"):
            with self.subTest(sample["file"]):
                grid = sample["format"] == "piece/rot grid"
                puzzle = ["--puzzle", str(SAMPLES / "e2pieces_udlr_crlf.txt")] if grid else []
                done = self.call("verify --json", SAMPLES / sample["file"], puzzle, status=None)
                self.assertEqual(done.returncode == 2, sample["expected"] == "REJECT")
                if done.returncode == 2:
                    continue
                verdict = json.loads(done.stdout)
                field = "max_score" if "max" in sample["expected"] else "score"
                self.assertEqual(str(verdict[field]), re.search(r"\d+", sample["expected"])[0])
                for key, number in re.findall(r"(placed|rim faults|clues) (\d+)", sample["notes"]):
                    self.assertEqual(verdict[key.replace(" ", "_")], int(number))
                warned = re.search("odd number|labelled as", done.stderr) is not None
                self.assertEqual(warned, "expect a warning" in sample["notes"])

    def test_every_method_runs_on_the_small_samples(self):
        for name in ("clue2_12x6_ids.txt", "owen_8x5.txt", "course_B_7x7.txt"):
            for command in ("run", "solve --width 100", f"cas --frames 1 -o {name}.h5"):
                [row] = self.rows(command, "--puzzle", SAMPLES / name)
                self.call("verify", row["url"], "--puzzle", SAMPLES / name)

    def test_the_clue_puzzles_are_solved(self):
        for name, perfect in [("1_6x6", 60), ("2", 126), ("3", 60), ("4", 126)]:
            [row] = self.rows("solve --width 20000 --puzzle", SAMPLES / f"dataset_clue{name}.json")
            self.assertEqual(row["score"], perfect)

    def test_the_twenty_cas_boards_come_out_letter_for_letter(self):
        boards = [row["board_edges"] for row in tsv(SHARED / "data/cas-published.tsv")]
        self.write("frames.txt", "\n".join(boards))
        choices = self.call("run --isa none", status=2).stderr.split("auto, ")[1]
        for isa in choices.strip().split(", "):
            for threads in (1, 2, 8):
                rows = self.rows(f"cas --frames-from frames.txt --isa {isa} --threads {threads}",
                                 f"-o {isa}{threads}.h5")
                rows.sort(key=lambda row: row["frame"])
                self.assertEqual([row["board_edges"] for row in rows], boards)

    def test_the_repair_study_agrees_with_the_reference(self):
        self.call("grid repair-study --rules study -q -o a.h5")
        arms = {arm["variant"]: arm for arm in self.rows("report a.h5")}
        differences = []
        for reference in tsv(SHARED / "data/repair-100k.tsv"):
            arm = arms[reference["variant"]]
            differences.append(arm["median"] - float(reference["median_score"]))
            with self.subTest(arm["variant"]):
                self.assertLessEqual(abs(differences[-1]), 4)
                for key, delta in [("accept_rate", 0.1), ("mean_destroy", 1)]:
                    self.assertAlmostEqual(arm[key], float(reference[key]), delta=delta)
        self.assertLessEqual(abs(sum(differences) / len(differences)), 2)

    def test_every_dialect_gives_its_expected_result(self):
        for case in tsv(SHARED / "dialects/EXPECTED.tsv"):
            words = [SHARED / "dialects" / word if "." in word else word
                     for word in case["arguments"].split()]
            done = self.call(*words, status=None)
            with self.subTest(case["file"]):
                [wanted] = [text for text in case["expect"].split("; or ")
                            if text.startswith(f"exit {done.returncode}")]
                for key, number in re.findall(r"(score|placed|pins) (\d+)", wanted):
                    self.assertEqual(json.loads(done.stdout)[key], int(number))
                for phrase in re.findall(r"UTF-8|column order|piece \d+", wanted):
                    self.assertIn(phrase, done.stdout + done.stderr)

    def test_owens_puzzles_have_their_known_counts(self):
        for size, solutions, up_to_turns in [("6x6", 260, 65), ("7x5", 32, 16), ("7x6", 14, 7),
                                             ("8x5", 5490, 2745)]:
            [row] = self.rows("exact --count --puzzle", SAMPLES / f"owen_{size}.txt")
            self.assertEqual((row["solutions"], row["up_to_turns"], row["complete"]),
                             (solutions, up_to_turns, True))
        for command in ("exact", "solve --seconds 300"):
            [row] = self.rows(command, "--puzzle", SAMPLES / "owen_7x7.txt")
            self.assertEqual(row["score"], 84)

    def test_a_centre_clue_record_is_a_start_without_its_puzzle(self):
        record = SAMPLES / "blackwood_470.url"
        for command in ("run --iterations 10 --start", "solve --keep-rows 15 --width 64 --start",
                        "exact --best --free A1:C3 --start", "polish --seconds 0.1"):
            self.assertGreaterEqual(self.rows(command, record)[0]["score"], 460)
