"""The states that she may believe once a hint has told her the truth about some aspects."""

import numpy as np

from tomcom_inference.filters.bank.merging import distinct, hash_states
from tomcom_tasks.model.arrays import Bools, Ints, States, compiled


@compiled
def _disclose(
    discloses: Bools, known: Bools, keys: Ints, believed: States, earlier: States
) -> tuple[States, Ints]:
    """`earlier` and the distinct states; and [true state, disclosure, believed state]: its row.

    `believed` is [true state, believed state, aspect]. Believed state 0 is the true one, whose
    `known` aspects are written into the others.
    """
    count, width = believed.shape[1:]
    truths = believed[:, 0]
    rows = np.empty((len(truths), len(discloses), count), np.int64)
    hashes, origins, found = np.empty(rows.size, np.int64), np.empty((rows.size, 3), np.uint32), 0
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
    flat, states = rows.reshape(-1), np.empty((len(earlier) + len(firsts), width), np.int16)
    for i in range(len(flat)):
        flat[i] = len(earlier) + numbers[np.uint64(flat[i])]
    for i in range(len(earlier)):
        for j in range(width):
            states[i, j] = earlier[i, j]
    for i, first in enumerate(firsts):
        x, u, k = origins[first, 0], origins[first, 1], origins[first, 2]
        row = np.uint64(len(earlier) + i)
        for j in range(width):
            states[row, j] = believed[x, k, j]
        for told in about[u]:
            states[row, told] = truths[x, told]
    return states, rows


@compiled
def _wrong_groups(states: States, truth: States, groups: Bools, sizes: States) -> Bools:
    """[state, group]: whether it has any of the group's aspects wrong. Not to know is not that."""
    wrong = np.zeros((len(states), len(groups)), np.bool_)
    for d in range(len(groups)):
        for j in range(len(truth)):
            if groups[d, j]:
                for k in range(len(states)):
                    wrong[k, d] |= (states[k, j] != truth[j]) & (states[k, j] != sizes[j])
    return wrong


@compiled
def disclose_now(
    discloses: Bools, known: Bools, keys: Ints, truth: States, held: States
) -> tuple[States, Ints]:
    """The truth and then the distinct states; and [disclosure, truth or held state]: which it is.

    The truth stands apart, since after a gamble it may differ from what a true belief becomes.
    """
    believed = np.empty((1, 1 + len(held), len(truth)), np.int16)
    for k in range(1 + len(held)):
        for j in range(len(truth)):
            believed[0, k, j] = held[k - 1, j] if k else truth[j]
    states, rows = _disclose(discloses, known, keys, believed, truth.reshape(1, -1))
    return states, rows[0] - 1


@compiled
def disclose_later(
    discloses: Bools,
    known: Bools,
    keys: Ints,
    now: States,
    after: States,
    groups: Bools,
    sizes: States,
) -> tuple[States, Ints, Ints, Bools]:
    """The distinct states of `disclose_now`, and those that she may believe `after` a branch.

    With them come `Tables.second`, the row of each true state, and `_wrong_groups`.
    The true values of the `known` aspects are written into `after`.
    """
    states, rows = _disclose(discloses, known, keys, after, now[1:])
    true_rows = np.zeros(1 + len(rows), np.int64)
    for x in range(len(rows)):
        true_rows[1 + x] = rows[x, 0, 0]
    return states, rows[:, :, 1:].copy(), true_rows, _wrong_groups(states, now[0], groups, sizes)
