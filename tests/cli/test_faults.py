"""Kills, signals and full disks. E2LAB_KILLS sets the number of kills."""

import json
import os
import random
import resource
import signal
import subprocess
import time

import h5py
from support import ProgramTest, outcomes

GRID = "grid --variants random-destroy,restart-kick --seeds 1-3 --iterations 3000 --threads 2"
ENDLESS = "grid --variants random-destroy --seeds 1-100000 --iterations 2000 --threads 2"


def reported(text):
    return outcomes(json.loads(line) for line in text.splitlines(True) if line.endswith("\n"))


class Faults(ProgramTest):
    def stored(self, name):
        if not (self.folder / name).exists():
            return []
        self.table(name)  # plain h5py opens it, and its columns are of one length
        return outcomes(self.rows("export", name))

    def assert_resumes_to(self, expected, name):
        before = self.stored(name)
        added = outcomes(self.rows(GRID, "-o", name))
        self.assertEqual(sorted(before + added), expected)
        self.assertEqual(self.stored(name), expected)
        self.assertEqual([path.name for path in (self.folder / name).parent.glob("a.h5*")],
                         ["a.h5"])

    def test_a_kill_at_any_moment_loses_nothing(self):
        began = time.monotonic()
        expected = outcomes(self.rows(GRID, "-o whole.h5"))
        lasts = time.monotonic() - began
        moments = random.Random(1)
        kills = int(os.environ.get("E2LAB_KILLS", 8))
        while kills > 0:
            for _ in range(2):  # the second one falls in a resumed grid
                process = self.start(GRID, "--json -o a.h5")
                try:
                    printed = process.communicate(timeout=moments.random() * lasts)[0]
                except subprocess.TimeoutExpired:
                    process.kill()
                    printed = process.communicate()[0]
                self.assertIn(process.returncode, (0, -signal.SIGKILL))
                kills -= process.returncode != 0
                self.assertLessEqual(set(reported(printed)), set(self.stored("a.h5")))
            self.assert_resumes_to(expected, "a.h5")
            (self.folder / "a.h5").unlink()

    def test_a_limit_on_file_size_loses_nothing(self):
        expected = outcomes(self.rows(GRID, "-o whole.h5"))
        size = (self.folder / "whole.h5").stat().st_size
        for limit in (1000, size // 4, size // 2, size * 9 // 10):
            done = self.call(GRID, "--json -o a.h5", status=1, preexec_fn=lambda: (
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))))
            self.assertIn("a.h5: cannot write", done.stderr)
            self.assertEqual(self.stored("a.h5"), reported(done.stdout))
            self.assert_resumes_to(expected, "a.h5")
            (self.folder / "a.h5").unlink()

    def test_a_full_disk_loses_nothing(self):
        expected = outcomes(self.rows(GRID, "-o whole.h5"))
        disk = self.folder / "disk"
        disk.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk]
        if subprocess.run(mount, capture_output=True).returncode != 0:
            self.skipTest("mounting a small disk needs root")
        self.addCleanup(subprocess.run, ["umount", disk], check=True)
        for free in (0, 20_000, 70_000, 150_000, 250_000):
            (disk / "ballast").write_bytes(bytes((2 << 20) - free))
            done = self.call(GRID, "--json -o disk/a.h5", status=1)
            self.assertIn("No space left", done.stderr)
            self.assertEqual(self.stored("disk/a.h5"), reported(done.stdout))
            (disk / "ballast").unlink()
            self.assert_resumes_to(expected, "disk/a.h5")
            (disk / "a.h5").unlink()

    def test_a_signal_stores_no_run_that_was_cut_off(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start("grid --seconds 1000 -o a.h5")
            self.assertIn("runs to do", process.stderr.readline())
            time.sleep(0.1)
            process.send_signal(number)
            self.assertEqual(process.wait(60), 128 + number)
            self.assertEqual((list(self.files()), self.stored("a.h5")), (["a.h5"], []))

    def test_a_kill_keeps_runs_that_would_have_shared_the_lanes_for_long(self):
        [alone] = self.rows("run --variant band-destroy --seconds 0.5")
        # Together in one vector, these would take half a minute and all end at once.
        process = self.start("grid --variants band-destroy --puzzle official --seeds 1-64",
                             "--threads 1 --json -q -o a.h5 --iterations", alone["iterations"])
        first = json.loads(process.stdout.readline())
        ended = json.loads(process.stdout.readline())
        process.kill()
        process.wait()
        self.assertLessEqual(set(outcomes([first, ended])), set(self.stored("a.h5")))
        self.assertLess(len(self.stored("a.h5")), 64)

    def test_a_running_grid_can_be_read_and_not_written(self):
        process = self.start(ENDLESS, "-q -o a.h5")
        self.wait_until((self.folder / "a.h5").exists)
        with h5py.File(self.folder / "a.h5") as held:
            rows = len(held["runs/score"])
            self.wait_until(lambda: len(self.table("a.h5")) > rows)
        self.refuses("another e2lab is writing", ENDLESS, "-o a.h5")
        seen = len(self.table("a.h5"))
        self.assertGreaterEqual(self.rows("report a.h5")[0]["runs"], seen)
        process.kill()
        process.wait()
        self.assertGreaterEqual(len(self.stored("a.h5")), seen)
