"""A trial's clock. It runs only between the pauses that its journal holds."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Pause
from tomcom_study.recording.steady_time import CLOCK_SET

READY, CRASH, FINISHED, TIME_UP = "ready", "crash", "finished", "time up"
OPERATOR, DISK_FULL, ARM_STOP = "operator", "disk full", "arm stopped"
PROBE = "probe"
JUMP = 2 * NANOSECONDS  # of the computer's clock against the steady one, which means it was set
LONGEST_TRIAL = 86_400 * NANOSECONDS


@dataclass(frozen=True)
class Gap:
    """A pause between two stretches of a trial, in nanoseconds."""

    start: int
    end: int
    reason: str

    @property
    def seconds(self) -> float:
        return 0.0 if self.reason == CLOCK_SET else max(0, self.end - self.start) / NANOSECONDS


class TrialClock:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._journal = Journal(folder, topics.PAUSE)
        self.marks = self._journal.read_new()
        self._offset: int | None = None

    @property
    def running(self) -> bool:
        return bool(self.marks) and not self.marks[-1].paused

    @property
    def ending(self) -> str:
        """FINISHED, TIME_UP, or "" for a trial that may go on."""
        reason = self.marks[-1].reason if self.marks else ""
        return reason if reason in (FINISHED, TIME_UP) else ""

    def mark(self, pause: Pause) -> None:
        self._journal.append(pause, durable=True)
        self.marks.append(pause)
        self._offset = None

    def bridge(self, now: int) -> None:
        """Call it often while running. If the computer's clock was set, a gap leaves that out."""
        offset = now - time.monotonic_ns()
        if self._offset is not None and abs(jump := offset - self._offset) > JUMP:
            self.mark(Pause(stamp=now - jump, paused=True, reason=CLOCK_SET))
            self.mark(Pause(stamp=now, paused=False))
        self._offset = offset

    def beat(self, now: int) -> None:
        """A heartbeat: set the journal's modification time, which needs no room on the disk."""
        with suppress(OSError):
            os.utime(self._journal.path, ns=(now, now))

    def last_alive(self) -> int:
        """The last heartbeat, or the last record if copying has changed the file's time."""
        evidence = Journal(self._folder, topics.EVIDENCE).read_new()[-1:]
        steps = Journal(self._folder, topics.STEPS).read_new()[-1:]
        known = max(each.stamp for each in (self.marks[-1], *evidence, *steps))
        beat = self._journal.path.stat().st_mtime_ns
        return beat if 0 <= beat - known <= self._longest_silence() else known

    def _longest_silence(self) -> int:
        if not (runs := Journal(self._folder, topics.RUN).read_new()):
            return LONGEST_TRIAL  # scenes leave no evidence by which to judge the heartbeat
        idle = Parameters.model_validate_json(runs[0].parameters).idle_seconds
        return round((idle + 1) * NANOSECONDS)

    def stretches(self, now: int | None = None) -> list[tuple[int, int]]:
        """When it ran. One that is still open ends `now`, or else at the last sign of life."""
        spans = [(a.stamp, b.stamp) for a, b in pairwise(self.marks) if not a.paused]
        if self.running:
            spans.append((self.marks[-1].stamp, now or self.last_alive()))
        return spans

    def seconds(self, now: int | None = None) -> float:
        return sum(max(0, end - start) for start, end in self.stretches(now)) / NANOSECONDS

    def gaps(self) -> list[Gap]:
        reasons = {mark.stamp: mark.reason for mark in reversed(self.marks) if mark.paused}
        return [Gap(a[1], b[0], reasons[a[1]]) for a, b in pairwise(self.stretches())]
