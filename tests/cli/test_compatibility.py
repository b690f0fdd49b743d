"""Files and journals of every earlier format version; tests/scripts/write_samples.sh makes them."""

import csv
import io
import shutil
import struct
import zlib

import h5py
from support import PROJECT, ProgramTest, outcomes

DATA = PROJECT / "tests/data"
RESUME = "grid study.toml --seeds 1-3 --variants greedy-mismatch,a,b,c,d,e -o"
GUIDED_SHELLS = ("f", "cas-guided")


class OldFiles(ProgramTest):
    def written_rows(self, name):
        return list(csv.DictReader(io.StringIO((self.folder / f"{name}.csv").read_text())))

    def assert_replays(self, name, revised):
        """Rows of a repair loop, and those of the `revised` variants, say that they cannot."""
        looped = {row["variant"] for row in self.rows(f"export {name}.h5") if row["iterations"]}
        replayed = self.rows(f"replay {name}.h5")
        self.assertEqual(len(replayed), len(self.written_rows(name)))
        for row in replayed:
            repeats = row["variant"] not in looped and not revised(row["variant"])
            self.assertEqual(row["identical"], True if repeats else None)

    def assert_exports_as_written(self, name, renamed=None):
        """Each column that its own release exported, in the same place and with the same text."""
        now = self.call(f"export {name}.h5 --format csv").stdout
        then = (self.folder / f"{name}.csv").read_text()
        then = then.replace("\ncas,", f"\n{renamed},") if renamed else then
        for new, old in zip(now.splitlines(), then.splitlines(), strict=True):
            self.assertEqual((new + ",")[:len(old) + 1], old + ",")


class VersionThree(OldFiles):
    def test_the_newest_exports_replays_resumes_and_merges(self):
        self.unpack(DATA / "version-3.tar.xz")
        for name in ("killed", "solve-1", "shell", "hunt"):
            self.assert_exports_as_written(name)
            self.assertTrue(all(row["identical"] for row in self.rows(f"replay {name}.h5")))
        old = self.rows("export killed.h5")
        added = self.rows(RESUME, "killed.h5")
        self.assertEqual(self.rows("export killed.h5"), old + added)
        self.assert_exports_as_written("kinds")
        self.assertCountEqual([row["identical"] for row in self.rows("replay kinds.h5")],
                              [True] * 3 + [None] * 4)
        self.call("merge killed.h5 solve-1.h5 hunt.h5 kinds.h5 -o all.h5")
        self.call("report all.h5")


class SavedByReleaseOneOne(OldFiles):
    """Format version 2, with what its migration has to tell apart."""

    def setUp(self):
        super().setUp()
        self.unpack(DATA / "saved-by-1.1.tar.xz")

    def test_a_saved_round_goes_on_to_the_board_of_an_undisturbed_one(self):
        saved = self.files()["round.h5.round-1000000001"]
        at = saved.index(b"\n", len(b"e2lab round\n")) + 1
        # An hour's work in the saved round shows that the hunt went on from it.
        body = saved[:at] + struct.pack("<d", 3600) + saved[at + 8:-4]
        (self.folder / "round.h5.round-1000000001").write_bytes(
            body + struct.pack("<I", zlib.crc32(body)))
        hunt = "hunt --width 2000 --set kept=100 --rounds 2 -o round.h5"
        earlier = "--set shake=0.05 --set foresight=0 --set prices=none"
        self.assertIn(earlier, self.call(hunt, "--seconds 1e-6").stderr)
        [resumed] = self.rows(hunt, earlier)
        self.assertGreater(resumed["cpu_seconds"], 3600)
        self.assertEqual([(row["kind"], row["url"]) for row in self.rows("export round.h5")],
                         [("round", row["url"]) for row in self.written_rows("round")])
        self.assertEqual([name for name in self.files() if "round.h5" in name], ["round.h5"])

    def test_rows_of_the_beams_finish_open_and_replay_says_why_they_do_not_repeat(self):
        rows = self.rows("export finish.h5")
        self.assertEqual([row["kind"] for row in rows[:2]], ["run", "attempt"])
        self.assertIn("made by revision 2 with a setting that this release lacks",
                      self.call("replay finish.h5").stdout)
        self.assertGreater(len(self.rows("export finish.h5 --table widths")), 0)
        self.call("solve --puzzle p.json --seconds 0.01 -o finish.h5")
        self.assertEqual(self.rows("export finish.h5")[:len(rows)], rows)
        self.call("report finish.h5")

    def test_a_beam_from_a_start_board_has_the_name_that_its_command_gives_now(self):
        self.call("solve --puzzle p.json --width 30 --start board.json --keep-last-rows 4",
                  "-o start.h5")
        *_, old, new = self.rows("export start.h5")
        self.assertEqual((old["variant"], old["revision"], new["revision"]), (new["variant"], 2, 3))
        self.assertTrue(all(row["identical"] for row in self.rows("replay start.h5")))

    def test_a_users_sweep_that_is_called_hunt_stays_a_sweep(self):
        self.assertEqual({row["kind"] for row in self.rows("export sweep.h5")}, {"run"})
        study = (self.folder / "sweep.toml").read_text()
        earlier = 'set = {shake=0, foresight=0, prices="none"}'
        self.write("sweep.toml", study.replace("sweep", f"{earlier}, sweep"))
        self.assertEqual(self.rows("grid sweep.toml --variants hunt -o sweep.h5"), [])
        self.assertIn("The sweep of hunt", self.call("report sweep.h5").stdout)


