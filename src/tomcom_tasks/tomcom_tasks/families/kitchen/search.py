"""The actions that some orders still take, found without a table. Compiled.

The items go on the stack one after another, each by the direct way from its storage or from where
it lies. Only if such a way is blocked does the search branch, over what to trash or to put aside.
It never begins a later item early, which on rare occasions would save some actions.
"""

import numpy as np

from tomcom_tasks.families.kitchen.group import (
    BOARD,
    FIRST_ORDER,
    FIRST_SLOT,
    HUMAN_HAND,
    PLATE,
    POT,
    ROBOT_HAND,
)
from tomcom_tasks.model.arrays import Ints, States, compiled

RAW, COOKED, CUT, SHAPED = range(4)  # an item is 1 + 4 * its ingredient + its form; 0 is nothing
SLOTS, PLACES = FIRST_ORDER - FIRST_SLOT, BOARD + 1
STORAGE = PLACES
JUNK = 255  # in place of an item that cannot become a needed one
NO = 999  # in place of a count
# [source, the form that lies there, the form needed]: the actions until it lies on the stack.
ACTIONS = np.array(
    [
        [[1, 4, 4, 5], [NO, 1, NO, 2], [NO, NO, 1, NO], [NO, NO, NO, 1]],
        [[1, 4, 4, 5], [NO, 1, NO, NO], [NO, NO, 1, NO], [NO, NO, NO, 1]],
        [[2, 3, 5, 4], [NO, 2, NO, 3], [NO] * 4, [NO] * 4],
        [[2, 5, 3, 6], [NO] * 4, [NO, NO, 2, NO], [NO] * 4],
        [[2, 5, 5, 6], [NO] * 4, [NO] * 4, [NO] * 4],
    ]
)
HANDS = 1 << HUMAN_HAND | 1 << ROBOT_HAND  # sets of places are bits
MEMO_SIZE = 1 << 16
COUNT = 1023  # a memo's entry is one word: these bits are the count, and the others a hash
MIX = 0x2545F4914F6CDD1D


@compiled
def actions_left(states: States, stacks: Ints, reach: Ints, memo: Ints) -> Ints:
    """[i, state]: if the two orders call for `stacks[i]`, which is [order, slot] and padded with 0.

    `reach[ingredient]` is the hands that can take it. Assembling and serving are not counted.
    `memo` is `MEMO_SIZE` zeros at first, and serves all calls with this `reach`.
    """
    counts = np.zeros((len(stacks), len(states)), np.int64)
    for i in range(len(stacks)):
        for first in range(2):
            both = stacks[i, first], stacks[i, 1 - first]
            alone, joined = both[0][both[0] > 0], np.concatenate(both)
            joined = joined[joined > 0]
            items = np.array([_item(value, len(reach)) for value in joined])
            for k, state in enumerate(states):
                one, two, dish = state[FIRST_ORDER], state[FIRST_ORDER + 1], state[PLATE]
                due = one > 0 and dish != one, two > 0 and (dish != two or dish == one)
                if due[first]:
                    own = items if due[1 - first] else items[: len(alone)]
                    count = _finish(state, alone, own, reach, memo)
                    counts[i, k] = min(counts[i, k], count) if first and due[0] else count
    return counts


@compiled
def _item(value: int, ingredients: int) -> int:
    """From its number in `Menu.items`."""
    return 1 + 4 * ((value - 1) % ingredients) + (value - 1) // ingredients if value else 0


@compiled
def _finish(state: States, stack: Ints, items: Ints, reach: Ints, memo: Ints) -> int:
    """The `items` begin with those of the `stack` that comes first, which is in `Menu.items`."""
    places, kept, junk = 0, 0, 0
    for place in range(PLACES):
        item = _item(state[place], len(reach))
        cut = place == BOARD and state[place] > len(reach)  # it has no cooked values
        places |= item + cut << 8 * place
    for slot in range(SLOTS):
        if not junk and slot < len(stack) and state[FIRST_SLOT + slot] == stack[slot]:
            kept += 1
        elif state[FIRST_SLOT + slot]:
            junk += 1
    count = junk + _recall(places, items[kept:], reach, memo)
    return min(count, 1 + _recall(places, items, reach, memo)) if junk else count


