"""The one numbered stream that filters read."""

from collections.abc import Iterable
from dataclasses import replace

from tomcom_inference.evidence.gaze import GazePool
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import (
    EVERYTHING,
    NEXT_ACTION,
    OFFER,
    ROBOT,
    UNEXPLAINED,
    WARNING,
    Answer,
    Evidence,
    Hint,
    Press,
    Reaction,
    Step,
)
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.world import World


class EvidenceMaker:
    """Collects gaze, hints and changes, and closes them into an `Evidence` at a step or tick."""

    def __init__(self, task: Task, gaze_width: float, latest: Evidence) -> None:
        """`latest` is the start of the task, or the last evidence before a restart."""
        self.latest = latest
        self.gaze = GazePool(task, latest)
        self._regions, self._gaze_width = task.regions, gaze_width
        self._known_hints = {hint.name for hint in task.hints} | {WARNING, EVERYTHING, UNEXPLAINED}
        self._hints: list[str] = []
        self._dictated = ""
        self._changes: list[str] = []
        self._offer, self._answer, self._reaction = "" if latest.answer else latest.offer, "", 0
        self._answered: set[str] = set()

    def shown(self, hint: Hint) -> None:
        if hint.name == NEXT_ACTION:
            self._dictated = hint.action
        elif hint.name == OFFER and hint.id not in self._answered:
            self._offer = hint.action
        elif hint.name in self._known_hints:
            self._hints.append(hint.name)

    def answered(self, answer: Answer) -> None:
        self._offer, self._answer = answer.action, answer.kind
        self._answered.add(answer.offer)

    def reacted(self, reaction: Reaction) -> None:
        self._reaction = max(-1, min(reaction.value, 1)) or self._reaction

    def change(self, key: str, value: object) -> None:
        self._changes.append(f"{key}={value}")

    def idle(self, stamp: int) -> Evidence:
        return self._close(replace(self.latest, stamp=stamp, actor="", action="", arm_revealed=0.0))

    def step(self, step: Step) -> Evidence:
        return self._close(
            Evidence(
                stamp=step.stamp,
                number=self.latest.number,
                step=step.step,
                actor=step.actor,
                action=step.action,
                state=step.state,
                arm_revealed=self.gaze.arm.revealed(step) if step.actor == ROBOT else 0.0,
            )
        )

    def _close(self, evidence: Evidence) -> Evidence:
        gaze = self.gaze.take(evidence)
        self.latest = replace(
            evidence,
            number=evidence.number + 1,
            attention=gaze.attention(self._regions, self._gaze_width),
            blind=gaze.blind,
            arm_attention=self.gaze.arm.take() if evidence.actor == ROBOT else 0.0,
            away=gaze.away,
            hints=tuple(self._hints),
            dictated=self._dictated,
            offer=self._offer,
            answer=self._answer,
            reaction=self._reaction,
            changes=tuple(self._changes),
        )
        self._offer, self._answer, self._reaction = "" if self._answer else self._offer, "", 0
        self._hints, self._dictated, self._changes = [], "", []
        return self.latest


def evidence_of(task: Task, parameters: Parameters, presses: Iterable[Press]) -> list[Evidence]:
    """The task's start, and then one evidence for each press, with no gaze, hint or idle tick.

    Events come from the parameter `seed`. A press that is not offered raises `InputError`.
    """
    world = World(task, parameters.seed)
    maker = EvidenceMaker(task, parameters.gaze_width, start := world.first_evidence())
    return [start, *(maker.step(world.press(press)) for press in presses)]
