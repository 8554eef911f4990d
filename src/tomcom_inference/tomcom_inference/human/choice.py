"""The person's choice rule, compiled: from a belief to the chance of each action."""

from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats, compiled

POWERS = 64  # numbered by the six highest bits of a hash
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # of Fibonacci hashing


class ChoiceRule(NamedTuple):
    rationality: float
    lapse: float
    percepts: int  # how many she can tell apart after a first action; 1 at depth 1
    second_actions: int  # how many she compares after each percept; 1 at depth 1


@compiled
def action_chances(rule: ChoiceRule, terms: Floats, offered: Bools, habit: Floats) -> Floats:
    """[belief, action]: p(action | belief), a softmax over the offered actions, with lapses.

    `terms` is [belief, term]: each belief's expectation of `HumanModel.terms`.
    """
    rationality, lapse, percepts, second_actions = rule
    actions = np.flatnonzero(offered).view(np.uint64)
    # Beliefs run along the inner axis, so that the loops are vectorised.
    count = len(terms)
    odds = np.zeros((len(actions), count))
    highest, totals = np.full(count, -np.inf), np.zeros(count)
    for n, a in enumerate(actions):
        for y in range(percepts):
            first = np.uint64((np.int64(a) * percepts + y) * second_actions)
            for i in range(count):
                best = terms[i, first]
                for f in range(1, second_actions):
                    best = max(best, terms[i, first + np.uint64(f)])
                odds[n, i] += best
        for i in range(count):
            odds[n, i] = rationality * odds[n, i] + habit[a]
            highest[i] = max(highest[i], odds[n, i])
    # A task has few distinct values, so each power is kept in a small hash table.
    gaps, powers = np.zeros(POWERS), np.ones(POWERS)
    for n in range(len(actions)):
        for i in range(count):
            gap = odds[n, i] - highest[i]
            slot = np.float64(gap).view(np.uint64) * SCRAMBLE >> np.uint64(58)
            if gaps[slot] != gap:
                gaps[slot], powers[slot] = gap, np.exp(gap)
            odds[n, i] = powers[slot]
            totals[i] += odds[n, i]
    chances = np.zeros((count, len(offered)))
    for i in range(count):
        scale = (1.0 - lapse) / totals[i] if len(actions) else 0.0
        lapsed = lapse / max(len(actions), 1)
        for n in range(len(actions)):
            chances[i, actions[n]] = scale * odds[n, i] + lapsed
    return chances
