"""Limits on memory and processes."""

import glob
import os
import re
import shutil
import subprocess
import sys
import unittest

from support import PROGRAM, ProgramTest, needs_plain_build, needs_root, outcomes

GRID = "grid --variants random-destroy --puzzle official --iterations 100 --seeds 1-64 -q -o a.h5"
THREADED_BLAS = glob.glob("/usr/lib/*/openblas-pthread") + glob.glob("/usr/lib/*/openblas-openmp")


@needs_plain_build
class Limits(ProgramTest):
    def limited(self, spare_megabytes, command, status=0):
        """Runs it with that much address space beyond what the program's libraries take."""
        process = self.start("solve --seconds 1e6 --threads 1 --memory 16 --start -",
                             stdin=subprocess.PIPE)
        self.wait_until(lambda: "pipe" in open(f"/proc/{process.pid}/wchan").read())
        with open(f"/proc/{process.pid}/status") as file:
            loaded = int(re.search(r"VmSize:\s+(\d+)", file.read())[1])
        return self.shell(f"ulimit -v {loaded + 1024 * spare_megabytes}; e2lab {command}", status)

    def test_little_memory_means_fewer_threads(self):
        self.assertIn("of the 64 threads", self.limited(150, f"{GRID} --threads 64").stderr)
        self.assertEqual(len(self.table("a.h5")), 64)

    def test_solve_gives_a_board_in_little_memory(self):
        self.assertRegex(self.limited(8, "solve --seconds 1 --threads 1").stdout, r"score 4\d\d")

    def test_a_beam_that_cannot_fit_names_the_limit(self):
        done = self.limited(50, "solve --width 750000", status=1)
        self.assertIn("the limits of this host or job leave no more memory", done.stderr)

    def test_wide_beams_take_turns(self):
        self.call("generate --size 4 -o p.json")
        beams = ("grid --variants guided --puzzle p.json --set width=40000  "
                 "--memory 16 --seeds 1-8 -q")
        self.limited(90, f"{beams} --threads 8 -o a.h5")
        self.assertEqual(outcomes(self.rows("export a.h5")), outcomes(self.rows(beams, "-o b.h5")))

    @needs_root
    def test_few_processes_mean_fewer_threads(self):
        self.folder.chmod(0o777)
        shutil.copy(PROGRAM, self.folder / "copy")
        for limit in (1, 2, 3):
            subprocess.run(["bash", "-c", f"ulimit -u {limit}; exec ./copy {GRID} --threads 4"],
                           cwd=self.folder, user=54321, check=True, timeout=600)
            self.assertEqual(len(self.table("a.h5")), 64)
            (self.folder / "a.h5").unlink()

    @needs_root
    def test_an_exact_search_with_a_time_limit_needs_no_second_thread(self):
        self.folder.chmod(0o777)
        shutil.copy(PROGRAM, self.folder / "copy")
        self.call("generate --size 5 -o p.json")
        for limit in (1, 3):
            done = subprocess.run(
                ["bash", "-c", f"ulimit -u {limit}; exec ./copy exact --puzzle p.json --count "
                 "--threads 4 --seconds 500 --json"],
                cwd=self.folder, user=54322, check=True, timeout=600, capture_output=True)
            self.assertIn(b'"complete":true', done.stdout)

    def test_every_search_keeps_to_its_memory(self):
        self.call("generate --size 32 -o big.json")
        self.write("a.url", self.rows("solve --width 20")[0]["url"])
        for command, threads in [
                ("solve --seconds 3", 1), ("solve --width 75000", 1),
                ("polish a.url --seconds 1", 1),
                ("hunt --width 75000 --rounds 1 -o a.h5", 1),
                ("grid --variants guided --set width=16000 --puzzle official --seeds 1-8 -ob", 8),
                ("exact --puzzle big.json --count --seconds 1", 256)]:
            with self.subTest(command):
                # A small parent, as a child's peak begins at that of the process that starts it.
                peak = self.shell(
                    f"{sys.executable} -S -c 'import os, sys; print(os.wait4(os.spawnvp("
                    'os.P_NOWAIT, "e2lab", sys.argv[1:]), 0)[2].ru_maxrss)\' '
                    f"e2lab {command} --memory 16 --threads {threads} --json").stdout.splitlines()
                self.assertIn('"score"', peak[0])
                self.assertLess(int(peak[-1]) / 1024, 16 + 20 + 10 * min(threads, 2))
        self.refuses("raise --memory", "run --variant guided --set width=50000 --memory 16")

    def test_only_the_mip_shell_loads_lapack(self):
        self.assertNotRegex(self.shell(f"ldd {PROGRAM}").stdout, "lapack|blas|Cbc")

    @unittest.skipUnless(THREADED_BLAS, "it needs Debian's libopenblas0-pthread or -openmp")
    @needs_root
    def test_limits_hold_with_a_threaded_openblas(self):
        self.folder.chmod(0o777)
        shutil.copy(PROGRAM, self.folder / "copy")
        self.call("generate --size 6 --colours 5 -o p.json")
        mip = "cas --puzzle p.json --shell mip --width 1 --frames 2 -o b.h5"
        for folder in THREADED_BLAS:
            for limit, command in [("-v 200000", GRID), ("-u 1", "--version"), ("-u 1", mip),
                                   ("-v 200000", mip), ("-v 9000000", mip)]:
                with self.subTest(command, limit=limit, folder=folder):
                    done = subprocess.run(
                        ["bash", "-c", f"rm -f ?.h5; ulimit {limit}; exec ./copy {command}"],
                        cwd=self.folder, user=54323, timeout=120, capture_output=True, text=True,
                        env={"LD_LIBRARY_PATH": folder, "OMP_PROC_BIND": "true"})
                    refused = (limit, command) == ("-v 200000", mip)
                    self.assertEqual(done.returncode, 2 if refused else 0, done.stderr)
                    self.assertEqual("raise `ulimit -v`" in done.stderr, refused)
            self.assertIn(f"threads {len(os.sched_getaffinity(0))},", done.stderr)

    def test_a_solve_that_shares_cores_gets_a_warning(self):
        threads = len(os.sched_getaffinity(0)) + 1
        done = self.call("solve --seconds 0.001 --threads", threads)
        self.assertIn(f"{threads} threads share", done.stderr)
