"""What she has reason to doubt, and which presses check it.

She has reason to doubt an aspect whose prior allows a false value, one that fades, and one that the
robot, an event or chance has changed or could just have changed. A press is a check if it begins a
shortest way to finding such an aspect out, and that way loses no more than her best guess would.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tomcom_ros.core.records import HUMAN, WORLD
from tomcom_tasks.model.arrays import TIE, Bools, Floats, States
from tomcom_tasks.model.changes import Possible, changes
from tomcom_tasks.model.checking import (
    coverable,
    guessing_losses,
    region_aspects,
    told_apart,
    way_costs,
)
from tomcom_tasks.model.gambles import happened
from tomcom_tasks.model.knowledge import Knowledge
from tomcom_tasks.model.rules import tested
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.tries import tried

MOST_VALUES = 8  # of one aspect that she weighs: the true one and the likeliest others


class Doubt(NamedTuple):
    odds: tuple[float, ...]  # [value]
    spent: float = 0.0  # on checking it so far, so that walking to and fro is not excused for ever


def knowledge_at_start(task: Task, start: States) -> Knowledge:
    if own := task.own_knowledge(start):
        return own
    if not (task.allows_checks and (aspects := checkable(task))):
        return Knowledge(task, start)
    priors = {j: a.guess if (a := task.aspects[j]).unsure else a.prior for j in aspects}
    doubts = {j: Doubt(tuple(prior.tolist())) for j, prior in priors.items()}
    doubts |= {j: _anything(task, j) for j in aspects if start[j] != task.start[j]}
    return _doubts(task, start.tobytes(), tuple(_unresolved(task, start, doubts).items()))


@dataclass(frozen=True, eq=False)
class Doubts(Knowledge):
    doubts: Mapping[int, Doubt]  # by aspect

    def after(self, actor: str, action: int, state: States) -> "Doubts":
        return _after(self, actor, action, state.tobytes())

    def _successor(self, actor: str, action: int, state: States) -> "Doubts":
        """A region in view may have gone unread, so it ends a doubt only if she went to check."""
        task, doubts, changed = self.task, dict(self.doubts), state != self.state
        checking = actor == HUMAN and task.losses(self.state, HUMAN)[action] and self.checks[action]
        for j in self._ways if checking else ():
            if np.isfinite(self._ways[j][0][action]):
                spent = doubts[j].spent + task.losses(self.state, HUMAN)[action]
                doubts[j] = Doubt(doubts[j].odds, float(spent))
        if actor != WORLD:
            doubts = {j: self._carried(j, doubt, action, state) for j, doubt in doubts.items()}
        if actor == HUMAN:
            outcome, by_chance = happened(task, self.state, action, state)
            changed = (state != outcome) | by_chance
        suspect = _suspects(task, self.state, state)
        doubts |= {j: _anything(task, j) for j in checkable(task) if changed[j] or j in suspect}
        doubts = _unresolved(task, state, doubts)
        if faded := {j for j in checkable(task) if task.aspects[j].fading} - doubts.keys():
            doubts |= _unresolved(task, state, {j: _anything(task, j) for j in faded})
        return _doubts(task, state.tobytes(), tuple(sorted(doubts.items())))

    def _carried(self, j: int, doubt: Doubt, action: int, state: States) -> Doubt:
        """Without the values by which the press would have looked otherwise."""
        if state[j] == self.state[j] and j not in _concerned(self.task, action):
            return Doubt(_fitting(self.task, state, j, doubt.odds, doubt.spent > 0), doubt.spent)
        before = _variants(self.state, j, range(len(doubt.odds)))
        after = self.task.steps(before, np.array([action]))[0][0]
        after = np.where(after == after[self.state[j]], state, after)
        truths = state[None].repeat(len(after), axis=0)
        fits = ~told_apart(self.task, truths, after, looking=doubt.spent > 0)
        odds = np.bincount(after[:, j], fits * doubt.odds, len(after))
        return Doubt(tuple(odds.tolist()), doubt.spent)

    @cached_property
    def _ways(self) -> dict[int, tuple[Floats, float]]:
        """By aspect: the `way_costs`, and what it is worth to find it out."""
        state = self.state.tobytes()
        return {j: _way(self.task, state, j, doubt.odds) for j, doubt in self.doubts.items()}

    @property
    def has_doubts(self) -> bool:
        return bool(self.doubts)

    def _right_actions(self) -> Bools:
        costs = np.array([way + self.doubts[j].spent for j, (way, _) in self._ways.items()])
        worths = np.array([worth for _, worth in self._ways.values()])
        # One way also serves the aspects that she finds out no later.
        gains = np.einsum("k,jka->ja", worths, costs[None] <= costs[:, None] + TIE)
        return np.asarray((gains >= costs - TIE).any(axis=0))


@lru_cache(maxsize=4096)
def _doubts(task: Task, packed: bytes, doubts: tuple[tuple[int, Doubt], ...]) -> Doubts:
    """Equal ones are one object, since the task, the filter and the planner all ask for them."""
    return Doubts(task, np.frombuffer(packed, np.int16).copy(), dict(doubts))


@lru_cache(maxsize=4096)
def _after(before: Doubts, actor: str, action: int, packed: bytes) -> Doubts:
    return before._successor(actor, action, np.frombuffer(packed, np.int16).copy())


@lru_cache(maxsize=4096)
def _way(task: Task, packed: bytes, j: int, odds: tuple[float, ...]) -> tuple[Floats, float]:
    state = np.frombuffer(packed, np.int16)
    others = [value for value, each in enumerate(odds) if each and value != state[j]]
    values = [int(state[j]), *sorted(others, key=lambda value: -odds[value])][:MOST_VALUES]
    variants, chances = _variants(state, j, values), np.array(odds)[values]
    costs = way_costs(task, variants)
    if not (np.isfinite(costs) & (task.losses(variants[0], HUMAN) > 0)).any():
        return costs, 0.0  # nothing needs an excuse
    return costs, float((chances @ guessing_losses(task, variants)).min() / chances.sum())


def _variants(state: States, j: int, values: Iterable[int]) -> States:
    values = list(values)
    variants = state[None].repeat(len(values), axis=0)
    variants[:, j] = values
    return variants


def _anything(task: Task, j: int) -> Doubt:
    return Doubt((1.0,) * len(task.aspects[j].values))


def _unresolved(task: Task, state: States, doubts: Mapping[int, Doubt]) -> dict[int, Doubt]:
    """Those that a false value still fits, given what her senses read in this state."""
    left = {}
    for j, (odds, spent) in doubts.items():
        fitting = _fitting(task, state, j, odds, looking=False)
        if any(fitting[: state[j]]) or any(fitting[state[j] + 1 :]):
            left[j] = Doubt(fitting, spent)
    return left


def _fitting(
    task: Task, state: States, j: int, odds: tuple[float, ...], looking: bool
) -> tuple[float, ...]:
    """The odds of aspect j, without the values that she can tell from the truth in this state."""
    if not (looking or task.senses):
        return odds
    variants, truths = _variants(state, j, range(len(odds))), state[None].repeat(len(odds), axis=0)
    return tuple((odds * ~told_apart(task, truths, variants, looking=looking)).tolist())


@lru_cache(maxsize=4096)
def _concerned(task: Task, action: int) -> set[int]:
    reads, writes = task.reads_and_writes(action)
    return reads | writes


@lru_cache(maxsize=16)
def checkable(task: Task) -> tuple[int, ...]:
    """The hidden aspects that a covered region, a sense or a test shows, and no open region."""
    shows, covered = region_aspects(task), coverable(task)
    found = np.asarray(shows[covered].any(axis=0))
    for sense in task.senses:
        found[sense.aspects] |= bool(sense.shown or sense.texts)
    for action in task.actions_of(HUMAN):
        if len(aspects := tried(task, action)) and _only_tests(task, action):
            found[aspects] = True
    return tuple(np.flatnonzero(found & ~task.known & ~shows[~covered].any(axis=0)).tolist())


def _only_tests(task: Task, action: int) -> bool:
    """Whether neither the goal nor another action depends on what it sets, as with a gauge."""
    others = (task.reads_and_writes(a)[0] for a in range(len(task.actions)) if a != action)
    needed = set(tested(task.goal_rule, 0).tolist()).union(*others)
    return needed.isdisjoint(task.reads_and_writes(action)[1])


def _suspects(task: Task, before: States, after: States) -> set[int]:
    """The aspects of the events that have just become possible, as far as she can tell."""

    def holds(signs: Possible, state: States) -> bool:
        return all(state[j] in values for j, values in signs.items())

    return {
        j
        for signs, aspects in _signs_of_events(task)
        if holds(signs, after) and not holds(signs, before)
        for j in aspects
    }


@lru_cache(maxsize=16)
def _signs_of_events(task: Task) -> list[tuple[Possible, list[int]]]:
    """For each event: its conditions on known aspects, and the aspects that it sets."""
    events = (*changes(task.event_rules), *changes(task.clock_rules))
    return [
        ({j: values for j, values in event.before.items() if task.known[j]}, list(event.made))
        for event in events
    ]
