"""A discrete Bayes filter over (hypothesis, person type).

A hypothesis is a state that she is sure of, rightly or wrongly. Each prediction step branches the
hypotheses and merges equal ones; her choice is the only observation. The filter is exact except
that it keeps at most `hypotheses` of them, and marginalises out each fixed aspect that does not
matter now, such as a recipe that nobody has ordered.
"""

from copy import copy
from functools import cache, partial
from math import log

import numpy as np

from tomcom_inference.filters.bank.hypotheses import Hypotheses, Marginalised
from tomcom_inference.filters.bank.merging import hash_keys
from tomcom_inference.filters.bank.person_types import PersonTypes
from tomcom_inference.filters.bank.revision import BeliefRevision
from tomcom_inference.filters.bank.transitions import (
    Transition,
    any_wrong,
    apply_press,
    as_listed,
    branch,
    condition_on,
    truth_patch,
    with_truth,
)
from tomcom_inference.filters.interface import NOTHING, Observation, Posterior
from tomcom_inference.filters.weights import point_masses
from tomcom_inference.human.model import HumanModel
from tomcom_tasks.model.arrays import Floats, Ints, States
from tomcom_tasks.model.rules import touched
from tomcom_tasks.model.tries import tried

TYPE_FLOOR = 1e-6  # the least probability of a person type, since her attention may change


