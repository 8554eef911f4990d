"""Whether a press counts, and for whom."""

from collections import deque
from dataclasses import dataclass
from math import inf

from tomcom_ros.core.records import ROBOT, ROBOT_BOARD, SHARED_BOARD, RobotStatus

WHOSE_PRESS = (
    "A press on the shared board was dropped: this node was down, and cannot tell whether it was "
    "the arm's. Press again."
)
# In nanoseconds. The contact may close as the arm turns round, and its stamp is a little late.
LEAVING = 250_000_000
# How long a press waits for the arm's status of the same moment, which comes by another way.
PATIENCE = 500_000_000


@dataclass
class _Reach:
    button: int
    start: int
    end: int
    claimed: bool = False


class Reaches:
    """Whose press it was on the shared board, judged by what the arm did at that moment."""

    def __init__(self) -> None:
        self._reaches: deque[_Reach] = deque(maxlen=100)
        self._last: RobotStatus | None = None

    def observe(self, status: RobotStatus) -> None:
        last, self._last = self._last, status
        if (status.phase, status.board) != ("press", SHARED_BOARD):
            return
        if last and (last.phase, last.board, last.button) == ("press", SHARED_BOARD, status.button):
            self._reaches[-1].end = status.stamp
        else:
            self._reaches.append(_Reach(status.button, status.stamp, status.stamp))

    def can_tell(self, button: int, stamp: int, now: int) -> bool:
        """False while the arm heads for this button and its status is older than the press."""
        last = self._last
        if last is None or last.stamp >= stamp or abs(now - stamp) > PATIENCE:
            return True
        return (last.board, last.button) != (SHARED_BOARD, button) or last.phase in ("", "retract")

    def claim(self, button: int, stamp: int) -> bool:
        """Whether a press is the robot's. Each reach has one press at most."""
        for reach in self._reaches:
            during = reach.start <= stamp <= reach.end + LEAVING
            if during and reach.button == button and not reach.claimed:
                reach.claimed = True
                return True
        return False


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
