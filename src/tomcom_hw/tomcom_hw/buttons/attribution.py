"""Whether a press counts, and for whom."""

from dataclasses import dataclass
from math import inf

from tomcom_hw.buttons.reaches import Reaches
from tomcom_ros.core.records import ROBOT, ROBOT_BOARD, SHARED_BOARD

WHOSE_PRESS = (
    "A press on the shared board was dropped: this node was down, and cannot tell whether it was "
    "the arm's. Press again."
)


class UncountedError(Exception):
    """Says why a press does not count."""


@dataclass(frozen=True)
class Down:
    board: str
    button: int
    stamp: int
    meaning: dict[str, str]  # the action by actor


class Attribution:
    def __init__(self, has_arm: bool) -> None:
        self.reaches = Reaches()
        self.robot_answered_at = 0
        self._has_arm = has_arm
        self._listening_since = inf

    def listening(self, now: int) -> None:
        """Note that the arm's status is being received. Call it often: the clock may go back."""
        self._listening_since = min(self._listening_since, now)

    def actor(self, down: Down, now: int) -> str | None:
        """None while the arm's status is still to come. Raises `UncountedError`."""
        by_robot = down.board == ROBOT_BOARD
        if down.board == SHARED_BOARD:
            if not self.reaches.can_tell(down.button, down.stamp, now):
                return None
            by_robot = self.reaches.claim(down.button, down.stamp)
            unseen = self._has_arm and down.stamp < self._listening_since
            if unseen and not by_robot and ROBOT in down.meaning:
                # Both will press again, whereas a step under the wrong name would stay in the data.
                raise UncountedError(WHOSE_PRESS)
        # The arm repeats a press that is not answered in time. The repeat is no second move.
        if by_robot and down.stamp < self.robot_answered_at <= now:
            raise UncountedError("The arm made it before its last press was answered.")
        for actor in down.meaning:
            if (actor == ROBOT) == by_robot:
                return actor
        raise UncountedError("Its button was lit only for the other partner.")
