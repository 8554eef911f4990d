"""What the node tells planners of its bench, since they may run on another computer."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tomcom_hw.robot.paths import backed_off
from tomcom_hw.robot.settings import RobotSettings
from tomcom_ros.core.records import BUTTONS_PER_BOARD, Place, RobotLayout

# [button]: 1, its row and its column, counted from the middle.
GRID = np.array([(1, n // 3 - 1, n % 3 - 1) for n in range(BUTTONS_PER_BOARD)], float)


def board_grid(
    board: str, taught: Mapping[tuple[str, int], Sequence[float]]
) -> NDArray[np.float64] | None:
    """Its middle, and the steps to the next row and column. None for buttons in one line."""
    numbers = [number for name, number in taught if name == board]
    places = np.reshape([taught[board, number][:3] for number in numbers], (-1, 3))
    grid, _, rank, _ = np.linalg.lstsq(GRID[numbers], places, rcond=None)
    flat = rank == 3 and np.linalg.norm(np.cross(grid[1], grid[2])) > 1e-5
    return np.asarray(grid, np.float64) if flat else None


def layout_of(settings: RobotSettings) -> RobotLayout:
    box = settings.limits.workspace
    lower, upper = zip(box.x, box.y, box.z, strict=True) if box else ((), ())
    return RobotLayout(
        places=tuple(
            Place(
                board=board,
                button=button,
                pressed=pose[:3],
                front=tuple(backed_off(pose, settings.clearance)[:3]),
            )
            for (board, button), pose in settings.taught().items()
        ),
        rest=settings.rest[:3] if settings.rest else (),
        lower=lower,
        upper=upper,
        speed=settings.limits.speed,
        acceleration=settings.limits.acceleration,
    )
