"""A board, and its picture."""

import io
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import numpy.typing as npt

# The program's own, from grey on: set apart for colour-blind readers too.
FILLS = ["#" + fill for fill in (
    "8b8f98 992211 550066 00ee88 ffee44 ee99ff 6677ff 004433 ff8855 7733bb bbffcc ddaa11 "
    "aa6600 aaccbb 336699 ddff77 775566 00aa77 551100 001188 ff4466 99ffff 557744 bb99cc "
    "cc55cc 332244 aa0088 aa88ff ddccff 882244 669933 88cc99 eecc55 cc3344 663366 88ff88 "
    "553399 77cccc 5588aa 445511 aabb66 0055dd aa9900 cc2277 aa44cc ccffaa ffdddd 770022 "
    "5555aa 99eeaa bb7766 4499dd cc9999 66bb77 886622 cc7733 22ffdd 996688 6677bb 99cc33 "
    "440077 ddaaee cccc66 bbdd33 "
).split()]
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])

Numbers = npt.NDArray[np.int16]


@dataclass(frozen=True, eq=False)
class Board:
    """`codes` is piece * 4 + clockwise quarter turns, by row and column. `sides` is the colours
    shown, by row, column and side: up, right, down, left, with 0 for grey."""

    puzzle: str
    codes: Numbers = field(repr=False)
    sides: Numbers = field(repr=False)
    score: int
    _instance: dict[str, Any] = field(repr=False)

    @classmethod
    def of(cls, instance: dict[str, Any], codes: Numbers, score: int) -> "Board":
        """`instance` is the puzzle as the program writes it in JSON."""
        turned = (np.arange(4) - codes[..., None]) % 4
        sides = np.array(instance["pieces"], np.int16)[codes[..., None] // 4, turned]
        sides[codes < 0] = 0
        return cls(instance["name"], codes, sides, score, instance)

    @property
    def pieces(self) -> Numbers:
        """From 0."""
        return self.codes // 4

    @property
    def rotations(self) -> Numbers:
        return self.codes % 4

    def text(self) -> str:
        """As the program reads it, with its puzzle, so that the pins stay."""
        return json.dumps({"puzzle": self._instance, "board": self.codes.ravel().tolist()},
                          separators=(",", ":"))

    def draw(self, axes: Any) -> None:
        from matplotlib.collections import LineCollection
        from matplotlib.patches import PathPatch
        from matplotlib.path import Path

        height, width, _ = self.sides.shape
        for colour in np.unique(self.sides):
            triangles = [np.array([CORNERS[side], CORNERS[side + 1], (0.5, 0.5)]) + (x, y)
                         for y, x, side in np.argwhere(self.sides == colour)]
            path = Path.make_compound_path_from_polys(np.array(triangles))
            axes.add_patch(PathPatch(path, facecolor=FILLS[colour], edgecolor="#222", lw=0.2))
        right, down = self.sides[:, :-1, 1], self.sides[:-1, :, 2]
        across = np.argwhere((right != self.sides[:, 1:, 3]) | (right == 0))
        below = np.argwhere((down != self.sides[1:, :, 0]) | (down == 0))
        breaks = ([((x + 1, y + 0.1), (x + 1, y + 0.9)) for y, x in across] +
                  [((x + 0.1, y + 1), (x + 0.9, y + 1)) for y, x in below])
        for ink, thickness in (("white", 4.5), ("#e00", 2.5)):
            axes.add_collection(LineCollection(breaks, colors=ink, linewidths=thickness))
        axes.set(xlim=(0, width), ylim=(height, 0), aspect="equal", xticks=[], yticks=[],
                 title=f"{self.score} of {2 * width * height - width - height}")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> npt.NDArray[Any]:
        return np.array(self.codes, dtype)

    def _repr_svg_(self) -> str:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(5, 5))
        self.draw(figure.subplots())
        picture = io.StringIO()
        figure.savefig(picture, format="svg", bbox_inches="tight")
        return picture.getvalue()
