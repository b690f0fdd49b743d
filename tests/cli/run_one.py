"""Runs one test, such as test_grid.test_name, and tells CTest if it was skipped."""

import sys
import unittest

SKIPPED = 77

module, name = sys.argv[1].split(".")
loader = unittest.TestLoader()
loader.testNamePatterns = [f"*.{name}"]
result = unittest.TextTestRunner(verbosity=2).run(loader.loadTestsFromName(module))
if not result.wasSuccessful() or result.testsRun == 0:
    sys.exit(1)
sys.exit(SKIPPED if result.skipped else 0)
