"""Which board she is looking at, as a reach begins."""

from collections import deque

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import ScreenGaze

WINDOW_SECONDS = 0.5  # long enough for a tracker's delay and a blink
MOST_SAMPLES = 500


class WatchedBoard:
    def __init__(self) -> None:
        self._samples: deque[ScreenGaze] = deque(maxlen=MOST_SAMPLES)

    def add(self, gaze: ScreenGaze) -> None:
        self._samples.append(gaze)

    def board(self, now: int) -> str:
        """The board of her last look, if half of the recent samples are on it. Otherwise empty."""
        recent = [g for g in self._samples if abs(now - g.stamp) <= WINDOW_SECONDS * NANOSECONDS]
        boards = [gaze.board for gaze in recent if gaze.known]
        return boards[-1] if boards and 2 * boards.count(boards[-1]) >= len(recent) else ""
