"""One HDF5 file as it was when it was opened."""

import contextlib
import os
import weakref
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import h5py
import numpy as np
import numpy.typing as npt
import pandas as pd

from ._errors import FileError

NEWEST_FORMAT = 4
MISSING = -2**31  # stands for a whole number that a run lacks
ROWS_A_READ = 1 << 16
# A larger file's lists are read when they are first asked for.
BYTES_TO_READ_AT_ONCE = 16 << 20

Column = npt.NDArray[Any]


def _texts(dataset: h5py.Dataset) -> Column:
    """A few names fill a million rows, so each is decoded once, and found again by a hash."""
    texts = np.empty(len(dataset), object)
    words = -(-dataset.dtype.itemsize // 8)
    factors = np.random.default_rng(1).integers(2**63, size=words, dtype=np.uint64) * 2 + 1
    for first in range(0, len(dataset), ROWS_A_READ):
        block = dataset[first:first + ROWS_A_READ].astype(f"S{8 * words}", copy=False)
        numbers = block.view(np.uint64).reshape(len(block), words)
        # Without the shift, a word's last byte would move only the hash's last byte.
        codes, hashes = pd.factorize((numbers ^ (numbers >> np.uint64(29))) @ factors)
        example = np.empty(len(hashes), int)
        example[codes] = np.arange(len(block))
        names = np.array([name.decode(errors="replace") for name in block[example]], object)
        texts[first:first + len(block)] = names[codes]
    return texts


class Snapshot:
    """A writer never changes a file in place, so the open file stays as it is. It is read through
    a plain file object, which takes no lock."""

    def __init__(self, path: str, name: str) -> None:
        self.name = name
        with self._explaining():
            stream = open(path, "rb")
            close = weakref.finalize(self, stream.close)
            if stream.read(4) != b"\x89HDF":
                raise FileError(f"{name}: it is not an e2lab results file: it is not HDF5")
            self._file = h5py.File(stream)
            if not {"format_version", "e2lab_id"} <= set(self._file.attrs):
                raise FileError(f"{name}: it is HDF5, but not an e2lab results file")
            self.version = int(self._file.attrs["format_version"])
            if self.version > NEWEST_FORMAT:
                raise FileError(f"{name}: a later release of e2lab wrote it; upgrade this package")
        self.runs = self._table("runs")
        for name, column in self.runs.items():
            if column.dtype.kind == "i" and (column == MISSING).any():
                self.runs[name] = np.where(column == MISSING, np.nan, column)
        self.variants = self._table("variants")
        self.puzzles = self._table("puzzles")
        for table in (self.runs, self.variants):
            table.setdefault("revision", np.ones(self._length(table), np.int32))
        self.rows = self._length(self.runs)
        if "optimal" in self.runs:
            self.runs["proved"] = self._proofs()
        if os.fstat(stream.fileno()).st_size <= BYTES_TO_READ_AT_ONCE:
            _ = self.events, self.rings, self.boards
            self._file.close()
            close()

    def __getstate__(self) -> dict[str, Any]:
        """An open file cannot be pickled, so all of it is read."""
        _ = self.events, self.rings, self.boards
        return {name: value for name, value in vars(self).items() if name != "_file"}

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except FileError:
            raise
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise FileError(f"{self.name}: {error.strerror}") from None
        except (OSError, KeyError, ValueError, RuntimeError, TypeError, OverflowError) as error:
            raise FileError(f"{self.name}: it is damaged, or another program is writing it "
                            f"({error})") from error

    @staticmethod
    def _length(table: dict[str, Column]) -> int:
        return len(next(iter(table.values())))

    def _table(self, group: str) -> dict[str, Column]:
        with self._explaining():
            datasets = {name: self._file[group][name] for name in self._file[group]}
            # What a user has added to the group need not be a column.
            length = len(datasets[next(key for key in ("score", "name", "ring", "values")
                                       if key in datasets)])
            return {name: _texts(dataset) if dataset.dtype.kind == "S" else dataset[:]
                    for name, dataset in datasets.items()
                    if getattr(dataset, "shape", None) == (length,)}

    def _lists(self, group: str) -> tuple[Column, dict[str, Column]]:
        """The length of each run's list, and all the lists end to end."""
        table = self._table(group)
        with self._explaining():
            counts = self._file["counts"][group][:].astype(np.int64)
            if len(counts) != self.rows or counts.sum() != self._length(table):
                raise ValueError(f"/{group} does not match its counts")
        return counts, table

    def _proofs(self) -> Column:
        counts, table = self._lists("proved")
        ends = counts.cumsum()
        proofs = np.full(self.rows, None)
        for row in np.flatnonzero(self.runs["optimal"] >= 0):
            proofs[row] = list(table["values"][ends[row] - counts[row]:ends[row]])
        return proofs

    @cached_property
    def events(self) -> tuple[Column, dict[str, Column]]:
        return self._lists("events")

    @cached_property
    def rings(self) -> tuple[Column, dict[str, Column]]:
        return self._lists("rings")

    @cached_property
    def boards(self) -> tuple[Column, Column]:
        """Where each run's codes end, and all the codes."""
        counts, table = self._lists("boards")
        return counts.cumsum(), table["values"]
