"""The scene camera's lens: from raw pixels to rays and back."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]  # [point, xy]

# OpenCV's default of five iterations is 7 to 10 pixels off near the corners of a wide lens.
_CRITERIA = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 1e-6)
_ROUND_TRIP_PIXELS = 0.5


@dataclass(frozen=True, eq=False)
class Lens:
    """A ray is (x, y) on the plane one unit before the camera, with x right and y down."""

    matrix: NDArray[np.float64]
    distortion: NDArray[np.float64]
    size: tuple[int, int]  # width, height
    fisheye: bool = False

    def __post_init__(self) -> None:
        # Devices send these as lists, flat or nested, and as unaligned views of a packet.
        object.__setattr__(self, "matrix", np.array(self.matrix, float).reshape(3, 3))
        object.__setattr__(self, "distortion", np.array(self.distortion, float).ravel())

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Lens)
            and (tuple(self.size), self.fisheye) == (tuple(other.size), other.fisheye)
            and np.array_equal(self.matrix, other.matrix)
            and np.array_equal(self.distortion, other.distortion)
        )

    def rays(self, pixels: ArrayLike) -> Points:
        """NaN for a pixel that the lens model cannot explain."""
        points = np.array(pixels, float).reshape(-1, 1, 2)
        if not len(points):
            return np.empty((0, 2))
        found: Any
        if self.fisheye:
            found = cv2.fisheye.undistortPoints(
                points, self.matrix, self.distortion, criteria=_CRITERIA
            )
        elif iterate := getattr(cv2, "undistortPointsIter", None):  # OpenCV 4
            found = iterate(points, self.matrix, self.distortion, None, None, _CRITERIA)
        else:
            found = cv2.undistortPoints(points, self.matrix, self.distortion, criteria=_CRITERIA)
        rays: Points = found.reshape(-1, 2)
        error = np.abs(self.pixels(rays) - points[:, 0]).max(axis=1)
        rays[~(error < _ROUND_TRIP_PIXELS)] = np.nan
        return rays

    def pixels(self, rays: ArrayLike) -> Points:
        flat = np.array(rays, float).reshape(-1, 1, 2)
        if self.fisheye:
            found = cv2.fisheye.distortPoints(flat, self.matrix, self.distortion)
        else:
            ahead = np.dstack([flat, np.ones((len(flat), 1))])
            still = np.zeros(3)
            found = cv2.projectPoints(ahead, still, still, self.matrix, self.distortion)[0]
        return np.asarray(found, float).reshape(-1, 2)
