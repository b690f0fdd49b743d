"""Times e2lab.load on a file of a million runs, in a fresh process, and gives its peak memory.

    python3 bench/load.py million.h5

The file is made if it is missing, which takes some minutes.
"""

import os
import subprocess
import sys
from pathlib import Path

MEASURE = """
import resource, sys, time
began = time.perf_counter()
import e2lab
imported = time.perf_counter()
results = e2lab.load(sys.argv[1])
for table in ("runs", "events"):
    rows = len(getattr(results, table))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{rows} {table}: {time.perf_counter() - imported:.2f} s, {peak:.0f} MB at most")
print(f"the import before them: {imported - began:.2f} s")
"""


def main(path: str) -> None:
    if not os.path.exists(path):
        variants = "greedy-mismatch,random-destroy,accept-anneal,restart-kick"
        subprocess.run([os.environ.get("E2LAB", "e2lab"), "grid", "--variants", variants,
                        "--seeds", "1-25000", "--iterations", "20", "-q", "-o", path], check=True)
    package = Path(__file__).resolve().parents[1] / "batch/python"
    subprocess.run([sys.executable, "-c", MEASURE, path], check=True,
                   env={**os.environ, "PYTHONPATH": str(package)})


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
