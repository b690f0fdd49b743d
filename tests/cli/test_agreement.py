"""Every kind of row through every reader. A new one of either is a line in its table."""

import csv
import io
import random
import re
import shutil
import warnings
from collections import defaultdict
from html import unescape

from matplotlib.figure import Figure

from test_python import PackageTest, e2lab

# The command that makes such rows, and whether its seed fixes them.
KINDS = {
    "run": ("grid --variants random-destroy,accept-late --puzzle p.json --seeds 1-24 "
            "--iterations 3000", True),
    "timed run": ("grid --variants repair-best --puzzle p.json --seeds 1-9 --seconds 0.01", False),
    "CAS": ("cas --puzzle p.json --frames 24 --width 300", True),
    "attempt": ("solve --puzzle p.json --seconds 0.2", False),
    "round": ("hunt --puzzle p.json --width 300 --rounds 12", True),
    "staged round": ("hunt --start starts.h5 --keep-rows 6 --width 300 --rounds 12", True),
    "polish": ("polish starts.h5 --seconds 0.02", False),
    "import": ("import theirs.csv", True),
}


def of_scores(rows):
    scores = defaultdict(list)
    for row in rows:
        scores[row["variant"]].append(int(row["score"]))
    return {name: (len(own), sum(own) / len(own), max(own)) for name, own in scores.items()}


def of_table(header, *rows):
    rows = [dict(zip(header, row)) for row in rows]
    return {row["variant"].removesuffix(" (unverified)"):
            (int(row["samples"]), float(row["mean"]), int(row["best"])) for row in rows}


def text(test, files):
    # Where the variants ran different cases, a second table has all their runs.
    table = re.split("### Scores.*\n\n", test.call("report", files).stdout)[-1].split("\n\n")[0]
    return of_table(*(re.split(" {2,}", line) for line in table.splitlines()))


def markdown(test, files):
    lines = test.call("report --markdown --table scores", files).stdout.replace("\\", "")
    lines = lines.split("### ")[-1]
    return of_table(*(line.strip("| ").split(" | ") for line in lines.splitlines()
                      if line.startswith("| ")))


def page(test, files):
    test.call("report --html page.html", files)
    html = (test.folder / "page.html").read_text()
    table = re.split(">Scores[a-z ]*</h3>", html)[-1].split("</table>")[0]
    return of_table(*([unescape(re.sub("<.*?>", "", cell))
                       for cell in re.findall("<t[dh][ >].*?</t[dh]>", row)]
                      for row in table.split("<tr>")[1:]))


def json_report(test, files):
    return {arm["variant"]: (arm["runs"], arm["mean"], arm["best"])
            for arm in test.rows("report", files) if "variant" in arm}


def plots(test, files):
    results = e2lab.load(files)
    seen = {}
    for name, runs in results.runs.groupby("variant"):
        spread, curve, times = (
            plot(results, Figure().subplots(), runs=runs, **flags).lines for plot, flags in [
                (e2lab.plot_scores, {}), (e2lab.plot_convergence, {"by": "seconds"}),
                (e2lab.plot_run_times, {"target": 1})])
        # A distribution has a step for each run, and none for runs that have no times.
        seen[name] = (len(times[0].get_xdata()) - 2 if times else len(runs),
                      curve[0].get_ydata()[-1], spread[0].get_xdata()[-1])
    return seen


READERS = {
    "text": text,
    "Markdown": markdown,
    "HTML": page,
    "JSON": json_report,
    "export": lambda test, files: of_scores(test.rows("export", files)),
    "export as CSV": lambda test, files: of_scores(
        csv.DictReader(io.StringIO(test.call("export --format csv", files).stdout))),
    "Python's tables": lambda test, files: of_scores(e2lab.load(files).runs.to_dict("records")),
    "Python's plots": plots,
}


