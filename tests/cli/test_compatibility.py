"""Files and journals of every earlier format version; tests/scripts/write_samples.sh makes them."""

import csv
import io
import shutil

import h5py
from matplotlib.figure import Figure

from support import PROJECT, outcomes
from test_python import PackageTest, e2lab

DATA = PROJECT / "tests/data"
RESUME = "grid study.toml --seeds 1-3 --variants greedy-mismatch,a,b,c,d,e -o"
GUIDED_SHELLS = ("f", "cas-guided")


class OldFiles(PackageTest):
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
        now = csv.reader(io.StringIO(self.call(f"export {name}.h5 --format csv").stdout))
        written = self.written_rows(name)
        self.assertEqual(next(now)[:len(written[0])], list(written[0]))
        for new, old in zip(now, written, strict=True):
            # Earlier releases wrote a figure where a row has none.
            lacking = ["accept_rate", "mean_destroy", "iters_per_sec"] * (old["iterations"] == "0")
            if old.get("kind") == "import":
                lacking += "rim_faults start_score lift iterations last_best_iter restarts".split()
            old.update(dict.fromkeys(lacking, ""))
            if renamed and old["variant"] == "cas":
                old["variant"] = renamed
            self.assertEqual(new[:len(old)], list(old.values()))


class VersionFour(OldFiles):
    def test_the_newest_exports_replays_resumes_and_merges(self):
        self.unpack(DATA / "version-4.tar.xz")
        for name in ("killed", "solve-1", "shell", "hunt", "kinds"):
            self.assertEqual(self.call(f"export {name}.h5 --format csv").stdout,
                             (self.folder / f"{name}.csv").read_text())
            self.assertNotIn(False, [row["identical"] for row in self.rows(f"replay {name}.h5")])
        old = self.rows("export killed.h5")
        added = self.rows(RESUME, "killed.h5")
        self.assertEqual(self.rows("export killed.h5"), old + added)
        self.call("merge killed.h5 solve-1.h5 hunt.h5 kinds.h5 -o all.h5")
        self.call("report all.h5")


class VersionThree(OldFiles):
    def setUp(self):
        super().setUp()
        self.unpack(DATA / "version-3.tar.xz")

    def test_every_kind_of_row_exports_replays_resumes_and_merges(self):
        for name in ("killed", "solve-1", "shell", "hunt"):
            self.assert_exports_as_written(name)
            # Whatever ran a guided beam is of an earlier revision.
            for row in self.rows(f"replay {name}.h5"):
                repeats = name == "killed" and row["variant"] not in ("f", "g")
                self.assertEqual(row["identical"], True if repeats else None)
        old = self.rows("export killed.h5")
        added = self.rows(RESUME, "killed.h5")
        self.assertEqual(self.rows("export killed.h5"), old + added)
        self.assert_exports_as_written("kinds")
        # The beam and `window` have been revised since, and the other kinds never replay.
        self.assertCountEqual([row["identical"] for row in self.rows("replay kinds.h5")],
                              [None] * 7)
        self.call("merge killed.h5 solve-1.h5 hunt.h5 kinds.h5 -o all.h5")
        self.call("report all.h5")

    def test_what_it_did_not_store_is_missing_before_and_after_it_is_added_to(self):
        old = self.rows("export kinds.h5")
        self.assertEqual([("changed" in row, row["optimal"]) for row in old
                          if row["kind"] == "polish"], [(True, None)] * 3)
        [event] = [row for row in self.rows("export kinds.h5 --table events")
                   if row["variant"] == "other"]
        self.assertEqual((event["seconds"], event["iteration"]), (None, None))
        self.assertEqual([row["optimal"] for row in
                          self.rows("polish hunt.h5 --seconds 0.01 -o kinds.h5")], [None] * 3)
        self.call("polish hunt.h5 --seconds 0.02 -o kinds.h5")
        rows = self.rows("export kinds.h5")
        self.assertEqual(rows[:-3], old)
        self.assertTrue(all(row["proved"] is not None for row in rows[-3:]))

    def test_a_report_gives_no_command_that_cannot_repeat_a_row(self):
        for name in ("hunt", "solve-1", "kinds"):
            self.assertNotIn("e2lab replay", self.call(f"report {name}.h5").stdout)
        self.assertIsNone(self.rows("report hunt.h5")[0]["repeat"])

    def test_a_round_that_may_be_a_near_copy_meets_no_target(self):
        old = [row for row in self.rows("export kinds.h5") if row["kind"] == "round"]
        self.assertLessEqual(max(row["lift"] for row in old), 0)
        [hunt] = [row for row in self.rows("report kinds.h5 --target 50")
                  if row.get("kind") == "hunt"]
        self.assertEqual(hunt["reached"], 0)
        results = e2lab.load("kinds.h5")
        chart = e2lab.plot_run_times(results, Figure().subplots(), target=50,
                                     runs=results.runs[results.runs.kind == "round"])
        self.assertEqual(max(chart.lines[0].get_ydata()), 0)
        added = self.rows("hunt --puzzle puzzle.json --width 64 --rounds 1 --target",
                          old[0]["score"], "-o kinds.h5")
        self.assertEqual(len(added), 1)

    def test_a_users_group_is_never_taken_for_a_later_one(self):
        with h5py.File(self.folder / "shell.h5", "a") as file:
            file["proved/values"] = [7]
        self.refuses_untouched("/proved is not e2lab's", "run -o shell.h5")


