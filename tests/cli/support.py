"""What every test of the program needs: a scratch folder, and ways to call it there."""

import json
import os
import subprocess
import tarfile
import tempfile
import time
import unittest
from pathlib import Path


PROGRAM = os.path.abspath(os.environ["E2LAB"])
PROJECT = Path(__file__).resolve().parents[2]
SHARED = PROJECT.parent / "shared"
SANITIZED = os.environ.get("E2LAB_SANITIZE", "OFF") != "OFF"
PATIENCE = 3600 if SANITIZED else 600  # seconds for one call
TIMES = {"seconds", "cpu_seconds", "iters_per_sec", "isa"}

needs_root = unittest.skipUnless(os.geteuid() == 0, "it needs root")
needs_plain_build = unittest.skipIf(SANITIZED, "the sanitizers need more memory and threads")
needs_shared = unittest.skipUnless(SHARED.is_dir(), "the folder ../shared is absent")


def words(arguments):
    """Text is split at blanks; a path or a list is taken as it is."""
    for argument in arguments:
        if isinstance(argument, str):
            yield from argument.split()
        elif isinstance(argument, list):
            yield from argument
        else:
            yield str(argument)


def outcomes(rows):
    """The rows in a fixed order, without what may differ between two runs."""
    return sorted(json.dumps({k: v for k, v in row.items() if k not in TIMES}) for row in rows)


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def call(self, *arguments, status=0, **options):
        done = subprocess.run([PROGRAM, *words(arguments)], cwd=self.folder, text=True,
                              capture_output=True, timeout=PATIENCE, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def rows(self, *arguments, **options):
        lines = self.call(*arguments, "--json", **options).stdout.splitlines()
        rows = [json.loads(line) for line in lines]
        # Tests run side by side, so any of their runs may have waited for a core.
        if rows and list(rows[-1]) == ["warnings"]:
            warnings = [text for text in rows.pop()["warnings"] if "shared their cores" not in text]
            rows += [{"warnings": warnings}] if warnings else []
        return rows

    def shell(self, script, status=0):
        """Runs lines of bash, in which `e2lab` is the program."""
        done = subprocess.run(["bash", "-c", script], cwd=self.folder, text=True,
                              timeout=PATIENCE, capture_output=True, env={
                                  **os.environ,
                                  "PATH": f"{os.path.dirname(PROGRAM)}:{os.environ['PATH']}"})
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def refuses_untouched(self, message, *arguments):
        before = self.files()
        self.refuses(message, *arguments)
        self.assertEqual(self.files(), before)

    def refuses(self, message, *arguments):
        self.assertIn(message, self.call(*arguments, status=2).stderr)

    def start(self, *arguments, **options):
        process = subprocess.Popen([PROGRAM, *words(arguments)], cwd=self.folder, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())
        return name

    def unpack(self, path):
        with tarfile.open(path) as archive:
            for member in archive:
                (self.folder / member.name).write_bytes(archive.extractfile(member).read())

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def table(self, name):
        import h5py  # slow to load, and most tests do without
        import pandas
        with h5py.File(self.folder / name) as file:
            return pandas.DataFrame({k: v[:] for k, v in file["runs"].items()})

    def wait_until(self, condition):
        for _ in range(1200):
            if condition():
                return
            time.sleep(0.05)
        self.fail("it never happened")
