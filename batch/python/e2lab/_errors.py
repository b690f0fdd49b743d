"""What the package raises."""


class Error(RuntimeError):
    """Any failure of e2lab, with its message."""


class InputError(Error, ValueError):
    """Something that the caller can put right: a keyword, a name or a file."""


class FileError(InputError):
    """A results file that is missing, damaged, too new or not e2lab's."""


class ProgramNotFound(Error, FileNotFoundError):
    """The e2lab program is not installed."""


class Interrupted(KeyboardInterrupt):
    """A command that was stopped. `result` is what it would have returned, so far, or None."""

    def __init__(self, result: object = None) -> None:
        super().__init__("e2lab stopped; all that it had finished is stored")
        self.result = result
