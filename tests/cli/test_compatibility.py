"""Files and journals of every earlier format version; tests/scripts/write_samples.sh makes them."""

import csv
import io
import shutil

import h5py
from support import PROJECT, ProgramTest, outcomes

DATA = PROJECT / "tests/data"
RESUME = "grid study.toml --seeds 1-3 --variants greedy-mismatch,a,b,c,d,e,f -o"


class VersionTwo(ProgramTest):
    def test_it_exports_replays_resumes_and_merges(self):
        self.unpack(DATA / "version-2.tar.xz")
        names = ("killed", "solve-1", "shell", "hunt")
        for name in names:
            self.assertEqual(self.call(f"export {name}.h5 --format csv").stdout,
                             (self.folder / f"{name}.csv").read_text())
            self.call(f"replay {name}.h5")
        old = self.rows("export killed.h5")
        added = self.rows(RESUME, "killed.h5")
        self.assertEqual(self.rows("export killed.h5"), old + added)
        [merged] = self.rows("merge killed.h5 solve-1.h5 hunt.h5 -o all.h5")
        self.assertEqual(merged["runs"], len(self.rows("export all.h5")))

    def test_half_of_an_exact_count_resumes_to_the_whole(self):
        self.unpack(DATA / "version-2.tar.xz")
        [resumed], [whole] = (self.rows("exact --puzzle small.json --count -o", name)
                              for name in ("half.json", "whole.json"))
        for key in ("solutions", "nodes", "complete"):
            self.assertEqual(resumed[key], whole[key])


class VersionOne(ProgramTest):
    def setUp(self):
        super().setUp()
        self.unpack(DATA / "version-1.tar.xz")
        shutil.copy(DATA / "version-1.h5", self.folder / "first.h5")
        shutil.copy(DATA / "version-1.csv", self.folder / "first.csv")

    def written_rows(self, name):
        return list(csv.DictReader(io.StringIO((self.folder / f"{name}.csv").read_text())))

    def test_each_exports_reports_and_replays_untouched(self):
        before = self.files()
        for name in ("first", "killed", "solve-1", "shell"):
            with self.subTest(name):
                self.assertEqual(self.call(f"export {name}.h5 --format csv").stdout,
                                 (self.folder / f"{name}.csv").read_text())
                runs = len(self.written_rows(name))
                self.assertEqual(sum(arm.get("runs", 0) for arm in self.rows(f"report {name}.h5")),
                                 runs)
                # Only the guided beam has been revised since.
                replayed = self.rows(f"replay {name}.h5")
                self.assertEqual(len(replayed), runs)
                for row in replayed:
                    revised = row["variant"] in ("g", "guided") or "solve/" in row["variant"]
                    self.assertEqual(row["identical"], None if revised else True)
        self.assertEqual(len(self.rows("export first.h5 --table rings")), 7)
        self.assertIn("cas-baseline", self.call("report first.h5").stdout)
        self.assertEqual(self.files(), before)

    def test_a_killed_grid_resumes_and_keeps_every_row(self):
        old = self.rows("export killed.h5")
        self.assertGreater(len(old), len(self.table("killed.h5")))
        added = self.rows(RESUME, "killed.h5")
        self.assertEqual(self.rows("export killed.h5"), old + added)
        resumed = [row for row in old + added if row["variant"] not in ("g", "h")]
        self.assertEqual(outcomes(resumed), outcomes(self.rows(RESUME, "fresh.h5")))
        self.assertNotIn("killed.h5.journal", self.files())
        self.assertEqual(list(self.table("killed.h5").revision), [1] * len(old + added))
        with h5py.File(self.folder / "killed.h5") as file:
            self.assertEqual(file.attrs["format_version"], 2)

    def test_its_journal_goes_on_in_the_new_format(self):
        old = self.rows("export killed.h5")
        self.shell("e2lab grid study.toml --seeds 1-999 --json -o killed.h5 | head -n 9")
        self.assertEqual(self.rows("export killed.h5")[:len(old)], old)
        self.call("replay killed.h5")

    def test_they_merge_with_each_other_and_with_new_files(self):
        self.call("solve --seconds 0.05 --seed 1 -o new.h5")
        names = ["killed.h5", "solve-1.h5", "solve-2.h5", "new.h5"]
        expected = [row for name in names for row in self.rows("export", name)]
        self.call("merge", *names[1:], "-o killed.h5")
        self.assertEqual(self.rows("export killed.h5"), expected)
        self.call("replay killed.h5")

    def test_a_shell_that_was_stored_as_cas_resumes_as_cas(self):
        rows = self.rows("cas --puzzle puzzle.json --shell guided --width 16 --frames 3 -oshell.h5")
        self.assertEqual([(row["variant"], row["frame"]) for row in rows], [("cas", 2)])

    def test_a_users_column_is_never_taken_for_a_later_one(self):
        with h5py.File(self.folder / "shell.h5", "a") as file:
            file["variants/revision"] = [7]
        self.refuses_untouched("/variants/revision is not e2lab's", "run -o shell.h5")
