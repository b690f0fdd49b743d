#!/usr/bin/env python3
"""A model of many cores, on a machine with few. Linux only.

It runs a command of e2lab on one thread and on many. With a core for each thread, the run could not
end before its busiest thread has. So the model's speed-up is the processor time on one thread,
divided by that of the busiest thread. It leaves out waiting, caches and memory bandwidth.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMANDS = ["grid repair-study --iterations 500000", "cas --frames 50000"]


def thread_seconds(program: str, command: str, threads: int) -> list[float]:
    """The processor time of each thread, as last seen before it ended."""
    seen: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
            [program, *command.split(), f"--threads={threads}", "-q", "-o", f"{folder}/a.h5"]
    ) as process:
        ended = False
        while not ended:
            time.sleep(0.005)
            # Until it is reaped, a process that has ended still shows its main thread.
            ended = bool(os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT))
            for task in Path(f"/proc/{process.pid}/task").iterdir():
                with contextlib.suppress(OSError):
                    seen[task.name] = int((task / "schedstat").read_text().split()[0]) / 1e9
    if process.returncode != 0:
        sys.exit(f"{command} failed")
    return list(seen.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", default=COMMANDS, help="without -o and --threads")
    parser.add_argument("--e2lab", default="build/e2lab")
    parser.add_argument("--threads", type=int, default=64)
    options = parser.parse_args()
    for command in options.commands:
        alone = sum(thread_seconds(options.e2lab, command, 1))
        shared = thread_seconds(options.e2lab, command, options.threads)
        print(f"{command}: {alone / max(shared):.1f} times one thread. That took {alone:.2f} s; "
              f"{options.threads} threads took {sum(shared):.2f} s, the busiest {max(shared):.3f}")


if __name__ == "__main__":
    main()
