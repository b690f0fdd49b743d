"""Tables of runs as other programs write them, their progress, and the figures that come out."""

import csv
import io
import json
import shlex
import shutil
from xml.etree import ElementTree

import pandas as pd
from matplotlib.figure import Figure

from support import PROJECT
from test_python import PackageTest, e2lab

TABLES = PROJECT / "tests/data/tables"


class Tables(PackageTest):
    def test_each_table_gives_what_is_expected_with_any_separator_and_letter_case(self):
        shutil.copytree(TABLES, self.folder, dirs_exist_ok=True)
        for case in csv.DictReader((TABLES / "EXPECTED.tsv").open(), delimiter="\t"):
            text = (TABLES / case["file"]).read_text()
            copies = [text, "\ufeff" + text.replace("\n", "\r\n")]
            if case["file"].endswith(".csv"):
                header, *rows = csv.reader(io.StringIO(text), delimiter=max(",;", key=text.count))
                for separator in ",;\t":
                    copy = io.StringIO()
                    csv.writer(copy, delimiter=separator).writerows([map(str.upper, header), *rows])
                    copies.append(copy.getvalue())
            expected = dict(part.split() for part in case["expect"].split(", "))
            times = set()
            for copy in copies:
                with self.subTest(copy[:80]):
                    self.write(case["file"], copy)
                    self.call(shlex.split(case["arguments"]), status=int(expected["exit"]))
                    if expected["exit"] != "0":
                        continue
                    rows = self.rows("export out.h5")
                    (self.folder / "out.h5").unlink()
                    self.assertEqual((len(rows), sum(row["score"] for row in rows)),
                                     (int(expected["runs"]), int(expected["total"])))
                    times.add(tuple(row["seconds"] for row in rows))
            self.assertLessEqual(len(times), 1, case["file"])

    def seconds(self, separator, *cells, status=0):
        lines = [["variant", "puzzle", "seed", "score", "seconds"],
                 *(["x", "official", str(seed), "9", cell] for seed, cell in enumerate(cells))]
        (self.folder / "a.h5").unlink(missing_ok=True)
        done = self.call("import - -o a.h5", input="\n".join(map(separator.join, lines)),
                         status=status)
        return done.stderr if status else [row["seconds"] for row in self.rows("export a.h5")]

    def test_a_mark_before_three_digits_is_read_as_the_other_numbers_show(self):
        self.assertEqual(self.seconds(";", "3.600", "12,5", "1.234.567"), [3600, 12.5, 1234567])
        self.assertEqual(self.seconds(";", "3.600", "0.25"), [3.6, 0.25])
        self.assertEqual(self.seconds(";", "3,600", "NA", "1e+05"), [3.6, None, 1e5])
        self.assertEqual(self.seconds(",", "3.600", "nan", "#N/A"), [3.6, None, None])
        self.assertIn("line 2: the point in seconds '3.600'", self.seconds(";", "3.600", status=2))

    def test_a_refusal_lists_the_columns_and_shows_the_flag(self):
        self.write("t.csv", "algo,instance,seed,matched\nhill,official,1,9\n")
        self.refuses("Its columns are 'algo', 'instance', 'seed' and 'matched'; say which holds it "
                     "with --set 'score={COLUMN}'", "import t.csv -o a.h5")
        self.refuses("no column 'points'", "import t.csv --set score={points} -o a.h5")
        self.refuses("unknown field 'time'", "import t.csv --set time=1 -o a.h5")
        self.refuses("t.jsonl, line 2", "import -o a.h5", self.write("t.jsonl", '{"a": 1}\n{"a"'))
        self.refuses("as JSON Lines", "import -o a.h5", self.write("t.json", '[{"a": 1}]'))

    def test_a_partial_board_counts_and_is_no_best_board(self):
        [ours] = self.rows("solve --width 99 -o ours.h5")
        [weak] = self.rows("run --iterations 9")
        table = pd.DataFrame({"who": "x", "seed": [1, 2], "board": [
            ours["board_edges"][:-8] + "a" * 8, weak["url"]]})
        results = e2lab.import_runs(table, set={"variant": "their-{who}", "puzzle": "official"},
                                    output="a.h5")
        self.assertEqual(results.runs[["placed", "score_check"]].to_numpy().tolist(),
                         [[254, "partial"], [256, "rescored"]])
        self.assertGreater(results.runs.score[0], weak["score"])
        self.assertEqual(results.board().score, weak["score"])
        self.assertEqual(self.rows("export a.h5 --table best")[0]["score"], weak["score"])
        self.assertIn(f"score {weak['score']} of", self.call("show a.h5").stdout)
        report = self.call("report a.h5 --html a.html --markdown").stdout
        self.assertIn(f"The best board scores {weak['score']}", report)
        self.assertIn("their-x (partial)", report)
        self.assertEqual([self.rows("report a.h5")[0][key] for key in ("partial", "seconds")],
                         [1, None])

    def test_every_export_of_runs_comes_back_with_its_scores_and_boards(self):
        for colours, flags in ((9, ""), (24, ""), (40, "--set puzzle=p.json")):
            self.call(f"generate --size 8 --colours {colours} --pins 1 --force -o p.json")
            own = f"--puzzle p.json -o {colours}.h5"
            for command in ("grid --variants random-destroy --rules legal,study --iterations 9",
                            "cas --frames 3 --width 4", "hunt --width 2 --rounds 3",
                            "solve --seconds 0.01"):
                self.call(command, own)
            self.call("hunt --width 1 --rounds 3 --puzzle p.json -o", f"starts-{colours}.h5")
            self.call(f"polish starts-{colours}.h5 --seconds 1e-4 -o {colours}.h5")
            for table in ("runs", "best"):
                export = f"export {colours}.h5 --table {table}"
                for form in ("csv", "jsonl"):
                    name = f"{colours}-{table}-{form}.h5"
                    self.call("import -", flags, "-o", name,
                              input=self.call(export, "--format", form).stdout)
                    then, now = ([[row.get(key) for key in
                                   ("variant", "rules", "frame", "score", "board_edges", "board")]
                                  [:6 if flags else 5] for row in self.rows(command)]
                                 for command in (export, f"export {name}"))
                    self.assertEqual(now, then)
                    self.assertEqual(sum(arm.get("runs", 0) for arm in self.rows("report", name)),
                                     len(then))


