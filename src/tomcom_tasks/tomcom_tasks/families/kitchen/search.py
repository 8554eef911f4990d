"""The actions that some orders still take, found without a table. Compiled.

The items go on the stack one after another, each by the direct way from its storage or from where
it lies. Only if such a way is blocked does the search branch, over what to trash or to put aside.
It never begins a later item early, which on rare occasions would save some actions.

A set of `places` has a byte for each. So has a stack, from the bottom up. The items that are still
needed are two stacks: `now`, and `then` that of the other order.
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
NEEDS = np.array([0, 1 << POT, 1 << BOARD, 1 << POT | 1 << HUMAN_HAND])  # [form], from storage
MEMO_SIZE = 1 << 16
COUNT, EXACT = 511, 512  # bits of a memo's entry: a count or its lower bound; the rest is a hash
TRIED = -1  # in place of the places
MIX = 0x2545F4914F6CDD1D


@compiled
def actions_left(states: States, menus: Ints, reach: Ints, memo: Ints) -> Ints:
    """[state, i]: if an order for recipe r calls for the stack `menus[i, r]`.

    `reach[ingredient]` is the hands that can take it. Assembling and serving are not counted.
    `memo` is `MEMO_SIZE` zeros at first, and serves all calls with this `reach`.
    """
    counts = np.empty((len(states), len(menus)), np.int64)
    for k, state in enumerate(states):
        places = stacked = 0
        for place in range(PLACES):
            cut = place == BOARD and state[place] > len(reach)  # it has no cooked values
            places |= _item(state[place], len(reach)) + cut << 8 * place
        for slot in range(SLOTS):
            stacked |= _item(state[FIRST_SLOT + slot], len(reach)) << 8 * slot
        one, two, dish = state[FIRST_ORDER], state[FIRST_ORDER + 1], state[PLATE]
        one, two = one * (dish != one), two * (dish != two or dish == one)  # those that are due
        for i in range(len(menus)):
            first, second = menus[i, one], menus[i, two]
            if i and first == menus[0, one] and second == menus[0, two]:
                counts[k, i] = counts[k, 0]
                continue
            fewest = NO if first or second else 0
            for now, then in ((first, second), (second, first)):
                if now:
                    fewest = _finish(places, stacked, now, then, fewest, reach, memo)
            counts[k, i] = fewest
    return counts


@compiled
def packed(values: Ints, ingredients: int) -> int:
    """A stack, from its items' numbers in `Menu.items`."""
    stack = 0
    for slot, value in enumerate(values):
        stack |= _item(value, ingredients) << 8 * slot
    return stack


@compiled
def _item(value: int, ingredients: int) -> int:
    """From its number in `Menu.items`."""
    return 1 + 4 * ((value - 1) % ingredients) + (value - 1) // ingredients if value else 0


@compiled
def _finish(
    places: int, stacked: int, now: int, then: int, most: int, reach: Ints, memo: Ints
) -> int:
    """At `most`. What is wrongly `stacked` is trashed item by item, or all of the stack at once."""
    left, junk = now, 0
    while stacked and stacked & 255 == left & 255:
        stacked, left = stacked >> 8, left >> 8
    while stacked >> 8 * junk:
        junk += 1
    most = junk + _search(places, left, then, most - junk, reach, memo)
    return 1 + _search(places, now, then, most - 1, reach, memo) if junk else most


@compiled
def _search(places: int, now: int, then: int, most: int, reach: Ints, memo: Ints) -> int:
    """The actions that lay these items on the stack, at `most`. By iterative deepening."""
    if not now:
        now, then = then, 0
    places, limit = _relaxed(places, now, then, reach)
    if limit < most:
        entry = _recall(_key(places, now, then), memo)
        limit = max(limit, entry & COUNT)
        while limit < most and not (
            entry & EXACT or _suffices(limit, places, now, then, reach, memo)
        ):
            limit += 1
    return min(limit, most)


@compiled
def _key(places: int, now: int, then: int) -> int:
    key = (places + 1) * MIX
    key = ((key ^ key >> 32) + now) * MIX
    return ((key ^ key >> 32) + then) * MIX & ~(COUNT | EXACT)