class SavedByReleaseOneOne(OldFiles):
    """Format version 2, with what its migration has to tell apart."""

    def setUp(self):
        super().setUp()
        self.unpack(DATA / "saved-by-1.1.tar.xz")

    def test_a_saved_round_of_an_earlier_beam_is_left_untouched_and_the_user_is_told(self):
        saved = self.files()["round.h5.round-1000000001"]
        [old] = self.rows("export round.h5")
        done = self.call("hunt --width 2000 --set kept=100 --set shake=0.05 --rounds 2 -o round.h5")
        self.assertIn("an earlier revision of the beam saved it. It stays", done.stderr)
        self.assertIn("1 runs in round.h5 are of another revision", done.stderr)
        self.assertEqual(self.files()["round.h5.round-1000000001"], saved)
        rows = self.rows("export round.h5")
        self.assertEqual((rows[0], len(rows)), (old, 3))
        path = self.folder / "round.h5.round-1000000001"
        heading, rest = saved[12:].split(b"\n", 1)  # release 1.2 added the progress to its heading
        path.write_bytes(saved[:12] + heading.split(b"|")[0] + b"|1000000001 13 251\n" + rest)
        self.assertNotIn("under way", self.call("report round.h5").stdout)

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
        self.assertEqual((old["variant"], old["revision"], new["revision"]), (new["variant"], 2, 5))
        self.assertEqual([row["identical"] for row in self.rows("replay start.h5")][-2:],
                         [None, True])

    def test_an_old_beam_is_reported_without_the_polish_that_it_never_had(self):
        self.assertIn("prices=none, polish=0); destroy=none", self.call("report start.h5").stdout)

    def test_a_users_sweep_that_is_called_hunt_stays_a_sweep(self):
        self.assertEqual({row["kind"] for row in self.rows("export sweep.h5")}, {"run"})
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
            self.assert_replays(name, lambda variant: variant in GUIDED_SHELLS
                                or variant.startswith(("solve/", "hunt/")))
        rounds = self.rows("export hunt.h5")
        self.call("hunt --puzzle puzzle.json --width 64 --set shake=0 --rounds 4 -o hunt.h5")
        self.assertEqual(self.rows("export hunt.h5")[:-4], rounds)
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
            self.assertEqual(file.attrs["format_version"], 4)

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
        self.assertIn("2 runs of 'cas-guided', made by revision 1, where this release has 4",
                      self.call("replay shell.h5").stdout)
        self.call("cas --puzzle puzzle.json --shell guided --width 16 --frames 3 -o shell.h5")
        rows = self.rows("export shell.h5")
        self.assertEqual([(row["variant"], row["revision"]) for row in rows],
                         [("cas-guided", 1)] * 2 + [("cas-guided", 4)] * 3)
        self.assertEqual(self.rows("merge shell.h5 -o all.h5")[0]["missing"], 0)

    def test_a_users_column_is_never_taken_for_a_later_one(self):
        with h5py.File(self.folder / "shell.h5", "a") as file:
            file["variants/revision"] = [7]
        self.refuses_untouched("/variants/revision is not e2lab's", "run -o shell.h5")
