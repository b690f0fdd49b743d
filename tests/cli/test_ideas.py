"""The page that goes from an idea to a report, with small budgets."""

import re
import sys
import unittest
from importlib.util import find_spec

from support import PROJECT, ProgramTest

SMALLER = {"--seconds 0.2": "--iterations 200", "seconds = 0.2": "iterations = 200",
           "trials=40": "trials=4", "width=300000": "width=8"}


class Ideas(ProgramTest):
    @unittest.skipUnless(find_spec("optuna"), "it needs Optuna")
    def test_its_commands_run_as_written(self):
        page = (PROJECT / "docs/ideas.md").read_text()
        for large, small in SMALLER.items():
            self.assertIn(large, page)
            page = page.replace(large, small)
        for language, code in re.findall(r"```(sh|python)\n(.*?)```", page, re.S):
            if language == "python":
                code = (f"PYTHONPATH='{PROJECT}/batch/python' {sys.executable} -B "
                        + self.write("step.py", code))
            self.shell("set -e\n" + code)
        rows = self.rows("report final.h5 --baseline cas/width=8")
        self.assertIn(("idea-tuned", 40), [(row.get("variant"), row.get("pairs")) for row in rows])
        self.assertIn("idea-tuned", (self.folder / "final.html").read_text())
