"""The simulated person of the published grid scenarios. She shares no code with the human model.

She keeps one distribution for each aspect, always gets the true percept, looks two actions ahead
and takes the best one.
"""

from itertools import product

import numpy as np
from _arrays import Floats, States
from numpy.typing import NDArray

from tomcom_tasks import Task

MOVES = {"F": "forward", "R": "right", "L": "left"}  # in the order in which ties are broken
FLOOR = 1e-6


class Walker:
    def __init__(self, task: Task, beliefs: dict[str, dict[str, float]]) -> None:
        """`beliefs` has the chances of some values of each aspect; the rest share what is left."""
        self._task = task
        self._states = np.array(list(np.ndindex(*(len(a.values) for a in task.aspects))), np.int16)
        self._percepts = np.array(list(product(*(range(s.readings) for s in task.senses))))
        self.beliefs = []
        for aspect in task.aspects:
            given = beliefs[aspect.name]
            rest = (1 - sum(given.values())) / max(1, len(aspect.values) - len(given))
            self.beliefs.append(np.array([given.get(value, rest) for value in aspect.values]))
        self._perceive(self._states, task.start)

    def _joint(self) -> Floats:
        parts = [belief[self._states[:, j]] for j, belief in enumerate(self.beliefs)]
        return np.asarray(np.prod(parts, axis=0))

    def _likelihood(self, states: States, percepts: NDArray[np.int64]) -> Floats:
        """[state, percept]. Each sense of a grid reads yes or no."""
        right = np.array([sense.reliability for sense in self._task.senses])
        agrees = self._task.readings(states)[:, None] == percepts
        return np.asarray(np.where(agrees, right, 1 - right).prod(axis=2))

    def _perceive(self, after: States, truth: States) -> None:
        joint = self._joint() * self._likelihood(after, self._task.readings(truth[None]))[:, 0]
        for j, belief in enumerate(self.beliefs):
            marginal = np.bincount(after[:, j], joint / joint.sum(), len(belief)).clip(FLOOR)
            self.beliefs[j] = marginal / marginal.sum()

    def choose(self) -> str:
        task, joint = self._task, self._joint() * ~self._task.done(self._states)
        values = []
        for name in MOVES.values():
            after, rewards, _ = task.step(self._states, task.action_number("human", name))
            later = (joint[:, None] * self._likelihood(after, self._percepts)).T @ task.q_values(
                after
            )
            values.append(joint @ rewards + later.max(axis=1).sum())
        return list(MOVES)[int(np.argmax(np.array(values) >= max(values) - 1e-3))]

    def moved(self, move: str, truth: States) -> None:
        action = self._task.action_number("human", MOVES[move])
        self._perceive(self._task.step(self._states, action)[0], truth)

    def read(self, name: str, truth: States) -> None:
        """The published message rule: the truth weighs by the hint's reliability."""
        hint = next(hint for hint in self._task.hints if hint.name == name)
        for j in hint.aspects:
            size = len(self.beliefs[j])
            factors = hint.reliability * np.eye(size)[truth[j]] + (1 - hint.reliability) / size
            self.beliefs[j] = self.beliefs[j] * factors / (self.beliefs[j] @ factors)
