"""The fewest turns in which the tools can be taken and put back, for the steps that are left.

A step that someone can do with the tools in hand never has to wait, and a tool never has to move
before a step needs it. So the search branches only on which due step gets its tools next. Sets of
steps and of tools are bits, and steps are numbered so that each comes after those that it needs.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from tomcom_tasks.model.arrays import Ints, compiled

NEVER = -1  # in place of the tools that an actor needs for a step that is not theirs
MEMO_SIZE = 2**18
TURN_BITS = 10  # a memo's entry is a hash with the turns in its lowest bits, written at once
TOO_MANY = (1 << TURN_BITS) - 1
# The columns of the search's stack.
LEFT, HERS, ROBOTS, KEY, BRANCH, PRICE, BEST, FRAME = range(8)


class Search(NamedTuple):
    after: Ints  # [step]: the steps that it waits for
    excused: Ints  # [step]: of these it waits only for what they wait for
    needs: Ints  # [her or the robot, step]: tools
    before: Ints  # [step]: room for the steps with tools that must precede it
    stack: Ints  # [step, column]: room
    memo: Ints
    budget: int  # of nodes


@compiled
def lowest(bits: int) -> int:
    return int(trailing_zeros(bits))  # type: ignore[call-arg]


@compiled
def _count(bits: int) -> int:
    count = 0
    while bits:
        count, bits = count + 1, bits & (bits - 1)
    return count


@compiled
def _mixed(key: int, word: int) -> int:
    for factor in (-0x61C8864680B583EB, -0x40A7B892E31B1A47):
        key = (key ^ word) * factor
        key ^= (key >> 32) & 0xFFFFFFFF
    return key


@compiled
def fewest_handovers(search: Search, done: int, needed: int, hers: int, robots: int) -> int:
    """With these steps done, and these tools held. Depth first; `TOO_MANY` past the budget."""
    after, excused, needs, before, stack, memo, budget = search
    left = depth = 0
    for s in range(len(after)):
        missing = after[s] & ~done
        before[s] = missing & ~excused[s] & left
        while missing:
            before[s] |= before[lowest(missing)]
            missing &= missing - 1
        left |= (max(needs[0, s], needs[1, s]) > 0) << s & needed & ~done
    while True:
        rest, wanted, key = left, 0, 1
        while rest:
            s, rest = lowest(rest), rest & (rest - 1)
            if before[s] & left or (needs[0, s] & ~hers and needs[1, s] & ~robots):
                wanted |= max(needs[0, s], needs[1, s])
                key = _mixed(key, before[s] & left | 1 << s)
            else:
                left ^= 1 << s
        key = _mixed(key, (hers & wanted) << 32 | robots & wanted)
        entry, turns = memo[key & (MEMO_SIZE - 1)], TOO_MANY
        if not left:
            turns = 0
        elif entry >> TURN_BITS == key >> TURN_BITS:
            turns = entry & TOO_MANY
        elif not budget:
            return TOO_MANY
        else:
            for column, value in enumerate((left, hers, robots, key, 0, 0, TOO_MANY)):
                stack[depth, column] = value
            depth, budget = depth + 1, budget - 1
        while depth:
            frame = stack[depth - 1]
            frame[BEST] = min(frame[BEST], frame[PRICE] + turns)
            actor, tools = _next_branch(needs, before, frame)
            if tools:
                left, hers, robots = frame[LEFT], frame[HERS] & ~tools, frame[ROBOTS] & ~tools
                hers, robots = (hers, robots | tools) if actor else (hers | tools, robots)
                break
            turns, key, depth = frame[BEST], frame[KEY], depth - 1
            memo[key & (MEMO_SIZE - 1)] = key & ~TOO_MANY | turns
        if not depth:
            return int(turns)


@compiled
def _next_branch(needs: Ints, before: Ints, frame: Ints) -> tuple[int, int]:
    """Move on to the next actor and due step that could beat the best. Gives its tools, or none."""
    for branch in range(frame[BRANCH], 2 * len(before)):
        s, actor = branch >> 1, branch & 1
        tools = needs[actor, s]
        if frame[LEFT] >> s & 1 and not before[s] & frame[LEFT] and tools != NEVER:
            own, others = frame[HERS + actor], frame[ROBOTS - actor]
            price = _count(tools & ~own) + _count(tools & others)
            if price < frame[BEST]:
                frame[BRANCH], frame[PRICE] = branch + 1, price
                return actor, int(tools)
    return 0, 0


def new_memo() -> Ints:
    return np.zeros(MEMO_SIZE, np.int64)
