"""Nodes that play a past run into the live graph."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Generic

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import OUTCOME, WORLD, Evidence, Press, Step
from tomcom_ros.core.topics import R
from tomcom_ros.node.links import Links
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.run import RunNode
from tomcom_study.replay.numbers import ByNumber
from tomcom_study.replay.source import Source
from tomcom_tasks import World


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
    """Presses the buttons of a log, so that the task node takes them like a person's.

    It also sets off the events of the clock and reports the outcomes, if the run waits for them.
    """

    def __init__(self, folder: Path, source: Source, rate: float) -> None:
        super().__init__(folder, source.steps, rate, self._press)
        self._outcomes = source.outcomes
        self._presses = PressSender(self)
        self._world = World(source.task, self.settings.seed)

    def _press(self, step: Step) -> None:
        before, press = copy(self._world), Press(actor=step.actor, action=step.action)
        self._world.press(press, outcome=self._outcomes.get(step.step, ""))
        self._presses.press(step.actor, step.action)
        if self.awaits_outcomes and before.attempt(press):
            self._presses.press(WORLD, OUTCOME + self._world.outcome)
        elif before.press(press).state != step.state:
            raise InputError(
                f"Step {step.step} names an outcome that a live run draws from its seed. "
                "Leave out --live."
            )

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
