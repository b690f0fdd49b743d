"""The command bench. Its verdicts are tested on made-up rates, as real ones are noisy."""

import json
import math
import random
import sys

from scipy import stats

from support import PROGRAM, ProgramTest

FAMILIES = ("start", "destroy", "repair", "accept", "restart")
BRIEF = "bench --seconds 0.001 --iterations 300"


class Bench(ProgramTest):
    def test_it_gives_a_rate_and_an_interval_for_every_variant_family_and_thread_count(self):
        rows = self.rows(f"{BRIEF} --threads 2 --repeats 3")
        self.assertEqual({tuple(row) for row in rows}, {(
            "name", "family", "unit", "rate", "threads", "isa", "low", "high", "repeats",
            "iterations", "rules", "cpu", "version", "engine_signature", "compiler")})
        names = [f"{family} family" for family in FAMILIES] + ["cas", "guided", "break-1"]
        self.assertLessEqual({(name, threads) for name in names for threads in (1, 2)},
                             {(row["name"], row["threads"]) for row in rows})
        self.assertTrue(all(0 < row["low"] < row["rate"] < row["high"] for row in rows))
        *members, family = (row["rate"] for row in rows
                            if (row["family"], row["threads"]) == ("destroy", 1))
        self.assertAlmostEqual(stats.gmean(members) / family, 1)
        self.assertIn(rows[0]["cpu"], self.call(f"{BRIEF} --threads 1").stdout)

    def saved(self, name, samples, isa="avx2"):
        lines = []
        for line, logs in samples.items():
            low, high = stats.t.interval(0.95, len(logs) - 1, stats.tmean(logs), stats.sem(logs))
            lines.append(json.dumps({
                "name": line, "family": line, "unit": "nodes", "threads": 1, "isa": isa,
                "rate": math.exp(stats.tmean(logs)), "low": math.exp(low), "high": math.exp(high),
                "repeats": len(logs)}))
        return self.write(name, "\n".join(lines))

    def test_saved_outputs_get_a_verdict_only_where_it_is_established_among_all_lines(self):
        chance = random.Random(1)
        shifts = {"up": 0.5, "down": -0.5, **{f"level {n}": 0 for n in range(60)}}
        old = {name: [chance.gauss(15, 0.05) for _ in range(6)] for name in shifts}
        new = {name: [chance.gauss(15 + shifts[name], 0.05) for _ in range(8)] for name in shifts}
        rows = self.rows("bench --compare", self.saved("old", old), self.saved("new", new, "neon"))
        self.assertEqual([row["verdict"] for row in rows],
                         ["faster", "slower"] + ["not established"] * 60)
        for row in rows:
            alone = stats.ttest_ind(new[row["name"]], old[row["name"]], equal_var=False).pvalue
            self.assertEqual(row["low"] < 1 < row["high"], alone > 0.05)
        self.assertTrue(any(not row["low"] < 1 < row["high"] for row in rows[2:]))

    def test_an_output_without_intervals_gives_a_ratio_and_no_verdict(self):
        line = {"name": "cas", "family": "cas", "unit": "frames", "threads": 1, "isa": "avx2"}
        [row] = self.rows("bench --compare", self.write("a", json.dumps({**line, "rate": 10})),
                          self.write("b", json.dumps({**line, "rate": 30})))
        self.assertAlmostEqual(row["ratio"], 3)
        self.assertEqual((row["low"], row["verdict"]), (None, "not established"))
        self.refuses("c, line 1: it is no line of", "bench --compare a", self.write("c", "{}"))
        self.refuses("--compare OLD NEW", "bench --compare a")

    def test_only_outputs_of_the_same_work_are_compared(self):
        text = self.call(BRIEF, "--threads 1 --json").stdout
        self.write("a", text)
        title = " ".join(self.call("bench --compare a a").stdout.split())
        self.assertIn(f"on {json.loads(text.splitlines()[0])['cpu']}) against a (e2lab ", title)
        self.refuses("300 iterations under legal rules, and b of 300 iterations under study rules",
                     "bench --compare a", self.write("b", text.replace('"legal"', '"study"')))
        longer = text.replace('"iterations":300', '"iterations":600')
        self.refuses("and c of 600 iterations", "bench --compare a", self.write("c", longer))

    def test_against_gives_the_other_program_the_same_work_in_turns(self):
        # It knows one variant, and takes an hour for each run.
        self.write("an other", f"""#!{sys.executable}
import json, sys
print(*sys.argv[1:], file=open("calls", "a"))
print(json.dumps(dict(name="repair-small", variant="repair-small", iterations=300, seconds=3600,
                      isa="x")))""")
        (self.folder / "an other").chmod(0o755)
        rows = self.rows(BRIEF, "--threads 1 --repeats 4 --against", ["./an other"])
        self.assertEqual({row["name"]: row["verdict"] for row in rows},
                         dict.fromkeys(["repair-small", "cas", "guided", "break-1"], "faster"))
        self.assertAlmostEqual(rows[0]["old_rate"], 300 / 3600)
        grids = [call for call in self.files()["calls"].decode().splitlines() if "small" in call]
        self.assertEqual(["--iterations 300 " in call for call in grids], [True] * 4)
        rows = self.rows(BRIEF, "--threads 1 --repeats 2 --against", [PROGRAM])
        self.assertIn("destroy family", [row["name"] for row in rows])
        self.refuses("this failed: ./absent variants", "bench --against ./absent")
        self.refuses("does not print what e2lab does: echo", "bench --against echo")

    def test_ctrl_c_is_not_taken_for_a_failure_of_the_other_program(self):
        self.write("other", "#!/bin/sh\nkill -INT 0\n")  # to the whole group, as a terminal does
        (self.folder / "other").chmod(0o755)
        done = self.call("bench --against ./other", status=130, start_new_session=True)
        self.assertEqual(done.stderr, "e2lab: stopped\n")
