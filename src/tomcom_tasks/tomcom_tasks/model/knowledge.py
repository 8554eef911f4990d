"""What she could know at one moment of a run. It decides which of her presses are errors."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tomcom_ros.core.records import HUMAN, WORLD, Step
from tomcom_tasks.model.arrays import Bools, Floats, States

if TYPE_CHECKING:
    from tomcom_tasks.model.task import Task


@dataclass(frozen=True, eq=False)
class Knowledge:
    """It follows from the steps alone, so that errors count alike in every condition of a study.

    This base class is that of someone who could know everything.
    """

    task: "Task"
    state: States  # the true one

    def after(self, actor: str, action: int, state: States) -> "Knowledge":
        """After a step that led to `state`. For an event of the clock, `action` means nothing."""
        return Knowledge(self.task, state)

    @property
    def has_doubts(self) -> bool:
        return False

    @cached_property
    def checks(self) -> Bools:
        """[action of hers]: whether it has a loss, but is right on what she could know."""
        costly = self.task.losses(self.state, HUMAN) > 0
        return costly & (self.has_doubts and costly.any() and self._right_actions())

    @cached_property
    def losses(self) -> Floats:
        """[action of hers]: as `Task.losses`, but 0 for a check. Above 0 is an error."""
        losses = self.task.losses(self.state, HUMAN)
        return np.where(self.checks, 0.0, losses) if self.has_doubts else losses

    def _right_actions(self) -> Bools:
        """[action of hers]: whether her doubts make it right."""
        raise NotImplementedError

    def judge(self, step: Step) -> tuple[Step, "Knowledge"]:
        """The step with its loss as `check_cost` if it was a check, and what follows it."""
        task, actor = self.task, step.actor
        action = -1 if actor == WORLD else task.action_number(actor, step.action)
        if actor == HUMAN and step.loss and self.checks[action]:
            step = replace(step, loss=0.0, check_cost=step.loss)
        return step, self.after(actor, action, task.encode(step.state))


def with_checks(knowledge: Knowledge, steps: Iterable[Step]) -> Iterator[Step]:
    """A run's steps, of which older recordings have the checks as errors."""
    for step in steps:
        judged, knowledge = knowledge.judge(step)
        yield judged
