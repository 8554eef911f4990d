"""Which of the bank's hypotheses a sense contradicts, and what she might believe instead."""

from typing import NamedTuple

import numpy as np

from tomcom_inference.filters.bank.transitions import KEEP, listed
from tomcom_inference.human.model import FLOOR
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.rules import Rules, match


class Percept(NamedTuple):
    truth: States
    readings: Ints  # [sense]
    exposed: Bools  # [aspect, sense]: it contradicts every false value, so "something else" too


@compiled
def _readings(rules: Rules, states: States) -> Ints:
    readings = match(rules, states, 0, len(rules.first_case) - 1)
    for k in range(len(readings)):
        for s in range(readings.shape[1]):
            readings[k, s] = rules.result[readings[k, s]] if readings[k, s] >= 0 else 0
    return readings


@compiled
def perceive(
    rules: Rules, right: Floats, offsets: Ints, truth: States, questions: Bools, fits: Floats
) -> tuple[Ints, Bools, Floats]:
    """The rest of a `Percept`, and `fits[aspect, value]` lowered to how well each value fits it."""
    readings = _readings(rules, truth.reshape(1, -1))[0]
    exposed, fits = np.zeros((len(truth), len(right)), np.bool_), fits.copy()
    for j in range(len(truth)):
        if not questions[j]:
            continue
        size = offsets[j + 1] - offsets[j]
        varied, fit = np.empty((size, len(truth)), np.int16), np.ones(size + 1)
        for value in range(size):
            for i in range(len(truth)):
                varied[value, i] = value if i == j else truth[i]
        theirs = _readings(rules, varied)
        for s in range(len(right)):
            misfits = 0
            for value in range(size):
                if theirs[value, s] != readings[s]:
                    fit[value] *= 1 - right[s]
                    misfits += 1
            if misfits == max(size - 1, 1):
                exposed[j, s] = True
                fit[size] *= 1 - right[s]
        for value in range(size + 1):
            # The worst fit and not a product: seeing the same thing again is no news.
            fits[j, value] = min(fits[j, value], max(fit[value], FLOOR))
    return readings, exposed, fits


@compiled
def contradicted(rules: Rules, offsets: Ints, percept: Percept, states: States) -> Bools:
    """[sense, state]."""
    plain, unlisted = listed(states, percept.truth, offsets)
    expected = _readings(rules, plain)
    differs = np.empty((expected.shape[1], len(states)), np.bool_)
    for s in range(len(differs)):
        for h in range(len(states)):
            differs[s, h] = expected[h, s] != percept.readings[s]
            for j in range(states.shape[1] if unlisted[h] else 0):
                differs[s, h] |= percept.exposed[j, s] and plain[h, j] != states[h, j]
    return differs


@compiled
def patched(states: States, rows: Ints, patches: States) -> States:
    """Each of these rows with each patch."""
    options = np.empty((len(rows) * len(patches), states.shape[1]), np.int16)
    for i in range(len(options)):
        row, p = rows[i // len(patches)], i % len(patches)
        for j in range(states.shape[1]):
            options[i, j] = states[row, j] if patches[p, j] == KEEP else patches[p, j]
    return options


@compiled
def revisions(count: int, rows: Ints, misfits: Bools, appeal: Floats, chance: float) -> Floats:
    """[hypothesis, patch, 1]: `rows` share the `chance` among the patches that fit, by appeal.

    `misfits` is for the states of `patched`. The first patch is always open to her.
    """
    chances = np.zeros((count, len(appeal), 1))
    for i, row in enumerate(rows):
        total = 0.0
        for p in range(len(appeal)):
            if p == 0 or not misfits[i * len(appeal) + p]:
                chances[row, p, 0] = appeal[p]
                total += appeal[p]
        for p in range(len(appeal)):
            chances[row, p, 0] *= chance / total
    return chances
