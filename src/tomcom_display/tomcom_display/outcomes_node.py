"""The display node's part in an outcome that the lab decides: a card on each page."""

from tomcom_display.participant.scene import describe_attempt
from tomcom_display.server.feed import Feed
from tomcom_display.server.inputs import Reported
from tomcom_ros.core.records import OUTCOME, Attempt
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.run import RunNode
from tomcom_tasks.model.task import Task


class OutcomeCards:
    def __init__(self, node: RunNode, task: Task, hers: Feed, observers: Feed) -> None:
        self._node, self._task = node, task
        self._asked = {hers: node.settings.outcomes == "lab", observers: True}
        self._attempt: Attempt | None = None
        self._closed = 0  # the last step that needs no report
        self._presses = PressSender(node) if node.awaits_outcomes else None

    def attempt(self, attempt: Attempt) -> None:
        if attempt.step > self._closed:
            self._attempt = attempt
            for feed, asking in self._asked.items():
                feed.post("attempt", describe_attempt(self._task, attempt, asking=asking))

    def close(self, step: int) -> None:
        """This step has been taken, or has its outcome."""
        self._closed = max(self._closed, step)
        if self._attempt and self._attempt.step <= step:
            self._attempt = None
            for feed in self._asked:
                feed.post("attempt", None)

    def report(self, actor: str, said: Reported) -> None:
        """Runs in the server's thread. A click on an earlier card is not for the present one."""
        attempt, presses = self._attempt, self._presses
        meant = attempt and attempt.step == said.step and said.action.startswith(OUTCOME)
        if meant and presses and self._node.context.ok():
            presses.press(actor, said.action)
