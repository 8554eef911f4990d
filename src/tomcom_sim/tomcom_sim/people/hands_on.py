"""A simulated person whose work keeps her eyes on her hands."""

from math import expm1

import numpy as np

from tomcom_ros.core.records import VOICE, Hint
from tomcom_sim.people.interface import Look
from tomcom_sim.people.person import Person, Traits
from tomcom_tasks import Task
from tomcom_tasks.model.arrays import Bools, States

HANDS = (0.5, 1.6)  # well below the screen
MEAN_SECONDS = {True: 8.0, False: 4.0}  # of a spell at her hands, and of one at the screen


class HandsOn(Person):
    """While she looks down she sees nothing of the screen. She reads a card if it is still up."""

    def __init__(
        self, traits: Traits, task: Task, start: States, random: np.random.Generator
    ) -> None:
        super().__init__(traits, task, start, random)
        (self._spells,) = random.spawn(1)
        self.looks_down = False
        self._unseen: list[tuple[Hint, float]] = []  # each with the seconds that it has left

    def read(self, hint: Hint) -> None:
        if self.looks_down and hint.channel != VOICE:
            self._unseen.append((hint, hint.seconds))
        else:
            super().read(hint)

    def look(self, seconds: float) -> list[Look]:
        if self._spells.random() < -expm1(-seconds / MEAN_SECONDS[self.looks_down]):
            self.looks_down = not self.looks_down
        unseen, self._unseen = self._unseen, []
        if self.looks_down:
            self._unseen = [(hint, left - seconds) for hint, left in unseen if left > seconds]
            return [Look(*HANDS, seconds)]
        for hint, _ in unseen:
            super().read(hint)
        return super().look(seconds)

    def _follow(self, changed: Bools) -> None:
        if not self.looks_down:
            super()._follow(changed)
