"""The graph of folders that docs/development.md draws."""

import re
import unittest

from support import PROJECT


def layers_in_the_manual():
    """Each folder's line in the drawing, counted from the bottom."""
    manual = (PROJECT / "docs/development.md").read_text()
    drawing = re.search(r"```text\n(.*?)```", manual, re.DOTALL)[1]
    return {folder: height for height, line in enumerate(reversed(drawing.splitlines()))
            for folder in re.findall(r"\b(?:kernels|(?:src|batch)/[\w/]+)", line)}


class Structure(unittest.TestCase):
    def test_a_folder_includes_only_those_drawn_below_it(self):
        layers = layers_in_the_manual()
        sources = [path.relative_to(PROJECT) for top in ("kernels", "src", "batch")
                   for path in (PROJECT / top).rglob("*.[ch]pp")]
        self.assertEqual({str(path.parent) for path in sources}, set(layers))
        for path in sources:
            for folder in re.findall(r'#include "(.*)/', (PROJECT / path).read_text()):
                if folder != str(path.parent):
                    self.assertLess(layers[folder], layers[str(path.parent)], f"{path}: {folder}")
