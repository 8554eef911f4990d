"""What rules may do to single aspects, as far as their text tells."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.rules import Rules

Possible = dict[int, frozenset[int]]  # the values that some aspects may have


class Change(NamedTuple):
    """One outcome of an action or an event."""

    before: Possible  # of the aspects that it tests
    made: Possible  # of those that it sets


def changes(rules: Rules) -> Iterator[Change]:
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
            yield Change(before, made)


def draws(events: Rules) -> list[dict[int, Change]]:
    """The events by their numbers, in groups with the same condition."""
    groups: dict[object, dict[int, Change]] = defaultdict(dict)
    for number, event in enumerate(changes(events)):
        groups[frozenset(event.before.items())][number] = event
    return list(groups.values())
