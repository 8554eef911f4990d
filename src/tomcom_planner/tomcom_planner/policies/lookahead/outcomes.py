"""What she does in one true state of the search, and what that is worth. Compiled."""

from typing import NamedTuple

import numpy as np

from tomcom_inference.human.choice import ChoiceRule, choose_all
from tomcom_tasks.model.arrays import Bools, Floats, Ints, compiled


class Turn(NamedTuple):
    """One true state. Half of the buttons are dark, so actions are counted among the lit ones."""

    rule: ChoiceRule
    terms: Floats  # [state that she may believe, term of a lit action, then debt, then a 1]
    lit: Bools  # all true
    habit: Floats


@compiled
def predict(turn: Turn, shares: Floats, fit: Floats, rows: Ints) -> tuple[Floats, Floats]:
    """For each belief, the chance of each action and of each false belief.

    Belief i gives `rows[k]` the weight `shares[i, k] * fit[k]`.
    """
    terms = turn.terms
    weighed = np.empty((len(rows), terms.shape[1]))
    for k in range(len(rows)):
        # Unsigned, which spares the test for an index from the end.
        row, weight = np.uint64(rows[k]), fit[k]
        for f in range(terms.shape[1]):
            weighed[k, f] = weight * terms[row, f]
    means = np.dot(shares, weighed)
    for i in range(len(means)):
        scale = 1 / means[i, -1]
        for f in range(means.shape[1]):
            means[i, f] *= scale
    return read(turn, means)


@compiled
def read(turn: Turn, means: Floats) -> tuple[Floats, Floats]:
    """`predict`, from each belief's average of the turn's terms."""
    rule, _, lit, habit = turn
    first_debt = len(lit) * rule.percepts * rule.seconds
    return choose_all(rule, means, lit, habit), means[:, first_debt:-1].copy()


@compiled
def add_up(weights: Floats, rows: Ints, chances: Floats, false: Floats, outcome: Floats) -> None:
    """`outcome[0, action]` gains its chance, and `[1 + d]` that together with false belief d.

    Belief i is described by `rows[i]` of `chances` and `false`.
    """
    for i in range(len(weights)):
        row = np.uint64(rows[i])
        for d in range(len(outcome)):
            weight = weights[i] * (false[row, d - 1] if d else 1.0)
            if weight > 0.0:
                for a in range(chances.shape[1]):
                    outcome[d, a] += weight * chances[row, a]


@compiled
def worth(outcome: Floats, loss: Floats, ends: Bools, debt: float, caps: Floats) -> float:
    """Her last action's loss, and the leaf: a false belief costs its debt, or a hint for it."""
    total = 0.0
    for a in range(len(loss)):
        total -= outcome[0, a] * loss[a]
        if not ends[a]:
            for d in range(len(caps)):
                total -= min(caps[d] * outcome[0, a], debt * outcome[1 + d, a])
    return total


@compiled
def least_debts(
    weights: Floats, rows: Ints, false: Floats, debt: float, caps: Floats, least: Floats
) -> None:
    """`least` gains the leaf's charges as if her action showed her belief.

    Knowing less about her belief can only raise them, so this bounds them from below.
    """
    for d in range(len(caps)):
        for i in range(len(weights)):
            least[d] += weights[i] * min(caps[d], debt * false[np.uint64(rows[i]), d])
