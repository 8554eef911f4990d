"""The one operation of the bank: weight flows from old hypotheses to new ones."""

from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.bank.merging import LEAST_WEIGHT, codes_of, heaviest
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.rules import Rules, outcomes

KEEP = -1  # in a patch: she keeps her value of this aspect


class Transition(NamedTuple):
    """A sparse linear map on weights [hypothesis, kind]. Smoothing runs it backwards."""

    rows: int  # how many old hypotheses there are
    source: Ints  # [branch]
    target: Ints  # [branch]; -1 where it was cut off
    factors: Floats  # [branch, kind], or [branch, 1] where the kind makes no difference

    def backward(self, later: Floats) -> Floats:
        """How well each old hypothesis accounts for the future, from the same for the new."""
        return carry(later, self.target, self.source, self.factors, self.rows)


@compiled
def told(aspects: Ints, truth: States) -> States:
    """[1, aspect]: the patch with which she learns the truth about these aspects."""
    patch = np.full((1, len(truth)), KEEP, np.int16)
    for j in aspects:
        patch[0, j] = truth[j]
    return patch


@compiled
def branch(
    states: States, weights: Floats, patches: States, chances: Floats, keys: Ints, cap: int
) -> tuple[States, Floats, Ints, Ints, Floats]:
    """Each hypothesis takes on one of `patches`, or else stays as it is.

    `chances` is [hypothesis or 1, patch, kind or 1]. Returns the new states and weights, and then
    the arrays of the `Transition`. Only the states that are kept are ever written out.
    """
    by_row, kinds, stays = int(len(chances) > 1), chances.shape[2], len(patches)
    most = len(states) * (1 + stays)
    source, taken = np.empty(most, np.int64), np.empty(most, np.int64)
    codes, masses, factors = np.empty(most, np.int64), np.empty(most), np.empty((most, kinds))
    plain, staying, b = codes_of(states, keys), np.empty(kinds), 0
    set_aspects = np.flatnonzero((patches != KEEP).sum(axis=0)).view(np.uint64)
    for h in range(len(states)):
        total = 0.0
        for k in range(weights.shape[1]):
            total += weights[h, k]
        for k in range(kinds):
            staying[k] = 1.0
        for p in range(stays + 1):
            mass, at = 0.0, np.uint64(b)
            for k in range(kinds):
                factor = max(staying[k], 0.0) if p == stays else chances[h * by_row, p, k]
                factors[at, k] = factor
                staying[k] -= factor
                mass += factor * (weights[h, k] if kinds > 1 else total)
            if mass > LEAST_WEIGHT / 100:
                code = plain[h]
                for i in range(0 if p == stays else len(set_aspects)):
                    j = set_aspects[i]
                    if patches[p, j] != KEEP:
                        code += keys[j] * (np.int64(patches[p, j]) - states[h, j])
                source[at], taken[at], codes[at], masses[at] = h, p, code, mass
                b += 1
    firsts, _, target = heaviest(codes[:b], masses[:b], cap)
    kept = np.empty((len(firsts), states.shape[1]), np.int16)
    for i in range(len(firsts)):
        row, p = np.uint64(source[firsts[i]]), taken[firsts[i]]
        for j in range(states.shape[1]):
            kept[i, j] = states[row, j]
        for n in range(0 if p == stays else len(set_aspects)):
            if patches[p, set_aspects[n]] != KEEP:
                kept[i, set_aspects[n]] = patches[p, set_aspects[n]]
    source, factors = source[:b].copy(), factors[:b].copy()
    return kept, carry(weights, source, target, factors, len(kept)), source, target, factors


@compiled
def carry(weights: Floats, source: Ints, target: Ints, factors: Floats, count: int) -> Floats:
    """The weights of `count` hypotheses after each branch has brought its part. They sum to 1."""
    result = np.zeros((count, weights.shape[1]))
    for b in range(len(source)):
        if source[b] >= 0 and target[b] >= 0:
            old, new = np.uint64(source[b]), np.uint64(target[b])
            if factors.shape[1] > 1:
                for k in range(weights.shape[1]):
                    result[new, k] += weights[old, k] * factors[b, k]
            else:
                factor = factors[b, 0]
                for k in range(weights.shape[1]):
                    result[new, k] += weights[old, k] * factor
    flat, total = result.ravel(), 0.0
    for i in range(len(flat)):
        total += flat[i]
    for i in range(len(flat)):
        flat[i] *= 1 / total
    return result


@compiled
def any_wrong(states: States, truth: States, aspects: Ints) -> bool:
    for j in aspects:
        for h in range(len(states)):
            if states[h, j] != truth[j]:
                return True
    return False


@compiled
def listed(states: States, truth: States, offsets: Ints) -> tuple[States, Ints]:
    """States that the task understands, and how often each held "something else".

    In a hypothesis that is the value just past an aspect's last. The truth takes its place.
    """
    plain, counts = states.copy(), np.zeros(len(states), np.int64)
    for j in range(len(truth)):
        size = offsets[j + 1] - offsets[j]
        for h in range(len(states)):
            if states[h, j] == size:
                plain[h, j] = truth[j]
                counts[h] += 1
    return plain, counts


@compiled
def pressed(
    rules: Rules, states: States, plain: States, fixed: Bools, action: int
) -> tuple[States, Floats]:
    """The hypotheses after her press, and [hypothesis, 1, 1]: 1 if she thought it impossible."""
    after, _, expected = outcomes(rules, plain, np.full(1, action), 0.0)
    surprised = np.empty((len(states), 1, 1))
    for h in range(len(states)):
        surprised[h, 0, 0] = not expected[0, h]
        for j in range(len(fixed)):
            if fixed[j]:
                after[0, h, j] = states[h, j]
    return after[0], surprised


@compiled
def weighed(weights: Floats, factors: Floats, least_kind: float) -> tuple[Floats, Ints, float]:
    """Bayes' rule: the new weights, their rows, and the chance of the evidence.

    The `factors` of a kind that would fall under `least_kind` are raised, in place.
    """
    by_kind, rows = np.zeros(weights.shape[1]), np.arange(len(weights))
    for h in range(len(weights)):
        for k in range(len(by_kind)):
            by_kind[k] += weights[h, k] * factors[h, k]
    chance = by_kind.sum()
    for k in range(len(by_kind)):
        lift = least_kind * chance / max(by_kind[k], 1e-100)
        if lift > 1:
            for h in range(len(weights)):
                factors[h, k] *= lift
    return carry(weights, rows, rows, factors, len(rows)), rows, chance