@compiled
def _recall(key: int, memo: Ints) -> int:
    """The bits `COUNT` and `EXACT`, or 0."""
    entry = memo[key >> 40 & MEMO_SIZE - 1] ^ key
    return 0 if entry & ~(COUNT | EXACT) else int(entry)


@compiled
def _suffices(limit: int, places: int, now: int, then: int, reach: Ints, memo: Ints) -> bool:
    """Whether so many actions can lay the items on the stack, given that fewer cannot."""
    open_ = [(limit, places, now, then)]
    while open_:
        left, places, now, then = open_.pop()
        if places == TRIED:  # all that follows from it has failed; `now` is its key
            memo[now >> 40 & MEMO_SIZE - 1] = now | left + 1
            continue
        if not now:
            now, then = then, 0
        places, bound = _relaxed(places, now, then, reach)
        if bound > left:
            continue
        key = _key(places, now, then)
        entry = _recall(key, memo)
        if entry & COUNT > left:
            continue
        if not now or not places or entry & EXACT:
            for left, places, key, _ in open_:
                if places == TRIED:  # on the way here
                    memo[key >> 40 & MEMO_SIZE - 1] = key | EXACT | left
            return True
        open_.append((left, TRIED, key, 0))
        ingredient, form = divmod((now & 255) - 1, 4)
        empty, blocked, ways = 0, False, len(open_)
        for place in range(PLACES):
            empty |= (not places >> 8 * place & 255) << place
        for source in range(STORAGE, -1, -1):
            there = 1 + 4 * ingredient if source == STORAGE else places >> 8 * source & 255
            cost = _cost(source, there, now & 255)
            if cost < NO and _is_free(source, (there - 1) % 4, form, empty, reach[ingredient]):
                open_.append((left - cost, places & ~(255 << 8 * source), now >> 8, then))
            elif cost < NO:
                blocked = True
        for place in range(PLACES if blocked else 0):
            item, rest = places >> 8 * place & 255, places & ~(255 << 8 * place)
            raw = item != JUNK and item % 4 == 1 + RAW
            if item and place < POT:
                open_.insert(ways, (left - 1, rest, now, then))
            elif not item and reach[ingredient] == 1 << place:  # to hand it over by a station
                open_.insert(ways, (left - 1, rest | 1 + 4 * ingredient << 8 * place, now, then))
            for to in range(PLACES if item else 0):
                if empty >> to & 1 and (to < POT) != (place < POT):
                    if to < POT or raw:
                        open_.insert(ways, (left - 1, rest | item << 8 * to, now, then))
                    if raw:  # cooked or cut, before it is taken or after it is put down
                        made = item + (COOKED if POT in (place, to) else CUT)
                        open_.insert(ways, (left - 2, rest | made << 8 * to, now, then))
    return False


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
def _relaxed(places: int, now: int, then: int, reach: Ints) -> tuple[int, int]:
    """The places with `JUNK` for what is useless, and a lower bound on the actions left.

    Each item takes its cheapest way. Junk must leave each place that one cannot do without.
    """
    bound = useful = needed = savings = 0  # the savings have a byte for each place
    while now or then:
        if not now:
            now, then = then, 0
        item, now = now & 255, now >> 8
        whole, stored = ACTIONS[STORAGE, RAW, (item - 1) % 4], True
        bound += whole
        for place in range(PLACES):
            saved = whole - _cost(place, places >> 8 * place & 255, item)
            if saved >= 0:
                useful, stored = useful | 1 << place, False
                savings += max(saved - (savings >> 8 * place & 255), 0) << 8 * place
        if stored:
            hands = reach[(item - 1) // 4]
            needed |= NEEDS[(item - 1) % 4] | (hands if hands != HANDS else 0)
    for place in range(PLACES):
        bound -= savings >> 8 * place & 255
        if places >> 8 * place & 255:
            bound += (needed & ~useful) >> place & 1
            places |= JUNK * (~useful >> place & 1) << 8 * place
    return places, bound
