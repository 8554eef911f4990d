"""Presses in which chance has a say, and what she can tell of how they turned out."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats, Ints, States
from tomcom_tasks.model.changes import draws
from tomcom_tasks.model.rules import effects, tested
from tomcom_tasks.model.task import Outcomes, Task


class Expected(NamedTuple):
    """[outcome]: one who believed the state in `rows` now believes `after`, with this chance."""

    rows: Ints
    chances: Floats
    after: States
    offered: Bools  # [believed state]: whether she thought the press possible


@lru_cache(maxsize=16)
def gambles(task: Task) -> Bools:
    """[action]: whether the rules give it several outcomes, or it may set off a planned event."""
    rules, several = task.action_rules, np.zeros(len(task.actions), np.bool_)
    several[rules.rule_of_case[np.diff(rules.first_outcome) > 1]] = True
    events, awaited = task.event_rules, np.zeros(len(task.aspects), np.bool_)
    for event in task.planned_events.tolist():
        awaited[tested(events, event)] = True
    for action in range(len(several) if awaited.any() else 0):
        several[action] |= awaited[effects(rules, action, action + 1)[0]].any()
    return several


@lru_cache(maxsize=4096)
def deciding_events(task: Task, action: int) -> Ints:
    """The planned events that decide by chance what becomes of an aspect that the action sets.

    She expects these as she does outcomes. Any other event is news to her, which she may miss.
    """
    planned, deciding = set(task.planned_events.tolist()), []
    targets = set(effects(task.action_rules, action, action + 1)[0].tolist())
    for draw in draws(task.event_rules) if planned else ():
        first, *others = events = draw.values()
        rewritten = {j for event in events for j in event.made} & first.before.keys()
        if min(draw) in planned and rewritten & targets and any(e != first for e in others):
            deciding += list(draw)
    return np.array(sorted(deciding), np.int64)


def consequences(task: Task, states: States, action: int, events: Ints | None = None) -> Outcomes:
    """`Task.outcomes`, each carried through these events, or through all planned ones."""
    first = task.outcomes(states, action)
    if not (len(task.planned_events) and gambles(task)[action]):
        return first
    ways, chances, after, _ = task.settle(first.after, events)
    return Outcomes(first.rows[ways], first.chances[ways] * chances, after, first.rewards[ways])


@lru_cache(maxsize=16)
def shown(task: Task) -> Bools:
    """[aspect]: whether a region or a sense shows it."""
    mask = np.zeros(len(task.aspects), np.bool_)
    for aspects in (*(r.aspects for r in task.regions), *(s.aspects for s in task.senses)):
        mask[aspects] = True
    return mask


def expected_outcomes(task: Task, beliefs: States, action: int, after: States) -> Expected:
    """Of the outcomes that each belief expects, those that best fit what she sees `after`."""
    if not gambles(task)[action]:
        likeliest, offered = task.next_states(beliefs, action)
        return Expected(np.arange(len(beliefs)), np.ones(len(beliefs)), likeliest, offered)
    rows, chances, states, _ = consequences(task, beliefs, action, deciding_events(task, action))
    offered = task.offered(beliefs)[:, action].copy()
    fits = (chances := fitting_chances(task, rows, chances, states, after)) > 0
    return Expected(rows[fits], chances[fits], states[fits], offered)


def fitting_chances(
    task: Task, rows: Ints, chances: Floats, states: States, after: States
) -> Floats:
    """[outcome]: its chance among those of its row that differ least from what she sees `after`."""
    misfits = np.count_nonzero((states != after) & task.known, axis=1)
    chances = chances * (misfits == np.minimum.reduceat(misfits, _firsts(rows))[rows])
    return np.asarray(chances / np.bincount(rows, chances)[rows])


def assumed(task: Task, beliefs: States, action: int, after: States) -> tuple[States, Bools]:
    """[belief]: the likeliest of its `expected_outcomes`, and whether the action was offered."""
    rows, chances, states, offered = expected_outcomes(task, beliefs, action, after)
    if len(rows) > len(beliefs):
        states = states[np.lexsort((-chances, rows))[_firsts(rows)]]
    return states, offered


def _firsts(rows: Ints) -> Ints:
    return np.flatnonzero(np.diff(rows, prepend=-1))


def happened(task: Task, before: States, action: int, after: States) -> tuple[States, Bools]:
    """The outcome nearest to `after`, and [aspect]: whether she must look to know how it went.

    `after` differs from it where an event has followed that she does not expect.
    """
    if not gambles(task)[action]:
        return task.next_states(before[None], action)[0][0], np.zeros(len(before), np.bool_)
    states = expected_outcomes(task, before[None], action, after).after
    nearest = states[np.count_nonzero(states != after, axis=1).argmin() if len(states) > 1 else 0]
    return nearest, np.asarray((states != nearest).any(axis=0))


def intended(task: Task, state: States, actions: Ints) -> tuple[States, Floats, Bools]:
    """[action]: as `Task.steps`, but with the outcome that is worth most."""
    after, rewards, offered = task.steps(state[None], actions)
    after, rewards, offered = after[:, 0], rewards[:, 0], offered[:, 0]
    for i in np.flatnonzero(gambles(task)[actions] & offered).tolist():
        _, _, states, gains = consequences(task, state[None], int(actions[i]))
        after[i] = states[(gains + task.value(states)).argmax()]
    return after, rewards, offered
