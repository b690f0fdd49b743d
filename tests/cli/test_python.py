"""The Python package."""

import contextlib
import io
import os
import pickle
import re
import shutil
import signal
import sys
import threading
import unittest
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from unittest import mock

import h5py
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from support import PROJECT, ProgramTest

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
        for table, fields in [("runs", ["score", "seconds", "isa", "kind", "run_id"]),
                              ("rings", ["breaks"]), ("events", ["iteration", "score"])]:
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

    def test_a_finished_file_of_any_version_loads_without_the_program(self):
        for archive in (PROJECT / "tests/data").glob("version-*.tar.xz"):
            self.unpack(archive)
            scores = [row["score"] for row in self.rows("export solve-1.h5")]
            with mock.patch.dict(os.environ, E2LAB="absent"):
                self.assertEqual(e2lab.load("solve-1.h5").runs.score.to_list(), scores)

    def test_python_merge_and_the_report_count_the_same_runs(self):
        for name, seconds in (("a.h5", 0.02), ("b.h5", 0.03)):
            self.call("solve --seconds", seconds, "-o", name)
            self.call("grid --variants random-destroy --iterations 9 --seed 1 -o", name)
        shutil.copy("a.h5", "c.h5")
        [merged] = self.rows("merge a.h5 b.h5 c.h5 -o all.h5")
        self.assertGreaterEqual(merged["duplicates"], 21)
        self.assertEqual(len(e2lab.load("a.h5", "b.h5", "c.h5").runs), merged["runs"])
        self.assertEqual(sum(arm.get("runs", 0) for arm in self.rows("report a.h5 b.h5 c.h5")),
                         merged["runs"])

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
        with self.assertWarnsRegex(UserWarning, "kept apart"):
            apart = e2lab.load("a.h5", "c.h5").runs
        self.assertEqual(set(zip(apart.variant.str[-9:], apart["budget.iterations"])),
                         {("(of a.h5)", 50), ("(of c.h5)", 51)})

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

    def test_results_come_back_whole_from_a_worker_process(self):
        flags = dict(variants="cas-refine", puzzle="official", frames=2, set="width=4",
                     seed=1, iterations=50, quiet=True)
        with ProcessPoolExecutor(1) as pool:
            returned = pool.submit(e2lab.grid, **flags).result()
        e2lab.grid(**flags, output="a.h5")
        with mock.patch("e2lab._snapshot.BYTES_TO_READ_AT_ONCE", 0):
            unread = pickle.loads(pickle.dumps(e2lab.load("a.h5")))
        self.assertEqual(sorted(returned.runs.score), sorted(unread.runs.score))
        self.assertEqual((len(returned.rings), len(unread.rings)), (14, 14))
        self.assertEqual(returned.board().score, unread.board().score)
        self.assertEqual(returned.report()["mean"][0], unread.runs.score.mean())

    def test_numpy_values_work_as_numbers_and_codes_as_boards(self):
        self.call("generate --size 6x4 -o p.json")
        results = e2lab.grid(variants=np.array(["random-destroy"]), puzzles=["official", "p.json"],
                             seeds=np.arange(1, 3), iterations=np.float64(50), quiet=np.True_,
                             set={"k": np.int64(5)})
        self.assertEqual((len(results.runs), set(results.runs["destroy.k"])), (4, {5}))
        for run, name in enumerate(results.runs.puzzle):
            flags = {} if name == "official" else {"puzzle": "p.json"}
            self.assertEqual(e2lab.verify(results.board(run).codes, **flags).score,
                             results.runs.score[run])
        with self.assertRaisesRegex(e2lab.InputError, "each board on its own"):
            e2lab.verify(results.board().sides)

    def test_generate_exact_and_polish_give_boards(self):
        for colours in (4, 30):
            puzzle = e2lab.generate((5, 4), colours=colours, pins=1, seed=3)
            self.assertEqual(e2lab.verify(puzzle.solution, puzzle=puzzle).score, 31)
            answer = e2lab.exact(puzzle=puzzle, all=True, quiet=True)
            self.assertEqual((answer.complete, len(answer.boards)), (True, answer.solutions))
            self.assertIn(puzzle.solution.sides.tolist(),
                          [board.sides.tolist() for board in answer.boards])
            start = e2lab.grid(variants="start-random", puzzle=puzzle, seed=1, iterations=1).board()
            polished = e2lab.polish(start, puzzle=puzzle, seconds=60)
            self.assertEqual((polished.start_score, polished.board.score), (start.score, 31))
            self.assertTrue(e2lab.verify(polished.board.codes, puzzle=puzzle).legal)
        self.assertEqual(list(e2lab.polish(start, start, seconds=60).score), [31, 31])

    def test_imported_runs_load_and_a_bare_score_has_no_board(self):
        ours = e2lab.grid(variants="random-destroy", puzzle="official", seeds="1-3", iterations=99,
                          set={"destroy": "adaptive(pool=[band, weighted(4, min(1, row))])"},
                          output="a.h5")
        self.assertEqual(ours.runs["destroy.pool"][0],
                         "[band(rows=2), weighted(k=4, weight=min(1, row))]")
        table = pd.DataFrame({"variant": "theirs", "puzzle": "official", "seed": [1, 2, 3],
                              "seconds": 1, "score": [470, 471, 475]})
        results = e2lab.import_runs(table, output="a.h5")
        self.assertEqual(list(results.runs.score_check), ["rescored"] * 3 + ["unverified"] * 3)
        self.assertEqual(results.board().score, ours.runs.score.max())
        self.assertEqual(list((results.boards < 0).all(axis=(1, 2))), [False] * 3 + [True] * 3)
        with self.assertRaisesRegex(e2lab.InputError, "unverified"):
            results.board(4)
        with self.assertWarnsRegex(UserWarning, "unverified"):
            self.assertEqual(results.report().pairs.max(), 3)

        ax = e2lab.plot_convergence(results, Figure().subplots())
        self.assertEqual(ax.lines[0].get_label(), "theirs (unverified), final score")
        self.assertEqual(ax.lines[0].get_xydata().tolist(), [[99, 472]])
        [band] = ax.collections
        corners = band.get_paths()[0].vertices
        ends = corners[corners[:, 0] == 99][:, 1]
        np.testing.assert_allclose([ends.min(), ends.max()], stats.t.interval(
            0.95, 2, ours.runs.score.mean(), ours.runs.score.sem()), atol=0.01)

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
        self.assertEqual([name for name in self.files() if ".round-" not in name], ["a.h5"])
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


