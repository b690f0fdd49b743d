"""Grids, and the file that they leave."""

import os

import h5py
from support import ProgramTest, outcomes

GRID = "grid --variants random-destroy,accept-anneal --puzzles corners-00,official --iterations 300"
FIELDS = ("variant puzzle seed rules score rim_faults start_score lift iterations last_best_iter "
          "accept_rate mean_destroy restarts seconds iters_per_sec isa").split()


class Grids(ProgramTest):
    def test_json_export_and_hdf5_hold_the_same_record(self):
        printed = self.rows(GRID, "-o a.h5")
        self.assertEqual(list(self.files()), ["a.h5"])
        self.assertEqual(self.rows("export a.h5"), printed)
        later = ["revision", "kind", "cpu_seconds", "run_id", "score_check", "placed"]
        self.assertEqual(list(printed[0]), FIELDS + ["board_edges", "url"] + later)
        table = self.table("a.h5")
        header = self.call("export a.h5 --format csv").stdout.splitlines()[0].split(",")
        self.assertCountEqual(header, [*table.columns, "board_edges", "url",
                                       "width", "height", "board", "pinned", "proved"])
        for field in FIELDS + later:
            stored = [v.decode() if isinstance(v, bytes) else v for v in table[field]]
            self.assertEqual(stored, [row[field] for row in printed])
        for row in printed:
            [verdict] = self.rows("verify", row["url"], "--puzzle", row["puzzle"])
            self.assertEqual(verdict["score"], row["score"])

    def test_rates_come_from_processor_time(self):
        core = min(os.sched_getaffinity(0))
        for row in self.rows("grid --variants random-destroy --puzzle official --seeds 1-8",
                             "--iterations 20000 --isa scalar --threads 8 -o a.h5",
                             preexec_fn=lambda: os.sched_setaffinity(0, [core])):
            self.assertGreaterEqual(row["iters_per_sec"] * row["cpu_seconds"], row["iterations"])
            self.assertLess(row["iters_per_sec"] * row["cpu_seconds"], 1.5 * row["iterations"])

    def test_run_gives_the_board_of_a_grid(self):
        alone = self.rows("run --variant accept-anneal --iterations 300 --seed 4")
        self.assertEqual(alone[0].pop("clues"), 5)
        self.assertIn(outcomes(alone)[0], outcomes(self.rows(GRID, "-o a.h5")))

    def test_only_what_is_missing_is_run(self):
        self.assertEqual(len(self.rows(GRID, "--seeds 1-2 -o a.h5")), 8)
        before = self.files()
        self.assertEqual(self.rows(GRID, "--seeds 1-2 -o a.h5"), [])
        [plan] = self.rows(GRID, "--seeds 1-3 -o a.h5 --dry-run")
        self.assertEqual((plan["runs"], plan["missing"]), (12, 4))
        self.assertEqual(self.files(), before)
        self.assertEqual({row["seed"] for row in self.rows(GRID, "--seeds 1-3 -o a.h5")}, {3})
        more = self.rows(GRID.replace("anneal", "late"), "--seeds 1-3 -o a.h5")
        self.assertEqual([row["variant"] for row in more], ["accept-late"] * 6)

    def test_shards_merge_into_the_whole_grid(self):
        for shard in range(4):
            self.call(GRID, f"--seeds 1-5 --shard {shard}/4 -o {shard}.h5")
        partial = self.call("merge 0.h5 1.h5 2.h5 -o all.h5")
        self.assertIn("missing: variant '", partial.stderr)
        [merged] = self.rows("merge 2.h5 3.h5 -o all.h5")
        self.assertEqual((merged["missing"], merged["duplicates"]), (0, len(self.table("2.h5"))))
        whole = self.rows(GRID, "--seeds 1-5 -o whole.h5")
        self.assertEqual(outcomes(self.rows("export all.h5")), outcomes(whole))

    def test_timed_runs_replay_exactly(self):
        self.call("grid --variants accept-anneal,start-dfs --seconds 0.02 --puzzle official -oa.h5")
        self.assertIn("8 of 8", self.call("replay a.h5 --isa scalar").stdout)

    def test_replay_notices_a_row_that_does_not_repeat(self):
        fields = ["seed", "start_score", "lift", "accept_rate", "mean_destroy", "last_best_iter"]
        self.call(GRID, "-o a.h5")
        with h5py.File(self.folder / "a.h5", "r+") as file:
            for row, field in enumerate(fields):
                file["runs"][field][row] += 99
        rows = self.rows("replay a.h5 --rows 0-6", status=1)
        self.assertEqual(sorted(row["identical"] for row in rows), [False] * 6 + [True])
        self.assertIn("differs: ", self.call("replay a.h5 --rows 0-1", status=1).stdout)

    def test_merge_names_both_files_that_are_at_odds(self):
        for name, iterations, seed in [("odd", 200, 1), ("a", 100, 2), ("b", 100, 3)]:
            self.call(f"run --iterations {iterations} --seed {seed} -o {name}.h5")
        self.refuses_untouched(
            "odd.h5: variant 'greedy-mismatch' already has a budget of 200 iterations, not 100 "
            "iterations as in a.h5", "merge odd.h5 a.h5 b.h5 -o m.h5")

    def test_generated_puzzles_that_differ_have_different_names(self):
        for name, flags in [("a", "--colours 4"), ("b", "--colours 6"), ("c", "--pins 1")]:
            self.call(f"generate --size 6 {flags} -o {name}.json")
        self.assertEqual(len(self.rows("grid --variants random-destroy --iterations 10 --seed 1",
                                       "--puzzles a.json,b.json,c.json -o a.h5")), 3)

    def test_curves_follow_from_the_events(self):
        self.call("run --variant random-destroy --iterations 1100 -o a.h5")
        events = self.rows("export a.h5 --table events")
        curve = self.rows("export a.h5 --table curves")
        self.assertEqual([p["iteration"] for p in curve], [0, 200, 400, 600, 800, 1000, 1100])
        for point in curve:
            reached = [e["score"] for e in events if e["iteration"] <= point["iteration"]]
            self.assertEqual(point["score"], max(reached))

    def test_slurm_limits_the_threads(self):
        done = self.call(GRID, "-o a.h5", env={"SLURM_CPUS_PER_TASK": "1"})
        self.assertIn("threads 1,", done.stderr)
        if len(os.sched_getaffinity(0)) > 1:
            self.assertIn("keeping to SLURM_CPUS_PER_TASK=1", done.stderr)


