"""The bank's distribution at one moment, and its marginals."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.bank.merging import hash_keys, hash_states, merge_and_prune
from tomcom_inference.filters.bank.person_types import PersonTypes
from tomcom_inference.filters.bank.transitions import as_listed
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.task import Task


class Marginalised(NamedTuple):
    """Aspects that are kept as marginals. In the hypotheses they have their true values."""

    mask: Bools  # [aspect]
    given: Floats  # [aspect, value, type]: p(she believes the value | type)

    def changed(self, j: int, given: Floats | None) -> "Marginalised":
        """A copy with `given[value, type]` for aspect j; or, for None, without aspect j."""
        mask, all_given = self.mask.copy(), self.given
        mask[j] = given is not None
        if given is not None:
            all_given = all_given.copy()
            all_given[j, : len(given)] = given
        return Marginalised(mask, all_given)


@dataclass(frozen=True, eq=False)
class Hypotheses:
    types: PersonTypes
    truth: States
    states: States  # [hypothesis, aspect]
    weights: Floats  # [hypothesis, type]: their joint probability
    marginalised: Marginalised

    @property
    def task(self) -> Task:
        return self.types.model.task

    @cached_property
    def listed(self) -> tuple[States, Ints]:
        return as_listed(self.states, self.truth, self.task.offsets)

    @cached_property
    def _marginals(self) -> tuple[Floats, Floats, Floats, Floats]:
        return _marginals(self.states, self.weights, self.marginalised, self.task.offsets)

    @property
    def masses(self) -> Floats:
        return self._marginals[0]

    @property
    def mean(self) -> Floats:
        return self._marginals[1]

    @property
    def unlisted(self) -> Floats:
        return self._marginals[2]

    @property
    def rationality(self) -> float:
        return float(self._marginals[3] @ self.types.rationality)

    def likeliest(self, count: int) -> tuple[States, Floats]:
        """The `count` likeliest listed states, and their renormalised probabilities."""
        return _likeliest(self.listed[0], self.masses, hash_keys(len(self.truth)), count)

    def uptake(self, reliabilities: Floats, about: Bools) -> Floats:
        """[hint]: p(she takes it in | she has one of its aspects wrong)."""
        by_type, outside = self._marginals[3], self.marginalised
        types = _types_given_wrong(self.states, self.weights, by_type, outside, self.truth, about)
        return np.asarray((types * self.types.uptake(reliabilities[:, None])).sum(axis=1))

    def predict(self, previous: int) -> Floats:
        """[action]: the posterior predictive distribution of her next action."""
        states, unlisted = self.listed
        chances = self.types.chances(states, unlisted, self.truth, previous)
        return np.asarray(self.weights.ravel() @ chances.reshape(self.weights.size, -1))


@compiled
def _marginals(
    states: States, weights: Floats, marginalised: Marginalised, offsets: Ints
) -> tuple[Floats, Floats, Floats, Floats]:
    """p(hypothesis), p(value) as in `Posterior.mean`, [aspect] p("something else"), p(type)."""
    masses, mean = np.zeros(len(states)), np.zeros(offsets[-1])
    unlisted, by_type = np.zeros(states.shape[1]), np.zeros(weights.shape[1])
    for h in range(len(states)):
        for k in range(len(by_type)):
            masses[h] += weights[h, k]
            by_type[k] += weights[h, k]
    for j in range(states.shape[1]):
        chances = np.zeros(offsets[j + 1] - offsets[j] + 1)
        if marginalised.mask[j]:
            for value in range(len(chances)):
                for k in range(len(by_type)):
                    chances[value] += marginalised.given[j, value, k] * by_type[k]
        else:
            for h in range(len(states)):
                chances[np.uint16(states[h, j])] += masses[h]
        for value in range(len(chances) - 1):
            mean[offsets[j] + value] = chances[value]
        unlisted[j] = chances[-1]
    return masses, mean, unlisted, by_type


@compiled
def _likeliest(states: States, masses: Floats, keys: Ints, count: int) -> tuple[States, Floats]:
    firsts, merged, _ = merge_and_prune(hash_states(states, keys), masses, count)
    return states[firsts], merged / merged.sum()


@compiled
def _types_given_wrong(
    states: States,
    weights: Floats,
    by_type: Floats,
    marginalised: Marginalised,
    truth: States,
    about: Bools,
) -> Floats:
    """[group, type]: p(type | she has any aspect of `about[group]` wrong)."""
    joint = np.zeros((len(about), len(by_type)))
    for g in range(len(about)):
        aspects, total = np.flatnonzero(about[g]).view(np.uint64), 0.0
        for h in range(len(states)):
            wrong = False
            for j in aspects:
                wrong |= states[h, j] != truth[j]
            for k in range(len(by_type) if wrong else 0):
                joint[g, k] += weights[h, k]
        for k in range(len(by_type)):
            for j in aspects:
                if marginalised.mask[j]:
                    right = marginalised.given[j, truth[j], k]
                    joint[g, k] += (by_type[k] - joint[g, k]) * (1 - right)
            total += joint[g, k]
        for k in range(len(by_type)):
            joint[g, k] = joint[g, k] / total if total > 1e-12 else by_type[k]
    return joint
