"""Calls to a user's plug-in, which can neither end nor hold up a run."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Sequence
from math import inf
from time import monotonic
from typing import Any, Generic, TypeVar

from tomcom_ros.plugins.worker import CallError, Worker, WorkerLostError

T = TypeVar("T")

# A process's first calls may take this many times as long, to load and compile.
FIRST_CALLS, FIRST_CALL_FACTOR = 4, 5
BACKOFF = 4  # after the n-th loss of its process, BACKOFF ** n calls are skipped
REMINDER_SECONDS = 60

# By title, for all guards of this process: a rehearsal and its run have one each.
_warned_at: dict[str, float] = {}
_failures: Counter[str] = Counter()
_slowest_start: dict[tuple[str, str], float] = {}  # of the first answers, by title and task


def failures_so_far() -> int:
    """The number of failed calls to any plug-in in this process."""
    return _failures.total()


class Guard(Generic[T]):
    """Runs a plug-in in a `Worker`. `start` makes it there, and again after a hang or an exit.

    Back-off is counted in calls, so a replay skips the same ones. The first process for a
    `task`, which is a rehearsal's, shows how long the plug-in needs to start. Later ones get little
    more than that, since a hang holds up her screen.
    """

    def __init__(
        self,
        title: str,
        task: str,
        start: Callable[[], Callable[..., T]],
        seconds: float,
        shared: Sequence[object] = (),
    ) -> None:
        self.failure = ""  # the latest, in sentences that name the plug-in
        self.losses = 0  # of its process
        self._title, self._start, self._seconds, self._shared = title, start, seconds, shared
        self._worker: Worker | None = None
        self._key = title, task
        self._calls = self._calls_to_skip = 0
        self._start_seconds = seconds

    def call(self, *arguments: Any, counts: bool = True) -> T | None:
        """The answer, or None if there is none. Only a call that `counts` shortens a back-off."""
        if self._calls_to_skip:
            self._calls_to_skip -= counts
            return None
        try:
            if self._worker is None or self._worker.owner != os.getpid():
                self._worker = self._new_worker()
            self._calls += 1
            starting, began = self._calls <= FIRST_CALLS, monotonic()
            seconds = self._start_seconds if starting else self._seconds
            answer: T = self._worker.call(seconds, *arguments)
        except (CallError, OSError) as error:
            if isinstance(error, WorkerLostError):
                self._worker, self.losses = None, self.losses + 1
                self._calls_to_skip = BACKOFF**self.losses
            self._fail(f"{self._title} failed. {error}")
            return None
        if starting:
            _slowest_start[self._key] = max(_slowest_start[self._key], monotonic() - began)
        return answer

    def _new_worker(self) -> Worker:
        needed = 2 * _slowest_start.get(self._key, inf)
        self._start_seconds = min(self._seconds + needed, FIRST_CALL_FACTOR * self._seconds)
        self._calls = 0
        _slowest_start.setdefault(self._key, 0.0)
        return Worker(self._start, self._shared)

    def _fail(self, failure: str) -> None:
        if not self.failure and monotonic() - _warned_at.get(self._title, -inf) > REMINDER_SECONDS:
            _warned_at[self._title] = monotonic()
            logging.getLogger(__name__).warning("%s", failure)
        self.failure = failure
        _failures[self._title] += 1
