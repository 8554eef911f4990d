"""A simulated cook who attends to one of two open orders, while the robot plans for both."""

import numpy as np

from tomcom_ros.core.records import Step
from tomcom_sim.people.person import Person, Traits
from tomcom_tasks import Task
from tomcom_tasks.families.kitchen.family import ORDERS, WORKING_ON
from tomcom_tasks.model.arrays import States

ONE_ORDER = 0.5  # the chance that she settles on one order whenever the orders change


class SingleMinded(Person):
    """In a task without orders she is a plain `Person`."""

    def __init__(
        self, traits: Traits, task: Task, start: States, random: np.random.Generator
    ) -> None:
        super().__init__(traits, task, start, random)
        names = [aspect.name for aspect in task.aspects]
        self._focus = [j for j, name in enumerate(names) if name == WORKING_ON]
        self._orders = [j for j, name in enumerate(names) if name in ORDERS]
        self._choose_focus()

    def _choose_focus(self) -> None:
        for j in self._focus:
            if self.task.matters(self._truth)[j] and self._happens(ONE_ORDER):
                self.belief[j] = self._random.integers(1, len(self.task.aspects[j].values))

    def _learn_changing(self) -> None:
        """Her focus stays, since no region shows it."""
        focus = self.belief[self._focus]
        super()._learn_changing()
        self.belief[self._focus] = focus

    def watch(self, step: Step) -> None:
        orders = self._truth[self._orders]
        super().watch(step)
        if (orders != self._truth[self._orders]).any():
            self.belief[self._focus] = self._truth[self._focus]
            self._choose_focus()