class Installing(PackageTest):
    @needs_optuna
    @unittest.skipUnless(all(map(find_spec, ("ensurepip", "wheel"))), "it needs venv and wheel")
    def test_the_manuals_commands_and_code_run_as_written(self):
        manual = (PROJECT / "docs/python.md").read_text()
        shutil.copytree(PACKAGE, "batch/python")
        self.shell("git init -q . && git add batch && "
                   "git -c user.name=test -c user.email=test@localhost commit -qm test")
        *prepare, first = re.search(r"```sh\n(.*?)```", manual, re.S)[1].splitlines()
        others = re.findall(r"`(pip .*?)`", manual)
        self.assertEqual(len(others), 2)
        # The system's packages stand in for an index, which a test must not need.
        offline = (f"set -e; export HOME=$PWD PATH={os.path.dirname(sys.executable)}:$PATH "
                   "PIP_NO_INDEX=1 PIP_NO_DEPS=1 PIP_NO_BUILD_ISOLATION=0 "
                   "PYTHONPATH=/usr/lib/python3/dist-packages")
        installs = [line for install in [first, *others] for line in (
            "pip uninstall -qy e2lab", install, "ls ~/.venvs/*/lib/*/site-packages/e2lab/py.typed")]
        self.write("manual.py", "".join(re.findall(r"```python\n(.*?)```", manual, re.S)))
        done = self.shell("\n".join([offline, *prepare, *installs, "python manual.py"]))
        self.assertIn("[[variant]]", done.stdout)
        self.assertIn(f"e2lab-{e2lab.__version__}", done.stdout)
        self.assertTrue((self.folder / "study.png").exists())

    def test_the_h5py_example_gives_names_as_text(self):
        self.call("grid --variants random-destroy --seed 1 --iterations 9 -o study.h5")
        names = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec(re.search(r"```python\n(.*?)```", (PROJECT / "docs/results.md").read_text(),
                           re.S)[1], names)
        self.assertEqual((names["runs"].variant == "random-destroy").sum(), 10)

    def test_the_package_has_the_programs_version(self):
        self.assertIn(f"e2lab {e2lab.__version__} ", self.call("--version").stdout)
