"""A simulated person who can know that she does not know. She then checks, or else guesses."""

from dataclasses import replace

import numpy as np

from tomcom_ros.core.records import HUMAN, WORLD, Step
from tomcom_sim.people.interface import Look
from tomcom_sim.people.person import Person, Traits
from tomcom_tasks import Task
from tomcom_tasks.model.arrays import TIE, Bools, Ints, States
from tomcom_tasks.model.doubts import Doubts, knowledge_at_start
from tomcom_tasks.model.gambles import happened, shown
from tomcom_tasks.model.rules import tested
from tomcom_tasks.model.task import EVENT

SUSPECTS = 0.8  # chance that she suspects it, when something changes out of her sight
CHECKS = 0.5  # chance that she then means to find out


class Unsure(Person):
    """Where she does not know an aspect, `belief` has her guess."""

    def __init__(
        self, traits: Traits, task: Task, start: States, random: np.random.Generator
    ) -> None:
        open_questions = np.array([aspect.prior.max() < 1 for aspect in task.aspects])
        self.unknown: Bools = open_questions & shown(task) & ~task.known
        super().__init__(traits, task, start, random)
        for j in np.flatnonzero(self.unknown).tolist():
            self.belief[j] = random.choice(len(prior := task.aspects[j].prior), p=prior)
        self._knowledge = knowledge_at_start(task, start)
        self._checks = self._happens(CHECKS)

    def _learn(self, aspects: Ints) -> None:
        super()._learn(aspects)
        self.unknown[aspects] = False

    def _sense(self) -> None:
        super()._sense()
        readings = self.task.readings(self._truth[None])[0]
        for sense, reading in zip(self.task.senses, readings, strict=True):
            if reading:  # it may also confirm her guess
                self.unknown[list(sense.shown)] = False

    def watch(self, step: Step) -> None:
        task, expected = self.task, self._truth
        action = EVENT if step.actor == WORLD else task.action_number(step.actor, step.action)
        hoped = task.step(self.belief[None], action)[1][0] if step.actor == HUMAN else -np.inf
        super().watch(step)
        if step.reward < hoped - TIE:  # her guess has failed
            self._learn(
                np.intersect1d(np.flatnonzero(self.unknown), tested(task.action_rules, action))
            )
        self._knowledge = self._knowledge.after(step.actor, action, self._truth)
        if step.actor == HUMAN:
            expected = happened(task, expected, action, self._truth)[0]
        missed = (self._truth != expected) & (self._truth != self.belief)
        if missed.any() and self._happens(SUSPECTS):
            self.unknown |= missed
            self._checks = self._happens(CHECKS)

    def look(self, seconds: float) -> list[Look]:
        for region in self._regions_in_view() if self._checks else ():
            if self.unknown[region.aspects].any():
                self._followed.append((region, np.flatnonzero(self.unknown)))
        return super().look(seconds)

    def act(self) -> str | None:
        knowledge = self._knowledge
        if self._checks and isinstance(knowledge, Doubts) and not self._dictated:
            hers = {j: doubt for j, doubt in knowledge.doubts.items() if self.unknown[j]}
            if (checks := replace(knowledge, doubts=hers).checks).any():
                return self.task.actions[int(checks.argmax())].name
        return super().act()
