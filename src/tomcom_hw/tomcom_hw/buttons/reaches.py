"""Whose press it was on the shared board, judged by what the arm did at that moment."""

from collections import deque
from dataclasses import dataclass

from tomcom_ros.core.records import SHARED_BOARD, RobotStatus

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
