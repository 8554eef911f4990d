"""What each press costs in a procedure, and the exact values, under any false beliefs. Compiled.

No mistake ever pays, so a best plan undoes the faulty steps, and then does what is left in a right
order. Its cost is that of the work, a sum over steps, plus the fewest handovers of tools. An early
step could save handovers, so whatever it saves is added to its price.

If she misses a precondition or takes a step for needless, she still waits for all that comes
before that step. Sets of steps and of tools are bits.
"""

from typing import NamedTuple

import numpy as np

from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_tasks.families.procedure import structure
from tomcom_tasks.families.procedure.handovers import fewest_handovers, new_search
from tomcom_tasks.families.procedure.structure import Kind, Procedure
from tomcom_tasks.families.procedure.tables import (
    ABSENT,
    ACTOR,
    AFTER,
    CHOICES,
    COST,
    EXPECTED,
    FAILS,
    FAULT,
    KIND,
    MISTAKE,
    NEED,
    OBVIOUS,
    PROGRESS,
    REPAIR,
    SUBJECT,
    UNDONE_WITH,
    Tables,
    tabulate,
)
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.bits import lowest
from tomcom_tasks.model.task import Task

DONE, FAILED = map(structure.STATES.index, (structure.DONE, structure.FAILED))
HERS, ROBOTS = map(structure.HOLDERS.index, (HUMAN, ROBOT))
TURN = 1.0
UNLIMITED = 2**62  # nodes; `effort` has checked that the search is short


class Appraisal(NamedTuple):
    values: Floats  # [state]
    finished: Bools  # [state]
    q: Floats  # [state, action]
    costs: Floats  # [state, action], whatever its outcome; complete only if asked for
    ends: Floats  # [state, action]: the chance that it finishes the task


class Progress(NamedTuple):
    """A state as sets of steps and of tools."""

    done: int
    faulty: int
    spoiled: int  # the faulty steps and all that come after them, done or not
    failed: int
    needed: int
    ready: int  # the steps that would not be early
    hers: int
    robots: int


class Effect(NamedTuple):
    """What a press does, apart from handovers."""

    cost: float
    gain: float  # by how much it lessens the expected work that is left
    ends: float  # the chance that it finishes the task
    success: float  # the chance that it changes `kept`
    kept: int  # the steps that are then done and not spoiled


class ProcedureValues:
    def __init__(self, procedure: Procedure, task: Task) -> None:
        self._tables = tabulate(procedure, task)
        self.reward = procedure.form.reward

    def __call__(self, states: States) -> Floats:
        return self.appraise(states, range(0)).values

    def appraise(self, states: States, actions: range, *, priced: bool = False) -> Appraisal:
        """Only with `priced` do the costs hold the handovers that an early step saves."""
        if states.dtype != np.int16 or not states.flags.carray:  # which would compile anew
            states = np.array(states, np.int16, order="C")
        return _appraise(self._tables, states, actions.start, actions.stop, priced)


@compiled
def _read(tables: Tables, state: States, excused: Ints) -> Progress:
    """Also fills `excused[step]`: the earlier steps that she thinks it need not wait for."""
    steps, orderings, tools, count = tables.steps, tables.orderings, tables.tools, len(excused)
    done = faulty = spoiled = failed = needless = ready = hers = robots = 0
    for s in range(count):
        failed |= (state[steps[PROGRESS, s]] == FAILED) << s
        needless |= (steps[NEED, s] != ABSENT and state[steps[NEED, s]] > 0) << s
        if state[steps[PROGRESS, s]] == DONE:
            done |= 1 << s
            if steps[FAULT, s] != ABSENT and state[steps[FAULT, s]] > 0:
                faulty, spoiled = faulty | 1 << s, spoiled | steps[UNDONE_WITH, s]
    for s in range(count):
        excused[s] = needless
    for i in range(len(orderings)):
        excused[orderings[i, 1]] |= (state[orderings[i, 0]] > 0) << orderings[i, 2]
    for s in range(count):
        ready |= (not steps[AFTER, s] & ~done & ~(excused[s] & ready)) << s
    for t in range(len(tools)):
        hers |= (state[tools[t]] == HERS) << t
        robots |= (state[tools[t]] == ROBOTS) << t
    needed = (1 << count) - 1 & ~needless
    return Progress(done, faulty, spoiled, failed, needed, ready, hers, robots)


@compiled
def _total(prices: Floats, row: int, chosen: int) -> float:
    total = 0.0
    while chosen:
        total, chosen = total + prices[row, lowest(chosen)], chosen & (chosen - 1)
    return total


