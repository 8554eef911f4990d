"""The person's choice rule, compiled: from a belief to the chance of each action."""

from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats, compiled


class ChoiceRule(NamedTuple):
    rationality: float
    lapse: float
    percepts: int  # how many she tells apart after a first action; 1 at depth 1
    seconds: int  # how many second actions she weighs; 1 at depth 1


@compiled
def choose_all(rule: ChoiceRule, sums: Floats, offered: Bools, habit: Floats) -> Floats:
    """[belief, action]: her softmax with lapses, from each one's average of `HumanModel.terms`."""
    rationality, lapse, percepts, seconds = rule
    lit = np.flatnonzero(offered).view(np.uint64)
    # Beliefs run along the inner axis, so that the processor works on several at once.
    count = len(sums)
    odds, highest, totals = np.zeros((len(lit), count)), np.full(count, -np.inf), np.zeros(count)
    for n, a in enumerate(lit):
        for y in range(percepts):
            first = np.uint64((np.int64(a) * percepts + y) * seconds)
            for i in range(count):
                best = sums[i, first]
                for f in range(1, seconds):
                    best = max(best, sums[i, first + np.uint64(f)])
                odds[n, i] += best
        for i in range(count):
            odds[n, i] = rationality * odds[n, i] + habit[a]
            highest[i] = max(highest[i], odds[n, i])
    for n in range(len(lit)):
        gap, power = 0.0, 1.0  # neighbouring beliefs often value an action alike
        for i in range(count):
            if odds[n, i] - highest[i] != gap:
                gap = odds[n, i] - highest[i]
                power = np.exp(gap)
            odds[n, i] = power
            totals[i] += power
    chances = np.zeros((count, len(offered)))
    for i in range(count):
        scale, slip = (1.0 - lapse) / totals[i] if len(lit) else 0.0, lapse / max(len(lit), 1)
        for n in range(len(lit)):
            chances[i, lit[n]] = scale * odds[n, i] + slip
    return chances
