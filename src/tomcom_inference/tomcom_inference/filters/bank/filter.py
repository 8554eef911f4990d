"""A bank of weighted hypotheses, each a state that she is sure of, rightly or wrongly.

Whatever she may or may not have noticed splits a hypothesis in two; equal ones merge. Each has one
weight for each kind of person. The bank is exact until it exceeds its cap. A fixed aspect that
does not matter now, such as a recipe that nobody has ordered, sleeps outside the bank.
"""

from copy import copy
from functools import cache, partial
from math import log

import numpy as np

from tomcom_inference.filters.bank.hypotheses import Hypotheses, Sleepers
from tomcom_inference.filters.bank.merging import random_keys
from tomcom_inference.filters.bank.person_types import PersonTypes
from tomcom_inference.filters.bank.revision import Rethinking
from tomcom_inference.filters.bank.transitions import (
    Transition,
    any_wrong,
    branch,
    listed,
    pressed,
    told,
    weighed,
)
from tomcom_inference.filters.interface import NOTHING, Observation, Posterior
from tomcom_inference.human.model import HumanModel
from tomcom_tasks.model.arrays import Floats, Ints, States
from tomcom_tasks.model.rules import touched
from tomcom_tasks.model.tries import tried

LEAST_KIND = 1e-6  # people tire and wake up, so no kind is ever ruled out


