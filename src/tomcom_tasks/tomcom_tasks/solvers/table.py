"""Value iteration on a table, for tasks whose changing aspects can be enumerated."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.rules import Rules, expand, match_all
from tomcom_tasks.model.task import Task
from tomcom_tasks.solvers.circles import refuse_circle

BATCH = 1 << 20  # the most pairs of a state and an action that are expanded at once
SWEEPS = 32  # before the first search for a circle
MARGIN = 2.0**-46  # the least gain that is no rounding error, as a share of the value


class Numbering:
    """A number for each combination of some aspects' values."""

    def __init__(self, task: Task, aspects: Sequence[int]) -> None:
        sizes = np.diff(task.offsets)
        self._aspects = [j for j in aspects if sizes[j] > 1]
        self._sizes = sizes[self._aspects]
        self.size = int(self._sizes.prod())
        self._strides = np.zeros(len(sizes), np.int64)
        self._strides[self._aspects] = self.size // np.cumprod(self._sizes)

    def index(self, states: States) -> Ints:
        return np.asarray(states @ self._strides)

    def states(self, numbers: Ints, setting: States) -> States:
        """The other aspects are as in `setting`."""
        states = setting[None].repeat(len(numbers), axis=0)
        for j, size in zip(self._aspects, self._sizes, strict=True):
            states[:, j] = numbers // self._strides[j] % size
        return states


class _Choices(NamedTuple):
    """The cases that fit each state, and the state after each of their outcomes."""

    first_case: Ints  # [state]
    case: NDArray[np.int32]
    first_after: Ints  # [state]
    after: NDArray[np.int32]


class TableSpace:
    """The numbered states, as a `bellman.Space`. The other aspects are as in `setting`."""

    def __init__(self, task: Task, numbering: Numbering, setting: States) -> None:
        self._task, self._numbering = task, numbering
        self._states = numbering.states(np.arange(numbering.size), setting)
        self._actions = self._choices(task.action_rules, np.arange(len(task.actions)))
        self._events = self._choices(task.event_rules, task.planned_events)
        self.goal = _set(task.done(self._states))
        self.eventful = _set(np.diff(self._events.first_case) > 0)
        self.has_chance = len(self._actions.after) > len(self._actions.case)

    def constant(self, value: float) -> Floats:
        return np.full(self._numbering.size, value)

    def add(self, f: Floats, g: Floats) -> Floats:
        return f + g

    def maximum(self, f: Floats, g: Floats) -> Floats:
        return np.maximum(f, g)

    def support(self, f: Floats) -> Floats:
        return _set(f > -np.inf)

    def complement(self, f: Floats) -> Floats:
        return _set(f == -np.inf)

    def lowest(self, f: Floats) -> float:
        return float(f.min(where=f > -np.inf, initial=np.inf))

    def exceeds(self, f: Floats, g: Floats) -> bool:
        return bool((f - 8 * MARGIN * np.maximum(32, abs(f)) > g).any())

    def improve(self, values: Floats, active: Floats) -> Floats:
        rules, index, values = self._task.action_rules, self._numbering.index, values.copy()
        arrays = rules.first_outcome, rules.chance, rules.result, active == 0
        for doublings in count():
            before = values.copy()
            if _iterate(values, self._actions, *arrays, sweeps := SWEEPS << doublings):
                break
            rise = np.subtract(values, before, where=before > -np.inf, out=self.constant(0.0))
            if rise.any():
                look_ups = (lambda states: values[index(states)]), (lambda s: active[index(s)])
                refuse_circle(self._task, self._states[rise.argmax()], *look_ups, most=4 * sweeps)
        return values

    def reach(self, seeds: Floats, active: Floats, within: Floats | None = None) -> Floats:
        reached, allowed = seeds == 0, (self.constant(0.0) if within is None else within) == 0
        _spread(reached, self._actions, self._task.action_rules.first_outcome, active == 0, allowed)
        return _set(reached)

    def after_event(self, values: Floats) -> Floats:
        counts = np.diff(self._events.first_case)
        rows = np.repeat(np.arange(len(counts)), counts)
        sums = np.bincount(rows, values[self._events.after], len(counts))
        return np.asarray(sums / np.maximum(counts, 1) + self.eventful)

    def _choices(self, rules: Rules, chosen: Ints) -> _Choices:
        size, step = len(self._states), 1 + BATCH // len(rules.first_case)
        counts = np.zeros((2, size + 1), np.int64)
        cases, afters = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        for start in range(0, size if len(chosen) else 0, step):
            states = self._states[start : start + step]
            fitting = match_all(rules, states)[:, chosen]
            rows = np.nonzero(fitting >= 0)[0].copy()
            places, _, after = expand(rules, states, rows, fitting := fitting[fitting >= 0])
            cases.append(fitting.astype(np.int32))
            afters.append(self._numbering.index(after).astype(np.int32))
            for row, owners in zip(counts, (rows, rows[places]), strict=True):
                row[start + 1 : start + step + 1] = np.bincount(owners, minlength=len(states))
        first_case, first_after = counts.cumsum(axis=1)
        return _Choices(first_case, np.concatenate(cases), first_after, np.concatenate(afters))


def _set(inside: Bools) -> Floats:
    return np.where(inside, 0.0, -np.inf)


@compiled
def _iterate(
    values: Floats,
    choices: _Choices,
    first_outcome: Ints,
    chance: Floats,
    reward: Floats,
    active: Bools,
    sweeps: int,
) -> bool:
    """Raise `values` towards the fixed point of the Bellman equation; True once they are there."""
    size = len(values)
    for sweep in range(sweeps):
        changed = False
        for i in range(size):
            # Sweeps alternate their direction, so that values travel both ways.
            state = i if sweep % 2 else size - 1 - i
            if not active[state]:
                continue
            place = choices.first_after[state]
            for k in range(choices.first_case[state], choices.first_case[state + 1]):
                case, moving = choices.case[k], 0.0
                value = reward[case]
                for outcome in range(first_outcome[case], first_outcome[case + 1]):
                    if choices.after[place] != state:
                        value += chance[outcome] * values[choices.after[place]]
                        moving += chance[outcome]
                    place += 1
                # An action is repeated until something changes, which is a geometric series.
                value = value / moving if moving else value + values[state]
                if value - MARGIN * max(32, abs(value)) > values[state]:
                    values[state], changed = value, True
        if not changed:
            return True
    return False


@compiled
def _spread(
    reached: Bools, choices: _Choices, first_outcome: Ints, active: Bools, allowed: Bools
) -> None:
    """Add each state with an action that may lead to `reached` and surely to `allowed`."""
    size, changed, forwards = len(reached), True, False
    while changed:
        changed, forwards = False, not forwards
        for i in range(size):
            state = i if forwards else size - 1 - i
            if reached[state] or not active[state]:
                continue
            place = choices.first_after[state]
            for k in range(choices.first_case[state], choices.first_case[state + 1]):
                case, some, every = choices.case[k], False, True
                for _ in range(first_outcome[case], first_outcome[case + 1]):
                    some |= reached[choices.after[place]]
                    every &= allowed[choices.after[place]]
                    place += 1
                if some and every:
                    reached[state] = changed = True
