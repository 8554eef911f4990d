"""A simulated person for a POMDP file. She follows the solver's plans on her own belief."""

import numpy as np

from tomcom_ros.core.records import HUMAN, NEXT_ACTION, OFFER, WARNING, Hint, Step
from tomcom_sim.people.person import Simulated, Traits
from tomcom_tasks.model.arrays import States
from tomcom_tasks.pomdp.task import STATE, PomdpTask

CONVICTION = 0.95  # in the false state with which a mistaken person starts


class PomdpPerson(Simulated):
    def __init__(
        self, traits: Traits, task: PomdpTask, start: States, random: np.random.Generator
    ) -> None:
        self._traits, self._task, self._random = traits, task, random
        self._truth = start
        self._chances = chances = task.pomdp.start.copy()
        false = chances * (np.arange(len(chances)) != start[STATE])
        if traits.false_beliefs and false.any():
            chances *= 1 - CONVICTION
            chances[random.choice(len(false), p=false / false.sum())] += CONVICTION
        if traits.sees_all:
            self._learn()

    @property
    def belief(self) -> States:
        """With the state that she finds likeliest."""
        belief = self._truth.copy()
        belief[STATE] = self._chances.argmax()
        return belief

    def _learn(self) -> None:
        self._chances = (np.arange(len(self._chances)) == self._truth[STATE]).astype(float)

    def watch(self, step: Step) -> None:
        task = self._task
        self._truth, action = task.encode(step.state), task.action_number(HUMAN, step.action)
        if self._traits.sees_all:
            self._learn()
        elif self._happens(self._traits.follow):
            self._chances = task.pomdp.update(self._chances, action, task.observation(self._truth))
        else:
            self._chances = self._chances @ task.pomdp.transitions[action]

    def read(self, hint: Hint) -> None:
        if hint.name == OFFER or not self._happens(self._traits.heed):
            return
        if hint.name == NEXT_ACTION:
            self._dictated = hint.action
        elif hint.name != WARNING:
            self._learn()

    def act(self) -> str:
        task, random = self._task, self._random
        if self._traits.sees_all:
            values = task.informed[self._truth[STATE]]
        else:
            values = np.tensordot(self._chances, task.plans, axes=1).max(axis=1)
        meant, self._dictated = self._dictated or task.actions[values.argmax()].name, ""
        slipped = self._happens(self._traits.slip)
        return task.actions[random.integers(len(task.actions))].name if slipped else meant
