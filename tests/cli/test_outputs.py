"""What a command writes never harms what is there."""

import os
import signal

import h5py
from support import ProgramTest, needs_root

GRID = "grid --variants random-destroy --puzzle official --iterations 100 --threads 1"


class Outputs(ProgramTest):
    def test_a_closed_stream_cannot_reach_a_file(self):
        done = self.shell(f"e2lab {GRID} --seeds 1-3 --json -o a.h5 >&-", status=1)
        self.assertIn("cannot write to standard output", done.stderr)
        self.assertGreater(len(self.rows("export a.h5")), 0)
        self.shell(f"e2lab {GRID} --seeds 1-3 -q -o a.h5 <&- >&- 2>&-")
        self.assertEqual(len(self.rows("export a.h5")), 3)
        self.shell("e2lab solve --seconds 0.2 --threads 1 -o b.h5 2>&-")
        self.assertGreater(len(self.table("b.h5")), 0)

    def test_no_output_replaces_an_input_another_output_or_results(self):
        self.call("cas --frames 2 -q -o c.h5 --frames-to frames.txt")
        self.call("generate --size 4 -o p.json")
        self.call("run --iterations 1 -o other.h5")
        os.symlink("c.h5", self.folder / "link.html")
        os.link(self.folder / "p.json", self.folder / "twin.json")
        for command, message in [
                ("report c.h5 --html c.h5", "this command reads it"),
                ("report c.h5 --html link.html", "this command reads it"),
                ("report c.h5 --html c.h5.journal", "this command reads it"),
                ("report c.h5 --html other.h5", "it holds results"),
                ("cas --frames 2 --frames-to c.h5 -o c.h5", "writes something else there"),
                ("cas --frames 2 --frames-to new.h5 -o ./new.h5", "writes something else there"),
                ("cas --frames-from frames.txt --frames-to frames.txt", "this command reads it"),
                ("convert p.json --to csv -o twin.json", "this command reads it"),
                ("show p.json --svg p.json", "this command reads it"),
                ("generate --size 4 -o a.txt --solution ./a.txt", "writes something else there"),
                ("generate --size 4 -o a.txt --solution no/a.txt", "no/a.txt: cannot write there")]:
            with self.subTest(command):
                self.refuses_untouched(message, command, "--force")
        before = self.files()
        for command in ("export c.h5 >>c.h5", "cas --frames 3 --json -o c.h5 >>c.h5"):
            self.assertIn("redirected", self.shell(f"e2lab {command}", status=2).stderr)
        self.assertEqual(self.files(), before)

    def test_only_our_own_drawing_is_replaced_without_force(self):
        self.write("mine.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>')
        self.refuses_untouched("it exists", "show official --svg mine.svg")
        self.call("show official --svg ours.svg")
        self.call("show official-centre --svg ours.svg")
        self.assertIn(b"official-centre", self.files()["ours.svg"])

    def test_a_failed_write_leaves_the_old_page(self):
        self.call("cas --frames 2 -q -o c.h5")
        self.call("report c.h5 --html p.html")
        before = self.files()
        done = self.shell("ulimit -f 1; e2lab report c.h5 --html p.html", status=1)
        self.assertIn("p.html: cannot write: File too large", done.stderr)
        self.assertEqual(self.files(), before)

    def test_a_pipe_or_a_device_is_written_in_place(self):
        self.call("generate --size 4 -o /dev/null")
        self.assertIn('"pieces"', self.shell("e2lab generate --size 4 -o >(cat)").stdout)

    def test_files_beside_the_results_stay(self):
        self.write("a.h5.tmp", "notes")
        self.call(GRID, "--seed 1 -o a.h5")
        self.assertEqual(self.files()["a.h5.tmp"], b"notes")
        for notes in ("notes\n", "some longer notes, in several words\n"):
            self.write("a.h5.journal", notes)
            self.refuses_untouched("a.h5.journal, which another file has", GRID, "--seed 2 -oa.h5")
            self.assertIn("is not a journal of e2lab's", self.call("export a.h5").stderr)

    def test_a_link_to_a_file_to_come_is_followed(self):
        self.shell("mkdir big; ln -s big/real.h5 a.h5; ln -s big/real.html a.html")
        self.call(GRID, "--seed 1 -o a.h5")
        self.call("report a.h5 --html a.html")
        self.assertEqual(sorted(os.listdir(self.folder / "big")), ["real.h5", "real.html"])
        self.assertTrue((self.folder / "a.h5").is_symlink())

    @needs_root
    def test_owner_and_mode_stay(self):
        self.call(GRID, "--seed 1 -o a.h5")
        self.shell("chown 1234:1234 a.h5; chmod 640 a.h5")
        self.call(GRID, "--seed 2 -o a.h5")
        self.assertEqual(self.shell("stat -c '%u %g %a' a.h5").stdout, "1234 1234 640\n")


class Additions(ProgramTest):
    def test_what_a_user_added_survives_a_resume(self):
        groups = ["/", "variants", "puzzles", "provenance", "events"]
        marked = groups + ["runs", "runs/score", "variants/name"]
        self.call(GRID, "--seeds 1-2 -o a.h5")
        with h5py.File(self.folder / "a.h5", "a") as file:
            for group in groups:
                file[group]["note"] = [7]
            for name in marked:
                file[name].attrs["note"] = "seven"
        self.call("grid --variants accept-late,restart-revert --iterations 9 --seed 1 -o a.h5")
        with h5py.File(self.folder / "a.h5") as file:
            self.assertEqual([file[group]["note"][0] for group in groups], [7] * len(groups))
            self.assertEqual({file[name].attrs["note"] for name in marked}, {"seven"})
        self.assertEqual(len(self.table("a.h5")), 22)

    def test_a_column_that_would_fall_behind_is_refused_before_any_write(self):
        self.call(GRID, "--seeds 1-2 -o a.h5")
        with h5py.File(self.folder / "a.h5", "a") as file:
            file["runs/mycol"] = [1, 2]
        self.refuses_untouched("a.h5: /runs/mycol is not e2lab's", GRID, "--seeds 1-3 -o a.h5")
        self.assertEqual(self.rows("merge a.h5 -o b.h5")[0]["runs"], 2)


class HeldFiles(ProgramTest):
    def test_a_file_held_for_writing_only_delays_the_grid(self):
        process = self.start(GRID, "--seeds 1-200 --json -q -o a.h5")
        process.stdout.readline()
        with h5py.File(self.folder / "a.h5", "a") as file:
            file.attrs["note"] = 7
            for _ in range(199):
                process.stdout.readline()
            self.assertIn("another program has it open", process.stderr.readline())
        self.assertEqual(process.wait(60), 0)
        self.assertEqual((len(self.table("a.h5")), list(self.files())), (200, ["a.h5"]))
        with h5py.File(self.folder / "a.h5") as file:
            self.assertEqual(file.attrs["note"], 7)

    def test_a_signal_ends_the_wait_and_the_journal_keeps_the_runs(self):
        process = self.start(GRID, "--seeds 1-200 --json -q -o a.h5")
        process.stdout.readline()
        with h5py.File(self.folder / "a.h5", "a"):
            for _ in range(199):
                process.stdout.readline()
            process.stderr.readline()
            process.send_signal(signal.SIGINT)
            self.assertIn("safe in its journal", process.stderr.read())
        self.assertEqual(len(self.rows("export a.h5")), 200)

    def test_a_reader_says_who_holds_the_file(self):
        self.call(GRID, "--seed 1 -o a.h5")
        with h5py.File(self.folder / "a.h5", "r+") as file:
            file.flush()
            self.shell("cp a.h5 abandoned.h5")
            held, abandoned = self.start("export a.h5"), self.start("export abandoned.h5")
            self.assertIn("a.h5: another program has it open for writing; close it there",
                          held.stderr.read())
            self.assertIn("ended without closing it", abandoned.stderr.read())
            waiting = self.start("export a.h5")
            waiting.stderr.readline()
        self.assertEqual(len(waiting.stdout.readlines()), 1)
