"""The script for Slurm, with stand-ins for Slurm's programs."""

import os
import re
from unittest import mock

from support import PROGRAM, PROJECT, ProgramTest

SINFO = """#!/bin/bash
[[ $* =~ --partition=([^ ]+) ]] && names=${BASH_REMATCH[1]//,/|}
grep -E "^(${names:-.*})[* ]" "$(dirname "$0")/nodes"
"""
NODES = "main* 64000 NO\nbare 1 NO\nmixed 1 NO\nmixed 8000 NO\nwhole 64000 EXCLUSIVE\n"


class Slurm(ProgramTest):
    def submit(self, words, status=0, nodes=NODES):
        """Calls e2lab-slurm with stand-ins for Slurm; the file `calls` has what sbatch got."""
        self.write("sbatch",
                   f'#!/bin/bash\necho "$PWD $* ${{!SLURM_*}}" >>{self.folder}/calls; echo 7')
        self.write("scontrol", "#!/bin/sh\necho 'MaxArraySize            = 1001'")
        self.write("sinfo", SINFO)
        self.write("nodes", nodes)
        return self.shell(
            f"chmod +x sbatch scontrol sinfo; mkdir -p sub; PATH=$PWD:$PATH E2LAB={PROGRAM} "
            f"{PROJECT}/batch/slurm/e2lab-slurm {words} -- grid --variants cas", status)

    def memory(self, options, nodes=NODES, **variables):
        """What the array asks for."""
        with mock.patch.dict(os.environ, variables):
            self.submit(f"8 a.h5 {options}", nodes=nodes)
        return re.findall(r"--mem\S*", (self.folder / "calls").read_text().splitlines()[-2])

    def planned(self, threads):
        [plan] = self.rows(f"grid --variants cas --threads {threads} --dry-run")
        return [f"--mem={plan['job_memory_mb']}M"]

    def test_the_merge_is_no_array_and_runs_where_the_shards_are(self):
        self.submit("8 a.h5 --array 0-7%2 --chdir=sub --time=5")
        array, merge = (self.folder / "calls").read_text().splitlines()
        self.assertIn("--time=5 --array=0-7%2 ", array)
        self.assertNotRegex(merge, "--array|--chdir")
        self.assertTrue(merge.split()[0].endswith("/sub"))
        self.assertTrue((self.folder / "sub/a.h5.shards").is_dir())

    def test_the_limits_of_the_submitting_job_are_not_passed_on(self):
        with mock.patch.dict(os.environ, SLURM_MEM_PER_NODE="100", SLURM_CPUS_PER_TASK="1",
                             SLURM_CONF="kept"):
            self.submit("8 a.h5")
        self.assertEqual(set(re.findall(r"SLURM_\w+", (self.folder / "calls").read_text())),
                         {"SLURM_CONF"})

    def test_the_tasks_ask_for_their_plans_memory_unless_it_is_given(self):
        for options in ("", "-c 64", "--cpus-per-task=64 --mem-per-cpu=9G"):
            self.submit(f"8 a.h5 {options}")
        calls = (self.folder / "calls").read_text().splitlines()
        one, many, given = (re.findall(r"--mem=(\d+)M", call) for call in calls[::2])
        [plan] = self.rows("grid --variants cas --threads 64 --dry-run")
        self.assertEqual((many, given), ([str(plan["job_memory_mb"])], []))
        self.assertLess(int(one[0]), int(many[0]))

    def test_more_shards_than_an_array_holds_are_refused(self):
        self.assertIn("MaxArraySize", self.submit("1002 a.h5", status=2).stderr)

    def test_no_memory_is_asked_of_nodes_that_state_none(self):
        for options in ("", "-c 4", "--exclusive"):
            self.assertEqual(self.memory(options, nodes="all* 1 NO\nbig 64000 NO\n"), [])
        for options in ("-p bare", "-pbare", "--partition bare", "--partition=bare"):
            self.assertEqual(self.memory(options), [])
        self.assertEqual(self.memory("", SBATCH_PARTITION="bare"), [])
        for options in ("-p mixed", "-p bare,main"):
            self.assertEqual(self.memory(options), self.planned(1))
        self.assertEqual(self.memory("", nodes=""), self.planned(1), "sinfo fails")

    def test_a_task_on_all_cores_of_a_node_asks_for_all_its_memory(self):
        for options in ("--exclusive", "-p whole"):
            self.assertEqual(self.memory(options), ["--mem=0"])
        self.assertEqual(self.memory("", SBATCH_EXCLUSIVE=""), ["--mem=0"])
        self.assertEqual(self.memory("--exclusive -c 8"), self.planned(8))
        self.assertEqual(self.memory("--exclusive=user"), self.planned(1))
        self.assertEqual(self.memory("--exclusive --mem=5G"), ["--mem=5G"])
