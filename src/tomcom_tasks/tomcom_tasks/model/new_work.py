"""Which events bring new work, such as the next customer. Plans foresee all others."""

from collections import defaultdict

import numpy as np

from tomcom_tasks.model.arrays import Ints, States
from tomcom_tasks.model.changes import Change, Possible, changes, draws
from tomcom_tasks.model.rules import Rules, fitting


def planned_events(events: Rules, actions: Rules, goal: Rules, start: States) -> Ints:
    """The numbers of the events that are no new work.

    Events with the same condition are one draw, which is new work as a whole: if it fits at the
    start, or if it reopens the goal.
    """
    if not len(events.result):
        return np.empty(0, np.int64)
    wanted: Possible = defaultdict(frozenset)
    for aspect, allows in zip(goal.test_aspect.tolist(), goal.test_allows, strict=True):
        wanted[aspect] |= frozenset(np.flatnonzero(allows).tolist())
    # [aspect]: the outcomes that may give it a wanted value
    finishing: dict[int, list[Change]] = defaultdict(list)
    for press in changes(actions):
        for j in press.made.keys() & wanted.keys():
            finishing[j] += [press] * bool(press.made[j] & wanted[j])
    fits, planned = fitting(events, start[None])[0], []
    for draw in draws(events):
        reopened = (_reopens([*draw.values()], j, wanted[j], finishing[j]) for j in wanted)
        if not (fits[min(draw)] or any(reopened)):
            planned += list(draw)
    return np.array(sorted(planned), np.int64)


def _reopens(draw: list[Change], j: int, wanted: frozenset[int], finishing: list[Change]) -> bool:
    """Whether the draw takes a wanted value of aspect j away as a next job does, and no gamble.

    A gamble shows at most one of the three signs.
    """
    condition = draw[0].before
    takes = [j in event.made and not event.made[j] <= wanted for event in draw]
    if not (any(takes) and condition.get(j, wanted) & wanted):
        return False
    waits_for_it, always_takes_it = j in condition, all(takes)
    unavoidable = bool(finishing) and all(_sets_off(press, condition) for press in finishing)
    return waits_for_it + always_takes_it + unavoidable >= 2


def _sets_off(press: Change, condition: Possible) -> bool:
    after = press.before | press.made
    may_fit = all(after.get(j, values) & values for j, values in condition.items())
    return may_fit and not press.made.keys().isdisjoint(condition)
