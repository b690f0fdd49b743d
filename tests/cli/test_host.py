"""Limits on memory and processes, and the script for Slurm."""

import os
import re
import shutil
import subprocess

from support import PROGRAM, PROJECT, ProgramTest, needs_plain_build, needs_root, outcomes

GRID = "grid --variants random-destroy --puzzle official --iterations 100 --seeds 1-64 -q -o a.h5"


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
        done = self.limited(50, "solve --width 1000000", status=1)
        self.assertIn("the limits of this host or job leave no more memory", done.stderr)

    def test_wide_beams_take_turns(self):
        self.call("generate --size 4 -o p.json")
        beams = ("grid --variants guided --puzzle p.json --set width=60000 --set finish=0 "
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

    def test_timed_runs_that_share_cores_get_a_warning(self):
        threads = len(os.sched_getaffinity(0)) + 1
        done = self.call("grid --variants random-destroy --puzzle official --seconds 0.001 -o a.h5",
                         "--threads", threads)
        self.assertIn(f"{threads} threads share", done.stderr)


class Slurm(ProgramTest):
    def submit(self, words, status=0):
        """Calls e2lab-slurm with stand-ins for Slurm, and returns what sbatch was given."""
        self.write("sbatch", f'#!/bin/sh\necho "$PWD $*" >>{self.folder}/calls; echo 7')
        self.write("scontrol", "#!/bin/sh\necho 'MaxArraySize            = 1001'")
        return self.shell(
            f"chmod +x sbatch scontrol; mkdir -p sub; PATH=$PWD:$PATH E2LAB={PROGRAM} "
            f"{PROJECT}/batch/slurm/e2lab-slurm {words} -- grid --variants cas", status)

    def test_the_merge_is_no_array_and_runs_where_the_shards_are(self):
        self.submit("8 a.h5 --array 0-7%2 --chdir=sub --time=5")
        array, merge = (self.folder / "calls").read_text().splitlines()
        self.assertIn("--time=5 --array=0-7%2 ", array)
        self.assertNotRegex(merge, "--array|--chdir")
        self.assertTrue(merge.split()[0].endswith("/sub"))
        self.assertTrue((self.folder / "sub/a.h5.shards").is_dir())

    def test_more_shards_than_an_array_holds_are_refused(self):
        self.assertIn("MaxArraySize", self.submit("1002 a.h5", status=2).stderr)
