"""What the events that plans foresee do to values and to states."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tomcom_tasks.model.arrays import Floats, Ints, States
from tomcom_tasks.model.rules import Rules, apply, match_all

MOST_IN_A_ROW = 50  # events that `settle` follows


@dataclass(frozen=True)
class ValuesByEvents:
    """Values for each number of events that may still happen. The last also stand for more."""

    layers: Sequence[Callable[[States], Floats]]

    def __call__(self, states: States) -> Floats:
        return self.layers[-1](states)


def settle(events: Rules, planned: Ints, states: States, most: int) -> tuple[Ints, Floats, States]:
    """Where up to `most` planned events may lead: each way's row of `states`, chance and end."""
    rows, chances = np.arange(len(states)), np.ones(len(states))
    for _ in range(min(most, MOST_IN_A_ROW) if len(planned) else 0):
        cases = match_all(events, states)[:, planned]
        if not (counts := (cases >= 0).sum(axis=1)).any():
            break
        # The last column, with the outcome -1, keeps the states in which none fits.
        ways, kinds = np.nonzero(np.column_stack([cases >= 0, counts == 0]))
        outcomes = np.append(events.likeliest[planned], -1)[kinds]
        before, after = states[ways], apply(events, states, ways.copy(), outcomes)
        ends, same = np.unique(np.column_stack([rows[ways], after]), axis=0, return_inverse=True)
        shares, chances = (chances / np.maximum(counts, 1))[ways], np.zeros(len(ends))
        np.add.at(chances, same.ravel(), shares)
        rows, states = ends[:, 0].copy(), np.ascontiguousarray(ends[:, 1:], np.int16)
        if (after == before).all():
            break
    return rows, chances, states