class VersionTwo(OldFiles):
    def test_rows_get_their_kind_and_only_a_round_a_processor_time(self):
        self.unpack(DATA / "version-2.tar.xz")
        for name, kind in (("killed", "run"), ("solve-1", "attempt"), ("hunt", "round")):
            rows = self.rows(f"export {name}.h5")
            for row in rows:
                self.assertEqual((row["kind"], row["cpu_seconds"]),
                                 (kind, row["seconds"] if kind == "round" else None))
            self.call(f"run --variant accept-late --iterations 1 -o {name}.h5")
            self.assertEqual(self.rows(f"export {name}.h5")[:-1], rows)
            self.assertEqual(list(self.table(f"{name}.h5").run_id[:-1]),
                             [row["run_id"] for row in rows])

    def test_it_exports_replays_resumes_and_merges(self):
        self.unpack(DATA / "version-2.tar.xz")
        names = ("killed", "solve-1", "shell", "hunt")
        for name in names:
            self.assert_exports_as_written(name)
            self.assert_replays(name, lambda variant: variant in GUIDED_SHELLS)
        self.assertEqual(len(self.rows("hunt --puzzle puzzle.json --width 64 --set shake=0",
                                       "--set foresight=0 --set prices=none --rounds 4",
                                       "-o hunt.h5")), 1)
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


class VersionOne(OldFiles):
    def setUp(self):
        super().setUp()
        self.unpack(DATA / "version-1.tar.xz")
        shutil.copy(DATA / "version-1.h5", self.folder / "first.h5")
        shutil.copy(DATA / "version-1.csv", self.folder / "first.csv")

    def test_each_exports_reports_and_replays_untouched(self):
        before = self.files()
        for name in ("first", "killed", "solve-1", "shell"):
            with self.subTest(name):
                renamed = {"shell": "cas-guided", "first": "cas-mip"}.get(name)
                self.assert_exports_as_written(name, renamed)
                runs = len(self.written_rows(name))
                self.assertEqual(sum(arm.get("runs", 0) for arm in self.rows(f"report {name}.h5")),
                                 runs)
                self.assert_replays(name, lambda variant: variant in ("guided", *GUIDED_SHELLS)
                                    or "solve/" in variant)
        self.assertEqual(len(self.rows("export first.h5 --table rings")), 7)
        self.assertIn("cas-baseline", self.call("report first.h5").stdout)
        self.assertEqual(self.files(), before)

    def test_a_killed_grid_resumes_and_keeps_every_row(self):
        old = self.rows("export killed.h5")
        self.assertGreater(len(old), len(self.table("killed.h5")))
        added = self.rows(RESUME, "killed.h5")
        self.assertEqual(self.rows("export killed.h5"), old + added)
        # The repair loop has been revised, so all runs are done again, from the same start boards.
        self.assertEqual(outcomes(added), outcomes(self.rows(RESUME, "fresh.h5")))
        starts = {(row["variant"], row["seed"], row["rules"]): row["start_score"] for row in added}
        for row in old:
            if row["variant"] not in ("f", "g", "h"):
                self.assertEqual(row["start_score"],
                                 starts[row["variant"], row["seed"], row["rules"]])
        self.assertNotIn("killed.h5.journal", self.files())
        self.assertEqual(list(self.table("killed.h5").revision), [1] * len(old) + [2] * len(added))
        arms = {arm["variant"]: arm["runs"] for arm in self.rows("report killed.h5")
                if arm.get("rules") == "legal"}
        self.assertEqual((arms["a"], arms["a (revision 1)"]), (3, sum(
            (row["variant"], row["rules"]) == ("a", "legal") for row in old)))
        with h5py.File(self.folder / "killed.h5") as file:
            self.assertEqual(file.attrs["format_version"], 3)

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

    def test_a_shell_that_was_stored_as_cas_takes_its_own_name_and_stays_apart(self):
        self.assertIn("2 runs of 'cas-guided', made by revision 1, where this release has 2",
                      self.call("replay shell.h5").stdout)
        self.call("cas --puzzle puzzle.json --shell guided --width 16 --frames 3 -o shell.h5")
        rows = self.rows("export shell.h5")
        self.assertEqual([(row["variant"], row["revision"]) for row in rows],
                         [("cas-guided", 1)] * 2 + [("cas-guided", 2)] * 3)
        self.assertEqual(self.rows("merge shell.h5 -o all.h5")[0]["missing"], 0)

    def test_a_users_column_is_never_taken_for_a_later_one(self):
        with h5py.File(self.folder / "shell.h5", "a") as file:
            file["variants/revision"] = [7]
        self.refuses_untouched("/variants/revision is not e2lab's", "run -o shell.h5")
