"""Files that were once misread or refused without a place, and e2lab's own outputs as inputs."""

import csv
import io
import json
import shutil
from xml.etree import ElementTree

from support import PROJECT, ProgramTest

MISREAD = PROJECT / "tests/data/misread"


class Misread(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(MISREAD, self.folder, dirs_exist_ok=True)
        self.solution = self.json_in("record-pairs.json")["board_edges"]

    def json_in(self, name):
        return json.loads((self.folder / name).read_text())

    def scores(self, *arguments, **options):
        return [row["score"] for row in self.rows("verify", *arguments, **options)]

    def hints(self, *arguments):
        [row] = self.rows("solve --puzzle official-free --width 10 --clues", *arguments)
        return row["url"].split("&hints=")[1]

    def test_the_rims_colours_decide_the_side_order(self):
        [row] = self.rows("exact --puzzle lone-side-urdl.txt --count")
        self.assertEqual(row["solutions"], 132)
        told = self.call("exact --puzzle lone-side-urdl.txt --count --sides udlr")
        self.assertIn("are its sides in another order?", told.stderr)
        self.write("open.txt", "2\n1 0 0 1\n0 1 1 0\n1 0 0 1\n0 1 1 0\n")
        self.refuses("could be urdl or udlr", "verify open.txt")
        self.refuses("--sides says udlr, but --columns says urdl",
                     "verify open.txt --sides udlr --columns up,right,down,left")

    def test_hints_and_colour_words_give_the_right_count(self):
        for arguments, solutions in [("hint-two-turns-off.txt", 3),
                                     ("hint-piece-first.txt --columns piece,row,column,turn", 3),
                                     ("colour-words-of-four-letters.txt", 12)]:
            [row] = self.rows("exact --count --puzzle", arguments)
            self.assertEqual(row["solutions"], solutions)
        self.refuses("line 4: 11 is out of range for row", "verify hint-piece-first.txt")
        self.refuses('"pieces" that are one list, with four colours for each', "verify",
                     self.write("groups.json", '{"pieces": {"corners": {"1": "XXAB"}}}'))

    def test_a_side_order_that_no_flag_has_is_not_taken_for_another(self):
        pieces = json.loads(self.call("convert official --to instance").stdout)["pieces"]
        self.write("ulrd.txt", "\n".join(f"{u} {w} {r} {d}" for u, r, d, w in pieces))
        self.refuses("--columns up,left,right,down", "verify ulrd.txt")
        [verdict] = self.rows("verify ulrd.txt --columns up,left,right,down", status=1)
        self.assertTrue(verdict["official"])

    def test_remarks_and_fences_change_nothing(self):
        pieces = self.json_in("p4.json")["pieces"]
        lines = ["ntiles: 16,Remarks"] + [",".join(map(str, piece)) + ",seen" for piece in pieces]
        self.assertEqual(self.call("convert --to pieces", self.write("a.csv", "\n".join(lines)))
                         .stdout, (self.folder / "p4.txt").read_text())
        study = self.call("grid example --print").stdout
        self.assertEqual(self.call("variants", self.write("s.toml", f"```toml\n{study}```")).stdout,
                         self.call("variants", self.write("s.toml", study)).stdout)

    def test_no_board_of_a_mixed_list_is_dropped(self):
        poor = self.json_in("library-wrapped.json")["boards"][1]["url"]
        self.assertEqual(self.scores(self.write("b.txt", f"{self.solution}\n{poor}")), [24, 18])

    def test_clues_are_pinned_as_they_are_written(self):
        self.assertEqual(self.hints("clues-other-turn.txt"), "135.1")
        self.assertEqual(self.hints("clues-quarter-turn.txt --columns piece:1,row:0,column:0,turn"),
                         "34.2-119.1")
        self.refuses("--columns", "solve --puzzle official-free --clues clues-quarter-turn.txt")
        self.refuses("--columns", "verify p4-pinned.json --clues clues-turned-small.txt")
        self.refuses("it is no board of puzzle 'p4'", "verify p4-pinned.json --clues",
                     "clues-turned-small.txt --columns piece:1,row:0,column:0,turn")

    def test_a_table_with_sides_and_places_is_a_puzzle_and_a_board(self):
        table = "catalogue-with-places.csv"
        for flags in ("", "--puzzle p4.json", f"--puzzle {table}",
                      "--puzzle p4.json --columns piece:1,-,-,-,-,row:1,column:1,turn:cw",
                      "--columns piece,up,right,down,left,row,column,turn"):
            self.assertEqual(self.scores(table, flags), [24], flags)
        lines = (self.folder / table).read_text().splitlines()
        self.write("two.csv", "\n".join(lines[:3] + [line[:-5] + ",," for line in lines[3:]]))
        [verdict] = self.rows("verify", self.solution, "--puzzle two.csv")
        self.assertEqual((verdict["pins"], verdict["pins_held"]), (2, 2))
        self.refuses("a board needs turn", "verify", table,
                     "--columns piece,up,right,down,left,row,column,-")

    def test_a_start_or_a_clue_file_must_place_a_piece(self):
        for command in ("solve --keep-rows 3 --width 1 --start", "run --start", "exact --start",
                        "polish", "solve --puzzle p4.json --clues"):
            self.refuses("p4.txt: it places no piece", command, "p4.txt")

    def test_the_grey_rim_decides_a_grids_turns(self):
        [verdict] = self.rows("verify viewer-grid.txt")
        self.assertEqual((verdict["score"], verdict["clues"]), (452, 5))
        [verdict] = self.rows("verify viewer-grid.txt --columns piece,turn:cw", status=1)
        self.assertEqual(verdict["rim_faults"], 64)

    def test_boards_are_found_anywhere_in_json(self):
        self.assertEqual(self.scores("record-pairs.json"), [24])
        self.assertEqual(self.scores("library-wrapped.json"), [24, 18])
        good, poor = [board["url"] for board in self.json_in("library-wrapped.json")["boards"]]
        for value, scores in [
                ([poor, self.solution, poor], [18, 24, 18]),
                ({"a": {"b": [{"note": "internationalization", "best": self.solution}]}}, [24]),
                ({"edges": self.solution, "link": good}, [24]),
                ({"board_edges": self.solution, "parent": {"see": poor}}, [24, 18]),
                ({**self.json_in("p4.json"), "solutions": [good, poor]}, [24, 18])]:
            self.assertEqual(self.scores(self.write("b.json", json.dumps(value, indent=1))), scores)
        self.assertEqual(self.scores("library-wrapped.json --puzzle b.json"), [24, 18])
        self.write("b.json", json.dumps({"runs": [self.solution, self.solution[:-1]]}))
        self.refuses("b.json, /runs/1: its 63 letters", "verify b.json")
        self.refuses("no board", "verify", self.write("b.json", '{"runs": [{"score": 1}]}'))

    def test_a_json_puzzle_needs_no_width(self):
        pieces = self.json_in("p4.json")["pieces"]
        self.write("no-size.json", json.dumps({"pieces": pieces}))
        self.write("nested.json", json.dumps({"puzzles": [self.json_in("p4.json")]}))
        for name in ("size-key.json", "named-sides.json", "no-size.json", "nested.json"):
            self.assertEqual(self.rows("solve --width 1000 --puzzle", name)[0]["score"], 24)
            self.assertEqual(json.loads(self.call("convert --to instance", name).stdout)["pieces"],
                             pieces)

    def test_show_draws_a_puzzles_pieces(self):
        lines = self.call("show p4.json").stdout.splitlines()
        self.assertEqual([line.split() for line in lines[:4]],
                         [list("..fd"), list("ccb.fh.h"), list("eceb"), list("1234")])
        self.assertNotIn("#", "".join(lines))
        for name, cells in [("p4.json", 16), ("p4-pinned.json", 18)]:
            svg = ElementTree.fromstring(self.call("show --svg -", name).stdout)
            triangles = "".join(path.get("d") for path in svg.findall(".//{*}path[@fill]"))
            self.assertEqual(triangles.count("M"), 4 * cells)

    def test_a_refusal_names_the_place(self):
        self.write("far.txt", "piece row column turn\n3 1 1 2\n6 7 2 0\n")
        (self.folder / "studies").mkdir()
        self.write("studies/s.toml", 'variants = "random-destroy"\npuzzles = "OFFICIAL"')
        for arguments, message in [
                ("verify empty-cell.csv", "line 4: it has an empty field"),
                ("verify one-stray-grey.txt", "line 3: this piece has a grey side too many"),
                ("verify two-in-one-cell.txt --puzzle p4.json",
                 "lines 7 and 8 both put a piece on B2"),
                ("verify short-line.txt --puzzle p4.json",
                 "line 2: it has 60 letters where the puzzle needs 64\n"),
                ("verify ids-only-grid.txt --puzzle p4.json", "the turns are missing"),
                ("verify far.txt --puzzle p4.json", "line 3: 7 is out of range for row"),
                ("grid studies/s.toml -o s.h5",
                 "s.toml, line 2: unknown puzzle or file 'studies/OFFICIAL'; choose from: offic")]:
            self.refuses(message, arguments)


class OwnOutputs(ProgramTest):
    def exports(self, *arguments):
        """The rows of a small grid, and the names of its exports."""
        rows = self.rows("grid --variants random-destroy --seeds 1-3 --iterations 10 --threads 1",
                         "-o a.h5", *arguments)
        lines = self.call("export a.h5").stdout
        indented = "\n".join(json.dumps(json.loads(line), indent=2) for line in lines.splitlines())
        return rows, [self.write("a.jsonl", lines), self.write("indented.json", indented),
                      self.write("a.csv", self.call("export a.h5 --format csv").stdout)]

    def test_an_export_works_wherever_a_board_is_taken(self):
        rows, names = self.exports("--puzzle official")
        best = max(rows, key=lambda row: row["score"])
        for name in names:
            self.write("s.toml", f'puzzles = "official"\n[[variant]]\nname = "on"\n'
                       f'parent = "random-destroy"\nboard = "{name}"')
            polished = self.rows("polish --seconds .01", name)
            self.assertEqual([row["start_score"] for row in polished],
                             [row["score"] for row in rows])
            self.assertEqual(self.call("convert --to link", name).stdout.split(),
                             [row["url"] for row in rows])
            self.refuses("loses all but the best of its 3 boards", "convert --to editor", name)
            shown = self.call("show", name)
            self.assertIn(f"score {best['score']} of 480", shown.stdout)
            self.assertIn("the best of 3", shown.stderr)
            for command in ("solve --keep-rows 8 --width 4", "exact --free B2:C3 --best"):
                self.assertEqual(self.rows(command, "--start", name)[0]["board_edges"][-64:],
                                 self.rows(command, "--start", best["url"])[0]["board_edges"][-64:])
            for command in (f"run --start {name}", f"grid s.toml --variants on -o {name}.h5"):
                self.assertEqual(self.rows(command, "--iterations 1")[0]["start_score"],
                                 best["score"])

    def test_a_start_is_the_best_board_of_the_named_puzzle(self):
        rows, [name, *_] = self.exports("--puzzles corners-00,corners-01")
        for puzzle in ("corners-00", "corners-01"):
            [row] = self.rows("run --iterations 1 --start", name, "--puzzle", puzzle)
            self.assertEqual(row["start_score"],
                             max(each["score"] for each in rows if each["puzzle"] == puzzle))

    def test_an_export_may_be_longer_than_one_input_and_a_cut_line_is_named(self):
        rows, _ = self.exports("--puzzle official")
        text = (json.dumps(rows[0]) + "\n") * 2000
        self.assertGreater(len(text), 4 << 20)
        verdicts = self.rows("verify", self.write("long.jsonl", text + text[:999]), status=2)
        self.assertEqual([row["score"] for row in verdicts[:-1]], [rows[0]["score"]] * 2000)
        self.assertIn("long.jsonl, line 2001: bad JSON", verdicts[-1]["error"])

    def test_an_export_gives_frames(self):
        self.call("generate --size 5 -o p.json")
        cas = "cas --puzzle p.json --width 8 --threads 1"
        boards = sorted(row["board_edges"] for row in self.rows(cas, "--frames 3 -o a.h5"))
        for kind in ("csv", "jsonl"):
            self.write(kind, self.call("export a.h5 --format", kind).stdout)
            rows = self.rows(cas, f"--frames-from {kind} -o {kind}.h5")
            self.assertEqual(sorted(row["board_edges"][:20] for row in rows),
                             [board[:20] for board in boards])

    def test_what_exact_prints_and_saves_is_a_board(self):
        self.call("generate --size 4x3 -o p.json")
        self.write("all.jsonl", self.call("exact --all --json --puzzle p.json -o x.json").stdout)
        for name in ("all.jsonl", "x.json"):
            self.assertEqual({row["score"] for row in self.rows("verify", name)}, {17})

    def test_no_link_has_a_colour_that_the_viewers_lack(self):
        self.call("generate --size 9x8 --colours 23 -o p.json --solution s.txt")
        self.assertEqual(self.rows("verify s.txt")[0]["score"], 127)
        printed = self.write("run.txt", self.call("run --iterations 10 --puzzle p.json").stdout)
        self.assertEqual(self.rows("verify --puzzle p.json", printed)[0]["placed"], 72)
        self.refuses("viewers draw wrongly", "convert s.txt --to link")
        rows, names = self.exports("--puzzle p.json")
        self.assertEqual({row["url"] for row in rows}, {None})
        for name in names:
            self.assertEqual([row["score"] for row in self.rows("verify", name)],
                             [row["score"] for row in rows])

    def test_past_the_letters_a_record_or_a_table_gives_its_board_as_codes(self):
        self.call("generate --size 9x8 --colours 30 -o p.json")
        rows, [name, *_] = self.exports("--puzzle p.json")
        table = io.StringIO()
        csv.writer(table).writerows([("score", "board_edges", "url", "board")] + [
            (row["score"], "", "", " ".join(map(str, row["board"]))) for row in rows])
        for boards in (name, self.write("codes.csv", table.getvalue())):
            self.assertEqual([row["score"] for row in self.rows("verify --puzzle p.json", boards)],
                             [row["score"] for row in rows])
            self.assertIn(f"score {max(row['score'] for row in rows)} of",
                          self.call("show --puzzle p.json", boards).stdout)
