"""The bank's contents at one moment, and all that can be read from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.bank.merging import codes_of, heaviest, random_keys
from tomcom_inference.filters.bank.person_types import PersonTypes
from tomcom_inference.filters.bank.transitions import listed
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.task import Task


class Sleepers(NamedTuple):
    """The fixed aspects that are kept outside the bank, whose states hold the truth about them."""

    asleep: Bools  # [aspect]
    given: Floats  # [aspect, value, kind]: the chance of the value, given the kind

    def changed(self, j: int, given: Floats | None) -> "Sleepers":
        """With aspect j asleep and believed like this, or else awake."""
        asleep, all_given = self.asleep.copy(), self.given
        asleep[j] = given is not None
        if given is not None:
            all_given = all_given.copy()
            all_given[j, : len(given)] = given
        return Sleepers(asleep, all_given)


@dataclass(frozen=True, eq=False)
class Hypotheses:
    kinds: PersonTypes
    truth: States
    states: States
    weights: Floats  # [hypothesis, kind]; they sum to 1
    sleepers: Sleepers

    @property
    def task(self) -> Task:
        return self.kinds.model.task

    @cached_property
    def listed(self) -> tuple[States, Ints]:
        return listed(self.states, self.truth, self.task.offsets)

    @cached_property
    def _marginals(self) -> tuple[Floats, Floats, Floats, Floats]:
        return _marginals(self.states, self.weights, self.sleepers, self.task.offsets)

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
        return float(self._marginals[3] @ self.kinds.rationality)

    def likeliest(self, count: int) -> tuple[States, Floats]:
        """The heaviest of the different listed states, and their shares among themselves."""
        return _likeliest(self.listed[0], self.masses, random_keys(len(self.truth)), count)

    def uptake(self, reliabilities: Floats, about: Bools) -> Floats:
        by_kind = self._marginals[3]
        need = _needy(self.states, self.weights, by_kind, self.sleepers, self.truth, about)
        return np.asarray((need * self.kinds.uptake(reliabilities[:, None])).sum(axis=1))

    def predict(self, previous: int) -> Floats:
        states, unlisted = self.listed
        chances = self.kinds.chances(states, unlisted > 0, self.truth, previous)
        return np.asarray(self.weights.ravel() @ chances.reshape(self.weights.size, -1))


@compiled
def _marginals(
    states: States, weights: Floats, sleepers: Sleepers, offsets: Ints
) -> tuple[Floats, Floats, Floats, Floats]:
    """The chance of each hypothesis, listed value, aspect's unlisted value, and kind."""
    masses, mean = np.zeros(len(states)), np.zeros(offsets[-1])
    unlisted, by_kind = np.zeros(states.shape[1]), np.zeros(weights.shape[1])
    for h in range(len(states)):
        for k in range(len(by_kind)):
            masses[h] += weights[h, k]
            by_kind[k] += weights[h, k]
    for j in range(states.shape[1]):
        chances = np.zeros(offsets[j + 1] - offsets[j] + 1)
        if sleepers.asleep[j]:
            for value in range(len(chances)):
                for k in range(len(by_kind)):
                    chances[value] += sleepers.given[j, value, k] * by_kind[k]
        else:
            for h in range(len(states)):
                chances[np.uint16(states[h, j])] += masses[h]
        for value in range(len(chances) - 1):
            mean[offsets[j] + value] = chances[value]
        unlisted[j] = chances[-1]
    return masses, mean, unlisted, by_kind


@compiled
def _likeliest(states: States, masses: Floats, keys: Ints, count: int) -> tuple[States, Floats]:
    firsts, merged, _ = heaviest(codes_of(states, keys), masses, count)
    return states[firsts], merged / merged.sum()


@compiled
def _needy(
    states: States,
    weights: Floats,
    by_kind: Floats,
    sleepers: Sleepers,
    truth: States,
    about: Bools,
) -> Floats:
    """[group of aspects, kind]: the chance of the kind, given that she has any of them wrong."""
    need = np.zeros((len(about), len(by_kind)))
    for g in range(len(about)):
        aspects, total = np.flatnonzero(about[g]).view(np.uint64), 0.0
        for h in range(len(states)):
            wrong = False
            for j in aspects:
                wrong |= states[h, j] != truth[j]
            for k in range(len(by_kind) if wrong else 0):
                need[g, k] += weights[h, k]
        for k in range(len(by_kind)):
            for j in aspects:
                if sleepers.asleep[j]:
                    need[g, k] += (by_kind[k] - need[g, k]) * (1 - sleepers.given[j, truth[j], k])
            total += need[g, k]
        for k in range(len(by_kind)):
            need[g, k] = need[g, k] / total if total > 1e-12 else by_kind[k]
    return need
