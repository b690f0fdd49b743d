"""Reports, their statistics, and the Python example."""

import csv
import io
import json
from html.parser import HTMLParser

from scipy import stats
from support import ProgramTest


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [(tag, value) for key, value in attributes if key in ("href", "src")]

    def handle_data(self, data):
        self.text += data


class Reports(ProgramTest):
    def test_statistics_agree_with_scipy_and_rules_are_apart(self):
        self.call("grid --seeds 1 --iterations 300 --rules legal,study -o a.h5")
        runs = self.table("a.h5").sort_values("puzzle")
        arms = self.rows("report a.h5")
        self.assertEqual(len(arms), 30)

        def scores(rules, variant):
            chosen = (runs.rules == rules.encode()) & (runs.variant == variant.encode())
            return runs[chosen].score.to_numpy()

        def assert_interval(values, low, high):
            expected = stats.t.interval(0.95, len(values) - 1, values.mean(), stats.sem(values))
            self.assertAlmostEqual(low, expected[0])
            self.assertAlmostEqual(high, expected[1])

        for arm in arms:
            own = scores(arm["rules"], arm["variant"])
            self.assertAlmostEqual(arm["sd"], stats.tstd(own))
            assert_interval(own, arm["low"], arm["high"])
            parent = scores(arm["rules"], arm["parent"])
            if len(parent) == 0 or (own - parent).std() == 0:
                continue
            assert_interval(own - parent, arm["difference_low"], arm["difference_high"])
            self.assertAlmostEqual(arm["p"], stats.ttest_rel(own, parent).pvalue)
            self.assertEqual((arm["wins"], arm["losses"]), (sum(own > parent), sum(own < parent)))
            family = sorted(a["p"] for a in arms if a["rules"] == arm["rules"] and "p" in a)
            holm = max(p * (len(family) - i) for i, p in enumerate(family) if p <= arm["p"])
            self.assertAlmostEqual(arm["p_holm"], min(holm, 1))
            # The two sets of rules share the report's 5%.
            self.assertEqual(arm["verdict"] == "not established", 2 * holm >= 0.05)

    def test_time_to_a_target_follows_the_events(self):
        self.call("grid --variants random-destroy --seeds 1 --iterations 2000 -o a.h5")
        [arm] = self.rows("report a.h5")
        first = {}
        for event in self.rows("export a.h5 --table events"):
            if event["score"] >= arm["target"]:
                first.setdefault(event["puzzle"], event["iteration"])
        self.assertEqual(arm["reached"], len(first))
        self.assertAlmostEqual(arm["iterations_to_target"], sum(first.values()) / len(first))

    def test_names_stay_text_in_the_page_the_links_and_the_csv(self):
        name = "=1+1,<script>\"a\" & 'b'</script>|"
        puzzle = json.loads(self.call("generate --size 5").stdout)
        self.write("p.json", json.dumps({**puzzle, "name": name}))
        self.write("s.toml", f"puzzles = 'p.json'\niterations = 50\n[[variant]]\nname = "
                   f"{json.dumps(name)}\nparent = 'random-destroy'\nset.k = 3")
        row = self.rows("grid s.toml -o a.h5")[0]
        self.assertRegex(row["url"], r"^https://[\w./?&=%-]+$")
        markdown = self.call("report a.h5 --html a.html --markdown").stdout
        self.assertNotIn("<script>", markdown)
        page = Page((self.folder / "a.html").read_text())
        self.assertIn(name, page.text)
        self.assertNotIn("script", page.tags)
        self.assertEqual({tag for tag, _ in page.addresses}, {"a"})
        table = list(csv.DictReader(io.StringIO(self.call("export a.h5 --format csv").stdout)))
        self.assertEqual({row["puzzle"] for row in table}, {"'" + name})

    def test_published_figures_stand_only_beside_the_study_rules(self):
        for rules in ("legal", "study"):
            self.call(f"grid --seeds 1 --iterations 10 --rules {rules} -o {rules}.h5")
            done = self.call(f"report {rules}.h5")
            self.assertEqual("402.0" in done.stdout, rules == "study")
