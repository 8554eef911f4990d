"""The solver for any task: it picks a table or a diagram, and keeps the result on disk."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import prod

import numpy as np

from tomcom_ros.files.document import MistakeError
from tomcom_tasks.model.arrays import Floats, States
from tomcom_tasks.model.planned import ValuesByEvents
from tomcom_tasks.model.rules import effects
from tomcom_tasks.model.task import Task, Values
from tomcom_tasks.solvers.bellman import event_horizon, optimal_values
from tomcom_tasks.solvers.cache import cached
from tomcom_tasks.solvers.diagram import attempts
from tomcom_tasks.solvers.table import Numbering, TableSpace

MAX_STATES = 2_000_000  # of a table
MAX_TRANSITIONS = 40_000_000  # states times the outcomes of all actions
FEW_TRANSITIONS = 2_000_000  # beyond which a diagram is tried first
MAX_ON_DEMAND = 200_000  # transitions of a table that is solved while she waits


def solve(task: Task) -> Values:
    """A table if all states are few, or else a diagram. Failing that, a table where one fits.

    If only the aspects that events change make that table too large, it leaves the events out.
    """
    if not task.priced_by_rules:
        return task.value
    sizes, outcomes = np.diff(task.offsets).tolist(), _outcomes(task)
    states, most = prod(sizes), min(MAX_STATES, MAX_TRANSITIONS // outcomes)
    if states * outcomes <= FEW_TRANSITIONS:
        return by_table(task)
    on_demand = [
        each
        for each in (task, replace(task, event_limit=0))
        if prod(sizes[j] for j in _moving(each)) * _outcomes(each) <= MAX_ON_DEMAND
    ]
    if values := by_diagram(task, required=states > most and not on_demand):
        return values
    return by_table(task) if states <= most else by_setting(on_demand[0])


def solve_briefly(task: Task) -> Values:
    """As `solve`, but a task that would take more than seconds is a `MistakeError`."""
    if prod(np.diff(task.offsets).tolist()) * _outcomes(task) <= FEW_TRANSITIONS:
        return by_table(task)
    if values := by_diagram(task, required=False):
        return values
    raise MistakeError(("aspects",), "The task is too large to solve briefly.")


def by_table(task: Task) -> Values:
    numbering = Numbering(task, range(len(task.aspects)))
    tables = cached("values3", _key(task), lambda: _tables(task, numbering, task.start).ravel())
    rows = tables.reshape(-1, numbering.size)
    return _by_events([partial(_in_table, row, numbering) for row in rows])


def by_diagram(task: Task, required: bool = True) -> Values | None:
    """If it gets too large, that is a `MistakeError` or, unless `required`, gives None."""
    more = (*task.event_rules, *task.clock_rules, task.start, np.array(required))
    key = b"|".join([_key(task), *(part.tobytes() for part in more)])
    layers = attempts.readers(cached("diagram2", key, lambda: attempts.solve(task, required)))
    return _by_events(layers) if layers else None


def by_setting(task: Task) -> Values:
    """Solves each setting on demand: of a maze's 2^100 settings of walls, beliefs hold few."""
    numbering, horizon = Numbering(task, moving := _moving(task)), event_horizon(task)

    @lru_cache(max(16, 10 * MAX_STATES // numbering.size // 8 // (horizon + 1)))
    def tables(setting: bytes) -> Floats:
        return _tables(task, numbering, np.frombuffer(setting, np.int16))

    def values(events: int, states: States) -> Floats:
        settings = states.copy()
        settings[:, moving] = 0
        pairs = zip(map(tables, map(bytes, settings)), numbering.index(states), strict=True)
        return np.array([each[min(events, len(each) - 1), i] for each, i in pairs], np.float64)

    return _by_events([partial(values, events) for events in range(horizon + 1)])


def _outcomes(task: Task) -> int:
    """The most that all actions and planned events have in one state."""
    counts, most = np.diff(task.action_rules.first_outcome), np.ones(len(task.actions), np.int64)
    np.maximum.at(most, task.action_rules.rule_of_case, counts)
    return int(most.sum()) + bool(len(task.planned_events))


def _moving(task: Task) -> list[int]:
    by_events = (effects(task.event_rules, i, i + 1)[0] for i in task.planned_events)
    return sorted(set(np.concatenate([task.action_rules.effect_target, *by_events]).tolist()))


def _key(task: Task) -> bytes:
    parts = [*task.action_rules, *task.goal_rule, task.offsets, np.array(task.turn_cost)]
    if horizon := event_horizon(task):
        parts += [*task.event_rules, task.planned_events, np.array(horizon)]
    return b"|".join(part.tobytes() for part in parts)


def _by_events(layers: Sequence[Values]) -> Values:
    return ValuesByEvents(layers) if len(layers) > 1 else layers[0]


def _tables(task: Task, numbering: Numbering, setting: States) -> Floats:
    """[events left, state]."""
    layers, dead_end = optimal_values(TableSpace(task, numbering, setting), task)
    return np.maximum(layers, dead_end)


def _in_table(table: Floats, numbering: Numbering, states: States) -> Floats:
    return np.asarray(table[numbering.index(states)])
