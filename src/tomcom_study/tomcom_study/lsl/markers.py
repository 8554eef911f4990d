"""What happened in a trial, as markers.

They come from its journals. A subscriber that outlives the trials would miss each one's first
messages, while DDS discovers its nodes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import WORLD, Pause, Stamped
from tomcom_study.recording.steady_time import CLOCK_SET
from tomcom_study.session.store.clock import FINISHED, TIME_UP

STOPPED = "stopped"  # why a trial ends that the operator has ended or skipped


@dataclass(frozen=True, kw_only=True)
class Marker(Stamped):
    text: str


def _marker(stamp: int, *parts: str) -> Marker:
    return Marker(stamp=stamp, text="/".join(filter(None, parts)))


class TrialMarkers:
    """`stage` names a study's trial, which starts with its clock. Any other run starts at once."""

    def __init__(self, folder: Path, stage: str = "") -> None:
        self.folder, self._stage = folder, stage
        self._runs = Journal(folder, topics.RUN)
        self._pauses = Journal(folder, topics.PAUSE)
        self._steps = Journal(folder, topics.STEPS)
        self._attempts = Journal(folder, topics.ATTEMPTS)
        self._answers = Journal(folder, topics.ANSWERS)
        self._hints = Journal(folder, topics.HINTS_SHOWN)
        self._speech = Journal(folder, topics.SPEECH)
        self._probes = Journal(folder, topics.PROBES)
        self._attempted: set[int] = set()
        self._shown: set[str] = set()
        self._started = self._ended = self._clock_was_set = False
        self._ending: Pause | None = None

    def end(self, stamp: int, reason: str) -> None:
        """For an end that no journal holds. Only a trial's first end counts."""
        self._ending = self._ending or Pause(stamp=stamp, paused=True, reason=reason)

    def read_new(self) -> list[Marker]:
        found = [*self._starts(), *self._presses(), *self._help(), *self._freezes()]
        found += self._boundaries()
        return sorted(found, key=attrgetter("stamp"))

    def _starts(self) -> Iterator[Marker]:
        if not self._stage:
            for run in self._runs.read_new():
                self._started = True
                yield _marker(run.stamp, "trial", "start")

    def _presses(self) -> Iterator[Marker]:
        steps = self._steps.read_new()  # first, so that each one's attempt is known
        for attempt in self._attempts.read_new():
            self._attempted.add(attempt.step)
            yield _marker(attempt.stamp, "press", attempt.actor, attempt.action)
        for step in steps:
            if step.actor == WORLD:
                yield _marker(step.stamp, "event", step.action)
            else:  # after an attempt, a step has the stamp of the lab's report
                kind = "outcome" if step.step in self._attempted else "press"
                yield _marker(step.stamp, kind, step.actor, step.action)

    def _help(self) -> Iterator[Marker]:
        for hint in self._hints.read_new():
            if hint.id not in self._shown:
                self._shown.add(hint.id)
                yield _marker(hint.stamp, "hint", hint.name, hint.action)
        for speech in self._speech.read_new():
            if speech.length:  # it has sounded
                yield _marker(speech.stamp, "speech", speech.phase, speech.name)
        for answer in self._answers.read_new():
            yield _marker(answer.stamp, "offer", answer.kind)

    def _freezes(self) -> Iterator[Marker]:
        for probe in self._probes.read_new():
            yield _marker(probe.stamp, "probe", probe.phase, str(probe.number))

    def _boundaries(self) -> Iterator[Marker]:
        for mark in self._pauses.read_new():
            # The two marks around a step of the computer's clock were no pause for her.
            bridged, self._clock_was_set = self._clock_was_set, mark.reason == CLOCK_SET
            if bridged or self._clock_was_set:
                continue
            if mark.reason in (FINISHED, TIME_UP):
                self._ending = mark
            elif mark.paused and self._started:
                yield _marker(mark.stamp, "trial", "pause", mark.reason)
            elif not mark.paused:
                parts = ("resume",) if self._started else ("start", self._stage)
                self._started = True
                yield _marker(mark.stamp, "trial", *parts)
        if self._ending and not self._ended:
            self._ended = True
            yield _marker(self._ending.stamp, "trial", "end", self._ending.reason)
