"""The commands exact and polish, and solve's use of the exact search."""

import json
import signal

from support import PROJECT, ProgramTest

CAS_BOARD = PROJECT / "tests/data/cas-437.txt"


def counts(row):
    return {key: row[key] for key in ("solutions", "up_to_turns", "nodes", "complete")}


class Exact(ProgramTest):
    def setUp(self):
        super().setUp()
        self.call("generate --size 6x5 --colours 7 -o p.json")

    def test_a_second_writer_of_a_progress_file_is_refused(self):
        self.call("generate --size 12 -o big.json")
        count = "exact --puzzle big.json --count --seconds 500 -o x.json --shard"
        first = self.start(count, "0/2")
        self.assertIn("hopelessly", first.stderr.readline())
        self.refuses("x.json: another e2lab is writing it", count, "1/2")
        first.terminate()
        first.wait()
        self.assertEqual([name for name in self.files() if "x.json" in name], ["x.json"])

    def test_it_finds_counts_and_lists_the_same_solutions(self):
        [first] = self.rows("exact --puzzle p.json")
        *listed, last = self.rows("exact --puzzle p.json --all")
        boards = {row["board_edges"] for row in listed}
        self.assertEqual(counts(self.rows("exact --puzzle p.json --count")[0]), counts(last))
        self.assertEqual((len(listed), len(boards), 2 * last["up_to_turns"]),
                         (last["solutions"],) * 3)
        self.assertIn(first["board_edges"], boards)
        self.write("all.txt", "\n".join(boards))
        verdicts = self.rows("verify all.txt --puzzle p.json")
        self.assertEqual({verdict["score"] for verdict in verdicts}, {49})

    def test_shards_merge_into_the_count_and_none_passes_for_it(self):
        count = "exact --puzzle p.json --count"
        for shard in range(3):
            done = self.call(count, f"--shard {shard}/3 -o {shard}.json")
            self.assertIn("NOT COMPLETE", done.stdout)
        self.assertFalse(self.rows("merge 0.json 1.json 1.json -o all.json")[0]["complete"])
        [whole] = self.rows(count)
        self.assertEqual(counts(self.rows("merge 2.json 0.json -o all.json")[0]), counts(whole))
        self.assertEqual(counts(self.rows(count, "-o 0.json")[0]), counts(whole))

        self.refuses_untouched("all.json: its goal is 'count'", "exact --puzzle p.json -o all.json")
        self.refuses_untouched("p.json: it is not a progress file", count, "-o p.json")
        text = (self.folder / "all.json").read_text()
        self.write("all.json", text.replace("true", "false", 1))
        self.refuses_untouched("all.json: it is damaged", count, "-o all.json")

    def test_with_no_solution_it_gives_a_partial_board_without_a_break(self):
        puzzle = json.loads((self.folder / "p.json").read_text())
        inner = next(piece for piece in puzzle["pieces"] if 0 not in piece)
        inner[0] = 20
        self.write("p.json", json.dumps(puzzle))
        [row] = self.rows("exact --puzzle p.json")
        self.assertEqual((row["solutions"], row["complete"]), (0, True))
        self.assertIn(row["placed"], (28, 29))
        self.assertIn("; 0 breaks", self.call("show --puzzle p.json", row["url"]).stdout)

    def test_the_best_fill_of_a_window_is_proved_and_keeps_the_rest(self):
        [row] = self.rows("exact --best --free G7:J9,A1 --start", CAS_BOARD)
        self.assertTrue(row["complete"])
        self.assertEqual(row["breaks"], row["least_breaks"])
        [verdict] = self.rows("verify --puzzle official", row["url"])
        self.assertEqual(verdict["score"], row["score"])
        self.assertGreaterEqual(row["score"], 437)
        before = self.call("convert --to edges --allow-loss", CAS_BOARD).stdout
        self.assertEqual(row["board_edges"][4:400], before[4:400])

    def test_a_region_that_makes_no_sense_is_refused(self):
        best = ("exact --best --start", CAS_BOARD)
        self.refuses("--free: Q1 is off the board, which runs from A1 to P16", *best, "--free Q1")
        self.refuses("'5' is not a cell", *best, "--free A1:5")
        self.refuses("no cell is open", *best)
        self.refuses("no cell is open", *best, "--free I8")
        self.refuses("hopelessly many", *best, "--free C3:M13")
        self.refuses("251 open cells are hopelessly many", "exact")
        self.refuses("give one with --start", "exact --free A1")

    def test_a_search_that_is_cut_short_says_so_and_resumes(self):
        self.call("generate --size 8 --colours 10 -o big.json")
        count = "exact --puzzle big.json --count --json -o progress.json"
        done = self.call(count, "--seconds 0.5")
        self.assertIn("cut short", done.stderr)
        self.assertFalse(json.loads(done.stdout)["complete"])
        process = self.start(count)
        self.assertIn("left", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        row = json.loads(process.communicate()[0])
        self.assertFalse(row["complete"])
        self.assertGreater(row["nodes"], json.loads(done.stdout)["nodes"])

    def test_solve_stops_once_its_board_is_proved_best(self):
        done = self.call("solve --keep-rows 15 --seconds 500 -o a.h5 --start", CAS_BOARD)
        self.assertIn("no board with the kept pieces is better", done.stderr)
        [best] = self.rows("exact --best --free P1:P16 --start", CAS_BOARD)
        self.assertIn(f"score {best['score']} of", done.stdout)
        self.call("replay a.h5")


class Polish(ProgramTest):
    def test_it_restores_shuffled_cells_and_stops_at_a_solution(self):
        self.call("generate --size 12 --pins 3 -o p.json --solution s.url")
        grid = self.call("convert s.url --puzzle p.json --to grid --allow-loss").stdout.split()
        pins = [pin["pos"] for pin in json.loads((self.folder / "p.json").read_text())["hints"]]
        cells = [cell for cell in (14, 15, 40, 77, 100, 129) if cell not in pins]
        for cell, piece in zip(cells, [grid[cell] for cell in cells[1:] + cells[:1]]):
            grid[cell] = piece
        [row] = self.rows("polish --puzzle p.json --seconds 500", self.write("b", " ".join(grid)))
        self.assertLess(row["start_score"], 255)
        self.assertEqual((row["score"], row["optimal"]), (264, True))

    def test_each_board_gets_a_line_keeps_its_pins_and_has_true_proofs(self):
        starts = [self.rows(f"solve --width 1 --puzzle {name}")[0]
                  for name in ("official-centre", "corners-03")]
        self.write("boards.txt", "\n".join(start["url"] for start in starts))
        rows = self.rows("polish boards.txt --seconds 1")
        for start, row in zip(starts, rows, strict=True):
            self.assertEqual(row["start_score"], start["score"])
            self.assertGreaterEqual(row["score"], start["score"])
            [verdict] = self.rows("verify --puzzle", start["puzzle"], row["url"])
            self.assertEqual(verdict["score"], row["score"])
            for window in row["proved"][:3]:
                [best] = self.rows("exact --best --free", window, "--start", row["url"])
                self.assertEqual((best["score"], best["complete"]), (row["score"], True))

    def test_an_illegal_board_is_refused_and_an_interrupt_gives_the_best_so_far(self):
        [illegal] = self.rows("run --rules study --iterations 10")
        self.refuses("is not legal", "polish", illegal["url"])
        self.call("generate --size 3 --solution s.url -o p.json")
        process = self.start("polish s.url --seconds 500 --json", CAS_BOARD)
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        self.assertGreaterEqual(json.loads(process.stdout.readline())["score"], 437)
