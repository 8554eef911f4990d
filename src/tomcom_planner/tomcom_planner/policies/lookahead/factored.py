"""The value of each hint where her belief comes in independent factors.

With many steps open, she may reach the one that she has wrong long after any search ends. So each
factor is looked at by itself, up to her next action that concerns it, however many others come
first. The values of the factors add up.

Indices: f is a factor, b a block (a factor after one option), i a row and a an offered action.
"""

from typing import NamedTuple

import numpy as np

from tomcom_inference import Situation
from tomcom_inference.filters.interface import Factors
from tomcom_inference.human.relations import relations
from tomcom_planner.policies.lookahead.search import Settings, correction_costs
from tomcom_planner.policies.options import Options
from tomcom_ros.core.records import ROBOT
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States
from tomcom_tasks.model.rules import fitting, likeliest

LEAST_INSIGHT = 0.01  # so that no standstill is taken to last for ever


class _Blocks(NamedTuple):
    """Block f is factor f after silence. Then comes each factor after each hint about it."""

    option: Ints  # [b]
    factor: Ints  # [b]
    first: Ints  # [b]: its first row
    factor_of_row: Ints
    states: States  # [i]: what she believes if she takes the option in
    weights: Floats  # [i]


def factored_values(
    situation: Situation,
    factors: Factors,
    options: Options,
    settings: Settings,
    cost: Floats,
    depth: int,
) -> Floats:
    """[option]: as `search`, for the options' `cost`.

    A wait is taken to last `depth` turns, and leaving out a due action to waste one.
    """
    task, truth, count = situation.task, situation.truth, len(factors.first) - 1
    offered = situation.model.offered(truth)
    if not count or not offered.any():
        return -cost
    blocks = _blocks(factors, options, truth)
    chances = _next_concern(situation, blocks, count) * blocks.weights[:, None]
    wrong, groups = _wrong_groups(blocks, factors, options, truth, task.sizes)
    outcomes = np.add.reduceat(wrong[:, :, None] * chances[:, None], blocks.first)
    taken = settings.uptake[blocks.option][:, None, None]
    outcomes = taken * outcomes + (1 - taken) * outcomes[blocks.factor]

    loss = situation.knowledge.losses.copy()
    if task.wait is not None:
        loss[task.wait] *= depth
    loss = np.append(loss[offered], [task.turn_cost, 0.0])
    taken_wrongly = np.asarray(outcomes[:, 1:].any(axis=(0, 1)))
    debts = _debts(situation, options, settings.debt, taken_wrongly)
    caps = correction_costs(settings._replace(debt=float(debts.max())), cost)
    caps, own = np.append(caps, 0.0), groups[blocks.factor]
    leaves = np.minimum(caps[own, None] * outcomes[:, :1], debts[own] * outcomes[:, 1:])
    returns = -outcomes[:, 0] @ loss - leaves.sum(axis=(1, 2))
    gains = np.bincount(blocks.option, returns - returns[blocks.factor], len(cost))
    return np.asarray(returns[:count].sum() + gains - cost)


def _debts(situation: Situation, options: Options, debt: float, taken: Bools) -> Floats:
    """[group, a]: what the false belief will yet cost after the action, unless a hint corrects it.

    That is nothing once it no longer matters, unless events may bring new work. If the robot
    cannot go on, and she waits or leaves out what is due, it costs turn after turn until she
    finds it herself. Only the `taken` actions are looked at. The last row is for no group.
    """
    task, truth = situation.task, situation.truth
    offered = situation.model.offered(truth).nonzero()[0]
    debts = np.full((len(options.groups) + 1, len(taken)), debt)
    if not task.event_limit and len(columns := taken[:-2].nonzero()[0]):
        after, _, _ = likeliest(task.action_rules, truth[None], offered[columns], task.turn_cost)
        matters = fitting(task.relevance_rules, after[:, 0])
        debts[:-1, columns] *= options.groups @ matters.T
    if debt and not len(task.best_actions(truth, ROBOT)):
        turns = 1 / max(situation.model.parameters.insight, LEAST_INSIGHT)
        halts = np.append(offered == task.wait, [True, False])
        debts[:, halts] = max(debt, task.turn_cost * turns)
    return debts


