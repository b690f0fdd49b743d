"""The Python package."""

import contextlib
import io
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import tomllib
import unittest
from importlib.util import find_spec
from unittest import mock

import h5py
import numpy as np
from matplotlib.figure import Figure

from support import PROGRAM, PROJECT, ProgramTest

PACKAGE = PROJECT / "batch/python"
sys.path.insert(0, str(PACKAGE))
import e2lab  # noqa: E402

needs_optuna = unittest.skipUnless(find_spec("optuna"), "it needs Optuna")
KEY = ["variant", "puzzle", "seed", "rules"]


class PackageTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def assert_loads_as_exported(self, name):
        results = e2lab.load(name)
        for table, fields in [("runs", ["score", "seconds", "isa"]), ("rings", ["breaks"]),
                              ("events", ["iteration", "score"])]:
            expected = [[row[key] for key in KEY + fields]
                        for row in self.rows("export", name, "--table", table)]
            self.assertEqual(getattr(results, table)[KEY + fields].to_numpy().tolist(), expected)
        for run, row in enumerate(self.rows("export", name)):
            letters = results.board(run).sides.ravel() + ord("a")
            self.assertEqual("".join(map(chr, letters)), row["board_edges"])
            np.testing.assert_array_equal(results.boards[run], results.board(run))
        return results


