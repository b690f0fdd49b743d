"""The commands verify, show and convert, and files as people save them."""

import subprocess
from xml.etree import ElementTree

from support import PROGRAM, ProgramTest


class Files(ProgramTest):
    def test_verify_tells_legal_illegal_and_unreadable(self):
        [row] = self.rows("run --rules study --iterations 100")
        [verdict] = self.rows("verify", row["url"], status=1)
        self.assertEqual((verdict["rim_faults"], verdict["clues"], verdict["legal"]),
                         (row["rim_faults"], 5, False))
        self.assertIn("shows a colour outward", verdict["problems"][0])
        self.refuses("missing.url: No such file", "verify missing.url")
        self.refuses("past the limit of 4 MB", "verify", self.write("big.txt", "1 " * 3_000_000))

    def test_a_lossy_conversion_needs_consent(self):
        self.refuses("it loses the pins", "convert official --to pieces")
        self.call("convert official --to pieces --allow-loss -o pieces.txt")
        self.refuses("it exists", "convert official --to csv -o pieces.txt")

    def test_a_mark_and_crlf_change_nothing(self):
        study = self.call("grid example --print").stdout
        puzzle = self.call("convert official --to csv").stdout
        for text, command in [(study, "variants"), (puzzle, "convert --to instance")]:
            clean = self.call(command, self.write("a.txt", text)).stdout
            untidy = "\ufeff" + text.strip().replace("\n", "\r\n\r\n")
            self.assertEqual(self.call(command, self.write("a.txt", untidy)).stdout, clean)

    def test_svg_is_well_formed_with_a_bar_on_each_break(self):
        [row] = self.rows("run --iterations 100")
        svg = ElementTree.fromstring(self.call("show --svg -", row["url"]).stdout)
        bars = svg.find(".//*[@class='breaks']").get("d")
        self.assertEqual(bars.count("M"), 480 - row["score"])

    def test_the_help_and_the_listing_give_what_each_operator_says(self):
        listing, help_text = self.call("variants --operators").stdout, self.call("run -h").stdout
        for operator in self.rows("variants --operators"):
            for described in [operator, *operator["parameters"]]:
                self.assertIn(described["about"], listing)
                self.assertIn(described["about"], help_text)

    def test_completion_offers_the_values_of_a_flag(self):
        script = ('source <("$0" completion bash); COMP_WORDS=(e2lab cas --shell m); '
                  'COMP_CWORD=3; _e2lab; echo "${COMPREPLY[@]}"')
        self.assertEqual(subprocess.check_output(["bash", "-c", script, PROGRAM]), b"mip\n")

    def test_verify_gives_each_of_many_boards_a_line_and_the_worst_status(self):
        rows = self.rows("grid --variants random-destroy --puzzle official --seeds 1-2 --rules",
                         "legal,study --iterations 10 --threads 1 -o a.h5")
        scores = [row["score"] for row in rows]
        for text in ("\n".join(row["url"] for row in rows), self.call("export a.h5").stdout,
                     "\n".join(f"{row['score']}\t{row['board_edges']}" for row in rows)):
            verdicts = self.rows("verify", self.write("boards.txt", text), status=1)
            self.assertEqual([verdict["score"] for verdict in verdicts], scores)
        lines = self.call("verify missing.url boards.txt", status=2).stdout.splitlines()
        self.assertEqual((len(lines), lines[0]), (5, "missing.url: unreadable"))

    def test_a_clue_file_adds_pins_once_its_columns_are_known(self):
        self.write("clues.txt", "100 8 8 1\n101 3 9 0\n")
        solve = "solve --width 4 --puzzle official-free --clues clues.txt"
        self.refuses("Say which with --columns", solve)
        [row] = self.rows(solve, "--columns piece:1,row:1,column:1,turn")
        self.assertEqual(row["puzzle"], "official-free+clues")
        self.assertTrue(row["url"].endswith("&hints=40.0-119.1"))
        self.refuses("--columns: unknown column 'rwo'", solve, "--columns piece,rwo")

    def test_text_that_is_not_utf8_is_refused_with_advice(self):
        for encoding in ("latin-1", "utf-16"):
            (self.folder / "a.txt").write_bytes("# caf\xe9\n1 1 0 0".encode(encoding))
            self.refuses("save it as UTF-8", "verify a.txt")
