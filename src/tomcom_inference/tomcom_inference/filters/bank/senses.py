"""What her senses read, and which hypotheses that contradicts. Compiled."""

from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.bank.transitions import as_listed
from tomcom_inference.human.model import FLOOR
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.rules import Rules, match


class Percept(NamedTuple):
    truth: States
    readings: Ints  # [sense]
    # [aspect, sense]: the reading refutes every listed false value, and so "something else" too.
    identified: Bools


@compiled
def _readings(rules: Rules, states: States) -> Ints:
    readings = match(rules, states, 0, len(rules.first_case) - 1)
    for k in range(len(readings)):
        for s in range(readings.shape[1]):
            readings[k, s] = rules.result[readings[k, s]] if readings[k, s] >= 0 else 0
    return readings


@compiled
def perceive(
    rules: Rules, reliability: Floats, offsets: Ints, truth: States, uncertain: Bools, fits: Floats
) -> tuple[Ints, Bools, Floats]:
    """The rest of a `Percept`, and a copy of `fits[aspect, value]` that takes it into account.

    For the `uncertain` aspects, a fit is at most p(readings | that value, all else true).
    """
    readings = _readings(rules, truth.reshape(1, -1))[0]
    identified, fits = np.zeros((len(truth), len(reliability)), np.bool_), fits.copy()
    for j in range(len(truth)):
        if not uncertain[j]:
            continue
        size = offsets[j + 1] - offsets[j]
        varied, fit = np.empty((size, len(truth)), np.int16), np.ones(size + 1)
        for value in range(size):
            for i in range(len(truth)):
                varied[value, i] = value if i == j else truth[i]
        expected = _readings(rules, varied)
        for s in range(len(reliability)):
            refuted = 0
            for value in range(size):
                if expected[value, s] != readings[s]:
                    fit[value] *= 1 - reliability[s]
                    refuted += 1
            if refuted == max(size - 1, 1):
                identified[j, s] = True
                fit[size] *= 1 - reliability[s]
        for value in range(size + 1):
            # A minimum and not a product, since a repeated reading is no new evidence.
            fits[j, value] = min(fits[j, value], max(fit[value], FLOOR))
    return readings, identified, fits


@compiled
def contradicted(rules: Rules, offsets: Ints, percept: Percept, states: States) -> Bools:
    """`BeliefRevision.contradicted`."""
    listed, unlisted = as_listed(states, percept.truth, offsets)
    expected = _readings(rules, listed)
    differs = np.empty((expected.shape[1], len(states)), np.bool_)
    for s in range(len(differs)):
        for h in range(len(states)):
            differs[s, h] = expected[h, s] != percept.readings[s]
            for j in range(states.shape[1] if unlisted[h] else 0):
                differs[s, h] |= percept.identified[j, s] & (
                    states[h, j] == offsets[j + 1] - offsets[j]
                )
    return differs