class Loading(PackageTest):
    def test_files_and_journals_of_every_version_load_whole_and_untouched(self):
        for archive in (PROJECT / "tests/data").glob("version-*.tar.xz"):
            self.unpack(archive)
            before = self.files()
            for name in ("solve-1.h5", "shell.h5", "killed.h5"):
                results = self.assert_loads_as_exported(name)
            self.assertGreater(len(results.runs), len(self.table("killed.h5")))
            self.assertEqual(self.files(), before)

    def test_a_running_grid_is_seen_to_its_newest_run_and_goes_on(self):
        process = self.start("grid --seeds 1-9999 --iterations 2000 --json -o a.h5")
        seen = 0
        for _ in range(3):
            seen += len([process.stdout.readline() for _ in range(50)])
            runs = e2lab.load("a.h5").runs
            self.assertGreaterEqual(len(runs), seen)
            self.assertFalse(runs.duplicated(KEY).any())
        process.send_signal(signal.SIGINT)
        self.assertNotIn("warning", process.communicate()[1])
        self.assert_loads_as_exported("a.h5")

    def test_several_files_are_one_with_parameters_as_columns(self):
        self.call("generate --size 6x4 -o p.json")
        grid = "grid --variants restart-kick --set patience=7 --iterations 50"
        self.call(grid, "--puzzles official,p.json --seeds 1-2 -o a.h5")
        self.call(grid, "--puzzles official --seeds 2-3 -o b.h5")
        with mock.patch("e2lab._snapshot.BYTES_TO_READ_AT_ONCE", 0):
            results = e2lab.load("a.h5", self.folder / "b.h5")
        runs = results.runs
        self.assertEqual(runs.groupby("cohort").size().to_list(), [3, 2])
        self.assertEqual(runs.iloc[0][["restart", "restart.patience", "destroy.k"]].to_list(),
                         ["kick", 7, 12])
        self.assertEqual(results.events.groupby("run").score.max().to_list(), runs.score.to_list())
        self.assertEqual({board.shape for board in results.boards}, {(16, 16), (4, 6)})
        self.assertEqual(e2lab.verify(results.board(4)).score, runs.score[4])
        self.call(grid.replace("50", "51"), "-o c.h5")
        with self.assertRaisesRegex(e2lab.FileError, "a.h5 and c.h5 differ in the iterations"):
            e2lab.load("a.h5", "c.h5")

    def test_a_damaged_or_foreign_file_is_named_with_its_fault(self):
        self.call("run --iterations 9 -o a.h5")
        whole = self.files()["a.h5"]
        with h5py.File("a.h5", "a") as file:
            at = file["boards/values"].id.get_chunk_info(0).byte_offset + 9
            file.attrs["format_version"] = 99
        h5py.File("foreign.h5", "w").close()
        (self.folder / "cut.h5").write_bytes(whole[:len(whole) // 2])
        (self.folder / "flipped.h5").write_bytes(whole[:at] + b"xx" + whole[at + 2:])
        for name, fault in [("a.h5", "a later release"), ("foreign.h5", "not an e2lab results"),
                            ("cut.h5", "damaged"), ("flipped.h5", "damaged"), (".", "directory"),
                            ("none.h5", "No such file"), (self.write("t", "1"), "not HDF5")]:
            with self.assertRaisesRegex(e2lab.FileError, f"{name}: .*{fault}"):
                e2lab.load(name)


class Running(PackageTest):
    def test_the_commands_take_flags_as_keywords_and_show_progress(self):
        with contextlib.redirect_stderr(io.StringIO()) as progress:
            runs = e2lab.grid(variants=["random-destroy"], puzzle="official", seeds=range(1, 4),
                              iterations=50, set={"k": 5}, output="-a; b.h5").runs
        self.assertIn("3 runs to do", progress.getvalue())
        self.assertEqual((list(self.files()), set(runs["destroy.k"])), (["-a; b.h5"], {5}))
        self.assertEqual(len(e2lab.cas(frames=2, width=4).rings), 14)
        self.assertEqual(len(e2lab.hunt(rounds=3, width=4).runs), 3)
        best = e2lab.solve(width=16, seed=2)
        self.assertEqual(best.url, self.rows("solve --width 16 --seed 2")[0]["url"])
        self.assertEqual(e2lab.verify(best.board, best.url).score.to_list(), [best.score] * 2)
        self.assertFalse(e2lab.verify("official").legal)
        self.assertGreater(e2lab.solve(start=best.board, keep_rows=8, width=16).score, 400)

    def test_a_failure_raises_the_programs_message(self):
        with self.assertRaisesRegex(e2lab.InputError, "^--variants: unknown variant 'x'"):
            e2lab.grid(variants="x")
        with mock.patch.dict(os.environ, E2LAB="", PATH=""), mock.patch("sys.executable", "/x/y"):
            with self.assertRaisesRegex(e2lab.ProgramNotFound, "To install it"):
                e2lab.solve()

    def test_an_interrupt_stops_the_program_and_keeps_its_runs(self):
        def interrupt():
            self.wait_until(lambda: os.path.exists("a.h5") and len(e2lab.load("a.h5").runs) > 0)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

        threading.Thread(target=interrupt).start()
        with self.assertRaises(KeyboardInterrupt) as caught:
            e2lab.hunt(width=64, output="a.h5")
        self.assertEqual(list(self.files()), ["a.h5"])
        self.assertEqual(len(caught.exception.result.runs), len(self.table("a.h5")))

    def test_plots_draw_on_the_axes_and_keep_unlike_puzzles_apart(self):
        results = e2lab.grid(variants="cas-refine", puzzles="official,official-centre", frames=3,
                             set="width=4", iterations=2000)
        means = sorted(results.runs.groupby("puzzle").score.mean())
        axes = Figure().subplots(5)
        for ax, plot in zip(axes, [e2lab.plot_convergence, e2lab.plot_run_times, e2lab.plot_rings,
                                   e2lab.plot_scores, e2lab.plot_board]):
            self.assertIs(plot(results, ax), ax)
        np.testing.assert_allclose(sorted(line.get_ydata()[-1] for line in axes[0].lines), means)
        self.assertEqual([len(ax.lines) for ax in axes[1:3]], [2, 2])
        self.assertEqual(len(axes[3].get_yticks()), 2)
        board = results.board()
        self.assertEqual(len(axes[4].collections[0].get_segments()), 480 - board.score)
        drawn = self.call("show --svg -", [board.text()]).stdout
        for fill in re.findall('<path fill="(#.*?)"', drawn):
            self.assertIn(fill, board._repr_svg_())

    @needs_optuna
    def test_tune_resumes_and_checks_its_winner_on_fresh_seeds(self):
        flags = dict(variant="random-destroy", set={"accept": "anneal(0.5, 0.1)"}, seeds="1-2",
                     puzzle="official", iterations=500, output="t.h5")
        first = e2lab.tune(trials=5, **flags)
        tuned = e2lab.tune(trials=8, **flags)
        self.assertEqual(set(tuned.settings), {"destroy.k", "accept.t0", "accept.t1"})
        self.assertEqual(len(tuned.trials), 8)
        self.assertLessEqual(set(first.trials.variant), set(tuned.trials.variant))
        fresh = tuned.results.runs.query("seed > 2").groupby("variant").score.mean()
        self.assertEqual(tuned.check.pairs, 4)
        self.assertAlmostEqual(tuned.check.difference,
                               fresh[tuned.name] - fresh[tuned.check.against])
        rows = self.rows("grid", self.write("s.toml", str(tuned)), "--iterations 500 --seeds 1-2",
                         "--variants random-destroy-tuned -o s.h5")
        self.assertEqual(np.mean([row["score"] for row in rows]), tuned.trials["mean"][0])
        with self.assertRaisesRegex(e2lab.InputError, "destroy.k may range from 1 to 256"):
            e2lab.tune(parameters={"k": (1, 999)}, **flags)


class Installing(PackageTest):
    @needs_optuna
    @unittest.skipUnless(find_spec("pip") and find_spec("wheel"), "it needs pip and wheel")
    def test_the_manuals_code_runs_on_the_installed_wheel(self):
        shutil.copytree(PACKAGE, "source")
        pip = [sys.executable, "-m", "pip", "--quiet"]
        offline = ["--no-deps", "--no-index", "--no-build-isolation"]
        subprocess.run([*pip, "wheel", *offline, "./source"], check=True)
        subprocess.run([*pip, "install", *offline, "--target", "site", *self.folder.glob("*.whl")],
                       check=True)
        self.assertTrue((self.folder / "site/e2lab/py.typed").exists())
        code = "".join(re.findall(r"```python\n(.*?)```", (PROJECT / "docs/python.md").read_text(),
                                  re.S))
        printed = subprocess.check_output([sys.executable, "-c", code], text=True, env={
            **os.environ, "PYTHONPATH": "site", "E2LAB": PROGRAM})
        self.assertIn("[[variant]]", printed)
        self.assertTrue((self.folder / "study.png").exists())

    def test_the_package_has_the_programs_version(self):
        version = tomllib.loads((PACKAGE / "pyproject.toml").read_text())["project"]["version"]
        self.assertIn(f"e2lab {version} ", self.call("--version").stdout)
