"""Partial orders of steps, for the compiled kernels.

A set of steps is one word with a bit for each. An order is an array [row, step] with these rows:
each step's direct predecessors, all its predecessors, and the steps in a possible sequence.
"""

import numpy as np

from tomcom_tasks.model.arrays import Bools, Ints, compiled
from tomcom_tasks.model.bits import lowest

PARENTS, ANCESTORS, SEQUENCE = range(3)


@compiled
def union(sets: Ints, steps: int) -> int:
    """Of the sets that belong to these steps."""
    members = 0
    while steps:
        members |= sets[lowest(steps)]
        steps &= steps - 1
    return members


@compiled
def complete(order: Ints) -> bool:
    """Fill in the other rows from the parents. False if they hold a cycle or an implied edge."""
    count, placed, done = order.shape[1], 0, 0
    while placed < count:
        before = placed
        for step in range(count):
            parents = order[PARENTS, step]
            if not (done >> step & 1 or parents & ~done):
                implied = union(order[ANCESTORS], parents)
                if implied & parents:
                    return False
                order[ANCESTORS, step] = implied | parents
                order[SEQUENCE, placed] = step
                done |= 1 << step
                placed += 1
        if placed == before:
            return False
    return True


def order_of(edges: Bools) -> Ints:
    """From a matrix [earlier, later] without a cycle."""
    order = np.zeros((3, len(edges)), np.int64)
    order[PARENTS] = (1 << np.arange(len(edges))) @ reduction(edges)
    complete(order)
    return order


def matrices(sets: Ints) -> Bools:
    """From [..., later] sets to [..., earlier, later]."""
    return np.asarray(sets[..., None, :] >> np.arange(sets.shape[-1])[:, None] & 1, bool)


def closure(edges: Bools) -> Bools:
    """[earlier, later]: whether a path leads from one to the other."""
    before = edges.copy()
    for step in range(len(edges)):
        before |= np.outer(before[:, step], before[step])
    return before


def reduction(edges: Bools) -> Bools:
    """The fewest edges that imply the same order."""
    before = closure(edges)
    return before & ~(before @ before)
