"""Summarises a results file, and plots its curves.

    python3 analyse.py study.h5 plot.png
"""

import sys
from pathlib import Path

# In the source tree it needs no installed package.
sys.path.append(str(Path(__file__).resolve().parents[1] / "batch/python"))
import e2lab  # noqa: E402

if len(sys.argv) != 3:
    sys.exit(__doc__)
results = e2lab.load(sys.argv[1])
print(results.runs.groupby(["cohort", "variant"]).score.describe().to_string())
print(f"best board: {results.board().score} matched seams")
e2lab.plot_convergence(results).figure.savefig(sys.argv[2])
