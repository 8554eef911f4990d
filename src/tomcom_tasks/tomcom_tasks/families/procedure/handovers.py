"""The fewest turns in which the tools can be taken and put back, for the steps that are left.

A step that someone can do with the tools in hand never has to wait, and a tool never has to move
before a step needs it. So the search branches only on which due step gets its tools next. It is
IDA* with a memo, and its lower bound takes each tool by itself. Sets of steps and of tools are
bits, and steps are numbered so that each comes after those that it needs.
"""

from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Ints, compiled
from tomcom_tasks.model.bits import lowest, size

NEVER = -1  # in place of the tools that an actor needs for a step that is not theirs
TAKE, HAND_OVER = 1, 2  # turns
MEMO_SIZE = 2**18
# A memo's entry is one word, so that it is written at once: a hash, a flag and a lower bound.
TURNS, EXACT, HASH = 2**10 - 1, 2**10, -(2**11)
# The columns of the search's stack.
LEFT, HERS, ROBOTS, TO_HER, TO_ROBOT, KEY, SPENT, BRANCH, LEAST, FRAME = range(10)
# The rows of `ToolUse.users`: the steps that need the tool, those that only this actor may do, and
# those for which it matters that this actor is the one who holds it.
ANY, ONLY, KEEPS = 0, 1, 3


class ToolUse(NamedTuple):
    after: Ints  # [step]: the steps that it waits for
    needs: Ints  # [her or the robot, step]: tools
    users: Ints  # [row (+ 1 for the robot), tool]: steps
    memo: Ints


class Search(NamedTuple):
    use: ToolUse
    excused: Ints  # [step]: of those in `after`, it waits only for what these wait for
    before: Ints  # [step]: the steps with tools that must precede it
    stack: Ints  # [depth, column]
    nodes: Ints  # [1]: how many more the search may open


def tool_use(after: Ints, needs: Ints, tools: int) -> ToolUse:
    """If both may do a step that has one tool, it does not matter who holds that."""
    uses = (needs != NEVER) & (needs >> np.arange(tools)[:, None, None] & 1 > 0)
    only, several = uses & ~uses[:, ::-1], needs & (needs - 1) > 0
    rows = np.concatenate([uses.any(axis=1, keepdims=True), only, only | uses & several], axis=1)
    users = (rows @ (1 << np.arange(len(after)))).T.copy()
    return ToolUse(after, needs, users, np.zeros(MEMO_SIZE, np.int64))


@compiled
def new_search(use: ToolUse, nodes: int) -> Search:
    after, _, users, _ = use
    excused, before = np.zeros(len(after), np.int64), np.zeros(len(after), np.int64)
    # Each move finishes a step, or brings a tool to the one who uses it next.
    stack = np.empty((len(after) * (users.shape[1] + 1) + 1, FRAME), np.int64)
    return Search(use, excused, before, stack, np.full(1, nodes))


@compiled
def fewest_handovers(search: Search, done: int, needed: int, hers: int, robots: int) -> int:
    """With these steps done, and these tools held. Only a lower bound once `nodes` is spent."""
    (after, needs, users, memo), excused, before, stack, nodes = search
    left = depth = spent = limit = 0
    for s in range(len(after)):
        missing = after[s] & ~done
        before[s] = missing & ~excused[s] & left
        while missing:
            before[s] |= before[lowest(missing)]
            missing &= missing - 1
        left |= (max(needs[0, s], needs[1, s]) > 0) << s & needed & ~done
    while True:
        left, key = _work(needs, before, left, hers, robots)
        entry = _recall(memo, key) if left else EXACT
        turns, exact, to_her, to_robot = entry & TURNS, entry & EXACT, 0, 0
        if not exact and (spent + turns <= limit or not depth):
            least, to_her, to_robot = _by_tool(users, before, left, hers, robots)
            turns = max(turns, least)
        limit = limit if depth else max(limit, turns)
        if spent + turns <= limit:
            if exact:
                for i in range(depth):
                    _note(memo, stack[i, KEY], EXACT | limit - stack[i, SPENT])
            if exact or not nodes[0]:
                return int(limit)
            for i, value in enumerate((left, hers, robots, to_her, to_robot, key, spent, 0, TURNS)):
                stack[depth, i] = value
            depth, nodes[0], turns = depth + 1, nodes[0] - 1, TURNS
        turns += spent
        while depth:
            frame = stack[depth - 1]
            frame[LEAST] = min(frame[LEAST], turns)
            to_her, to_robot = _next_branch(needs, before, frame)
            left, hers, robots, spent = frame[LEFT], frame[HERS], frame[ROBOTS], frame[SPENT]
            if to_her or to_robot:
                spent += size(to_her | to_robot) + size(to_her & robots | to_robot & hers)
                hers, robots = hers & ~to_robot | to_her, robots & ~to_her | to_robot
                break
            turns, depth = frame[LEAST], depth - 1
            _note(memo, frame[KEY], turns - spent)
            limit = limit if depth else turns