class Refusals(ProgramTest):
    def test_mistakes_are_refused_before_any_work(self):
        for arguments, message in [
                ("grid --variants random-destory", "choose from: greedy-mismatch"),
                ("grid --puzzles oficial", "choose from: official"),
                ("grid --isa mmx", "choose from: auto, scalar"),
                ("grid --seeds 1-1000000000", "the limit is 10000000"),
                ("grid --shard 4/4", "from 0 to N - 1"),
                ("grid --iterations 0", "--iterations must be a whole number from 1"),
                ("run --set kk=3", "destroy.k"),
                ("cas --shell bean", "choose from: beam, mip, guided"),
                ("gird", "choose from: run, grid")]:
            with self.subTest(arguments):
                self.refuses_untouched(message, arguments, "-o a.h5")

    def test_an_empty_value_or_a_bracketed_name_is_taken_as_typed(self):
        self.call("run --iterations 10 -o [x]")
        self.call("run --iterations 10 --seed 2 -o x")
        self.refuses_untouched("--output is given an empty value", "merge --output= x [x]")
        self.call("merge [x] --output=[y]")
        self.assertEqual([row["seed"] for row in self.rows("export [y]")], [1])

    def test_a_target_above_a_perfect_board_is_refused(self):
        self.call("run --iterations 10 -o a.h5")
        for command in ("grid -o b.h5", "run", "solve --seconds 0.05", "report a.h5"):
            self.refuses_untouched("a perfect board scores 480", command, "--target 481")

    def test_a_deep_key_is_refused_at_its_line(self):
        for key in ("a" + ".a" * 40000, '"a,b"' + '."a,b"' * 40000, "1" + " . 1" * 40000):
            for line in (f"{key} = 1", f"[{key}]", f"x = {{ {key} = 1 }}"):
                self.write("deep.toml", f"about = '''{'.' * 99}\n'''' # {'.' * 99}\n{line}")
                self.refuses("deep.toml, line 3: a key may have at most", "variants deep.toml")

    def test_a_hand_edited_file_is_refused_by_every_command(self):
        self.call(GRID, "-o a.h5")
        with h5py.File(self.folder / "a.h5", "r+") as file:
            file["runs/score"][0] = 480
        for command in (f"{GRID} -o", "run -o", "export", "report", "merge -o b.h5"):
            self.refuses_untouched("claims 480, but its board scores", command, "a.h5")

    def test_a_changed_budget_or_definition_never_joins_a_file(self):
        study = "iterations = 50\n[[variant]]\nname = 'x'\nparent = 'random-destroy'\nset.k = {}"
        self.call("grid -o a.h5", self.write("s.toml", study.format(5)))
        self.refuses_untouched("already has a budget", "grid s.toml -o a.h5 --iterations 60")
        self.refuses_untouched("already defined", "grid -o a.h5",
                               self.write("s.toml", study.format(6)))

    def test_foreign_newer_and_damaged_files_are_left_alone(self):
        self.call(GRID, "-o newer.h5")
        whole = (self.folder / "newer.h5").read_bytes()
        (self.folder / "cut.h5").write_bytes(whole[:len(whole) // 2])
        with h5py.File(self.folder / "newer.h5", "r+") as file:
            at = file["boards/values"].id.get_chunk_info(0).byte_offset + 40
            file.attrs["format_version"] = 99
        (self.folder / "flipped.h5").write_bytes(whole[:at] + b"\x55\x55" + whole[at + 2:])
        with h5py.File(self.folder / "theirs.h5", "w") as file:
            file["data"] = [1, 2]
        self.write("notes.h5", "my notes")
        for name, message in [("newer", "format version 99"), ("cut", "damaged"),
                              ("flipped", "damaged"), ("theirs", "not one that e2lab wrote"),
                              ("notes", "not HDF5")]:
            with self.subTest(name):
                self.refuses_untouched(message, GRID, f"-o {name}.h5")
                self.refuses_untouched(message, f"report {name}.h5")
