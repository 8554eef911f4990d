"""Tasks in which chance or the clock has a say, beyond what rules can express."""

from abc import ABC, abstractmethod
from dataclasses import fields
from typing import Any, TypeVar

from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.task import Task

T = TypeVar("T", bound="ChanceTask")


class ChanceTask(Task, ABC):
    """Its rules say what is offered and when it ends. `World` asks it what really happens."""

    @classmethod
    def of(cls: type[T], task: Task, **changes: Any) -> T:
        """The compiled task as one of this class; `changes` hold the fields that it adds."""
        return cls(**{each.name: getattr(task, each.name) for each in fields(Task)} | changes)

    @abstractmethod
    def begin(self, seed: int) -> States:
        """The first state of the run with this seed."""

    @abstractmethod
    def play(
        self, state: States, action: int, seed: int, step: int, seconds: float
    ) -> tuple[States, float]:
        """The next state and the reward, `seconds` after step number `step`.

        The same arguments must give the same result, or replay will not be exact.
        """
