"""The order in which Pupil Capture turns the two eyes' pupils into gaze."""

from collections import deque
from typing import NamedTuple

CONFIDENT = 0.6
LONGEST_QUEUE = 10


class Pupil(NamedTuple):
    eye: int
    time: float
    confidence: float
    position: tuple[float, float]  # the gaze that it maps to


class Matcher:
    """Behaves as Capture's `RealtimeMatcher`: each pupil that comes lets at most one match go."""

    def __init__(self, rate: float) -> None:
        self._queues: tuple[deque[Pupil], ...] = (deque(), deque())
        self._simultaneous = 2 / rate

    def add(self, pupil: Pupil) -> list[Pupil]:
        """The pupils of the next gaze sample: none, one or both eyes'."""
        self._queues[pupil.eye].append(pupil)
        queues = [queue for queue in self._queues if queue]
        if doubtful := [queue for queue in queues if queue[0].confidence < CONFIDENT]:
            return [doubtful[0].popleft()]
        if len(queues) == 1:
            return [queues[0].popleft()] if len(queues[0]) > LONGEST_QUEUE else []
        pair = [queue[0] for queue in queues]
        older = min(queues, key=lambda queue: queue[0].time).popleft()
        return pair if abs(pair[0].time - pair[1].time) < self._simultaneous else [older]
