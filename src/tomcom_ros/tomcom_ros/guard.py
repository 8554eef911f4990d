"""Calls to a user's plug-in, which can neither end nor hold up a run."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Sequence
from math import inf
from time import monotonic
from typing import Any, Generic, TypeVar

from tomcom_ros.worker import CallError, Worker, WorkerLostError

T = TypeVar("T")

# So many first calls may take so many times as long, to load and compile.
FIRST_CALLS, FIRST_CALL_FACTOR = 4, 5
REST_FACTOR = 4  # after the n-th loss of its process, it sits out this many calls to the n-th power
REMINDER_SECONDS = 60

# By title, for all guards of this process: a rehearsal and its run have one each.
_warned_at: dict[str, float] = {}
_ever_lost: set[str] = set()
_failures: Counter[str] = Counter()


def failures_so_far() -> int:
    """Of all plug-ins in this process."""
    return _failures.total()


class Guard(Generic[T]):
    """Runs a plug-in in a `Worker`. `start` makes it there, and again after a hang or an exit.

    Rests are counted in calls, so a replay leaves out the same ones.
    """

    def __init__(
        self,
        title: str,
        start: Callable[[], Callable[..., T]],
        seconds: float,
        shared: Sequence[object] = (),
    ) -> None:
        self.failure = ""  # the latest, in sentences that name the plug-in
        self.losses = 0  # of its process
        self._title, self._start, self._seconds, self._shared = title, start, seconds, shared
        self._worker: Worker | None = None
        self._calls = self._resting = 0

    def call(self, *arguments: Any) -> T | None:
        """The answer, or None if there is none."""
        if self._resting:
            self._resting -= 1
            return None
        self._calls += 1
        warming = self._calls <= FIRST_CALLS and self._title not in _ever_lost
        seconds = self._seconds * (FIRST_CALL_FACTOR if warming else 1)
        try:
            if self._worker is None or self._worker.owner != os.getpid():
                self._worker = Worker(self._start, self._shared)
            answer: T = self._worker.call(seconds, *arguments)
        except (CallError, OSError) as error:
            if isinstance(error, WorkerLostError):
                self._worker, self.losses = None, self.losses + 1
                self._resting = REST_FACTOR**self.losses
                _ever_lost.add(self._title)
            self._fail(f"{self._title} failed. {error}")
            return None
        return answer

    def _fail(self, failure: str) -> None:
        if not self.failure and monotonic() - _warned_at.get(self._title, -inf) > REMINDER_SECONDS:
            _warned_at[self._title] = monotonic()
            logging.getLogger(__name__).warning("%s", failure)
        self.failure = failure
        _failures[self._title] += 1
