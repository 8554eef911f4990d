"""The states that she may believe once a hint has told her the truth about some aspects."""

import numpy as np

from tomcom_inference.filters.bank.merging import distinct, hash_states
from tomcom_tasks.model.arrays import Bools, Ints, States, compiled


@compiled
def disclose(discloses: Bools, known: Bools, keys: Ints, believed: States) -> tuple[States, Ints]:
    """The distinct states, and [true state, disclosure, believed state]: the row among them.

    `believed` is [true state, believed state, aspect]. Believed state 0 is the true one, whose
    `known` aspects are written into the others.
    """
    count, width = believed.shape[1:]
    truths = believed[:, 0]
    rows = np.empty((len(truths), len(discloses), count), np.int64)
    hashes, origins, found = np.empty(rows.size, np.int64), np.empty((rows.size, 3), np.int32), 0
    about = [np.flatnonzero(each).view(np.uint64) for each in discloses]
    for x in range(len(truths)):
        for j in range(width):
            for k in range(count if known[j] else 0):
                believed[x, k, j] = truths[x, j]
        undisclosed = hash_states(believed[x], keys)
        for u, aspects in enumerate(about):
            for k in range(count):
                shift = 0
                for told in aspects:
                    shift += keys[told] * (np.int64(truths[x, told]) - believed[x, k, told])
                if u and not shift:
                    rows[x, u, k] = rows[x, 0, k]
                else:
                    hashes[found], rows[x, u, k] = undisclosed[k] + shift, found
                    origins[found, 0], origins[found, 1], origins[found, 2] = x, u, k
                    found += 1
    firsts, numbers = distinct(hashes[:found])
    flat, states = rows.reshape(-1), np.empty((len(firsts), width), np.int16)
    for i in range(len(flat)):
        flat[i] = numbers[np.uint64(flat[i])]
    for i, first in enumerate(firsts):
        x, u, k = origins[first, 0], origins[first, 1], origins[first, 2]
        for j in range(width):
            states[i, j] = truths[x, j] if discloses[u, j] else believed[x, k, j]
    return states, rows


@compiled
def wrong_groups(states: States, truth: States, groups: Bools, offsets: Ints) -> Bools:
    """[state, group]: whether it has any of the group's aspects wrong. Not to know is not that."""
    wrong = np.zeros((len(states), len(groups)), np.bool_)
    for d in range(len(groups)):
        for j in range(len(truth)):
            if groups[d, j]:
                unknown = offsets[j + 1] - offsets[j]
                for k in range(len(states)):
                    wrong[k, d] |= states[k, j] != truth[j] and states[k, j] != unknown
    return wrong