class Bank:
    """`trail` lists the last update's transitions and, among them, her belief as she pressed."""

    def __init__(self, model: HumanModel, start: States) -> None:
        self._model = model
        self._task = task = model.task
        self._touched = cache(partial(touched, task.action_rules))
        self._types = types = PersonTypes(model)
        self._revision = revision = BeliefRevision(model)
        self._drifting = [j for j in revision.priors if task.aspects[j].drift]
        self._keys = hash_keys(len(start))
        self._matters = b""
        self._states = start[None].copy()  # [hypothesis, aspect]
        self._weights = types.prior[None].copy()  # [hypothesis, type]
        # She sees what events changed at the start. The other priors begin as marginals.
        unseen = [j for j in revision.priors if start[j] == task.start[j]]
        widest = max((len(task.aspects[j].values) for j in revision.priors), default=0)
        given = np.zeros((len(start), widest + 1, len(types.prior)))
        for j in unseen:
            given[j, : len(revision.priors[j])] = revision.priors[j][:, None]
        self._marginalised = Marginalised(np.isin(np.arange(len(start)), unseen), given)
        self.trail: list[Transition | Hypotheses] = []
        self._marginalise(start)
        if task.senses:  # compile now, as the first contradiction may come in the middle of a run
            percept = BeliefRevision(model).perceive(start, self._joint)
            revision.after_sense(self._states, np.zeros(1, np.int64), 0, percept, self._joint)

    def update(self, seen: Observation) -> Posterior:
        self.trail = []
        for hint in seen.hints:
            self._revision.note_hint(hint, seen.before)
            self._predict_disclosure(hint.aspects, self._types.uptake(hint.chance), seen.before)
        for look in seen.looks:
            self._predict_disclosure(look.aspects, look.chance, seen.before)
        surprise = self._condition_on_choice(seen) if seen.choice != NOTHING else 0.0
        if seen.press != NOTHING:
            self.trail.append(self._hypotheses(seen.before))
            self._predict_press(seen)
        self._states = with_truth(self._states, self._task.known, seen.after)
        if len(seen.changes.aspects):
            self._predict_disclosure(seen.changes.aspects, seen.changes.chance, seen.after)
        self._marginalise(seen.after)
        if self._task.senses:
            self._predict_senses(seen.after)
        if seen.press != NOTHING:
            self._predict_drift()
        now = self._hypotheses(seen.after)
        states, weights = now.likeliest(self._model.parameters.samples)
        return Posterior(weights, point_masses(len(weights)), states, now.mean, surprise, now)

    def fork(self) -> "Bank":
        """An independent copy. It shares the arrays, which are replaced and never written to."""
        other = copy(self)
        other._revision = copy(self._revision)
        return other

    @property
    def shape(self) -> tuple[int, ...]:
        """How many hypotheses and person types there are."""
        return self._weights.shape

    def _hypotheses(self, truth: States) -> Hypotheses:
        return Hypotheses(self._types, truth, self._states, self._weights, self._marginalised)

    def _condition_on_choice(self, seen: Observation) -> float:
        """Returns the surprise, -log p(choice | all that came before)."""
        states, unlisted = as_listed(self._states, seen.before, self._task.offsets)
        likelihood = self._types.likelihood(states, unlisted, seen)
        self._weights, rows, chance = condition_on(self._weights, likelihood, TYPE_FLOOR)
        self.trail.append(Transition(len(rows), rows, rows, likelihood))
        return -log(chance)

    def _predict(self, patches: States, chances: Floats) -> None:
        """One prediction step, with the arguments of `branch`."""
        rows, cap = len(self._states), self._model.parameters.hypotheses
        self._states, self._weights, source, target, factors = branch(
            self._states, self._weights, patches, chances, self._keys, cap
        )
        self.trail.append(Transition(rows, source, target, factors))

    def _predict_disclosure(self, aspects: Ints, chance: float | Floats, truth: States) -> None:
        """She learns the truth about these aspects with this chance, which may be [type]."""
        for j in aspects.tolist():
            if not self._joint[j]:
                given = (1 - chance) * self._marginalised.given[j]
                given[truth[j]] += chance
                self._marginalised = self._marginalised.changed(j, given)
        if any_wrong(self._states, truth, aspects):
            self._predict(truth_patch(aspects, truth), np.array(chance, np.float64, ndmin=3))

    def _predict_press(self, seen: Observation) -> None:
        """She learns from the press's outcome, and applies its effects to her belief."""
        task = self._task
        if len(aspects := tried(task, seen.press)) and (
            revision := self._revision.after_try(self._states, aspects[self._joint[aspects]], seen)
        ):
            self._predict(*revision)
        listed, _ = as_listed(self._states, seen.before, task.offsets)
        self._states, impossible = apply_press(
            task.action_rules, self._states, listed, task.fixed, int(seen.press)
        )
        # If she did what she believed impossible, she sees how things really stand.
        aspects = self._touched(seen.press)
        self._predict(truth_patch(aspects[self._joint[aspects]], seen.after), impossible)

    def _predict_senses(self, truth: States) -> None:
        """She revises her belief for each sense in turn whose reading contradicts it."""
        revision = self._revision
        percept = revision.perceive(truth, self._joint)
        contradicted = revision.contradicted(states := self._states, percept)
        for s in np.flatnonzero(contradicted.any(axis=1)).tolist():
            if self._states is not states:
                contradicted = revision.contradicted(states := self._states, percept)
            if len(rows := contradicted[s].nonzero()[0]):
                self._predict(*revision.after_sense(states, rows, s, percept, self._joint))

    def _predict_drift(self) -> None:
        """With an aspect's chance `drift`, she draws its value anew."""
        for j in self._drifting:
            if self._joint[j]:
                chances = self._task.aspects[j].drift * self._revision.proposal(j)
                self._predict(self._revision.value_patches[j], chances.reshape(1, -1, 1))

    def _marginalise(self, truth: States) -> None:
        """Marginalise out the fixed aspects that no longer matter, and bring back those that do."""
        matters = self._task.matters(truth)
        if matters.tobytes() == self._matters:
            return
        self._matters, needed = matters.tobytes(), matters | ~self._task.fixed
        for j in self._revision.fixed:
            if not needed[j] and not self._marginalised.mask[j]:
                joint = np.full((len(self._revision.priors[j]), self._weights.shape[1]), 1e-300)
                np.add.at(joint, self._states[:, j], self._weights)
                self._marginalised = self._marginalised.changed(j, joint / joint.sum(axis=0))
                self._predict(truth_patch(np.array([j]), truth), np.ones((1, 1, 1)))
        for j in np.flatnonzero(self._marginalised.mask & needed).tolist():
            patches = self._revision.value_patches[j]
            self._predict(patches, self._marginalised.given[j, : len(patches)][None].copy())
            self._marginalised = self._marginalised.changed(j, None)
        self._joint = ~self._marginalised.mask  # [aspect]: whether the hypotheses hold its value
