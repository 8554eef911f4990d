"""Pooling gaze into seconds of attention on each region of the screen."""

from math import isfinite

import numpy as np

from tomcom_inference.attention import attention_weights
from tomcom_inference.reaching import Reading
from tomcom_ros.conversion import NANOSECONDS
from tomcom_ros.records import ROBOT, ReachPlan, RobotStatus, ScreenGaze, Step
from tomcom_tasks.arrays import Floats
from tomcom_tasks.task import Task

# A sample speaks for the time since the one before it, but not for a gap in the stream.
LONGEST_SAMPLE = 0.1
STALE_ARM = 0.5  # seconds
REACHING = ("approach", "press")
MARGIN = 0.1  # of the screen, beyond which a look is at something else


class GazePool:
    """Weighted by time and not by count, so that the tracker's rate does not matter."""

    def __init__(self, task: Task, width: float, stamp: int) -> None:
        self._regions = task.regions
        self._width = width
        self._since = self._latest = stamp
        self.looks: list[tuple[float, float, float]] = []  # x, y and seconds, since `take`
        self._arm: RobotStatus | None = None
        self._goal = ("", 0)  # the button of the latest reach
        self._on_arm = self._away = 0.0
        self._reading: Reading | None = None

    def add(self, gaze: ScreenGaze) -> None:
        gap = (gaze.stamp - self._latest) / NANOSECONDS
        # After a clock that jumped back, go on from the new time.
        if gap > 0 or gap < -1:
            self._latest = gaze.stamp
        if self._reading:
            self._reading.add_gaze(gaze)
        if gap > 0 and gaze.known:
            self.add_look(gaze.x, gaze.y, min(gap, LONGEST_SAMPLE), gaze.board)
            self._on_arm += min(gap, LONGEST_SAMPLE) * self._sees_arm_move(gaze)

    def add_arm(self, status: RobotStatus) -> None:
        self._arm = status
        if status.phase in REACHING and self._goal != (status.board, status.button):
            # What she saw of a reach that was given up tells her nothing of this one.
            self._goal, self._on_arm = (status.board, status.button), 0.0
        if self._reading:
            self._reading.add_arm(status)

    def add_plan(self, plan: ReachPlan) -> None:
        """With rival goals, the approach counts by what its path shows, and not by its time."""
        self._reading = Reading(plan) if len(plan.goals) > 1 else None

    def revealed(self, step: Step) -> float:
        """The chance that the arm's path had shown her this step."""
        reading = self._reading
        if reading is None or step.actor != ROBOT:
            return 0.0
        self._reading = None
        return reading.revealed() if step.action == reading.plan.action else 0.0

    def _sees_arm_move(self, gaze: ScreenGaze) -> bool:
        """She looks at the board for which the arm reaches. Its way back tells her nothing."""
        arm = self._arm
        if arm is None or abs(gaze.stamp - arm.stamp) > STALE_ARM * NANOSECONDS:
            return False
        if self._reading and self._reading.covers(arm):
            return False
        return arm.phase in REACHING and gaze.board == arm.board

    def take_arm(self) -> float:
        """The seconds for which she watched the arm reach, since the last call."""
        seconds, self._on_arm = self._on_arm, 0.0
        return seconds

    def take_away(self) -> float:
        """The seconds for which she looked at neither screen nor boards, since the last call."""
        seconds, self._away = self._away, 0.0
        return seconds

    def add_look(self, x: float, y: float, seconds: float, board: str = "") -> None:
        if isfinite(x) and isfinite(y):
            self._away += seconds * (not board and max(abs(x - 0.5), abs(y - 0.5)) > 0.5 + MARGIN)
            self.looks.append((min(max(x, -9), 9), min(max(y, -9), 9), seconds))

    def take(self, stamp: int) -> tuple[Floats, float]:
        """The attention on each region and the seconds without gaze, since the last call."""
        looks = np.array(self.looks).reshape(-1, 3)
        weights = attention_weights(looks[:, :2], self._regions, self._width)
        blind = max(0.0, (stamp - self._since) / NANOSECONDS - looks[:, 2].sum())
        self.looks, self._since = [], stamp
        return looks[:, 2] @ weights, float(blind)
