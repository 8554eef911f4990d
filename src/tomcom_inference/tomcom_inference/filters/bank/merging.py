"""Merging equal states by their hashes, and pruning the lightest. Compiled."""

from functools import cache

import numpy as np

from tomcom_tasks.model.arrays import Floats, Ints, States, compiled

LEAST_WEIGHT = 1e-12


@cache
def hash_keys(aspects: int) -> Ints:
    """A state's hash is its dot product with these, so changing one aspect changes one term."""
    return np.random.default_rng(0).integers(-(2**63), 2**63, aspects)


@compiled
def hash_states(states: States, keys: Ints) -> Ints:
    hashes = np.empty(len(states), np.int64)
    for k in range(len(states)):
        total = 0
        for j in range(len(keys)):
            total += keys[j] * states[k, j]
        hashes[k] = total
    return hashes


@compiled
def rows_of(states: States, rows: Ints) -> States:
    """`states[rows]`, which numba would take far longer to compile and to run."""
    result = np.empty((len(rows), states.shape[1]), np.int16)
    for i in range(len(rows)):
        for j in range(states.shape[1]):
            result[i, j] = states[np.uint64(rows[i]), j]
    return result


@compiled
def distinct(hashes: Ints) -> tuple[Ints, Ints]:
    """As `np.unique`'s index and inverse, but in order of first appearance, by a hash table."""
    bits = int(np.log2(len(hashes) + 1)) + 2
    slots, mask = np.full(1 << bits, -1, np.int32), np.uint64((1 << bits) - 1)
    firsts, numbers, found = np.empty(len(hashes), np.int64), np.empty(len(hashes), np.int64), 0
    seen = np.empty(len(hashes), np.int64)
    for k in range(len(hashes)):
        slot = np.uint64(hashes[k]) >> np.uint64(64 - bits)
        while slots[slot] >= 0 and seen[np.uint32(slots[slot])] != hashes[k]:
            slot = (slot + np.uint64(1)) & mask
        if slots[slot] < 0:
            slots[slot], seen[found], firsts[found] = found, hashes[k], k
            found += 1
        numbers[k] = slots[slot]
    return firsts[:found], numbers


@compiled
def _ranked(values: Floats, rank: int) -> float:
    """The `rank`-th largest. Quickselect that writes to both sides, and so does not branch."""
    sides, count, side = np.empty((3, len(values))), len(values), 0
    for i in range(count):
        sides[0, i] = values[i]
    while True:
        a, b, c = sides[side, 0], sides[side, count // 2], sides[side, count - 1]
        pivot, upper, lower = max(min(a, b), min(max(a, b), c)), (side + 1) % 3, (side + 2) % 3
        above = below = 0
        for i in range(count):
            value = sides[side, i]
            sides[upper, np.uint64(above)] = sides[lower, np.uint64(below)] = value
            above, below = above + (value > pivot), below + (value < pivot)
        if rank <= above:
            side, count = upper, above
        elif rank > count - below:
            side, count, rank = lower, below, rank - (count - below)
        else:
            return float(pivot)


@compiled
def merge_and_prune(hashes: Ints, masses: Floats, cap: int) -> tuple[Ints, Floats, Ints]:
    """Add up the masses of equal hashes, and keep the `cap` heaviest.

    Returns the first row and the mass of each kept one, and each row's new number or -1.
    """
    firsts, targets = distinct(hashes)
    merged = np.zeros(len(firsts))
    for row in range(len(targets)):
        merged[np.uint64(targets[row])] += masses[row]
    least, ties = LEAST_WEIGHT, 0
    last = _ranked(merged, cap) if len(merged) > cap else 0.0
    if last > least:
        least, ties = last, cap
        for mass in merged:
            ties -= int(mass > least)
    place, kept = np.full(len(merged), -1), 0
    for i in range(len(merged)):
        if merged[i] > least or (ties and merged[i] == least):
            ties -= merged[i] == least
            place[i], firsts[kept], merged[kept] = kept, firsts[i], merged[i]
            kept += 1
    for row in range(len(targets)):
        targets[row] = place[np.uint64(targets[row])]
    return firsts[:kept], merged[:kept], targets