@compiled
def _recall(places: int, items: Ints, reach: Ints, memo: Ints) -> int:
    """`_search`, once for all places that differ only in their junk."""
    key = (_relaxed(places, items)[0] + 1) * MIX
    for item in items:
        key = ((key ^ key >> 32) + item) * MIX
    slot = key >> 40 & MEMO_SIZE - 1
    entry = memo[slot]
    if entry & ~COUNT != key & ~COUNT:
        memo[slot] = entry = key & ~COUNT | _search(places, items, reach)
    return int(entry & COUNT)


@compiled
def _search(start: int, items: Ints, reach: Ints) -> int:
    """The actions that lay these items on the stack. A set of `places` has a byte for each."""
    fewest, met, open_ = NO, {-1: 0}, [(0, 0, start)]
    while open_:
        count, k, places = open_.pop()
        places, bound = _relaxed(places, items[k:])
        if count + bound >= fewest:
            continue
        if k == len(items) or not places:
            fewest = count + bound
            continue
        if met.get(places << 4 | k, NO) <= count:
            continue
        met[places << 4 | k] = count
        ingredient, form = divmod(items[k] - 1, 4)
        empty, blocked, ways = 0, False, len(open_)
        for place in range(PLACES):
            empty |= (not places >> 8 * place & 255) << place
        for source in range(STORAGE, -1, -1):
            there = 1 + 4 * ingredient if source == STORAGE else places >> 8 * source & 255
            cost = _cost(source, there, items[k])
            if cost < NO and _is_free(source, (there - 1) % 4, form, empty, reach[ingredient]):
                open_.append((count + cost, k + 1, places & ~(255 << 8 * source)))
            elif cost < NO:
                blocked = True
        for place in range(PLACES if blocked else 0):
            item, rest = places >> 8 * place & 255, places & ~(255 << 8 * place)
            raw = item != JUNK and item % 4 == 1 + RAW
            if item and place < POT:
                open_.insert(ways, (count + 1, k, rest))
            elif not item and reach[ingredient] == 1 << place:  # to hand it over by a station
                open_.insert(ways, (count + 1, k, rest | 1 + 4 * ingredient << 8 * place))
            for to in range(PLACES if item else 0):
                if empty >> to & 1 and (to < POT) != (place < POT):
                    if to < POT or raw:
                        open_.insert(ways, (count + 1, k, rest | item << 8 * to))
                    if raw:  # cooked or cut, before it is taken or after it is put down
                        made = item + (COOKED if POT in (place, to) else CUT)
                        open_.insert(ways, (count + 2, k, rest | made << 8 * to))
    return fewest


@compiled
def _cost(source: int, there: int, item: int) -> int:
    if there in (0, JUNK) or (there - 1) // 4 != (item - 1) // 4:
        return NO
    return int(ACTIONS[source, (there - 1) % 4, (item - 1) % 4])


@compiled
def _is_free(source: int, had: int, form: int, empty: int, reach: int) -> bool:
    """Whether the hands and the station on an item's direct way are free."""
    free = empty | 1 << source
    taken = source < POT or empty & (reach if source == STORAGE else HANDS)
    prepared = had != RAW or form == RAW or free >> (BOARD if form == CUT else POT) & 1
    shaped = form != SHAPED or had == SHAPED or free >> HUMAN_HAND & 1
    return bool(taken) and bool(prepared) and bool(shaped)


@compiled
def _relaxed(places: int, items: Ints) -> tuple[int, int]:
    """The places with `JUNK` for what is useless, and a lower bound on the actions left."""
    bound = 0
    for item in items:
        bound += ACTIONS[STORAGE, RAW, (item - 1) % 4]
    for place in range(PLACES):
        there, saved = places >> 8 * place & 255, -1
        for item in items:
            saved = max(saved, ACTIONS[STORAGE, RAW, (item - 1) % 4] - _cost(place, there, item))
        if there and saved < 0:
            places |= JUNK << 8 * place
        bound -= max(saved, 0)
    return places, bound
