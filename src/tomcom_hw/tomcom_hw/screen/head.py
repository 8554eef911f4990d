"""The scene camera's pose and her gaze, from what one frame shows."""

from collections.abc import Iterator

import cv2
import numpy as np

from tomcom_hw import frames
from tomcom_hw.screen.fit import Fit
from tomcom_hw.screen.layout import Layout, Surface
from tomcom_hw.screen.lens import Lens, Points
from tomcom_hw.screen.view import View
from tomcom_ros.core.frames import Matrix, Transform, surface_frame
from tomcom_ros.core.records import CameraGaze, ScreenGaze

# Two markers place a look on a board, but say too little of how far the board is tilted.
FEWEST = 3


class Head:
    def __init__(self, layout: Layout, lens: Lens, camera: str) -> None:
        """`camera` is the name of that frame."""
        self._surfaces = {"": layout.screen, **layout.boards}
        self._lens, self._camera = lens, camera

    def transforms(
        self, stamp: int, view: View, sample: CameraGaze, located: ScreenGaze
    ) -> list[Transform]:
        """Those that are known, for a frame of that stamp and a sample near it."""
        fits = {
            name: fit
            for name, fit in {"": view.screen, **view.boards}.items()
            if fit and self._surfaces[name].metres
        }
        found = [*self._place(stamp, fits), frames.face(self._camera, stamp)]
        if sample.known and np.isfinite(ray := self._lens.rays((sample.x, sample.y))).all():
            found.append(frames.gaze((*ray[0], 1), sample.stamp))
            board = located.board
            on_screen = located.known and 0 <= located.x <= 1 and 0 <= located.y <= 1
            if (board or on_screen) and board in fits:
                right, up, _ = _in_frame(self._surfaces[board], fits[board].place(ray))[0]
                found.append(frames.focus(board, right, up, sample.stamp))
        return found

    def _place(self, stamp: int, fits: dict[str, Fit]) -> Iterator[Transform]:
        """Against the screen, which is the largest, or else against a board."""
        for name, fit in fits.items():
            if len(fit.ids) >= FEWEST:
                if (pose := camera_pose(self._surfaces[name], fit)) is not None:
                    yield Transform(surface_frame(name), self._camera, pose, stamp)
                return


def camera_pose(surface: Surface, fit: Fit) -> Matrix | None:
    """In the surface's frame. None if no camera before the surface would see it so."""
    corners = np.vstack([marker.corners for marker in surface.markers if marker.id in fit.ids])
    seen = np.column_stack([corners, np.ones(len(corners))]) @ np.linalg.inv(fit.homography).T
    rays, points, lens = seen[:, :2] / seen[:, 2:], _in_frame(surface, corners), np.eye(3)
    try:
        solved, turn, shift = cv2.solvePnP(points, rays, lens, None, flags=cv2.SOLVEPNP_IPPE)
        turn, shift = cv2.solvePnPRefineLM(points, rays, lens, np.zeros(4), turn, shift)
    except cv2.error:
        return None
    pose = np.eye(4)
    pose[:3, :3] = cv2.Rodrigues(turn)[0].T
    pose[:3, 3] = -pose[:3, :3] @ shift.ravel()
    # A mirrored screen looks as if it were seen from behind.
    return pose if solved and np.isfinite(pose).all() and pose[2, 3] > 0 else None


def _in_frame(surface: Surface, points: Points) -> Matrix:
    """From the surface's units, which run right and down from its corner."""
    flat = (points - (surface.width / 2, surface.height / 2)) * (1, -1) * surface.metres
    return np.column_stack([flat, np.zeros(len(flat))])
