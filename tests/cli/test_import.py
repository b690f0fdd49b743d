"""Another solver's runs: reading the table, and how they show."""

import csv
import io

from support import ProgramTest, outcomes

HEADER = "variant,puzzle,seed,seconds,board,score\n"


class Importing(ProgramTest):
    def setUp(self):
        super().setUp()
        self.ours = self.rows("grid --variants random-destroy --puzzle corners-00 --seeds 1-6",
                              "--iterations 50 -o a.h5")
        self.theirs = sorted(self.rows("grid --variants guided --set width=8 --puzzle corners-00",
                                       "--seeds 1-6 -o b.h5"), key=lambda row: row["seed"])

    def lines(self, name="theirs", key="url"):
        return "".join(f"{name},corners-00,{row['seed']},1.5,{row[key]},\n" for row in self.theirs)

    def bare_lines(self):
        return "".join(f"bare,corners-00,{seed},2,,470\n" for seed in range(1, 7))

    def imported(self, name="a.h5"):
        return [row for row in self.rows("export", name) if row["kind"] == "import"]

    def test_boards_are_rescored_and_pair_with_ours(self):
        table = HEADER + self.lines().replace(",\n", ",480\n", 1)
        done = self.call("import", self.write("t.csv", table), "-o a.h5")
        self.assertIn(f"t.csv, line 2: its board scores {self.theirs[0]['score']}, not 480",
                      done.stderr)
        self.assertEqual([(row["score"], row["board_edges"], row["score_check"], row["seconds"])
                          for row in self.imported()],
                         [(row["score"], row["board_edges"], "rescored", 1.5)
                          for row in self.theirs])
        *rows, last = self.rows("report a.h5")
        lead = sum(row["score"] for row in self.theirs) - sum(row["score"] for row in self.ours)
        self.assertEqual((rows[1]["against"], rows[1]["pairs"], rows[1]["verdict"]),
                         ("random-destroy", 6, "better"))
        self.assertAlmostEqual(rows[1]["difference"], lead / 6)
        self.assertEqual([text[:16] for text in last["warnings"]], ["The times differ"])
        page = self.call("report a.h5 --baseline theirs").stdout
        self.assertIn("It was imported.", page)
        self.assertNotIn("unverified", page)
        self.assertIn("6 runs of 'theirs', imported", self.call("replay a.h5").stdout)

    def test_a_bare_score_is_marked_wherever_it_shows(self):
        other = "".join(f"other,corners-00,{seed},2,,{300 + seed}\n" for seed in range(1, 7))
        self.call("import", self.write("t.csv", HEADER + self.bare_lines() + other), "-o a.h5")
        for table in ("runs", "events", "curves", "best"):
            lines = self.call("export a.h5 --format csv --table", table).stdout.splitlines()
            marks = {(row["variant"], row["score_check"]) for row in csv.DictReader(lines)}
            self.assertEqual(marks,
                             {("random-destroy", "rescored"), ("bare", "unverified"),
                              ("other", "unverified")})
        page = self.call("report a.h5").stdout
        self.assertIn("bare (unverified) has the highest mean", page)
        self.assertIn(f"The best board scores {max(row['score'] for row in self.ours)}", page)
        for line in page.splitlines():
            if "470" in line and line.startswith("bare"):
                self.assertIn("unverified", line)
        rows = {row["variant"]: row for row in self.rows("report a.h5")[:-1]}
        self.assertEqual([rows["bare"][key] for key in ("unverified", "samples", "best")],
                         [6, 6, 470])
        self.assertEqual(rows["other"]["against_leader"], "worse")
        self.assertEqual(len(self.rows("verify a.h5")), 6)
        self.assertEqual(len(self.rows("export a.h5 --distinct")), 6)

        self.call("import t.csv -o alone.h5")
        self.call("report alone.h5 --html alone.html")
        self.assertIn("bare (unverified)", (self.folder / "alone.html").read_text())
        self.refuses("no run with a board", "show alone.h5")
        self.assertEqual(self.rows("merge a.h5 alone.h5 -o all.h5")[0]["duplicates"], 12)

    def test_a_table_reads_the_same_however_it_was_saved(self):
        clean = HEADER + self.lines('"a ""b""; c"', "board_edges") + self.bare_lines()
        self.call("import", self.write("t.csv", clean), "-o clean.h5")
        expected = self.imported("clean.h5")
        self.assertEqual(expected[0]["variant"], 'a "b"; c')
        rows = list(csv.reader(clean.splitlines()))

        def saved(table, **dialect):
            text = io.StringIO()
            csv.writer(text, **dialect).writerows(table)
            return text.getvalue()

        german = [[cell.replace("1.5", "1,5") for cell in row] for row in rows]
        pandas = [["", *map(str.title, rows[0]), "Notes"],
                  *([n, *row[:2], row[2] + ".0", *row[3:], "one\ntwo"]
                    for n, row in enumerate(rows[1:]))]
        for number, text in enumerate([
                "\ufeff" + saved(rows, quoting=csv.QUOTE_ALL), saved(rows, delimiter="\t"),
                "sep=;\n" + saved(german, delimiter=";") + ";;;;;\r\n", saved(pandas),
                "Runs, by seed\n```csv\n" + clean.replace("; c", ";\u00a0c") + "```\n",
                saved([["Our runs"], [], *rows]),
                saved([row[::-1] for row in rows], lineterminator="\r"),
                "# by hand\n\n" + clean.replace(",", " , ").replace("seed", "SEED").strip()]):
            self.call("import", self.write("t.csv", text), f"-o {number}.h5")
            found = self.imported(f"{number}.h5")
            self.assertEqual(outcomes(found), outcomes(expected), text[:80])
            self.assertEqual(found[0]["seconds"], 1.5)

    def test_thousands_may_be_parted_beside_a_decimal_mark(self):
        lines = 'x,official,1,"1,234.5",,9\nx,official,2,"1.234,5",,9'
        self.call("import", self.write("t.csv", HEADER + lines), "-o a.h5")
        self.assertEqual([row["seconds"] for row in self.imported()], [1234.5] * 2)

    def test_importing_twice_adds_nothing(self):
        self.write("t.csv", HEADER + self.lines() + self.bare_lines() + self.bare_lines())
        self.assertEqual(self.rows("import t.csv -o a.h5"),
                         [{"added": 12, "unverified": 6, "duplicates": 6}])
        before = self.files()
        self.assertEqual(self.rows("import t.csv -o a.h5")[0]["added"], 0)
        self.assertEqual(self.files(), before)
        self.write("t.csv", HEADER + "new,official,1,1,,9\nbare,corners-00,3,2,,471\n")
        self.refuses_untouched("t.csv, line 3: the results file has another",
                               "import t.csv -o a.h5")

    def test_a_bad_line_is_named_and_the_file_is_left_as_it_was(self):
        letters = self.theirs[0]["board_edges"]
        [loose] = self.rows("run --rules study --puzzle corners-00 --iterations 9")
        for line, cause in [
                ("x,corners-00,1.5,1,,9", "seed must be a whole number"),
                ("x,corners-00,1.2E+11,1,,9", "seed must be a whole number"),
                ("x,corners-00,1,fast,,9", "seconds must be a number, not 'fast'"),
                ("x,corners-00,1,-1,,9", "seconds must not be negative"),
                ('x,corners-00,1,"1,200",,9', "the comma in seconds '1,200' may be"),
                ("x,corners-00,1,1,5,,9", "it has 7 fields, and the header has 6"),
                ("x,corners-00,1,1,,481", "score must be a whole number from 0 to 480"),
                ("x,corners-00,1,1,,", "it has neither a board nor a score"),
                ("x,corners,1,1,,9", "'corners' stands for 10 puzzles"),
                ("x,nowhere,1,1,,9", "its puzzle 'nowhere' is not built in"),
                (",corners-00,1,1,,9", "the variant name ''"),
                ('"x,corners-00,1,1,,9', "a quote is never closed"),
                ("random-destroy,corners-00,9,1,,9", "variant 'random-destroy' already has rows"),
                ("theirs,corners-00,6,1,,9", "line 7 gives another result"),
                (f"x,corners-01,1,1,{letters},", "its board is not one of corners-01"),
                (f"x,corners-00,1,1,{letters[:-4]},", "its board"),
                ("x,corners-00,1,1,gone.url,", "its board, gone.url: No such file"),
                (f"x,corners-00,1,1,{loose['url']},", "its board has a rim that is not all grey")]:
            self.write("t.csv", HEADER + self.lines() + line + "\n")
            self.refuses_untouched(f"t.csv, line 8: {cause}", "import t.csv -o a.h5")
        self.refuses_untouched("line 8", "import t.csv -o new.h5")
        self.call("import t.csv -o a.h5 --rules study")
        self.write("t.csv", "variant,puzzle,seconds,score\nx,official,1,9\n")
        self.refuses_untouched("line 1: the header has no column seed", "import t.csv -o a.h5")

    def test_a_puzzle_is_the_files_own_or_lies_beside_the_table(self):
        (self.folder / "sub").mkdir()
        self.call("generate --size 4 -o sub/p.json --solution p.url")
        link = (self.folder / "p.url").read_text().strip()
        self.call("import", self.write("sub/t.csv", f"{HEADER}x,p.json,1,0,{link}"), "-o a.h5")
        name = self.imported()[0]["puzzle"]
        self.call("import", self.write("t.csv", f"{HEADER}x,{name},2,0,{link}"), "-o a.h5")
        self.assertEqual([(row["puzzle"], row["score"]) for row in self.imported()],
                         [(name, 24)] * 2)
