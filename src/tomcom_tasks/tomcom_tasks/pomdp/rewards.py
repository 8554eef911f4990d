"""From a file's rewards, by action, state, next state and observation, to their averages."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Floats

Index = int | slice  # a slice stands for all


class Entry(NamedTuple):
    place: tuple[Index, ...]  # the action, the state, and perhaps the next state and observation
    values: Floats  # over the axes that `place` leaves out


def expected_rewards(entries: Sequence[Entry], transitions: Floats, observations: Floats) -> Floats:
    """[action, state]. The whole table would be huge, so only a slice of it exists at a time."""
    numbers = defaultdict(list)
    for number, entry in enumerate(entries):
        action, state = (None if isinstance(i, slice) else i for i in entry.place[:2])
        numbers[action, state].append(number)
    rewards = np.zeros(transitions.shape[:2])
    for a, s in np.ndindex(*rewards.shape):
        fitting = [n for key in ((a, s), (a, None), (None, s), (None, None)) for n in numbers[key]]
        if not fitting:
            continue
        reached = np.flatnonzero(transitions[a, s])
        rows = {state: row for row, state in enumerate(reached.tolist())}
        table = np.zeros((len(reached), observations.shape[-1]))
        for number in sorted(fitting):  # later entries override earlier ones
            place, values = entries[number]
            if len(place) == 2:
                table[:] = values[reached]
            elif isinstance(place[2], slice):
                table[place[2:]] = values
            elif place[2] in rows:
                table[(rows[place[2]], *place[3:])] = values
        rewards[a, s] = transitions[a, s, reached] @ (observations[a, reached] * table).sum(axis=1)
    return rewards