class Progress(PackageTest):
    def setUp(self):
        super().setUp()
        self.call("grid --variants random-destroy,repair-best --puzzle official --seeds 1-2",
                  "--iterations 3000 -o a.h5")
        lines = [(1, 8, 420), (1, 2, 400), (1, 4, 390), (2, 1, 380), (2, 3, 410), (2, 10, 410)]
        self.write("e.jsonl", "\n".join(json.dumps({"seed": seed, "t": time, "score": score})
                                        for seed, time, score in lines))
        self.command = ("import e.jsonl --set variant=rival --set puzzle=official "
                        "--set seconds={t} -o a.h5")
        self.refuses_untouched("add --events", self.command)
        self.call(self.command, "--events")

    def test_the_lines_of_a_run_are_its_new_best_scores(self):
        self.assertEqual([(row["seed"], row["seconds"], row["score"]) for row in
                          self.rows("export a.h5 --table events") if row["variant"] == "rival"],
                         [(1, 2, 400), (1, 8, 420), (2, 1, 380), (2, 3, 410)])
        self.assertEqual([(row["score"], row["seconds"]) for row in self.rows("export a.h5")[-2:]],
                         [(420, 8), (410, 10)])
        self.assertEqual(self.rows(self.command, "--events")[0]["added"], 0)
        arm = self.rows("report a.h5 --target 400,max-60")[2]
        self.assertEqual([[each[key] for key in ("target", "reached", "seconds_to_target")]
                          for each in arm["targets"]], [[400, 2, 2.5], [420, 1, 8]])
        results = e2lab.load("a.h5")
        theirs = results.runs[results.runs.variant == "rival"]
        [line] = e2lab.plot_run_times(results, Figure().subplots(), runs=theirs,
                                      target=[400, "max-60"]).lines
        self.assertEqual(line.get_xydata()[1:-1].tolist(), [[2, 0.25], [3, 0.5], [8, 0.75]])
        [line] = e2lab.plot_convergence(results, Figure().subplots(), runs=theirs,
                                        by="seconds").lines
        self.assertEqual(line.get_xydata()[:-1].tolist(), [[2, 390], [3, 405], [8, 415]])

    def test_each_chart_is_a_file_that_stands_by_itself(self):
        self.write("s.toml", """iterations = 9\nseeds = "1-2"\n[[variant]]\nname = "<s&>"
            parent = "accept-anneal"\nsweep = { k = [4, 8], t0 = [1, 2] }""")
        self.call("grid s.toml -o a.h5")
        report = "report a.h5 --target 380,400,420 --figures charts/a"
        self.call(report, "--html a.html")
        files = {path.name: ElementTree.parse(path).getroot()
                 for path in (self.folder / "charts/a").iterdir()}
        self.assertEqual(len(files), (self.folder / "a.html").read_text().count('class="chart"'))
        for name, root in files.items():
            values = [value for item in root.iter() for value in item.attrib.values()]
            self.assertFalse([value for value in values if "%" in value or "var(" in value], name)
            dashes = [item.get("stroke-dasharray") for item in root.iterfind(".//{*}polyline")]
            self.assertEqual(len(set(dashes)), min(len(dashes) // 2, 6), name)

        def chart(*words):
            [root] = [root for root in files.values()
                      if all(word in root.find("{*}title").text for word in words)]
            return root

        self.assertIn("rival (unverified)", chart("all its runs have a score").itertext())
        over_all = chart("over the targets 380, 400, 420", "seconds.")
        self.assertIn("rival (unverified)", over_all.itertext())
        self.assertIn("<s&>", "".join(chart("Heat map").itertext()))
        self.call(report)
        (self.folder / "charts/a" / min(files)).write_text("mine")
        self.refuses("it exists", report)