@compiled
def _try(prices: Floats, now: Progress, s: int, later: int, right: bool) -> Effect:
    """A try of step s, which is not done yet. `later` is the steps that come after it."""
    bit, kept, repair = 1 << s, now.done & ~now.spoiled, prices[REPAIR, s]
    retry, needed, success = now.failed >> s & 1, now.needed >> s & 1, 1 - prices[FAILS, s]
    cost = prices[COST, s] + retry * repair + (not now.ready & bit) * prices[MISTAKE, s]
    gain = needed * (retry - prices[FAILS, s]) * repair
    if right and not now.spoiled & bit:
        ends = success * (not now.faulty and not now.needed & ~now.done & ~bit)
        gain += success * needed * prices[EXPECTED, s]
        return Effect(cost, gain, ends, success, kept | bit)
    lost = kept & later
    more = repair + _total(prices, REPAIR, lost) + _total(prices, EXPECTED, lost & now.needed)
    return Effect(cost, gain - success * more, 0.0, success, kept & ~lost)


@compiled
def _undo(prices: Floats, now: Progress, undone: int) -> Effect:
    kept, lost = now.done & ~now.spoiled & ~undone, undone & ~now.spoiled
    gain = _total(prices, REPAIR, undone & ~lost) - _total(prices, EXPECTED, lost & now.needed)
    ends = not now.faulty & ~undone and not now.needed & ~kept
    return Effect(_total(prices, REPAIR, undone), gain, 1.0 * ends, 1.0, kept)


@compiled
def _appraise(tables: Tables, states: States, first: int, last: int, priced: bool) -> Appraisal:
    """For the actions from `first` to before `last`."""
    steps, prices, needs, moves = tables.steps, tables.prices, tables.use.needs, tables.moves
    shape, search = (len(states), last - first), new_search(tables.use, UNLIMITED)
    values, finished = np.zeros(len(states)), np.zeros(len(states), np.bool_)
    q, costs, ends = np.zeros(shape), np.zeros(shape), np.zeros(shape)
    for k in range(len(states)):
        now = _read(tables, states[k], search.excused)
        kept, hers, robots = now.done & ~now.spoiled, now.hers, now.robots
        work = _total(prices, EXPECTED, now.needed & ~kept)
        work += _total(prices, REPAIR, now.done & now.spoiled | now.failed & now.needed)
        turns = fewest_handovers(search, kept, now.needed, hers, robots)
        finished[k] = not now.faulty and not now.needed & ~now.done
        if not finished[k]:
            values[k] = tables.reward - work - TURN * turns
        best = -np.inf
        for a in range(first, last):
            kind, i, actor = moves[a, KIND], moves[a, SUBJECT], moves[a, ACTOR]
            held, moved, cost = robots if actor else hers, 0, TURN
            if kind == Kind.DO:
                cost = prices[COST, i] + prices[MISTAKE, i]
            elif kind == Kind.DECLARE:
                cost = 0.0 if finished[k] else TURN + tables.mistake
            effect = Effect(cost, 0.0, 0.0, 1.0, kept)  # unless it takes effect
            if finished[k]:
                pass
            elif kind == Kind.DO and not (now.done >> i & 1 or needs[actor, i] & ~held):
                right = True
                for c in range(CHOICES + 1, CHOICES + 1 + 2 * moves[a, CHOICES], 2):
                    right &= states[k, moves[a, c]] == moves[a, c + 1]
                if right or not steps[OBVIOUS, i]:
                    effect = _try(prices, now, i, steps[UNDONE_WITH, i], right)
            elif kind == Kind.UNDO and now.done >> i & 1:
                effect = _undo(prices, now, now.done & steps[UNDONE_WITH, i])
            elif kind == Kind.TAKE:
                moved = 1 << i & ~(hers | robots)
            elif kind == Kind.RETURN:
                moved = 1 << i & held
            value, cost = values[k] + effect.gain - effect.cost, effect.cost
            # The handovers that a step saves are added to its cost, so they leave its return alone.
            advances = effect.kept & ~kept
            if priced if advances else moved or effect.kept != kept:
                holders = hers ^ moved * (1 - actor), robots ^ moved * actor
                then = fewest_handovers(search, effect.kept, now.needed, holders[0], holders[1])
                saved = TURN * effect.success * (turns - then)
                value, cost = (value, cost + saved) if advances else (value + saved, cost)
            if kind == Kind.PASS and not finished[k] and best < values[k] - TIE:
                value = values[k]  # the robot is to move
            q[k, a - first], costs[k, a - first], ends[k, a - first] = value, cost, effect.ends
            best = max(best, value)
    return Appraisal(values, finished, q, costs, ends)
