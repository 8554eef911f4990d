"""The TF frames: their names, and their poses as 4 x 4 matrices in metres."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]

# The lab's prefix takes the place of {}. REP 155 fixes how the person's names begin.
BASE_LINK, BASE = "{}base_link", "{}base"
SCREEN, CAMERA = "{}screen", "{}scene_camera"
FACE, GAZE, FOCUS = "face_{}participant", "gaze_{}participant", "focus_{}participant"


def surface_frame(board: str) -> str:
    """Of a board, or of the screen for no name."""
    return f"{{}}board_{board}" if board else SCREEN


@dataclass(frozen=True, eq=False)
class Transform:
    parent: str
    child: str
    pose: Matrix  # of the child in the parent
    stamp: int = 0

    @property
    def quaternion(self) -> list[float]:
        """x, y, z, w, by Bar-Itzhack's method. SciPy would double a node's time to start."""
        turn = self.pose[:3, :3]
        trace, skew = np.trace(turn), (turn - turn.T)[(2, 0, 1), (1, 2, 0)]
        form = np.block([[turn + turn.T - trace * np.eye(3), skew[:, None]], [skew, trace]])
        return [float(part) for part in np.linalg.eigh(form)[1][:, -1]]


def pose_of(origin: ArrayLike, x: ArrayLike = (1, 0, 0), y: ArrayLike = (0, 1, 0)) -> Matrix:
    """The frame whose first axis lies along `x`, and whose second lies nearest to `y`."""
    first = np.asarray(x, float)
    third = np.cross(first, np.asarray(y, float))
    axes, pose = np.column_stack([first, np.cross(third, first), third]), np.eye(4)
    pose[:3, :3], pose[:3, 3] = axes / np.linalg.norm(axes, axis=0), origin
    return pose
