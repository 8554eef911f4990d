"""The bank's distribution at one moment, and its marginals."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.bank import split_choice
from tomcom_inference.filters.bank.coupling import draw_rows, strata
from tomcom_inference.filters.bank.factors import projected
from tomcom_inference.filters.bank.merging import hash_keys, hash_states, merge_and_prune, rows_of
from tomcom_inference.filters.bank.person_types import PersonTypes, uptake
from tomcom_inference.filters.bank.transitions import as_held, as_listed
from tomcom_inference.filters.interface import Factors
from tomcom_inference.human.ignorance import Ignorance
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
    """Those of all factors, one after another. Each has the truth outside its own factor."""

    types: PersonTypes
    truth: States
    states: States  # [hypothesis, aspect]
    weights: Floats  # [hypothesis, type]: their joint probability
    first: Ints  # [factor]: its first hypothesis; and last, how many there are
    owner: Ints  # [aspect]: its factor
    marginalised: Marginalised
    parts: Ints | None  # [aspect]: its factor for the planner, if there are many false beliefs

    @property
    def task(self) -> Task:
        return self.types.model.task

    @property
    def split(self) -> bool:
        return len(self.first) > 2

    @cached_property
    def listed(self) -> tuple[States, Ints]:
        """As `as_listed`, which here counts only the aspects that bear on her choice."""
        listed, counts = self._as_listed
        if self.parts is not None and counts.any():
            bearing = self.types.model.bearing(self.truth)
            counts = np.count_nonzero((self.states == self._ignorance.sizes) & bearing, axis=1)
        return listed, counts

    @property
    def _ignorance(self) -> Ignorance:
        return self.types.model.ignorance

    @property
    def unknown(self) -> Bools:
        """[hypothesis, aspect]: whether she does not know it."""
        return np.asarray(self.states > self._ignorance.sizes)

    @cached_property
    def held(self) -> States:
        """The listed states as held states, by which she chooses."""
        if not self._ignorance.anywhere:
            return self._listed
        return as_held(self.states, self.truth, self._ignorance.sizes)

    @cached_property
    def _marginals(self) -> tuple[Floats, Floats, Floats, Floats, Floats, float]:
        factors = self.states, self.weights, self.first, self.owner
        (apart, given), offsets = self.marginalised, self.task.offsets
        guesses, rationalities = self._ignorance.guesses, self.types.rationality
        return _marginals(*factors, apart, given, offsets, guesses, rationalities)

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
    def unsure(self) -> Floats:
        return self._marginals[4]

    @property
    def rationality(self) -> float:
        return self._marginals[5]

    @cached_property
    def factors(self) -> Factors | None:
        if self.parts is None:
            return None
        return projected(self.held, self.masses, self.first, self.owner, self.parts, self.truth)

    @cached_property
    def _as_listed(self) -> tuple[States, Ints]:
        return as_listed(self.states, self.truth, self.task.offsets)

    @property
    def _listed(self) -> States:
        return self._as_listed[0]

    @cached_property
    def mode(self) -> States:
        """The listed state with each factor's likeliest hypothesis."""
        return _mode(self._listed, self.masses, self.first, self.owner)

    @cached_property
    def held_mode(self) -> States:
        if not self._ignorance.anywhere:
            return self.mode
        return _mode(self.held, self.masses, self.first, self.owner)

    def sample(self, count: int) -> tuple[States, Floats]:
        """At most `count` held states and their weights: the likeliest, unless it is split."""
        states, masses, truth = self.states, self.masses, self.truth
        if self.split:
            order = strata(len(self.first) - 1, count)
            states, masses = _drawn(states, masses, self.first, self.owner, order), np.ones(count)
        return _likeliest(states, masses, truth, self.task.sizes, hash_keys(len(truth)), count)

    def uptake(self, reliabilities: Floats, about: Bools) -> Floats:
        """[hint]: p(she takes it in | she has one of its aspects wrong)."""
        factors, by_type = (self.states, self.weights, self.first, self.owner), self._marginals[3]
        (apart, given), truth, resists = self.marginalised, self.truth, self.types.resistance
        return _uptakes(*factors, by_type, apart, given, truth, about, reliabilities, resists)

    def predict(self, previous: int) -> Floats:
        """[action]: the posterior predictive distribution of her next action."""
        if self.split:
            return split_choice.predict(self, previous)
        chances = self.types.chances(self.held, self.listed[1], self.truth, previous)
        return np.asarray(self.weights.ravel() @ chances.reshape(self.weights.size, -1))


