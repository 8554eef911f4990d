"""The task node: it turns presses into steps, and owns the true state."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TypeVar

from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import (
    OUTCOME,
    WORLD,
    Light,
    Lights,
    OutcomeReport,
    Pause,
    Press,
    PressAck,
)
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.links import Links
from tomcom_ros.node.process import run_alone
from tomcom_ros.node.run import RunNode
from tomcom_tasks.clock_node import Races, RunClock
from tomcom_tasks.format.loading import parse_task
from tomcom_tasks.model.offers import ANSWERS
from tomcom_tasks.model.world import World
from tomcom_tasks.offers_node import Offers
from tomcom_tasks.outcomes_node import Outcomes
from tomcom_tasks.screen.buttons import lights
from tomcom_tasks.screen.outcome_buttons import outcome_lights

TICK_SECONDS = 0.02
RETRY_SECONDS = 0.5  # after a step that the disk did not take

Request = TypeVar("Request", Press, OutcomeReport)


class TaskNode(RunNode):
    """A step is published once it is in the journal, and acknowledged once that is on the disk.

    A busy disk can take half a second to sync, so a thread waits for it and no decision does.
    """

    def __init__(self, folder: Path | None = None, links: Links | None = None) -> None:
        super().__init__("task", folder, links)
        self._task = parse_task(self.run.task)
        self._task.q_values(self._task.start[None])  # solve and compile before the first press
        self._offers = Offers(self, lambda: self._world, self._light)
        self._outcomes = Outcomes(self)
        self._restore()
        self._answering = ThreadPoolExecutor(1)
        self._send_step = self.sender(topics.STEPS)
        self._send_ack = self.sender(topics.ACKS)
        self._send_state = self.sender(topics.STATE)
        self._send_lights = self.sender(topics.LIGHTS)
        self.sender(topics.RUN)(self.run)
        self._show(self.now())
        # Also those from before the run, whose senders wait for an answer.
        BaseNode.listen(self, topics.PRESSES, partial(self._hear, self._take))
        BaseNode.listen(self, topics.OUTCOME_REPORTS, partial(self._hear, self._take_report))
        self._retry_at = 0.0
        if self._run_clock.running or self._outcomes.awaited:
            self.create_timer(TICK_SECONDS, self._tick)

    def _restore(self) -> None:
        """Take the state that the journals lead to."""
        self._world = World(self._task, self.settings.seed)
        self._races = Races()
        self._journal = Journal(self.folder, topics.STEPS)
        self._pause_journal = Journal(self.folder, topics.PAUSE)
        self._pauses = self._pause_journal.read_new()
        self._answers: dict[tuple[str, int], str] = {}  # why each press was refused, or ""
        for step in self._journal.read_new():
            if step.actor == WORLD:
                self._races.note(step.stamp, step.action, copy(self._world))
            self._world.retake(step, self._pauses)
            self._answers[step.source, step.sequence] = ""
        self._answers |= {(each.source, each.sequence): "" for each in self._offers.answers}
        self._answers |= dict.fromkeys(self._outcomes.restore(self._world.step), "")
        _ = self._world.knowledge.losses  # or the first press would wait for a POMDP's plans
        self._run_clock = RunClock(self, self._world)

    def _hear(self, take: Callable[[Request], None], request: Request) -> None:
        request = replace(request, stamp=request.stamp or self.now())
        key = (request.source, request.sequence)
        # A press typed on a command line has no stamp and no source, and is never a repeat.
        if key not in self._answers or not request.source:
            try:
                if self.predates_run(request.stamp):
                    raise InputError("It is from before this run.")
                take(request)
            except InputError as error:
                self._answers[key] = str(error)
            except OSError as error:
                # No answer, so that the sender keeps the press until the disk takes it.
                self._complain_of(error)
                self._restore()
                return
            else:
                self._answers[key] = ""
        self.afterwards(partial(self._answering.submit, self._answer, key, self._answers[key]))

    def _complain_of(self, error: OSError) -> None:
        self.complain(f"Cannot write {self._journal.path}: {error.strerror}")

    def _answer(self, key: tuple[str, int], reason: str) -> None:
        if not reason:
            try:
                self._journal.sync()
                self._outcomes.sync()
            except OSError as error:
                self._complain_of(error)
                return
            self.problem = ""
        self._send_ack(
            PressAck(
                stamp=self.now(),
                source=key[0],
                sequence=key[1],
                accepted=not reason,
                reason=reason,
            )
        )

    def _take(self, press: Press) -> None:
        if press.action.startswith(OUTCOME):
            self._outcomes.press(press)
            self._reported()
            return
        if self.paused:
            raise InputError("The run is paused.")
        if self._world.done and self._task.takes_late_presses:
            raise InputError("The task is over.")
        if press.action in ANSWERS:
            self._offers.press(press)
            return
        self._outcomes.check()
        self._offers.check(press)
        self._races.check(press, self._world, self.now())
        if self._outcomes.awaited and (attempt := self._world.attempt(press)):
            self._offers.overtake(press.stamp)
            self._outcomes.begin(attempt)
            self._light(press.stamp)
        else:
            self._step(press)

    def _take_report(self, report: OutcomeReport) -> None:
        try:
            self._outcomes.report(report)
        except InputError as error:  # whoever typed it on a command line hears no answer
            self.warn(f"The outcome '{report.name}' is refused. {error}")
            raise
        self._reported()

    def _reported(self) -> None:
        if self.paused:
            self._light(self.now())
        else:
            self._conclude()

    def _conclude(self) -> None:
        """Take the step of the press that waits, if its outcome is known."""
        if (attempt := self._outcomes.attempt) and (outcome := self._outcomes.reported):
            press = Press(
                stamp=self.now(),
                source=attempt.source,
                sequence=attempt.sequence,
                actor=attempt.actor,
                action=attempt.action,
            )
            self._step(press, outcome)

    def _step(self, press: Press, outcome: str = "") -> None:
        self._pauses += self._pause_journal.read_new()
        before = copy(self._world) if press.actor == WORLD else None
        step = self._world.press(press, self._pauses, outcome)
        if before:
            self._races.note(step.stamp, step.action, before)
        if self.settings.offers:
            self._offers.before(step)
        self._run_clock.stepped(step)
        self._journal.append(step, then=self._send_step)
        self._outcomes.stepped(step, self._world.outcome)
        self._show(step.stamp)

    def _tick(self) -> None:
        """The steps that need no press. An event waits while a press waits for its outcome."""
        event = self._run_clock.tick()
        if self.paused or monotonic() < self._retry_at:
            return
        try:
            if self._outcomes.attempt:
                self._conclude()
            elif event:
                self._step(event)
        except OSError as error:
            self._complain_of(error)
            self._restore()
            self._retry_at = monotonic() + RETRY_SECONDS

    def close(self) -> None:
        self._answering.shutdown()

    def on_pause(self, pause: Pause) -> None:
        self._show(pause.stamp)

    def _show(self, stamp: int) -> None:
        world = self._world
        self.details["step"] = world.step
        self.raise_alarm(self._task.health.failure)
        self.afterwards(partial(self._send_state, world.describe(stamp)))
        self._light(stamp)

    def _light(self, stamp: int) -> None:
        lit = Lights(stamp=stamp, step=self._world.step, lights=self._lit())
        self.afterwards(partial(self._send_lights, lit))

    def _lit(self) -> tuple[Light, ...]:
        outcomes = self._outcomes
        if attempt := outcomes.attempt:
            asking = outcomes.hers and not (self.paused or outcomes.reported)
            return outcome_lights(self._task, attempt) if asking else ()
        return self._offers.lights(lights(self._task, [] if self.paused else self._world.offered()))


def main() -> None:
    run_alone(TaskNode)


if __name__ == "__main__":
    main()
