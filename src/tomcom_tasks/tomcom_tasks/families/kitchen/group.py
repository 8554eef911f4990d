"""The solved tables of some recipes: one for each variant, and one for each pair of variants."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations_with_replacement
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from tomcom_tasks.families.kitchen.menu import FORMS, SLOTS, Menu
from tomcom_tasks.families.kitchen.table import JUNK, Counts, Table
from tomcom_tasks.model.arrays import Floats, Ints, States, compiled
from tomcom_tasks.model.rules import starts
from tomcom_tasks.solvers.cache import cached

# Columns of a state, as the kitchen family declares its aspects.
HUMAN_HAND, ROBOT_HAND, POT, BOARD, PLATE, FIRST_SLOT = range(6)
FIRST_ORDER = FIRST_SLOT + len(SLOTS)
FIRST_RECIPE = FIRST_ORDER + 2
WORKING_ON = -1


class _Index(NamedTuple):
    """What leads from a state to its entry in the joined tables."""

    first_variant: Ints  # [recipe], counted from 1; 0 for a recipe outside the group
    table: NDArray[np.uint16]  # [variant, variant]; the variant 0 is "no order"
    start: Ints  # [table]
    place: NDArray[np.int32]  # [table, hand / hand / pot / board, value]: offset of its class
    grown: NDArray[np.uint8]  # [table, beginning, item]: the longer beginning, or 0
    stack: NDArray[np.int8]  # [table, beginning, items on top]


class RecipeGroup:
    """Each action costs 1, so a value is the open orders' rewards less the fewest actions."""

    def __init__(self, menu: Menu, recipes: Sequence[int], *, progress: bool = False) -> None:
        self._reward = menu.serve_reward
        listed = list(menu.recipes.values())
        variants = [listed[i].stacks.values() for i in recipes]
        stacks = [tuple(stack) for each in variants for stack in each]
        first = 1 + starts([len(each) for each in variants])
        recipe_of = np.searchsorted(first, np.arange(len(stacks) + 1), side="right")
        # She believes in one variant of each recipe, so two of the same recipe never meet.
        pairs = [
            (a, b)
            for a, b in combinations_with_replacement(range(len(stacks) + 1), 2)
            if b and (a == b or recipe_of[a] != recipe_of[b])
        ]
        tables = [Table(menu, [stacks[v - 1] for v in pair if v]) for pair in pairs]
        first_variant = np.zeros(len(listed), np.int64)
        first_variant[list(recipes)] = first[:-1]
        self._index = index = _index(menu, first_variant, len(stacks), pairs, tables)
        storage = [(name, each.storage) for name, each in menu.ingredients.items()]
        key = repr((storage, stacks, first.tolist())).encode()
        self._counts = cached("kitchen1", key, lambda: _solve(pairs, tables, index.start, progress))

    def look_up(self, states: States, values: Floats) -> int:
        """Fill the NaNs of states whose orders are in the group. Returns the first row left."""
        # Unsigned, which spares every index the test for counting from the end.
        unsigned = np.asarray(states, np.int16).view(np.uint16)
        return _look_up(*self._index, self._counts, unsigned, self._reward, values)


def _index(
    menu: Menu, first: Ints, variants: int, pairs: list[tuple[int, int]], tables: list[Table]
) -> _Index:
    items = menu.items(*FORMS)
    holdings = (items, items, menu.items("cooked"), menu.items("cut"))
    beginnings = 2 * len(SLOTS) + 1
    index = _Index(
        first_variant=first,
        table=np.zeros((variants + 1, variants + 1), np.uint16),
        start=starts([prod(table.shape) for table in tables]),
        place=np.zeros((len(tables), len(holdings), len(items)), np.int32),
        grown=np.zeros((len(tables), beginnings, len(items)), np.uint8),
        stack=np.zeros((len(tables), beginnings, len(SLOTS) + 1), np.int8),
    )
    for t, ((a, b), table) in enumerate(zip(pairs, tables, strict=True)):
        index.table[a, b] = index.table[b, a] = t
        for p, classes in enumerate((table.hand, table.hand, table.pot, table.board)):
            stride = prod(table.shape[p + 1 :])
            offsets = [stride * classes.get(item, JUNK) for item in holdings[p]]
            index.place[t, p, : len(offsets)] = offsets
        for n, beginning in enumerate(table.beginnings):
            if beginning:
                index.grown[
                    t, table.beginnings.index(beginning[:-1]), items.index(beginning[-1])
                ] = n
            for junk in range(len(SLOTS) + 1):
                capped = min(junk, table.most_junk(beginning))
                index.stack[t, n, junk] = table.stacks[beginning, capped]
    return index