@compiled
def _recall(memo: Ints, key: int) -> int:
    entry = memo[key & (MEMO_SIZE - 1)]
    return 0 if (entry ^ key) & HASH else int(entry & ~HASH)


@compiled
def _note(memo: Ints, key: int, turns: int) -> None:
    memo[key & (MEMO_SIZE - 1)] = key & HASH | turns


@compiled
def _mixed(key: int, word: int) -> int:
    for factor in (-0x61C8864680B583EB, -0x40A7B892E31B1A47):
        key = (key ^ word) * factor
        key ^= (key >> 32) & 0xFFFFFFFF
    return key


@compiled
def _work(needs: Ints, before: Ints, left: int, hers: int, robots: int) -> tuple[int, int]:
    """Do all that can be done with the tools in hand. Gives what is left, and a hash of that."""
    rest, wanted, key = left, 0, 1
    while rest:
        s, rest = lowest(rest), rest & (rest - 1)
        if before[s] & left or (needs[0, s] & ~hers and needs[1, s] & ~robots):
            wanted |= max(needs[0, s], needs[1, s])
            key = _mixed(key, before[s] & left | 1 << s)
        else:
            left ^= 1 << s
    return left, _mixed(key, (hers & wanted) << 32 | robots & wanted)


@compiled
def _free_of(before: Ints, steps: int, others: int) -> int:
    """Those of the steps that wait for none of the others."""
    free = 0
    while steps:
        s, steps = lowest(steps), steps & (steps - 1)
        free |= (not before[s] & others) << s
    return free


@compiled
def _alternations(before: Ints, holders: int, others: int) -> int:
    """How often one tool must change hands for these steps of its holder and of the other."""
    count = 0
    while others:
        count, holders, others = count + 1, others, holders & ~_free_of(before, holders, others)
    return count


@compiled
def _by_tool(users: Ints, before: Ints, left: int, hers: int, robots: int) -> tuple[int, int, int]:
    """A lower bound of the turns, and the tools that each of the two will surely use next."""
    turns = to_her = to_robot = 0
    for t in range(users.shape[1]):
        if not users[ANY, t] & left:
            continue
        her_own, robots_own = users[ONLY, t] & left, users[ONLY + 1, t] & left
        racked, count = not (hers | robots) >> t & 1, TURNS
        if not robots >> t & 1:
            count = _alternations(before, her_own, robots_own)
            if (racked or robots_own) and not _free_of(before, users[KEEPS, t] & left, robots_own):
                to_robot |= 1 << t
        if not hers >> t & 1:
            count = min(count, _alternations(before, robots_own, her_own))
            if (racked or her_own) and not _free_of(before, users[KEEPS + 1, t] & left, her_own):
                to_her |= 1 << t
        turns += TAKE * racked + HAND_OVER * count
    return turns, to_her, to_robot & ~to_her


@compiled
def _next_branch(needs: Ints, before: Ints, frame: Ints) -> tuple[int, int]:
    """The tools that go to her and to the robot in the next branch; none after the last."""
    first, frame[BRANCH] = frame[BRANCH], 2 * len(before)
    if frame[TO_HER] or frame[TO_ROBOT]:
        return (0, 0) if first else (frame[TO_HER], frame[TO_ROBOT])
    for branch in range(first, 2 * len(before)):
        s, actor = branch >> 1, branch & 1
        if frame[LEFT] >> s & 1 and not before[s] & frame[LEFT] and needs[actor, s] != NEVER:
            frame[BRANCH], lacking = branch + 1, needs[actor, s] & ~frame[HERS + actor]
            return (0, lacking) if actor else (lacking, 0)
    return 0, 0