@compiled
def _marginals(
    states: States,
    weights: Floats,
    first: Ints,
    owner: Ints,
    apart: Bools,
    given: Floats,
    offsets: Ints,
    guesses: Floats,
    rationalities: Floats,
) -> tuple[Floats, Floats, Floats, Floats, Floats, float]:
    """`masses`, `mean`, `unlisted`, p(type), `unsure` and `rationality`."""
    unsure, rationality = np.zeros(states.shape[1]), 0.0
    masses, mean = np.zeros(len(states)), np.zeros(offsets[-1])
    unlisted, by_type = np.zeros(states.shape[1]), np.zeros(weights.shape[1])
    for h in range(len(states)):
        for k in range(len(by_type)):
            masses[h] += weights[h, k]
            by_type[k] += weights[h, k] * (h < first[1])
    for k in range(len(by_type)):
        rationality += by_type[k] * rationalities[k]
    # Aspect j's values begin at offsets[j] + 2j. The aspects run along the inner loop, since
    # sums that follow each other into one place would each wait for the last.
    chances, own = np.zeros(offsets[-1] + 2 * len(apart)), np.empty((2, len(apart)), np.uint64)
    for f in range(len(first) - 1):
        count = 0
        for j in range(len(apart)):
            own[0, count], own[1, count] = j, offsets[j] + 2 * j
            count += owner[j] == f and not apart[j]
        for h in range(np.uint64(first[f]), np.uint64(first[f + 1])):
            mass = masses[h]
            for i in range(count):
                chances[own[1, i] + np.uint16(states[h, own[0, i]])] += mass
    for j in range(len(apart)):
        begin, size = offsets[j] + 2 * j, offsets[j + 1] - offsets[j]
        for value in range(size + 2 if apart[j] else 0):
            for k in range(len(by_type)):
                chances[begin + value] += given[j, value, k] * by_type[k]
        unlisted[j], unsure[j] = chances[begin + size], chances[begin + size + 1]
        for value in range(size):
            entry = offsets[j] + value
            mean[entry] = chances[begin + value] + unsure[j] * guesses[entry]
    return masses, mean, unlisted, by_type, unsure, rationality


@compiled
def _mode(states: States, masses: Floats, first: Ints, owner: Ints) -> States:
    rows, mode = first[:-1].copy(), np.empty(len(owner), np.int16)
    for f in range(len(rows)):
        for i in range(first[f], first[f + 1]):
            if masses[i] > masses[rows[f]]:
                rows[f] = i
    for j in range(len(owner)):
        mode[j] = states[rows[owner[j]], j]
    return mode


@compiled
def _drawn(states: States, masses: Floats, first: Ints, owner: Ints, order: Ints) -> States:
    """[draw, aspect]: a Latin hypercube sample of the factors' product."""
    rows, result = np.empty_like(order), np.empty((order.shape[1], len(owner)), np.int16)
    for f in range(len(rows)):
        draw_rows(masses[first[f] : first[f + 1]], order[f], rows[f])
    for k in range(len(result)):
        for j, f in enumerate(owner):
            result[k, j] = states[first[f] + rows[f, k], j]
    return result


@compiled
def _likeliest(
    states: States, masses: Floats, truth: States, sizes: States, keys: Ints, count: int
) -> tuple[States, Floats]:
    held = as_held(states, truth, sizes)
    firsts, merged, _ = merge_and_prune(hash_states(held, keys), masses, count)
    return rows_of(held, firsts), merged / merged.sum()


@compiled
def _uptakes(
    states: States,
    weights: Floats,
    first: Ints,
    owner: Ints,
    by_type: Floats,
    apart: Bools,
    given: Floats,
    truth: States,
    about: Bools,
    reliabilities: Floats,
    resistance: Floats,
) -> Floats:
    """`Hypotheses.uptake`, from p(type, she has any aspect of the hint wrong)."""
    result, joint, own = np.zeros(len(about)), np.empty(len(by_type)), np.empty(len(by_type))
    last_hint = np.full(len(first), -1)  # for which each factor was counted
    wrong = np.empty(len(states), np.bool_)
    for g in range(len(about)):
        aspects, total = np.flatnonzero(about[g]).view(np.uint64), 0.0
        joint[:] = 0.0
        for aspect in aspects:
            f = owner[aspect]
            if last_hint[f] == g or apart[aspect]:
                continue
            last_hint[f], begin, end = g, np.uint64(first[f]), np.uint64(first[f + 1])
            for h in range(begin, end):
                wrong[h] = False
            for j in aspects:
                for h in range(begin, end):
                    wrong[h] |= states[h, j] != truth[j]
            own[:] = 0.0
            for h in range(begin, end):
                if wrong[h]:
                    for k in range(len(by_type)):
                        own[k] += weights[h, k]
            for k in range(len(by_type)):
                joint[k] += own[k] * (1 - joint[k] / max(by_type[k], 1e-300))
        for k in range(len(by_type)):
            for j in aspects:
                if apart[j]:
                    joint[k] += (by_type[k] - joint[k]) * (1 - given[j, truth[j], k])
            total += joint[k]
        for k, taken in enumerate(uptake(reliabilities[g], resistance)):
            result[g] += taken * (joint[k] / total if total > 1e-12 else by_type[k])
    return result