class Bank:
    """`trail` is what the last update did: its moves, and among them her belief as she pressed."""

    def __init__(self, model: HumanModel, start: States) -> None:
        self._model = model
        self._task = task = model.task
        self._touched = cache(partial(touched, task.action_rules))
        self._known = np.flatnonzero(task.known)
        self._kinds = kinds = PersonTypes(model)
        self._mind = mind = Rethinking(model)
        self._drifting = [j for j in mind.priors if task.aspects[j].drift]
        self._keys = random_keys(len(start))
        self._needed = b""
        self._states = start[None].copy()
        self._weights = kinds.prior[None].copy()
        sleepy = [j for j in mind.priors if start[j] == task.start[j]]
        widest = max((len(task.aspects[j].values) for j in mind.priors), default=0)
        given = np.zeros((len(start), widest + 1, len(kinds.prior)))
        self._sleepers = Sleepers(np.isin(np.arange(len(start)), sleepy), given)
        for j in sleepy:
            given[j, : len(mind.priors[j])] = mind.priors[j][:, None]
        self.trail: list[Transition | Hypotheses] = []
        self._sort_out(start)
        if task.senses:  # one may first contradict her late in a run, too late to compile
            percept = Rethinking(model).sense(start, self._awake)
            self._mind.revised(self._states, np.zeros(1, np.int64), 0, percept, self._awake)

    def update(self, seen: Observation) -> Posterior:
        self.trail = []
        for hint in seen.hints:
            self._mind.hinted(hint, seen.before)
            self._take_in(hint.aspects, self._kinds.uptake(hint.chance), seen.before)
        for look in seen.looks:
            self._take_in(look.aspects, look.chance, seen.before)
        surprise = self._weigh(seen) if seen.choice != NOTHING else 0.0
        if seen.press != NOTHING:
            self.trail.append(self._contents(seen.before))
            self._press(seen)
        self._states = self._states.copy()
        self._states[:, self._known] = seen.after[self._known]
        self._take_in(seen.changes.aspects, seen.changes.chance, seen.after)
        self._sort_out(seen.after)
        if self._task.senses:
            self._sense(seen.after)
        for j in self._drifting if seen.press != NOTHING else ():
            if self._awake[j]:
                self._drift(j)
        now = self._contents(seen.after)
        states, weights = now.likeliest(self._model.parameters.samples)
        return Posterior(weights, np.eye(len(weights)), states, now.mean, surprise, now)

    def fork(self) -> "Bank":
        """A bank that goes on from here by itself. It shares the arrays, which never change."""
        other = copy(self)
        other._mind = copy(self._mind)
        return other

    @property
    def shape(self) -> tuple[int, ...]:
        """How many hypotheses and kinds there are."""
        return self._weights.shape

    def _contents(self, truth: States) -> Hypotheses:
        return Hypotheses(self._kinds, truth, self._states, self._weights, self._sleepers)

    def _branch(self, patches: States, chances: Floats) -> None:
        """`chances` is [hypothesis or 1, patch, kind or 1]; otherwise she keeps her belief."""
        rows, cap = len(self._states), self._model.parameters.hypotheses
        self._states, self._weights, source, target, factors = branch(
            self._states, self._weights, patches, chances, self._keys, cap
        )
        self.trail.append(Transition(rows, source, target, factors))

    def _drift(self, j: int) -> None:
        chances = self._task.aspects[j].drift * self._mind.second_thoughts(j)
        self._branch(self._mind.values[j], chances.reshape(1, -1, 1))

    def _sort_out(self, truth: States) -> None:
        """Wake the aspects that matter now, and put the others to sleep."""
        needed = self._task.matters(truth) | ~self._task.fixed
        if needed.tobytes() == self._needed:
            return
        self._needed = needed.tobytes()
        for j in self._mind.rules:
            if not needed[j] and not self._sleepers.asleep[j]:
                joint = np.full((len(self._mind.priors[j]), self._weights.shape[1]), 1e-300)
                np.add.at(joint, self._states[:, j], self._weights)
                self._sleepers = self._sleepers.changed(j, joint / joint.sum(axis=0))
                self._branch(told(np.array([j]), truth), np.ones((1, 1, 1)))
        for j in np.flatnonzero(self._sleepers.asleep & needed).tolist():
            patches = self._mind.values[j]
            self._branch(patches, self._sleepers.given[j, : len(patches)][None].copy())
            self._sleepers = self._sleepers.changed(j, None)
        self._awake = ~self._sleepers.asleep

    def _take_in(self, aspects: Ints, chance: float | Floats, truth: States) -> None:
        """`chance` may be one for each kind."""
        for j in aspects.tolist():
            if not self._awake[j]:
                given = (1 - chance) * self._sleepers.given[j]
                given[truth[j]] += chance
                self._sleepers = self._sleepers.changed(j, given)
        if any_wrong(self._states, truth, aspects):
            self._branch(told(aspects, truth), np.array(chance, np.float64, ndmin=3))

    def _weigh(self, seen: Observation) -> float:
        states, unlisted = listed(self._states, seen.before, self._task.offsets)
        factors = self._kinds.likelihood(states, unlisted > 0, seen)
        self._weights, rows, chance = weighed(self._weights, factors, LEAST_KIND)
        self.trail.append(Transition(len(rows), rows, rows, factors))
        return -log(chance)

    def _press(self, seen: Observation) -> None:
        task = self._task
        aspects = tried(task, seen.press)
        if len(aspects := aspects[self._awake[aspects]]) and (
            revision := self._mind.after_try(self._states, aspects, seen)
        ):
            self._branch(*revision)
        plain, _ = listed(self._states, seen.before, task.offsets)
        self._states, surprised = pressed(
            task.action_rules, self._states, plain, task.fixed, int(seen.press)
        )
        # If she did what she believed impossible, she sees how things really stand.
        aspects = self._touched(seen.press)
        self._branch(told(aspects[self._awake[aspects]], seen.after), surprised)

    def _sense(self, truth: States) -> None:
        mind, states = self._mind, self._states
        percept = mind.sense(truth, self._awake)
        contradicted = mind.contradicted(states, percept)
        for s in np.flatnonzero(contradicted.any(axis=1)).tolist():
            if self._states is not states:
                contradicted = mind.contradicted(self._states, percept)
            if len(rows := contradicted[s].nonzero()[0]):
                self._branch(*mind.revised(self._states, rows, s, percept, self._awake))
