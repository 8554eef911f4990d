"""The task node: it turns presses into steps, and owns the true state."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import Lights, Pause, Press, PressAck
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.links import Links
from tomcom_ros.node.process import run_alone
from tomcom_ros.node.run import RunNode
from tomcom_tasks.format.loading import parse_task
from tomcom_tasks.model.offers import ANSWERS
from tomcom_tasks.model.world import World
from tomcom_tasks.offers_node import Offers
from tomcom_tasks.screen.buttons import lights


class TaskNode(RunNode):
    """A step is published once it is in the journal, and acknowledged once that is on the disk.

    A busy disk can take half a second to sync, so a thread waits for it and no decision does.
    """

    def __init__(self, folder: Path | None = None, links: Links | None = None) -> None:
        super().__init__("task", folder, links)
        self._task = parse_task(self.run.task)
        self._task.q_values(self._task.start[None])  # solve and compile before the first press
        self._offers = Offers(self, lambda: self._world, self._light)
        self._restore()
        self._answering = ThreadPoolExecutor(1)
        self._send_step = self.sender(topics.STEPS)
        self._send_ack = self.sender(topics.ACKS)
        self._send_state = self.sender(topics.STATE)
        self._send_lights = self.sender(topics.LIGHTS)
        self.sender(topics.RUN)(self.run)
        self._show(self.now())
        # Also those from before the run, whose senders wait for an answer.
        BaseNode.listen(self, topics.PRESSES, self._on_press)

    def _restore(self) -> None:
        """Take the state that the journal leads to."""
        self._world = World(self._task, self.settings.seed)
        self._journal = Journal(self.folder, topics.STEPS)
        self._pause_journal = Journal(self.folder, topics.PAUSE)
        self._pauses = self._pause_journal.read_new()
        self._answers: dict[tuple[str, int], str] = {}  # why each press was refused, or ""
        for step in self._journal.read_new():
            press = Press(stamp=step.stamp, actor=step.actor, action=step.action)
            self._world.press(press, self._pauses)
            self._answers[step.source, step.sequence] = ""
        self._answers |= {(each.source, each.sequence): "" for each in self._offers.answers}

    def _on_press(self, press: Press) -> None:
        press = replace(press, stamp=press.stamp or self.now())
        key = (press.source, press.sequence)
        # A press typed on a command line has no stamp and no source, and is never a repeat.
        if key not in self._answers or not press.source:
            try:
                self._take(press)
            except InputError as error:
                self._answers[key] = str(error)
            except OSError as error:
                # No answer, so that the sender keeps the press until the disk takes it.
                self._complain_of(error)
                self._restore()
                return
            else:
                self._answers[key] = ""
        self.afterwards(partial(self._answering.submit, self._answer, press, self._answers[key]))

    def _complain_of(self, error: OSError) -> None:
        self.complain(f"Cannot write {self._journal.path}: {error.strerror}")

    def _answer(self, press: Press, reason: str) -> None:
        if not reason:
            try:
                self._journal.sync()
            except OSError as error:
                self._complain_of(error)
                return
            self.problem = ""
        self._send_ack(
            PressAck(
                stamp=self.now(),
                source=press.source,
                sequence=press.sequence,
                accepted=not reason,
                reason=reason,
            )
        )

    def _take(self, press: Press) -> None:
        if self.predates_run(press.stamp):
            raise InputError("It is from before this run.")
        if self.paused:
            raise InputError("The run is paused.")
        if self._world.done and self._task.takes_late_presses:
            raise InputError("The task is over.")
        if press.action in ANSWERS:
            self._offers.press(press)
            return
        self._offers.check(press)
        self._pauses += self._pause_journal.read_new()
        step = self._world.press(press, self._pauses)
        if self.settings.offers:
            self._offers.before(step)
        self._journal.append(step, then=self._send_step)
        self._show(step.stamp)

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
        world = self._world
        lit = self._offers.lights(lights(self._task, [] if self.paused else world.offered()))
        self.afterwards(
            partial(self._send_lights, Lights(stamp=stamp, step=world.step, lights=lit))
        )


def main() -> None:
    run_alone(TaskNode)


if __name__ == "__main__":
    main()