class Agreement(PackageTest):
    def agreed(self, *files):
        """The count, the mean and the best of each variant, once all readers give the same."""
        expected = READERS["export"](self, list(files))
        for name, reader in READERS.items():
            with self.subTest(name, files=files), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                seen = reader(self, list(files))
                self.assertEqual(set(seen), set(expected))
                for variant, (count, mean, best) in expected.items():
                    self.assertEqual((seen[variant][0], seen[variant][2]), (count, best))
                    self.assertAlmostEqual(seen[variant][1], mean, delta=0.0501)
        return expected

    def answer(self, *files):
        """The report's first sentences, without the work that the rows took."""
        words = self.call("report", *files).stdout.split("\n\n")[1].split()
        return re.sub(r"[\d.<]+ (core-\w+|m?s)\b", "", " ".join(words))

    def follow(self, kind):
        command, repeats = KINDS[kind]
        chance = random.Random(1)
        self.call("generate --size 10 --colours 14 --pins 2 -o p.json")
        starts = self.rows("cas --puzzle p.json --frames 6 --width 8 --threads 1 -o starts.h5")
        self.write("theirs.csv", "variant,puzzle,seed,seconds,board,score\n" + "".join(
            f"theirs,p.json,{seed},9,{start['url']},\n"
            f"bare,p.json,{seed},9,,{chance.randint(99, 170)}\n"
            for seed, start in enumerate(starts)))
        self.call(command, "-o whole.h5")
        expected, answer = self.agreed("whole.h5"), self.answer("whole.h5")

        def assert_same(*files):
            self.assertEqual(self.agreed(*files), expected)
            self.assertEqual(self.answer(*files), answer)

        if repeats and kind != "import":
            for shard in (0, 1):
                self.call(command, f"--shard {shard}/2 -o {shard}.h5")
        else:
            shutil.copy("whole.h5", "0.h5")
            self.call("merge whole.h5 --from-row 2 -o 1.h5")
        assert_same("0.h5", "1.h5")
        assert_same("1.h5", "0.h5")
        self.call("merge 1.h5 0.h5 -o merged.h5")
        assert_same("merged.h5")

        process = self.start(command, "--json -o killed.h5")
        (process.stderr if kind == "attempt" else process.stdout).readline()
        process.kill()
        process.wait()
        before = self.rows("export killed.h5")
        self.agreed("killed.h5")
        self.call(command, "-o killed.h5")
        self.assertEqual(self.rows("export killed.h5")[:len(before)], before)
        if repeats:
            assert_same("killed.h5")
        elif kind != "attempt":  # a second solve adds searches
            self.assertEqual([count for count, _, _ in self.agreed("killed.h5").values()],
                             [count for count, _, _ in expected.values()])

    def test_every_kind_of_row_gives_every_reader_one_answer(self):
        for kind in KINDS:
            with self.subTest(kind):
                self.follow(kind)
            for path in self.folder.iterdir():
                path.unlink()

    def test_variants_that_ran_different_cases_show_all_their_runs_too(self):
        for variant, seeds in (("random-destroy", "1-6"), ("accept-late", "3-9")):
            self.call(f"grid --variants {variant} --seeds {seeds} --puzzle official -o a.h5",
                      "--iterations 99")
        self.assertEqual([count for count, _, _ in self.agreed("a.h5").values()], [6, 7])

    def test_rows_that_conflict_are_refused_or_kept_apart(self):
        grid = "grid --variants repair-best --puzzles corners-00 --seeds 1-4 --seconds 0.01 -o"
        own = {f"repair-best (of {name})": of_scores(self.rows(grid, name))["repair-best"]
               for name in ("a.h5", "b.h5")}
        self.assertEqual(self.agreed("a.h5", "b.h5"), own)
        self.assertEqual(self.agreed("b.h5", str(self.folder / "a.h5")), own)
        self.assertEqual(self.answer("a.h5", "b.h5"), self.answer("b.h5", "a.h5"))
        self.assertIn("kept apart", self.call("report a.h5 b.h5").stderr)
        self.refuses_untouched("--keep-apart", "merge a.h5 b.h5 -o c.h5")
        self.assertEqual(self.rows("merge b.h5 a.h5 --keep-apart -o c.h5")[0]["missing"], 0)
        self.assertEqual(self.agreed("c.h5"), own)
        self.assertIn("8 of 8", self.call("replay c.h5").stdout)
        self.refuses_untouched("it exists", "merge a.h5 b.h5 --keep-apart -o c.h5")

    def test_two_puzzles_of_one_name_are_kept_apart(self):
        for seed, name in enumerate("ab"):
            puzzle = self.call("generate --size 5 --seed", seed).stdout
            self.write("p.json", re.sub('"generated[^"]*"', '"mine"', puzzle))
            self.call(f"run --puzzle p.json --iterations 9 -o {name}.h5")
        self.assertEqual([(row["variant"], row["puzzle"]) for row in self.rows("export a.h5 b.h5")],
                         [("greedy-mismatch", f"mine (of {name}.h5)") for name in "ab"])
        self.refuses_untouched("a puzzle with other pieces", "merge a.h5 b.h5 -o c.h5")
