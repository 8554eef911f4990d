"""The bank's prediction and conditioning steps. Compiled.

A *patch* is a row like a state: it holds a new value for some aspects, and `KEEP` for the others.
"""

from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.bank.merging import (
    LEAST_WEIGHT,
    hash_states,
    merge_and_prune,
    rows_of,
)
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.gambles import Expected
from tomcom_tasks.model.rules import Rules

KEEP = -1


class Transition(NamedTuple):
    """One step of a factor, as a sparse linear map on weights [hypothesis, type]."""

    factor: int
    rows: int  # how many old hypotheses there are
    source: Ints  # [branch]
    target: Ints  # [branch]; -1 where it was pruned
    factors: Floats  # [branch, type], or [branch, 1] where the type makes no difference

    def backward(self, message: Floats) -> Floats:
        """The backward message p(later choices | hypothesis, type), one step earlier. Rescaled."""
        return propagate(message, self.target, self.source, self.factors, self.rows)


class Split:
    """The step in which every factor begins as a copy of factor 0."""


@compiled
def truth_patch(aspects: Ints, truth: States) -> States:
    """[1, aspect]: the patch with which she learns the truth about these aspects."""
    patch = np.full((1, len(truth)), KEEP, np.int16)
    for j in aspects:
        patch[0, j] = truth[j]
    return patch


