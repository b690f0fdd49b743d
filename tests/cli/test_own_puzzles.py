"""Boards of a user's puzzle keep its pieces and pins, whichever way they travel."""

from test_python import PackageTest, e2lab


class OwnPuzzles(PackageTest):
    def assert_legal(self, boards):
        verdicts = self.rows("verify", boards, "--puzzle p.json")
        self.assertEqual({verdict["legal"] for verdict in verdicts}, {True})

    def test_a_board_in_python_keeps_its_pins(self):
        self.call("generate --size 10x7 --pins 6 -o p.json")
        board = e2lab.solve(puzzle="p.json", width=5).board
        polished = e2lab.polish(board, seconds=0.1).board
        solved = e2lab.solve(start=polished, keep_last_rows=2, width=200).board
        hunted = e2lab.hunt(start=board, keep_last_rows=2, width=200, rounds=1, quiet=True,
                            output="h.h5").board()
        for each in (polished, solved, hunted):
            self.assertEqual(each.puzzle, board.puzzle)
            self.assertTrue(e2lab.verify(each, puzzle="p.json").legal)

    def test_an_export_keeps_the_pins_where_it_has_no_link(self):
        self.call("generate --size 14 --colours 24 --pins 6 -o p.json")
        [row] = self.rows("hunt --puzzle p.json --width 5 --rounds 1 -o a.h5")
        self.assertEqual((row["url"], len(row["pinned"])), (None, 6))
        for name, flags in (("jsonl", ""), ("csv", "--format csv")):
            self.write(name, self.call("export a.h5", flags).stdout)
            done = self.call(f"hunt --start {name} --keep-last-rows 2 --width 100 --rounds 1",
                             f"-o {name}.h5")
            self.assertNotIn("warning", done.stderr)
            self.assert_legal(f"{name}.h5")
        self.refuses('"pinned" must be a whole number from 0 to 195, not 196', "verify",
                     self.write("bad", self.files()["jsonl"].decode().replace(
                         '"pinned":[', '"pinned":[196,')))

    def test_exported_boards_of_one_puzzle_stay_of_one_puzzle(self):
        self.call("generate --size 10 --pins 2 -o p.json")
        rounds = self.rows("hunt --puzzle p.json --width 20 --rounds 3 --threads 1 -o a.h5")
        self.write("good", self.call("export a.h5").stdout)
        for command in ("hunt --start good --keep-last-rows 3 --width 20 --rounds 3 -o h.h5",
                        "polish good --seconds 0.01 -o p.h5"):
            self.call(command)
            rows = self.rows("export", command.split()[-1])
            self.assertEqual({row["puzzle"] for row in rows}, {rounds[0]["puzzle"]})
            self.assertCountEqual([row["start_score"] for row in rows],
                                  [row["score"] for row in rounds])
            self.assert_legal(command.split()[-1])

    def test_the_round_of_a_piped_puzzle_repeats(self):
        self.call("generate --size 8 -o p.json")
        [row] = self.rows("hunt --puzzle - --width 20 --rounds 1 -o a.h5",
                          input=self.files()["p.json"].decode())
        [again] = self.rows(row["repeat"].removeprefix("e2lab "))
        self.assertEqual(again["board_edges"], row["board_edges"])
