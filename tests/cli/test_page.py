"""The HTML page as a browser lays it out, and a board's picture."""

import html
import itertools
import json
import os
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

import numpy as np

from support import ProgramTest

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
PRINTED_WIDTH = 687  # A4 less its margins, in pixels

# Lists what runs off the page, is cut off by its box, or is too small to read.
INSPECT = """<script>onload = () => {
  const faults = [];
  for (const frame of document.querySelectorAll("iframe")) {
    const page = frame.contentDocument, width = page.documentElement.clientWidth;
    const note = (kind, item) => faults.push(`${frame.title} ${kind}: ${item.textContent}`);
    for (const item of page.querySelectorAll("h1, h2, h3, p, a, td, .chart :is(text, span, b)")) {
      const box = item.getBoundingClientRect();
      if (box.width == 0 || item.textContent == "") continue;
      if (box.left < 0 || box.right > width + 0.5) note("off the page", item);
      if (item.clientWidth && item.scrollWidth > item.clientWidth + 1 && item.tagName != "text")
        note("cut off", item);
      if (box.height < 10) note("too small", item);
    }
    for (const name of page.querySelectorAll(".rows > svg + span:not(:empty)")) {
      const [above, box, own] = [name.previousElementSibling, name, name.nextElementSibling]
        .map(item => item.getBoundingClientRect());
      if (own.top > box.top + 5 && box.top - above.bottom < own.top - box.bottom + 10)
        note("nearer another row's marks", name);
    }
    for (const part of page.querySelectorAll("h2")) {
      let next = part.nextElementSibling;
      while (next && !next.matches("h2, .board")) next = next.nextElementSibling;
      const large = next && next.matches(".board") && next.clientWidth > 200;
      if (/^A (solve|hunt)/.test(part.textContent) && !large)
        note("no large board", part);
    }
    for (const item of page.querySelectorAll(".answer, .warning, .beside + * ~ .command"))
      if (item.matches(":not(nav ~ *)") && item.getBoundingClientRect().bottom > frame.height)
        note("below the first screen", item);
  }
  document.body.textContent = JSON.stringify(faults);
}</script>"""

# Red-blind, green-blind and blue-blind sight (Machado, Oliveira and Fernandes, 2009).
SIGHTS = np.array([
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]]])
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