@compiled
def patched(states: States, rows: Ints, patches: States) -> States:
    """[row * patch, aspect]: each of these rows with each patch applied."""
    result = np.empty((len(rows) * len(patches), states.shape[1]), np.int16)
    for i in range(len(result)):
        row, p = rows[i // len(patches)], i % len(patches)
        for j in range(states.shape[1]):
            result[i, j] = states[row, j] if patches[p, j] == KEEP else patches[p, j]
    return result


@compiled
def with_truth(states: States, mask: Bools, truth: States) -> States:
    """A copy in which the aspects of the mask have their true values."""
    result = states.copy()
    for j in range(len(mask)):
        for h in range(len(states) if mask[j] else 0):
            result[h, j] = truth[j]
    return result


@compiled
def branch(
    states: States, weights: Floats, patches: States, chances: Floats, keys: Ints, cap: int
) -> tuple[States, Floats, Ints, Ints, Floats]:
    """Predict: each hypothesis takes on one of `patches`, or else stays. Then merge and prune.

    `chances` is p(patch | hypothesis, type), as [hypothesis or 1, patch, type or 1]. Returns the
    new states and weights, and then the arrays of the `Transition`.
    """
    by_row, types, stays = int(len(chances) > 1), chances.shape[2], len(patches)
    most = len(states) * (1 + stays)
    source, patch_of = np.empty(most, np.int64), np.empty(most, np.int64)
    hashes, masses, factors = np.empty(most, np.int64), np.empty(most), np.empty((most, types))
    unpatched, staying, b = hash_states(states, keys), np.empty(types), 0
    set_aspects = np.flatnonzero((patches != KEEP).sum(axis=0)).view(np.uint64)
    for h in range(len(states)):
        total = 0.0
        for k in range(weights.shape[1]):
            total += weights[h, k]
        for k in range(types):
            staying[k] = 1.0
        for p in range(stays + 1):
            mass, at = 0.0, np.uint64(b)
            for k in range(types):
                factor = max(staying[k], 0.0) if p == stays else chances[h * by_row, p, k]
                factors[at, k] = factor
                staying[k] -= factor
                mass += factor * (weights[h, k] if types > 1 else total)
            if mass > LEAST_WEIGHT / 100:
                key = unpatched[h]
                for i in range(0 if p == stays else len(set_aspects)):
                    j = set_aspects[i]
                    if patches[p, j] != KEEP:
                        key += keys[j] * (np.int64(patches[p, j]) - states[h, j])
                source[at], patch_of[at], hashes[at], masses[at] = h, p, key, mass
                b += 1
    firsts, _, target = merge_and_prune(hashes[:b], masses[:b], cap)
    kept = np.empty((len(firsts), states.shape[1]), np.int16)
    for i in range(len(firsts)):
        row, p = np.uint64(source[firsts[i]]), patch_of[firsts[i]]
        for j in range(states.shape[1]):
            kept[i, j] = states[row, j]
        for n in range(0 if p == stays else len(set_aspects)):
            if patches[p, set_aspects[n]] != KEEP:
                kept[i, set_aspects[n]] = patches[p, set_aspects[n]]
    source, factors = source[:b].copy(), factors[:b].copy()
    return kept, propagate(weights, source, target, factors, len(kept)), source, target, factors


@compiled
def propagate(weights: Floats, source: Ints, target: Ints, factors: Floats, count: int) -> Floats:
    """[count, type]: the sum of weights[source] * factors at each target, normalised."""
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
def as_listed(states: States, truth: States, offsets: Ints) -> tuple[States, Ints]:
    """The states with the truth in place of "something else", and [state]: in how many places.

    A hypothesis holds "something else" as the value after an aspect's last, which no rule knows.
    The value after that is "does not know". It becomes the truth too, but is not counted.
    """
    listed, counts = states.copy(), np.zeros(len(states), np.int64)
    for j in range(len(truth)):
        size = offsets[j + 1] - offsets[j]
        for h in range(len(states)):
            if states[h, j] >= size:
                listed[h, j] = truth[j]
                counts[h] += states[h, j] == size
    return listed, counts


@compiled
def as_held(states: States, truth: States, sizes: States) -> States:
    """As `as_listed`, but a held state where she does not know."""
    held = np.empty_like(states)
    for h in range(len(states)):
        for j in range(len(truth)):
            held[h, j] = truth[j] if states[h, j] == sizes[j] else min(states[h, j], sizes[j])
    return held


@compiled
def any_unknown(states: States, sizes: States) -> bool:
    """Whether any of these hypotheses does not know something."""
    found = False
    for h in range(len(states)):
        for j in range(len(sizes)):
            found |= states[h, j] > sizes[j]
    return found


@compiled
def follow_press(
    states: States,
    weights: Floats,
    expected: Expected,
    kept: Bools,
    sizes: States,
    patch: States,
    keys: Ints,
    cap: int,
) -> tuple[States, Floats, Ints, Ints, Floats]:
    """As `branch`, for her press: each hypothesis becomes the outcomes that she expects.

    These are held states. The aspects of `kept` stay, unless she finds them out. Where she thought
    the press impossible, the patch applies.
    """
    source, chances, after, offered = expected
    after, masses = after.copy(), np.empty(len(source))
    for b, h in enumerate(source):
        total = 0.0
        for k in range(weights.shape[1]):
            total += weights[h, k]
        masses[b] = chances[b] * total
        for j in range(len(kept)):
            if not offered[h] and patch[0, j] != KEEP:
                after[b, j] = patch[0, j]
            elif after[b, j] == sizes[j] or (kept[j] and states[h, j] <= sizes[j]):
                after[b, j] = states[h, j]
    firsts, _, target = merge_and_prune(hash_states(after, keys), masses, cap)
    factors = chances.reshape(-1, 1)
    moved = propagate(weights, source, target, factors, len(firsts))
    return rows_of(after, firsts), moved, source, target, factors


@compiled
def involved(rules: Rules, action: int, known: Bools, truth: States) -> Bools:
    """[aspect]: whether the action reads or sets it, in a case that the `known` aspects allow."""
    mask = np.zeros(len(known), np.bool_)
    for case in range(rules.first_case[action], rules.first_case[action + 1]):
        begin, end, possible = rules.first_test[case], rules.first_test[case + 1], True
        for test in range(begin, end):
            j = rules.test_aspect[test]
            possible &= not known[j] or rules.test_allows[test, truth[j]]
        if possible:
            for test in range(begin, end):
                mask[rules.test_aspect[test]] = True
            first, last = rules.first_outcome[case], rules.first_outcome[case + 1]
            for effect in range(rules.first_effect[first], rules.first_effect[last]):
                mask[rules.effect_target[effect]] = mask[rules.effect_source[effect]] = True
    return mask


@compiled
def condition_on(weights: Floats, likelihood: Floats, floor: float) -> tuple[Floats, Ints, float]:
    """Bayes' rule on [hypothesis, type]: the posterior, its rows, and the marginal likelihood.

    The likelihood of a type whose probability would fall under `floor` is raised, in place.
    """
    by_type, rows = np.zeros(weights.shape[1]), np.arange(len(weights))
    for h in range(len(weights)):
        for k in range(len(by_type)):
            by_type[k] += weights[h, k] * likelihood[h, k]
    chance = by_type.sum()
    for k in range(len(by_type)):
        lift = floor * chance / max(by_type[k], 1e-100)
        if lift > 1:
            for h in range(len(weights)):
                likelihood[h, k] *= lift
    return propagate(weights, rows, rows, likelihood, len(rows)), rows, chance
