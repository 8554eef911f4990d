"""Finding equal states by their codes, and keeping the heaviest. Compiled."""

from functools import cache

import numpy as np

from tomcom_tasks.model.arrays import Floats, Ints, States, compiled

LEAST_WEIGHT = 1e-12


@cache
def random_keys(aspects: int) -> Ints:
    """A state is known by its product with these, which a change of one aspect moves by a term."""
    return np.random.default_rng(0).integers(-(2**63), 2**63, aspects)


@compiled
def codes_of(states: States, keys: Ints) -> Ints:
    codes = np.empty(len(states), np.int64)
    for k in range(len(states)):
        code = 0
        for j in range(len(keys)):
            code += keys[j] * states[k, j]
        codes[k] = code
    return codes


@compiled
def distinct(codes: Ints) -> tuple[Ints, Ints]:
    """Where each different code first appears, and for every code its number among those."""
    bits = int(np.log2(len(codes) + 1)) + 2
    slots, mask = np.full(1 << bits, -1, np.int32), np.uint64((1 << bits) - 1)
    firsts, numbers, found = np.empty(len(codes), np.int64), np.empty(len(codes), np.int64), 0
    seen = np.empty(len(codes), np.int64)
    for k in range(len(codes)):
        slot = np.uint64(codes[k]) >> np.uint64(64 - bits)
        while slots[slot] >= 0 and seen[np.uint32(slots[slot])] != codes[k]:
            slot = (slot + np.uint64(1)) & mask
        if slots[slot] < 0:
            slots[slot], seen[found], firsts[found] = found, codes[k], k
            found += 1
        numbers[k] = slots[slot]
    return firsts[:found], numbers


@compiled
def heaviest(codes: Ints, masses: Floats, cap: int) -> tuple[Ints, Floats, Ints]:
    """Merge equal codes and keep the heaviest: a row of each, its mass, and where all rows went."""
    firsts, went = distinct(codes)
    merged = np.zeros(len(firsts))
    for row in range(len(went)):
        merged[np.uint64(went[row])] += masses[row]
    least, ties = LEAST_WEIGHT, 0
    if (merged > least).sum() > cap:
        least = np.partition(merged, len(merged) - cap)[len(merged) - cap]
        ties = cap - (merged > least).sum()
    place, kept = np.full(len(merged), -1), 0
    for i in range(len(merged)):
        if merged[i] > least or (ties and merged[i] == least):
            ties -= merged[i] == least
            place[i], firsts[kept], merged[kept] = kept, firsts[i], merged[i]
            kept += 1
    for row in range(len(went)):
        went[row] = place[np.uint64(went[row])]
    return firsts[:kept], merged[:kept], went
