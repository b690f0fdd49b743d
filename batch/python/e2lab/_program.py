"""Finding the program, and calling it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from ._board import Board
from ._errors import Error, InputError, Interrupted, ProgramNotFound

REPEATED_FLAGS = ("set", "columns")
WARNING = "e2lab: warning: "


def find_program() -> str:
    named = os.environ.get("E2LAB")
    # An environment that is not activated has the program beside its Python.
    folders = os.environ.get("PATH", os.defpath) + os.pathsep + os.path.dirname(sys.executable)
    found = shutil.which(named or "e2lab", path=folders)
    if found is None:
        cause = f"E2LAB is '{named}', which is no program" if named else "e2lab is not on the path"
        raise ProgramNotFound(
            f"{cause}. To install it, run ./setup.sh in its source and then "
            "`cmake --install build --prefix ~/.local`, or install its .deb; see docs/install.md. "
            "Or set E2LAB to the program's path.")
    return found


def plain(value: Any) -> Any:
    """With NumPy's and pandas' numbers and arrays as Python's numbers and lists, at any depth."""
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return (list if isinstance(value, list) else tuple)(map(plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


def board_text(value: object) -> object:
    """A grid of codes, as in `Board.codes`, as the JSON that the program reads. All else stays."""
    if not isinstance(value, np.ndarray) or value.ndim < 2:
        return value
    if value.ndim > 2:
        raise InputError("an array of codes has rows and columns only; pass each board on its own")
    return json.dumps({"width": value.shape[1], "height": value.shape[0],
                       "board": value.ravel().tolist()})


def spelled(value: object) -> str:
    """A value as the command line takes it."""
    if isinstance(value, Board):
        return value.text()
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, range) and value.step == 1 and value:
        return f"{value.start}-{value[-1]}"
    if isinstance(value, Iterable):
        return ",".join(map(spelled, value))
    return str(value)


def flag_words(flags: Mapping[str, object]) -> list[str]:
    words = []
    for keyword, given in flags.items():
        value = plain(board_text(given))
        flag = "--" + keyword.replace("_", "-")
        if isinstance(value, Mapping):
            value = [f"{key}={spelled(item)}" for key, item in value.items()]
        if value is True:
            words.append(flag)
        elif keyword in REPEATED_FLAGS and isinstance(value, (list, tuple)):
            words += [word for item in value for word in (flag, spelled(item))]
        elif value is not None and value is not False:
            # Joined, so that a value that begins with a dash stays a value.
            words += [f"{flag}={spelled(value)}"] if spelled(value) else [flag, ""]
    return words


@dataclass
class Call:
    """How a call of the program ended."""

    output: str
    interrupted: bool

    def records(self) -> list[dict[str, Any]]:
        if self.interrupted:
            raise Interrupted()
        return self.records_so_far()

    def records_so_far(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines()]


def _relay(messages: IO[str], problem: list[str], progress: bool) -> None:
    for line in messages:
        if problem or (line.startswith("e2lab: ") and not line.startswith(WARNING)):
            problem.append(line)
        elif progress:
            print(line, end="", file=sys.stderr, flush=True)
        elif line.startswith(WARNING):
            warnings.warn(line.removeprefix(WARNING).strip(), stacklevel=5)


def call(command: str, arguments: Iterable[object], flags: Mapping[str, object],
         progress: bool = False, fine: tuple[int, ...] = (0,)) -> Call:
    """Runs a command to its end, or to an interrupt, and raises its message if it fails."""
    positional = [spelled(board_text(argument)) for argument in arguments]
    words = [find_program(), command, *flag_words(flags), *(["--"] if positional else []),
             *positional]
    problem: list[str] = []
    interrupted = False
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output,
                              stderr=subprocess.PIPE, encoding="utf-8",
                              errors="replace") as process:
            assert process.stderr is not None
            try:
                _relay(process.stderr, problem, progress)
                process.wait()
            except BaseException as cause:
                # The program stores what it has, and ends.
                process.send_signal(signal.SIGINT)
                _relay(process.stderr, problem, True)
                process.wait()
                if not isinstance(cause, KeyboardInterrupt):
                    raise
                interrupted = True
        output.seek(0)
        text = output.read()
    status = process.returncode
    interrupted = interrupted or status in (128 + signal.SIGINT, 128 + signal.SIGTERM)
    if not interrupted and (status not in fine or problem):
        message = "".join(problem).removeprefix("e2lab: ").strip()
        raise (InputError if status == 2 else Error)(message or f"e2lab ended with status {status}")
    return Call(text, interrupted)
