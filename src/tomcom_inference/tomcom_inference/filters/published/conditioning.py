"""A factored belief passed through one rule: multiplied out, updated and marginalised.

A rule's cases never overlap, and each is a product of tests on single aspects. So the joint
belief is never built: the result is a mixture of factored beliefs, one for each outcome.
"""

from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Floats, Ints, compiled
from tomcom_tasks.model.rules import Rules


class Update(NamedTuple):
    """Weigh each state by the case that it fits, then apply that case's outcomes."""

    rules: Rules
    first: int  # the number of the rule's first case
    weights: Floats  # [case - first]
    otherwise: float  # the weight where no case fits


@compiled
def _mixture(belief: Floats, offsets: Ints, update: Update) -> tuple[Ints, Floats, Floats, Floats]:
    """The mixture's outcomes and shares, and each part before and after its effects.

    Part 0 is the whole belief at the weight `otherwise`. A case adds the difference to its own
    weight, so shares may be negative.
    """
    rules, first, weights, otherwise = update
    most = 1 + rules.first_outcome[first + len(weights)] - rules.first_outcome[first]
    cases, outcomes, shares = np.full(most, -1), np.full(most, -1), np.zeros(most)
    shares[0], count = otherwise, 1
    for case in range(first, first + len(weights)):
        share = weights[case - first] - otherwise
        for test in range(rules.first_test[case], rules.first_test[case + 1]):
            if share != 0.0:
                share *= _mass(belief, offsets, rules, test)
        for outcome in range(rules.first_outcome[case], rules.first_outcome[case + 1]):
            if share * rules.chance[outcome] != 0.0:
                cases[count], outcomes[count] = case, outcome
                shares[count] = share * rules.chance[outcome]
                count += 1
    before = np.empty((count, len(belief)))
    after = np.empty((count, len(belief)))
    for part in range(count):
        _apply_case(belief, offsets, rules, cases[part], outcomes[part], before[part], after[part])
    return outcomes[:count], shares[:count] / shares.sum(), before, after


@compiled
def _mass(belief: Floats, offsets: Ints, rules: Rules, test: int) -> float:
    j, allows = rules.test_aspect[test], rules.test_allows[test]
    mass = 0.0
    for value in range(offsets[j + 1] - offsets[j]):
        mass += belief[offsets[j] + value] * allows[value]
    return mass


@compiled
def _apply_case(
    belief: Floats,
    offsets: Ints,
    rules: Rules,
    case: int,
    outcome: int,
    before: Floats,
    after: Floats,
) -> None:
    for entry in range(len(belief)):
        before[entry] = after[entry] = belief[entry]
    if case < 0:
        return
    for test in range(rules.first_test[case], rules.first_test[case + 1]):
        j, mass = rules.test_aspect[test], _mass(belief, offsets, rules, test)
        for entry in range(offsets[j], offsets[j + 1]):
            before[entry] *= rules.test_allows[test, entry - offsets[j]] / mass
            after[entry] = before[entry]
    for effect in range(rules.first_effect[outcome], rules.first_effect[outcome + 1]):
        target, source = rules.effect_target[effect], rules.effect_source[effect]
        after[offsets[target] : offsets[target + 1]] = 0.0
        for value in range(offsets[source + 1] - offsets[source]):
            entry = offsets[target] + rules.effect_table[effect, value]
            after[entry] += before[offsets[source] + value]


@compiled
def apply_update(beliefs: Floats, offsets: Ints, update: Update) -> Floats:
    """[belief, entry]: the marginals of each belief after the update."""
    result = np.zeros_like(beliefs)
    for i in range(len(beliefs)):
        _, shares, _, after = _mixture(beliefs[i], offsets, update)
        for part in range(len(shares)):
            for entry in range(beliefs.shape[1]):
                result[i, entry] += shares[part] * after[part, entry]
    return result


@compiled
def update_jacobian(
    belief: Floats, offsets: Ints, update: Update, rows: Ints, columns: Ints
) -> Floats:
    """[row, column]: d belief after[rows] / d log belief before[columns].

    It is the covariance between "had value u before" and "has value v after".
    """
    rules = update.rules
    outcomes, shares, before, after = _mixture(belief, offsets, update)
    before, after = before[:, columns], after[:, rows]
    aspect_of_row = np.searchsorted(offsets, rows, side="right") - 1
    first_column = np.searchsorted(columns, offsets)  # of each aspect, as columns are sorted
    joint = np.zeros((len(rows), len(columns)))
    for part, outcome in enumerate(outcomes):
        effects = np.full(len(offsets), -1)
        if outcome >= 0:
            for e in range(rules.first_effect[outcome], rules.first_effect[outcome + 1]):
                effects[rules.effect_target[e]] = e
        for r, j in enumerate(aspect_of_row):
            effect, share = effects[j], shares[part]
            source = rules.effect_source[effect] if effect >= 0 else j
            # Within a part, the new value is independent of all but its source.
            for c in range(len(columns)):
                joint[r, c] += share * after[part, r] * before[part, c]
            for c in range(first_column[source], first_column[source + 1]):
                value = columns[c] - offsets[source]
                becomes = rules.effect_table[effect, value] if effect >= 0 else value
                leads_there = offsets[j] + becomes == rows[r]
                joint[r, c] += share * (leads_there - after[part, r]) * before[part, c]
    return joint - np.outer(shares @ after, shares @ before)
