"""Nodes that play a past run into the live graph."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Generic

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import Evidence, Step
from tomcom_ros.core.topics import R
from tomcom_ros.node.links import Links
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.run import RunNode
from tomcom_study.replay.numbers import ByNumber
from tomcom_study.replay.source import Source


class _Player(RunNode, Generic[R]):
    """Plays records at their own pace, times `rate`."""

    def __init__(
        self,
        folder: Path,
        records: Iterable[R],
        rate: float,
        play: Callable[[R], None],
        links: Links | None = None,
    ) -> None:
        super().__init__("player", folder, links)
        self._records = iter(records)
        self._next = next(self._records, None)
        self._rate = rate
        self._play = play
        self._due: float | None = None  # on the steady clock
        self.create_timer(0.01, self._advance)

    @property
    def finished(self) -> bool:
        return self._next is None

    def _advance(self) -> None:
        self._due = self._due or monotonic()
        if (record := self._next) is not None and monotonic() >= self._due:
            self._play(record)
            self._next = next(self._records, None)
            # A press that came late may be stamped before the last idle tick.
            gap = max(0, (self._next or record).stamp - record.stamp)
            self._due += gap / NANOSECONDS / self._rate


class PressPlayer(_Player[Step]):
    """Presses the buttons of a log, so that the task node takes them like a person's."""

    def __init__(self, folder: Path, steps: Iterable[Step], rate: float) -> None:
        super().__init__(folder, steps, rate, lambda s: self._presses.press(s.actor, s.action))
        self._presses = PressSender(self)

    @property
    def finished(self) -> bool:
        return super().finished and not self._presses.busy


class EvidencePlayer(_Player[Evidence]):
    """Stands in for the task and evidence nodes with a recording's evidence.

    Its stamps keep their distances at any rate, since the policy reckons with a card's age.
    It also stands in for a lab's own inference node, with the beliefs that were used.
    """

    def __init__(self, folder: Path, source: Source, rate: float, links: Links) -> None:
        super().__init__(folder, source.evidence, rate, self._publish, links)
        self._beliefs = ByNumber(source.used_beliefs)
        self._send_belief = self.sender(topics.BELIEF)
        self._journal = Journal(folder, topics.EVIDENCE)
        self._send = self.sender(topics.EVIDENCE)
        self._shift: int | None = None

    def _publish(self, evidence: Evidence) -> None:
        if self._shift is None:
            self._shift = self.now() - evidence.stamp
        evidence = replace(evidence, stamp=evidence.stamp + self._shift)
        self._journal.append(evidence)
        self._send(evidence)
        if not self.settings.inference and (belief := self._beliefs.get(evidence.number)):
            self._send_belief(replace(belief, stamp=evidence.stamp))
