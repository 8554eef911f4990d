"""The one gate through which every hint reaches the screen."""

from tomcom_planner.gate.limits import Limits
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HELPER, NEXT_ACTION, WIZARD, Hint
from tomcom_tasks import Task


class Gate:
    def __init__(self, task: Task, parameters: Parameters) -> None:
        self._speaker = parameters.speaker
        self._limits = Limits(task, parameters)

    def submit(self, hint: Hint, step: int, now: int) -> str:
        """Let a hint pass and return "", or return why it is dropped.

        A dropped hint is never queued: the policy decides anew after the next evidence.
        """
        may_speak = self._speaker == "policy" or self._speaker == hint.source == WIZARD
        if not (may_speak or hint.source == HELPER):
            return f"Held back: the speaker is {self._speaker}."
        if hint.step < step:
            return f"Overtaken: it was meant for step {hint.step}, and the task is at {step}."
        asked_for = hint.source == HELPER and hint.name == NEXT_ACTION
        if not (refusal := "" if asked_for else self._limits.refusal(hint, now)):
            self.passed(hint, now)
        return refusal

    def passed(self, hint: Hint, now: int) -> None:
        """Count a hint as given. A restarted gate is told of all that were shown before."""
        self._limits.count(hint, now)

    def offer_ended(self) -> None:
        self._limits.offer_ended()

    def withdraw(self, hint: Hint) -> None:
        """The display could not show a hint that had passed."""
        self._limits.discount(hint.id)
