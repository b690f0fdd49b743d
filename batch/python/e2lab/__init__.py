"""Load, plot, run and tune e2lab's experiments on Eternity II."""

from ._board import Board
from ._boards import Puzzle, exact, generate, polish
from ._commands import cas, grid, hunt, import_runs, solve, verify
from ._errors import Error, FileError, InputError, Interrupted, ProgramNotFound
from ._plots import plot_board, plot_convergence, plot_rings, plot_run_times, plot_scores
from ._results import Results, load
from ._tune import Tuned, tune

__version__ = "1.3.0"

__all__ = [
    "Board", "Error", "FileError", "InputError", "Interrupted", "ProgramNotFound", "Puzzle",
    "Results", "Tuned", "cas", "exact", "generate", "grid", "hunt", "import_runs", "load",
    "plot_board", "plot_convergence", "plot_rings", "plot_run_times", "plot_scores", "polish",
    "solve", "tune", "verify",
]