def _blocks(factors: Factors, options: Options, truth: States) -> _Blocks:
    count = len(factors.first) - 1
    told, aspects = np.nonzero(options.about & (factors.owner >= 0))
    hinted = sorted(set((told * count + factors.owner[aspects]).tolist()))
    pairs = np.array([*range(count), *hinted])
    option, factor = np.divmod(pairs, count)
    sizes = factors.first[factor + 1] - factors.first[factor]
    first, block = sizes.cumsum() - sizes, np.arange(len(pairs)).repeat(sizes)
    rows = np.arange(len(block)) + (factors.first[factor] - first)[block]
    states = np.where(options.about[option[block]], truth, factors.states[rows])
    return _Blocks(option, factor, first, factor[block], states, factors.weights[rows])


def _next_concern(situation: Situation, blocks: _Blocks, count: int) -> Floats:
    """[i, a]: the chance that a is her next action to concern the row's factor.

    An action concerns a factor if its advantage depends on that, or if it changes what such an
    action reads that is best by some belief. If she likes one of these as well as her best, she
    takes one sooner or later.
    Two more columns hold the rest: she leaves out one that is due, or none is due.
    """
    model, truth = situation.model, situation.truth
    offered = model.offered(truth)
    advantages = model.advantages(np.concatenate([blocks.states, truth[None]]), truth)
    rows, actions = np.nonzero(abs(advantages[:-1] - advantages[-1]) > TIE)
    concerns, tempts = np.zeros((2, count, advantages.shape[1]), np.bool_)
    concerns[blocks.factor_of_row[rows], actions] = True
    best = np.maximum(advantages[rows, actions], advantages[-1, actions]) >= -TIE
    tempts[blocks.factor_of_row[rows[best]], actions[best]] = True
    concerns |= tempts @ relations(situation.task).interferes[offered][:, offered]
    logits = situation.rationality * advantages + model.habits[situation.last_press][offered]
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    due = np.minimum(concerns @ odds[-1], 1.0)[blocks.factor_of_row]
    odds = odds[:-1] * concerns[blocks.factor_of_row]
    totals = odds.sum(axis=1)
    taken = np.minimum(totals, 1.0)
    chances = odds / np.maximum(totals, 1.0)[:, None]
    return np.column_stack([chances, np.maximum(due - taken, 0.0), 1 - np.maximum(due, taken)])


def _wrong_groups(
    blocks: _Blocks, factors: Factors, options: Options, truth: States, unknown: States
) -> tuple[Bools, Ints]:
    """[i, 1 + slot]: whether the row has that group wrong, after a column of ones; and the groups.

    These are [f, slot]: each factor's own groups, filled up with -1.
    """
    group, aspects = np.nonzero(options.groups & (factors.owner >= 0))
    width = max(len(options.groups), 1)
    codes = factors.owner[aspects] * width + group
    pairs = np.array(sorted(set(codes.tolist())), np.int64)
    pair = pairs.searchsorted(codes)
    factor, own = np.divmod(pairs, width)
    slots = np.arange(len(pairs)) - factor.searchsorted(factor)
    groups = np.full((len(factors.first) - 1, slots.max(initial=-1) + 1), -1)
    groups[factor, slots] = own
    wrong = np.zeros((len(blocks.states), 1 + groups.shape[1]), np.bool_)
    held = blocks.states[:, aspects]
    rows, columns = np.nonzero((held != truth[aspects]) & (held != unknown[aspects]))
    wrong[:, 0] = wrong[rows, 1 + slots[pair[columns]]] = True
    return wrong, groups
