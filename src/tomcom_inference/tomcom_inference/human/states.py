"""The sets of world states on which beliefs are scored."""

from math import prod

import numpy as np

from tomcom_tasks.model.arrays import Floats, Ints, States, compiled
from tomcom_tasks.model.task import Task

# However many combinations the fixed aspects have, the changing ones get this many.
CHANGING_SETTINGS = 8


def likely_states(task: Task, belief: Floats, truth: States, limit: int) -> tuple[States, Ints]:
    """At most `limit` states, and the aspects in which they may differ from the truth.

    The combinations of fixed aspects are crossed with the likeliest settings of the others.
    Sampling instead would often miss a rare false belief, which is the one that matters.
    """
    free = np.flatnonzero(task.matters(truth) & ~task.known)
    fixed, changing = free[task.fixed[free]], free[~task.fixed[free]]
    reserved = min(CHANGING_SETTINGS, prod(len(task.aspects[j].values) for j in changing))
    of_fixed = _likeliest(belief, task.offsets, fixed, max(1, limit // reserved))
    of_changing = _likeliest(belief, task.offsets, changing, limit // len(of_fixed))
    states = np.tile(truth, (len(of_fixed), len(of_changing), 1))
    states[:, :, fixed] = of_fixed[:, None]
    states[:, :, changing] = of_changing
    return states.reshape(-1, len(truth)), free


@compiled
def _likeliest(belief: Floats, offsets: Ints, aspects: Ints, count: int) -> States:
    """[combination, aspect]: the `count` likeliest. A beam search is exact for a product."""
    combinations, chances = np.zeros((1, len(aspects)), np.int16), np.ones(1)
    for column, j in enumerate(aspects):
        size = offsets[j + 1] - offsets[j]
        crossed = np.empty(len(chances) * size)
        for entry in range(len(crossed)):
            crossed[entry] = chances[entry // size] * belief[offsets[j] + entry % size]
        best = np.argsort(-crossed, kind="mergesort")[:count]
        combinations, chances = combinations[best // size], crossed[best]
        for row in range(len(best)):
            combinations[row, column] = best[row] % size
    return combinations


@compiled
def state_shares(beliefs: Floats, offsets: Ints, states: States, aspects: Ints) -> Floats:
    """[belief, state]: p(state | factored belief) over `aspects`, normalised on these states."""
    # Beliefs run along the inner axis, so that the loops are vectorised.
    by_entry, shares = beliefs.T.copy(), np.ones((len(states), len(beliefs)))
    totals = np.zeros(len(beliefs))
    for k in range(len(states)):
        for j in aspects:
            entry = np.uint64(offsets[j] + states[k, j])
            for i in range(len(beliefs)):
                shares[k, i] *= by_entry[entry, i]
        for i in range(len(beliefs)):
            shares[k, i] = max(shares[k, i], 1e-300)
            totals[i] += shares[k, i]
    result = np.empty((len(beliefs), len(states)))
    for i in range(len(beliefs)):
        for k in range(len(states)):
            result[i, k] = shares[k, i] / totals[i]
    return result