def cielab(fill, sight):
    rgb = np.array(list(bytes.fromhex(fill))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = TO_XYZ @ np.clip(sight @ linear, 0, 1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


class Page(ProgramTest):
    @unittest.skipUnless(BROWSER, "it needs Chromium")
    def test_nothing_is_clipped_wide_narrow_or_printed(self):
        long_name = "a_name_that_goes_on_" * 3
        self.write("s.toml", f"""puzzles = "corners"\niterations = 50\nvariant = [
            {{ name = "{long_name}", parent = "random-destroy", sweep = {{ k = [4, 8, 9] }} }},
            {{ name = "b", parent = "restart-kick", sweep.patience = {list(range(1, 9))}, """
                   f"""sweep."restart.k" = {list(range(2, 10))} }}]""")
        self.call("grid s.toml -o grid.h5")
        self.call("cas --frames 3 --baseline 2 --iterations 50 --width 8 -o other.h5")
        self.call("solve --seconds 0.2 -o other.h5")
        self.call("hunt --width 4 --rounds 9 -o other.h5")
        frames = ""
        for name in ("grid", "other"):
            page = self.call(f"report {name}.h5 --html -").stdout
            printed = page.replace("@media screen", "@media speech").replace("@media print",
                                                                             "@media all")
            for width, text in [(390, page), (1000, page), (1280, page), (PRINTED_WIDTH, printed)]:
                frames += (f'<iframe title="{name} at {width}" width={width} height=844 '
                           f'srcdoc="{html.escape(text)}"></iframe>')
        self.write("frames.html", '<!DOCTYPE html><meta charset="utf-8">' + INSPECT + frames)
        done = subprocess.run(
            [BROWSER, "--headless", "--disable-gpu", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
             f"--user-data-dir={self.folder}/profile", *["--no-sandbox"] * (os.geteuid() == 0),
             "--dump-dom", (self.folder / "frames.html").as_uri()],
            capture_output=True, text=True, timeout=300, check=True)
        faults = json.loads(html.unescape(re.search("<body>(.*)</body>", done.stdout, re.S)[1]))
        self.assertEqual(faults[:10], [])

    def sweep_page(self, sweep):
        self.write("s.toml", 'iterations = 60\nseeds = "1-2"\nvariant = [{ name = "s", parent = '
                   f'"restart-kick", sweep = {{ {sweep} }} }}]')
        (self.folder / "f.h5").unlink(missing_ok=True)
        self.call("grid s.toml -o f.h5")
        return self.call("report f.h5 --html -").stdout

    def test_the_leaders_share_a_chart_and_each_variant_keeps_a_style_of_its_own(self):
        self.call("grid --seed 1 --iterations 300 -o f.h5")
        page = self.call("report f.h5 --html -").stdout
        leaders = sorted(self.rows("report f.h5"), key=lambda arm: arm["rank"])[:2]
        chart = page.split(">Convergence of the leaders</h3>")[1].split("</figure>")[0]
        for arm in leaders:
            self.assertIn(f"</svg> {arm['variant']}</span>", chart)
        keys = set(re.findall(r'mark (c\d)"[^>]*><polyline [^>]*dasharray="(.*?)"/>(.*?)</svg> '
                              r"([^<]*)", page))
        self.assertEqual(len(keys), 15)
        self.assertEqual(len({(dashes, marker) for _, dashes, marker, _ in keys}), 15)
        self.assertNotIn(">leader<", page)

    def test_a_sweep_marks_its_best_value_on_an_axis_that_suits_its_values(self):
        def chart(values):
            return self.sweep_page(f"patience = {values}").split("The sweep of s</h3>")[1].split(
                "</figure>")[0]

        even = chart(list(range(1, 202, 25)))
        self.assertIn(f">best: {re.search('is at (patience=[0-9]+)', even)[1]}<", even)
        self.assertIn(">150</text>", even)
        self.assertIn(">10</text>", chart([1, 4, 16, 64]).split('class="axis"')[1])
        self.assertIn(">1</text>", chart([1, 4, 16, 64]).split('class="axis"')[1])

    def test_a_wide_heat_map_keeps_its_numbers_and_labels(self):
        page = self.sweep_page(f'patience = {list(range(1, 10))}, '
                               f'"restart.k" = {list(range(11, 20))}')
        self.assertEqual(len(re.findall(r'background: #[^>]*>\d+\.\d</span>', page)), 81)
        for value in [*range(1, 10), *range(11, 20)]:
            self.assertIn(f"<b>{value}</b>", page)
        self.assertIn('<span class="best"', page)

    def test_cas_answers_with_its_band_and_stays_short_in_a_terminal(self):
        scores = [row["score"] for row in self.rows("cas --frames 300 --width 4 -o f.h5")]
        text = self.call("report f.h5").stdout
        self.assertIn(f"The band of cas is {min(scores)} to {max(scores)}",
                      " ".join(text.split("\n## ")[0].split()))
        self.assertLess(len(text), 10_000)
        self.assertEqual(self.call("report f.h5 --frames 30 --table each").stdout.count("http"), 30)

    def test_latex_tables_have_captions_and_one_can_be_chosen(self):
        self.call("grid example --iterations 20 -o f.h5")
        latex = self.call("report f.h5 --latex").stdout
        self.assertEqual(latex.count(r"\caption{"), latex.count(r"\begin{tabular}"))
        one = self.call("report f.h5 --latex --table scores").stdout
        self.assertEqual(re.findall(r"caption\{(\w+)", one), ["Scores"])
        self.assertTrue(one.startswith(r"\begin{table}"))
        self.refuses("--table: no table is about 'x y'; there are 'Scores', ",
                     "report f.h5 --latex --table", ["x y"])

    def test_every_eye_can_tell_a_boards_colours_apart(self):
        self.call("generate --size 9 --colours 25 -o p.json --solution s.url")
        fills = re.findall(r'<path fill="#(\w+)"', self.call("show s.url --svg -").stdout)
        self.assertEqual(len(fills), 26)
        for sight, least in zip(SIGHTS, (20, 15, 15, 15)):
            seen = [cielab(fill, sight) for fill in fills]
            self.assertGreater(min(np.linalg.norm(one - other) for one, other
                                   in itertools.combinations(seen, 2)), least)

    def test_a_name_that_xml_cannot_hold_leaves_the_picture_well_formed(self):
        puzzle = json.loads(self.call("generate --size 4 --pins 1").stdout)
        self.write("p.json", json.dumps({**puzzle, "name": "a\ufffe\x01b"}))
        title = ElementTree.fromstring(self.call("show p.json --svg -").stdout)[0]
        self.assertEqual(title.text, "a\ufffd\ufffdb: 0 of 24")
