"""The events that plans foresee: those that an action sets off, and that are no new work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats, Ints, States
from tomcom_tasks.model.rules import Rules, apply, match_all

MOST_IN_A_ROW = 50  # events that `settle` follows


@dataclass(frozen=True)
class ValuesByEvents:
    """Values for each number of events that may still happen. The last also stand for more."""

    layers: Sequence[Callable[[States], Floats]]

    def __call__(self, states: States) -> Floats:
        return self.layers[-1](states)


def planned_events(events: Rules, goal: Rules, start: States) -> Ints:
    """The numbers of the events that are no new work.

    New work fits at the start, or waits for a value that the goal asks for and takes it away.
    Events with the same condition are one draw, so all of them are new work if one is.
    """
    conditions = [_condition(events, case) for case in range(len(events.result))]
    wanted = list(zip(goal.test_aspect.tolist(), goal.test_allows, strict=True))
    fits = match_all(events, start[None])[0] >= 0
    keys = [frozenset((j, each.tobytes()) for j, each in tests.items()) for tests in conditions]
    new_work = {
        key
        for case, (key, tests) in enumerate(zip(keys, conditions, strict=True))
        if fits[case] or _reopens(events, case, tests, wanted)
    }
    return np.array([case for case, key in enumerate(keys) if key not in new_work], np.int64)


def _condition(events: Rules, case: int) -> dict[int, Bools]:
    tests = slice(*events.first_test[case : case + 2])
    return dict(zip(events.test_aspect[tests].tolist(), events.test_allows[tests], strict=True))


def _reopens(
    events: Rules, case: int, tests: dict[int, Bools], wanted: list[tuple[int, Bools]]
) -> bool:
    for effect in range(*events.first_effect[events.first_outcome[case : case + 2]]):
        target, source = int(events.effect_target[effect]), int(events.effect_source[effect])
        for allows in (allows for aspect, allows in wanted if aspect == target in tests):
            before = tests[target] & allows
            sources = before if source == target else tests.get(source, np.ones_like(before))
            if before.any() and not allows[events.effect_table[effect, sources]].all():
                return True
    return False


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
