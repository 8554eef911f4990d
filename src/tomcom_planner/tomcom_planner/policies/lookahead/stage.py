"""One stage of the search: her choice in one true state, and its expected return. Compiled.

An `outcome` holds p(action) in row 0, and p(action, she has group d wrong) in row 1 + d.
`caps[group]` is the expected cost of correcting the group by hints.
"""

from typing import NamedTuple

import numpy as np

from tomcom_inference.human.choice import ChoiceRule, action_chances
from tomcom_tasks.model.arrays import Bools, Floats, Ints, compiled


class Stage(NamedTuple):
    """One true state. Only its offered actions are kept, and they are numbered anew."""

    rule: ChoiceRule
    terms: Floats  # [believed state, column]: the terms, then "has the group wrong", then a 1
    offered: Bools  # [action]: all true
    habit: Floats  # [action]


@compiled
def choose_unsure(
    stage: Stage, shares: Floats, likelihood: Floats, rows: Ints
) -> tuple[Floats, Floats]:
    """`choose`, where belief i gives `rows[k]` the weight `shares[i, k] * likelihood[k]`."""
    terms = stage.terms
    weighted = np.empty((len(rows), terms.shape[1]))
    for k in range(len(rows)):
        # An unsigned index spares the check for a negative one.
        row, weight = np.uint64(rows[k]), likelihood[k]
        for f in range(terms.shape[1]):
            weighted[k, f] = weight * terms[row, f]
    means = np.dot(shares, weighted)
    for i in range(len(means)):
        scale = 1 / means[i, -1]
        for f in range(means.shape[1]):
            means[i, f] *= scale
    return choose(stage, means)


@compiled
def choose(stage: Stage, means: Floats) -> tuple[Floats, Floats]:
    """p(action | belief) and p(group wrong | belief), from each belief's mean of the terms."""
    rule, _, offered, habit = stage
    first_group = len(offered) * rule.percepts * rule.second_actions
    return action_chances(rule, means, offered, habit), means[:, first_group:-1].copy()


@compiled
def accumulate(
    weights: Floats, rows: Ints, chances: Floats, wrong: Floats, outcome: Floats
) -> None:
    """Add to `outcome` each belief i, with `weights[i]` and `rows[i]` of `chances` and `wrong`."""
    for i in range(len(weights)):
        row = np.uint64(rows[i])
        for d in range(len(outcome)):
            weight = weights[i] * (wrong[row, d - 1] if d else 1.0)
            if weight > 0.0:
                for a in range(chances.shape[1]):
                    outcome[d, a] += weight * chances[row, a]


@compiled
def expected_return(
    outcome: Floats, loss: Floats, ends: Floats, debt: float, caps: Floats
) -> float:
    """Minus her action's loss and the leaf's cost: a wrong group's debt, or its cap if less."""
    total = 0.0
    for a in range(len(loss)):
        total -= outcome[0, a] * loss[a]
        for d in range(len(caps)):
            total -= (1 - ends[a]) * min(caps[d] * outcome[0, a], debt * outcome[1 + d, a])
    return total


@compiled
def bound_leaf(
    weights: Floats, rows: Ints, wrong: Floats, debt: float, caps: Floats, least: Floats
) -> None:
    """Add to `least[group]` a lower bound on the leaf's cost: its cost if her belief were known."""
    for d in range(len(caps)):
        for i in range(len(weights)):
            least[d] += weights[i] * min(caps[d], debt * wrong[np.uint64(rows[i]), d])
