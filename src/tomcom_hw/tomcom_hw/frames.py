"""Where the screen, the boards and her head are, as transforms.

A surface's frame lies in its middle, with x to the right, y up and z out of it, as she sees it.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tomcom_hw.robot import paths, settings
from tomcom_hw.robot.layout import board_grid
from tomcom_hw.screen.layout import load_layout
from tomcom_ros.core import frames
from tomcom_ros.core.frames import Transform, pose_of, surface_frame
from tomcom_ros.core.records import ROBOT_BOARD, SHARED_BOARD

# Just as ur_description has it, so it does no harm that robot_state_publisher says it too.
ARM_BASE = Transform(frames.BASE_LINK, frames.BASE, pose_of((0, 0, 0), (-1, 0, 0), (0, -1, 0)))
# The camera's frame is optical: x right, y down and z ahead. A face has x ahead and z up.
FACE_IN_CAMERA = pose_of((0, 0, 0), (0, 0, 1), (-1, 0, 0))


def taught_frames(taught: Mapping[tuple[str, int], Sequence[float]]) -> list[Transform]:
    """Of each board whose taught buttons say how it lies."""
    found = []
    for board in (ROBOT_BOARD, SHARED_BOARD):
        if (grid := board_grid(board, taught)) is not None:
            middle, down, right = grid
            # Buttons may be numbered from the right, but the tool always comes from the front.
            pose = next(pose for (name, _), pose in taught.items() if name == board)
            out = np.subtract(paths.backed_off(pose, 1.0)[:3], pose[:3])
            right = right * np.copysign(1, np.cross(down, right) @ out)
            found.append(placed(board, middle, right, down))
    return found


def measured_frames(lab: Path) -> list[Transform]:
    """Of the surfaces whose corners screen.yaml gives. A taught board is left to the arm's node."""
    corners, taught = load_layout(lab).corners, []
    if corners.keys() & {ROBOT_BOARD, SHARED_BOARD} and (lab / settings.FILE).exists():
        taught = [each.child for each in taught_frames(settings.read_robot(lab).taught())]
    found = [between(board, three) for board, three in corners.items()]
    return [each for each in found if each.child not in taught]


def between(board: str, corners: ArrayLike) -> Transform:
    """By the top left, top right and bottom left corner, in `base`."""
    first, right, below = np.asarray(corners, float)
    return placed(board, (right + below) / 2, right - first, below - first)


def placed(board: str, middle: ArrayLike, right: ArrayLike, down: ArrayLike) -> Transform:
    return Transform(frames.BASE, surface_frame(board), pose_of(middle, right, np.negative(down)))


def face(camera: str, stamp: int) -> Transform:
    """The camera stands in for the top of her nose."""
    return Transform(camera, frames.FACE, FACE_IN_CAMERA, stamp)


def gaze(direction: ArrayLike, stamp: int) -> Transform:
    """`direction` is in the camera's frame. The gaze's is optical too, with z along it."""
    ahead = np.asarray(direction, float)
    right = np.cross((0, 1, 0), ahead)
    in_camera = pose_of((0, 0, 0), right, np.cross(ahead, right))
    return Transform(frames.FACE, frames.GAZE, FACE_IN_CAMERA.T @ in_camera, stamp)


def focus(board: str, right: float, up: float, stamp: int) -> Transform:
    return Transform(surface_frame(board), frames.FOCUS, pose_of((right, up, 0)), stamp)
