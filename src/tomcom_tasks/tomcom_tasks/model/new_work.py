"""Which events bring new work, such as the next customer. Plans foresee all others."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Ints, States
from tomcom_tasks.model.rules import Rules, match_all

Possible = dict[int, frozenset[int]]  # the values that some aspects may have


class _Change(NamedTuple):
    """One outcome of an action or an event."""

    before: Possible  # of the aspects that it tests
    made: Possible  # of those that it sets


def planned_events(events: Rules, actions: Rules, goal: Rules, start: States) -> Ints:
    """The numbers of the events that are no new work.

    Events with the same condition are one draw, which is new work as a whole: if it fits at the
    start, or if it reopens the goal.
    """
    if not len(events.result):
        return np.empty(0, np.int64)
    changes, draws = list(_changes(events)), defaultdict(list)
    for event, change in enumerate(changes):
        draws[frozenset(change.before.items())].append(event)
    wanted: Possible = defaultdict(frozenset)
    for aspect, allows in zip(goal.test_aspect.tolist(), goal.test_allows, strict=True):
        wanted[aspect] |= frozenset(np.flatnonzero(allows).tolist())
    finishing = defaultdict(list)  # [aspect]: the outcomes that may give it a wanted value
    for press in _changes(actions):
        for j in press.made.keys() & wanted.keys():
            finishing[j] += [press] * bool(press.made[j] & wanted[j])
    fits, planned = match_all(events, start[None])[0] >= 0, []
    for numbers in draws.values():
        draw = [changes[event] for event in numbers]
        reopened = (_reopens(draw, j, wanted[j], finishing[j]) for j in wanted)
        if not (fits[numbers[0]] or any(reopened)):
            planned += numbers
    return np.array(sorted(planned), np.int64)


def _reopens(draw: list[_Change], j: int, wanted: frozenset[int], finishing: list[_Change]) -> bool:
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


def _sets_off(press: _Change, condition: Possible) -> bool:
    after = press.before | press.made
    may_fit = all(after.get(j, values) & values for j, values in condition.items())
    return may_fit and not press.made.keys().isdisjoint(condition)


def _changes(rules: Rules) -> Iterator[_Change]:
    sizes = np.diff(rules.first_value).tolist()
    for case in range(len(rules.result)):
        before = {
            int(rules.test_aspect[i]): frozenset(np.flatnonzero(rules.test_allows[i]).tolist())
            for i in range(*rules.first_test[case : case + 2])
        }
        for outcome in range(*rules.first_outcome[case : case + 2]):
            made = {}
            for effect in range(*rules.first_effect[outcome : outcome + 2]):
                source = int(rules.effect_source[effect])
                table = rules.effect_table[effect, list(before.get(source, range(sizes[source])))]
                made[int(rules.effect_target[effect])] = frozenset(table.tolist())
            yield _Change(before, made)