def _solve(
    pairs: list[tuple[int, int]], tables: list[Table], start: Ints, progress: bool
) -> Counts:
    joined = np.empty(start[-1], np.uint8)
    singles = {
        b: (table, table.solve([None]))
        for (a, b), table in zip(pairs, tables, strict=True)
        if not a
    }

    def fill(t: int) -> None:
        a, b = pairs[t]
        counts = tables[t].solve([singles[b], singles[a]]) if a else singles[b][1]
        joined[start[t] : start[t + 1]] = counts.ravel()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        solved = pool.map(fill, range(len(tables)))
        list(
            tqdm(
                solved, "Solving the kitchen, once", len(tables), unit="table", disable=not progress
            )
        )
    return joined


@compiled
def _look_up(
    first_variant: Ints,
    tables: NDArray[np.uint16],
    start: Ints,
    place: NDArray[np.int32],
    grown: NDArray[np.uint8],
    stacks: NDArray[np.int8],
    counts: Counts,
    states: NDArray[np.uint16],
    reward: float,
    values: Floats,
) -> int:
    """The first arguments are an `_Index`."""
    left, entries = len(states), np.full(len(states), -1)
    last, worth, t, first_entry = np.uint64(0), np.nan, np.uint16(0), -1
    for k in range(len(states)):
        one, two, dish = states[k, FIRST_ORDER], states[k, FIRST_ORDER + 1], states[k, PLATE]
        if not np.isnan(values[k]):
            continue
        # Most successors of a state differ only in the hands, the pot and the board.
        differs = states[k, WORKING_ON] ^ states[last, WORKING_ON]
        for j in range(PLATE, FIRST_RECIPE):
            differs |= states[k, j] ^ states[last, j]
        ones, twos = np.uint64(FIRST_RECIPE + one - 1), np.uint64(FIRST_RECIPE + two - 1)
        differs |= states[k, ones] ^ states[last, ones] | states[k, twos] ^ states[last, twos]
        if differs or np.isnan(worth):
            if (one and not first_variant[one - 1]) or (two and not first_variant[two - 1]):
                left = min(left, k)
                continue
            # To work on one order alone is to act as if the other were not there.
            if states[k, WORKING_ON] == 1 and one:
                two = 0
            elif states[k, WORKING_ON] == 2 and two:
                one = 0
            # A dish on the plate takes one action, to serve or to trash, whatever else goes on.
            worth = reward * (int(one > 0) + int(two > 0)) - int(dish > 0) if one or two else 0.0
            if dish == one:
                one = 0
            elif dish == two:
                two = 0
            last, first_entry = np.uint64(k), -1
            if one or two:
                a = first_variant[one - 1] + states[k, ones] if one else 0
                b = first_variant[two - 1] + states[k, twos] if two else 0
                t = tables[np.uint64(a), np.uint64(b)]
                beginning, junk = np.uint8(0), 0
                for slot in range(FIRST_SLOT, FIRST_ORDER):
                    longer = grown[t, beginning, states[k, slot]]
                    if longer == 0:
                        for above in range(slot, FIRST_ORDER):
                            junk += states[k, above] > 0
                        break
                    beginning = longer
                first_entry = start[t] + stacks[t, beginning, np.uint64(junk)]
        values[k] = worth
        if first_entry >= 0:
            entry = first_entry
            for p in range(BOARD + 1):
                entry += place[t, p, states[k, p]]
            entries[k] = entry
    for k in range(len(states)):  # by itself, so that many reads wait for the memory at once
        if entries[k] >= 0:
            values[k] -= counts[np.uint64(entries[k])]
    return left
