"""The frames of a run without devices. Its room is the one that the markers draw."""

import numpy as np

from tomcom_display.drawing.boards import Boards
from tomcom_display.drawing.screen import SCREEN
from tomcom_hw import frames
from tomcom_ros.core.frames import CAMERA, Transform, pose_of, surface_frame
from tomcom_ros.core.records import ScreenGaze


class Room:
    """Her head stands still, and faces the middle of the screen."""

    def __init__(self) -> None:
        boards = Boards({})
        screen = frames.between(
            "", [SCREEN.at(0, 0), SCREEN.at(SCREEN.width, 0), SCREEN.at(0, SCREEN.height)]
        )
        self.fixed = [frames.ARM_BASE, screen]
        self.fixed += [frames.placed(name, m, r, d) for name, (m, d, r) in boards.grids.items()]
        head = (np.linalg.inv(screen.pose) @ (*boards.head, 1))[:3]
        right = np.cross(-head, (0, 1, 0))
        self._camera = pose_of(head, right, np.cross(-head, right))

    def moving(self, gaze: ScreenGaze) -> list[Transform]:
        stamp = gaze.stamp
        found = [Transform(surface_frame(""), CAMERA, self._camera, stamp)]
        found.append(frames.face(CAMERA, stamp))
        if gaze.known:
            right, up = (gaze.x - 0.5) * SCREEN.width, (0.5 - gaze.y) * SCREEN.height
            found.append(frames.gaze(np.linalg.solve(self._camera, (right, up, 0, 1))[:3], stamp))
            if 0 <= gaze.x <= 1 and 0 <= gaze.y <= 1:
                found.append(frames.focus("", right, up, stamp))
        return found
