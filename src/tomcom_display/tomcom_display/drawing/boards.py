"""The table: three boards of nine buttons, and the person's place beside them."""

from collections.abc import Iterable, Mapping, Sequence
from math import atan2, cos, sin

import numpy as np
from numpy.typing import NDArray

from tomcom_display.drawing.shapes import (
    GREY,
    SLATE,
    Kind,
    Layer,
    Shape,
    Vector,
    colour,
    rod,
    text,
    vector,
)
from tomcom_hw.robot.layout import GRID, board_grid
from tomcom_ros.core.records import (
    PERSON_BOARD,
    ROBOT_BOARD,
    SHARED_BOARD,
    Light,
)

Array = NDArray[np.float64]

PITCH = 0.05
DEPTH = 0.09
# Where the stand-in arm has them.
USUAL = {ROBOT_BOARD: (-0.45, -0.18, 0.1), SHARED_BOARD: (-0.52, 0.02, 0.1)}
FLAT = np.array([(PITCH, 0, 0), (0, PITCH, 0)])
UNLIT = colour("#7d8799")
TABLE = Shape(Kind.BOX, (-0.29, 0.0, -0.012), (0.9, 1.1, 0.02), colour("#66728a"))


class Boards:
    """`taught` holds the arm's poses by board and button. The person's board is never taught."""

    def __init__(self, taught: Mapping[tuple[str, int], Sequence[float]]) -> None:
        # For each board: its middle, and the steps to the next row and to the next column.
        self.grids = {board: _fit(board, taught) for board in USUAL}
        shared, robot = self.grids[SHARED_BOARD], self.grids[ROBOT_BOARD]
        away = (shared[0] - robot[0]) * (1, 1, 0)
        away = away / np.linalg.norm(away) if away.any() else np.array([0.0, 1.0, 0.0])
        beside = shared[0] + away * 4.4 * np.linalg.norm(shared[1:], axis=1).max()
        self.grids[PERSON_BOARD] = np.vstack([beside, shared[1:]])
        self.head: Vector = vector((beside + 0.3 * away + (0.1, 0, 0.2)).tolist())
        self.middles = {board: vector(grid[0].tolist()) for board, grid in self.grids.items()}

        self.fixtures: Layer = [TABLE]
        self._buttons: dict[tuple[str, int], Shape] = {}
        for board, grid in self.grids.items():
            normal = np.cross(grid[1], grid[2])
            normal *= np.copysign(1 / np.linalg.norm(normal), normal[2])
            self.fixtures += _case(board, grid, normal)
            for number, place in enumerate(GRID @ grid):
                at = np.array(taught.get((board, number), place)[:3])
                ends = (at - 0.006 * normal).tolist(), (at + 0.006 * normal).tolist()
                self._buttons[board, number] = rod(*ends, 0.038, UNLIT)

    def draw_buttons(self, lights: Iterable[Light]) -> Layer:
        lit = {(light.board, light.button): colour(light.colour) for light in lights}
        return [
            shape._replace(colour=lit[button]) if button in lit else shape
            for button, shape in self._buttons.items()
        ]


def _fit(board: str, taught: Mapping[tuple[str, int], Sequence[float]]) -> Array:
    numbers = [number for name, number in taught if name == board]
    if not numbers:
        return np.vstack([USUAL[board], FLAT])
    if (grid := board_grid(board, taught)) is not None:
        return grid
    places = np.array([taught[board, number][:3] for number in numbers])
    # Buttons in one line do not say how the board lies.
    return np.vstack([(places - GRID[numbers, 1:] @ FLAT).mean(axis=0), FLAT])


def _case(board: str, grid: Array, normal: Array) -> Layer:
    x, y, z, w = rod((0, 0, 0), normal.tolist(), 1, SLATE).turn
    # After that tilt, spin it about its normal until its x axis runs across the rows.
    x_axis = np.array([1 - 2 * y * y, 2 * x * y, -2 * y * w])
    half = atan2(grid[1] @ np.cross(normal, x_axis), grid[1] @ x_axis) / 2
    c, s = cos(half), sin(half)
    turn = (x * c + y * s, y * c - x * s, z * c + w * s, w * c - z * s)
    size = vector((*(3.4 * np.linalg.norm(grid[1:], axis=1)).tolist(), DEPTH))
    centre = grid[0] - (DEPTH / 2 + 0.004) * normal
    front = centre - (0.5 * max(size) + 0.025, 0, -0.005)
    return [
        Shape(Kind.BOX, vector(centre.tolist()), size, SLATE, turn),
        text(front.tolist(), board, 0.034, GREY),
    ]
