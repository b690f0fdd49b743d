"""System calls that fail, and journals that are damaged."""

import errno
import itertools
import json
import os
import shutil
import struct

from support import ProgramTest, outcomes

GRID = "grid --variants random-destroy --puzzle official --iterations 100 --threads 1 -q -o a.h5"


class Damage(ProgramTest):
    def failing(self, call, at, error):
        return {**os.environ, "LD_PRELOAD": os.environ["E2LAB_FAILING_CALLS"], "FAIL_CALL": call,
                "FAIL_AT": str(at), "FAIL_ERRNO": str(error),
                "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}

    def clear(self):
        for path in self.folder.iterdir():
            path.unlink()

    def assert_resumes_to(self, expected, seeds):
        self.call(GRID, "--seeds", seeds)
        self.assertEqual(outcomes(self.rows("export a.h5")), expected)
        self.assertEqual(os.listdir(self.folder), ["a.h5"])

    def fail_each_in_turn(self, call):
        expected = outcomes(self.rows(GRID, "--seeds 1-3"))
        for at in itertools.count(1):
            self.clear()
            done = self.call(GRID, "--seeds 1-3 --json", status=None,
                             env=self.failing(call, at, errno.EIO))
            if "made to fail" not in done.stderr:
                break
            with self.subTest(at=at):
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertRegex(done.stderr, "a.h5: cannot write.*Input/output error")
                self.assertNotIn("room", done.stderr)
                if done.stdout:
                    printed = outcomes(map(json.loads, done.stdout.splitlines()))
                    self.assertLessEqual(set(printed), set(outcomes(self.rows("export a.h5"))))
                self.assert_resumes_to(expected, "1-3")
        self.assertGreater(at, 1)

    def test_each_write_fails_in_turn(self):
        self.fail_each_in_turn("write")

    def test_each_sync_rename_and_truncation_fails_in_turn(self):
        for call in ("sync", "rename", "truncate"):
            self.clear()
            self.fail_each_in_turn(call)

    def test_a_file_system_without_sync_or_permissions_will_do(self):
        for seed, (call, error) in enumerate([("sync", errno.EINVAL), ("chmod", errno.EPERM)]):
            done = self.call(GRID, "--seed", seed, env=self.failing(call, 0, error))
            self.assertIn("made to fail", done.stderr)
        self.assertEqual(len(self.table("a.h5")), 2)

    def killed_grid(self):
        """Returns the places of the entries of the journal that it leaves, and its bytes."""
        self.call(GRID, "--seeds 1-2")
        self.call(GRID, "--seeds 1-8", status=1, env=self.failing("rename", 0, errno.EIO))
        journal = self.files()["a.h5.journal"]
        starts = [0]
        while starts[-1] < len(journal):
            starts.append(starts[-1] + 12 + struct.unpack_from("<I", journal, starts[-1])[0])
        return list(zip(starts, starts[1:])), journal

    def test_a_journal_damaged_at_any_record_resumes(self):
        entries, journal = self.killed_grid()
        self.assertEqual(len(entries), 8)
        behind = self.files()["a.h5"]
        self.call(GRID, "--seeds 1-8")
        caught_up = self.files()["a.h5"]
        expected = outcomes(self.rows("export a.h5"))
        for file, (start, end) in itertools.product((behind, caught_up), entries):
            middle = (start + end) // 2
            for kind, damaged in [
                    ("length", journal[:start] + b"text" + journal[start + 4:]),
                    ("body", journal[:middle] + b"text" + journal[middle + 4:]),
                    ("zeros", journal[:start] + bytes(len(journal) - start)),
                    ("cut", journal[:middle])]:
                with self.subTest(kind, start=start, behind=file is behind):
                    (self.folder / "a.h5").write_bytes(file)
                    (self.folder / "a.h5.journal").write_bytes(damaged)
                    read = outcomes(self.rows("export a.h5"))
                    self.assertEqual(sorted(set(read) & set(expected)), read)
                    if kind in ("length", "body"):
                        self.assertGreaterEqual(len(read), 7)
                    self.assert_resumes_to(expected, "1-8")

    def test_a_bad_tail_is_named_and_blocks_nothing(self):
        _, journal = self.killed_grid()
        (self.folder / "a.h5.journal").write_bytes(journal + bytes(4096))
        done = self.call("export a.h5")
        self.assertEqual(len(done.stdout.splitlines()), 8)
        self.assertIn("a.h5.journal is damaged in part", done.stderr)
        self.assertEqual(self.rows("merge a.h5 -o new.h5")[0]["runs"], 8)
        shutil.move(self.folder / "new.h5", self.folder / "kept.h5")
        self.assertEqual(len(self.rows(GRID, "--seeds 1-9")), 1)
