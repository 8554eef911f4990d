"""Dividing the aspects into factors, which the bank takes to be independent given her type.

Factor 0 holds the joint distribution of her type and of every aspect that is in no other factor.
Until the bank splits, it is the only one.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.bank.merging import distinct, hash_keys
from tomcom_inference.filters.interface import Factors
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.rules import Rules
from tomcom_tasks.model.task import Task

MOST_COMBINATIONS = 32  # of the values of a factor's aspects, unless it has only one


class Factor(NamedTuple):
    states: States  # [hypothesis, aspect]; the rows differ only in the factor's own aspects
    # [hypothesis, type]. In factor 0 it is their joint probability. In any other, only the
    # proportions within a column count.
    weights: Floats


def partition(task: Task, priors: Mapping[int, Floats]) -> Ints:
    """[aspect]: its factor, or 0 if she cannot have it wrong. `priors` are `BeliefRevision`'s."""
    counts = np.diff(task.offsets)
    sizes = np.where(task.fixed | task.known, 1, counts)
    for j in priors:
        sizes[j] = 1 if task.known[j] else len(priors[j])
    return _partition(task, tuple(sizes.tolist()))


@lru_cache(maxsize=16)
def _partition(task: Task, sizes: tuple[int, ...]) -> Ints:
    """Join the aspects that act together, as far as they fit. A rule goes with what it sets."""
    leader, combinations = list(range(len(sizes))), list(sizes)

    def find(j: int) -> int:
        while leader[j] != j:
            j = leader[j]
        return j

    def join(aspects: list[int], among: Bools) -> None:
        hidden = [j for j in aspects if sizes[j] > 1]
        for j in hidden[1:]:
            a, b = find(hidden[0]), find(j)
            if among[j] and a != b and combinations[a] * combinations[b] <= MOST_COMBINATIONS:
                leader[b] = a
                combinations[a] *= combinations[b]

    anything = np.ones(len(sizes), np.bool_)
    for hint in task.hints:
        join(hint.aspects.tolist(), anything)
    cases = [*_cases(task.action_rules), *(([], s.aspects.tolist()) for s in task.senses)]
    cases.sort(key=lambda case: all(sizes[j] == 1 for j in case[0]))
    for among in (task.fixed, anything):
        for changed, read in cases:
            join([*changed, *sorted(read, key=lambda j: not task.fixed[j])], among)
    leaders = [find(j) if size > 1 else -1 for j, size in enumerate(sizes)]
    return np.unique([-1, *leaders], return_inverse=True)[1][1:].astype(np.int64)


def _cases(rules: Rules) -> Iterator[tuple[list[int], list[int]]]:
    """For each case: what it sets, and what that depends on. A mere precondition is left out."""
    for first, last in zip(rules.first_case[:-1], rules.first_case[1:], strict=True):
        tests = [
            {(int(rules.test_aspect[t]), rules.test_allows[t].tobytes()) for t in range(*own)}
            for own in zip(*(rules.first_test[first + i : last + i] for i in (0, 1)), strict=True)
        ]
        common = set.intersection(*tests) if tests else set()
        for case, own in enumerate(tests, first):
            effects = slice(*rules.first_effect[rules.first_outcome[case : case + 2]])
            read = {*rules.effect_source[effects].tolist(), *(j for j, _ in own - common)}
            yield rules.effect_target[effects].tolist(), sorted(read)


def stacked(factors: list[Factor], owner: Ints, truth: States) -> tuple[States, Floats, Ints]:
    """The states, weights and `first` of `Hypotheses`."""
    if len(factors) == 1:
        return *factors[0], np.array([0, len(factors[0].states)])
    states, weights = zip(*factors, strict=True)
    first = np.array([0, *accumulate(map(len, states))])
    joined = in_context(np.concatenate(states), first, owner - (owner == 0), truth)
    return joined, aligned(np.concatenate(weights), first), first


@compiled
def in_context(states: States, first: Ints, owner: Ints, context: States) -> States:
    """Each row with the values of `context` for the aspects that its factor does not own."""
    result = np.empty_like(states)
    for f in range(len(first) - 1):
        for h in range(first[f], first[f + 1]):
            for j in range(len(context)):
                result[h, j] = states[h, j] if owner[j] == f else context[j]
    return result


@compiled
def aligned(weights: Floats, first: Ints) -> Floats:
    """[hypothesis, type]: joint probabilities, with factor 0's distribution of types in each."""
    totals, result = np.zeros((len(first) - 1, weights.shape[1])), np.empty_like(weights)
    for f in range(len(totals)):
        for h in range(first[f], first[f + 1]):
            for k in range(weights.shape[1]):
                totals[f, k] += weights[h, k]
    whole = totals[0].sum()
    for f in range(len(totals)):
        for h in range(first[f], first[f + 1]):
            for k in range(weights.shape[1]):
                result[h, k] = weights[h, k] / max(totals[f, k], 1e-300) * totals[0, k] / whole
    return result


def projected(
    states: States, masses: Floats, first: Ints, owner: Ints, parts: Ints, truth: States
) -> Factors:
    """The marginal distribution of each of `parts`, which each lie within a factor of `owner`."""
    return Factors(*_projected(states, masses, first, owner, parts, truth, hash_keys(len(truth))))


@compiled
def _projected(
    states: States, masses: Floats, first: Ints, owner: Ints, parts: Ints, truth: States, keys: Ints
) -> tuple[Ints, Ints, States, Floats]:
    numbers, starts = np.full(len(parts), -1), [0]
    rows, weights = [0][:0], [0.0][:0]
    for part in range(1, parts.max() + 1):
        aspects = np.flatnonzero(parts == part)
        begin, end = first[owner[aspects[0]]], first[owner[aspects[0]] + 1]
        hashes, doubtful = np.zeros(end - begin, np.int64), False
        for h in range(begin, end):
            for j in aspects:
                hashes[h - begin] += keys[j] * states[h, j]
                doubtful |= states[h, j] != truth[j]
        if doubtful:
            firsts, targets = distinct(hashes)
            for h in firsts:
                rows.append(begin + h)
                weights.append(0.0)
            for h in range(begin, end):
                weights[starts[-1] + targets[h - begin]] += masses[h]
            for j in aspects:
                numbers[j] = len(starts) - 1
            starts.append(len(rows))
    new_first = np.array(starts)
    own = in_context(states[np.array(rows)], new_first, numbers, truth)
    return numbers, new_first, own, np.array(weights)
