"""Expectimax over hints and her actions, on tables that were looked up beforehand. Compiled.

Options, disclosures and groups are those of `Options`. A disclosure moves each state that she may
believe to another row of the table. Values are relative to the optimum: they are minus the sum of
expected losses, hint costs and debt.

Indices: m and n are the first and second option, u and v their disclosures, i a belief, k a
believed state, a an offered action and d a group.
"""

from typing import NamedTuple

import numpy as np

from tomcom_inference.human.choice import ChoiceRule
from tomcom_planner.policies.lookahead.stage import (
    Stage,
    accumulate,
    bound_leaf,
    choose,
    choose_unsure,
    expected_return,
)
from tomcom_tasks.model.arrays import Bools, Floats, Ints, compiled


class Settings(NamedTuple):
    rule: ChoiceRule
    disclosure: Ints  # [option]
    uptake: Floats  # [option]: the chance that she takes it in
    debt: float  # the cost of each group that she still has wrong at the leaf
    corrects: Bools  # [disclosure, group]


class Tables(NamedTuple):
    """True state 0 is the present. At depth 2, branch x leads to true state 1 + x."""

    table: Floats  # [row, term of the model], for each state that she may believe
    wrong: Bools  # [row, group]
    first: Ints  # [disclosure, the truth and then each state of the posterior]: its row
    actions: Ints  # [x]: the offered action of which it is an outcome
    chances: Floats  # [x]: as in `Branches`
    second: Ints  # [x, disclosure, row of the present]: the row after both
    likelihood: Floats  # [x, row of the present]: p(her percept after x | row), if unsure
    offered: Bools  # [action, true state]
    habit: Floats  # [true state, action]
    q: Floats  # [true state, action]
    ends: Floats  # [action, true state]: the chance that the task is over afterwards
    cost: Floats  # [true state, option]


@compiled
def search(settings: Settings, tables: Tables, weights: Floats, shares: Floats) -> Floats:
    """[option]: its value under the posterior `weights[belief]` and `shares[belief, state]`.

    With empty `shares`, belief i is sure of state i.
    """
    disclosures, deep = len(tables.first), len(tables.second)
    loss, ends = _losses(tables, 0)
    stage, _ = _stage(settings.rule, tables, 0, tables.first)  # these rows keep their numbers
    chances, wrong = choose(stage, stage.terms[: 0 if len(shares) else len(stage.terms)])
    told, beliefs = [_merged(shares, rows[1:]) for rows in tables.first], np.arange(len(weights))
    joint = np.empty((len(loss), disclosures, len(weights)))
    outcomes = np.zeros((disclosures, 1 + tables.wrong.shape[1], len(loss)))
    for u, (merged, rows) in enumerate(told):
        if len(shares):
            chances, wrong = choose_unsure(stage, merged, np.ones(len(rows)), rows)
        else:
            beliefs = rows
        accumulate(weights, beliefs, chances, wrong, outcomes[u])
        for a in range(len(loss)):
            for i in range(len(weights)):
                joint[a, u, i] = weights[i] * chances[beliefs[i], a]
    values, outcome = np.empty(len(settings.disclosure)), np.empty(outcomes.shape[1:])
    caps = correction_costs(settings, tables.cost[0])
    for m, u in enumerate(settings.disclosure):
        outcome[:] = 0.0
        _add(outcome, outcomes[u], settings.uptake[m])
        _add(outcome, outcomes[0], 1 - settings.uptake[m])
        debt = 0.0 if deep else settings.debt
        values[m] = expected_return(outcome, loss, ends, debt, caps) - tables.cost[0, m]
    # A first hint that changes no believed state has the same future as silence.
    no_effect = np.array([_same(rows, tables.first[0]) for rows in tables.first])
    for x in range(deep):
        if tables.chances[x] and ends[tables.actions[x]] < 1:
            reached = tables.chances[x] * joint[tables.actions[x]]
            _add_second_step(settings, tables, x, told, no_effect, reached, values)
    return values


@compiled
def _add_second_step(
    settings: Settings,
    tables: Tables,
    x: int,
    told: list[tuple[Floats, Ints]],
    no_effect: Bools,
    joint: Floats,
    values: Floats,
) -> None:
    """Add to each first option's value p(branch x) times the best second option's value.

    `joint[u, i]` is p(belief i, branch x | u), and `told[u]` the shares and rows after u.
    """
    rule, disclosure, uptake, debt, corrects = settings
    (loss, ends), cost = _losses(tables, 1 + x), tables.cost[1 + x]
    stage, second_rows = _stage(rule, tables, 1 + x, tables.second[x])
    caps, sure = correction_costs(settings, cost), not len(told[0][0])
    chances, wrong = choose(stage, stage.terms[: len(stage.terms) if sure else 0])
    (count, groups), beliefs = corrects.shape, np.arange(joint.shape[1])
    # A cache of outcomes: [whether the first hint disclosed anything, second disclosure].
    outcomes = np.empty((2, count, 1 + groups, len(loss)))
    made_for = np.full((2, count), -1)  # the first disclosure that each entry is for
    least, outcome = np.zeros((count, groups)), np.empty((1 + groups, len(loss)))
    room = np.empty(tables.first.shape[1], np.int64)
    bounded, masses, after_silence = not ends.any(), np.zeros(len(joint)), 0.0
    for u in range(len(joint)):
        for i in range(joint.shape[1]):
            masses[u] += joint[u, i]
    for m, u in enumerate(disclosure):
        if m and no_effect[u]:
            values[m] += after_silence
            continue
        taken, best = uptake[m], -np.inf
        chance = taken * masses[u] + (1 - taken) * masses[0]
        for n, v in enumerate(disclosure):
            # Branch and bound: at best a hint removes every loss, and the debt of its groups.
            bound = -cost[n] * chance
            for d in range(groups if bounded else 0):
                bound -= (not corrects[v, d]) * (taken * least[u, d] + (1 - taken) * least[0, d])
            if bound <= best or (v and _same(second_rows[v], second_rows[0])):
                continue
            outcome[:] = 0.0
            for one, weight_one in ((u, taken), (0, 1 - taken)):
                for two, weight_two in ((v, uptake[n]), (0, 1 - uptake[n])):
                    kept = outcomes[min(one, 1), two]
                    if made_for[min(one, 1), two] != one:
                        shares, rows = told[one]
                        for k in range(len(rows)):
                            room[k] = second_rows[two, np.uint64(rows[k])]
                        after = room[: len(rows)]
                        if sure:
                            beliefs = after
                        else:
                            likelihood = tables.likelihood[x][rows]
                            chances, wrong = choose_unsure(stage, shares, likelihood, after)
                        kept[:] = 0.0
                        accumulate(joint[one], beliefs, chances, wrong, kept)
                        made_for[min(one, 1), two] = one
                        if two == 0:
                            bound_leaf(joint[one], beliefs, wrong, debt, caps, least[one])
                    if weight_one * weight_two:
                        _add(outcome, kept, weight_one * weight_two)
            best = max(best, expected_return(outcome, loss, ends, debt, caps) - cost[n] * chance)
        values[m] += best
        after_silence = after_silence if m else best


@compiled
def _losses(tables: Tables, x: int) -> tuple[Floats, Floats]:
    """For each offered action of true state x: its loss, and its chance to end the task."""
    q, count = tables.q[x], 0
    best = q.max()  # by waiting she can always leave it to the robot
    loss, ends = np.empty(len(q)), np.empty(len(q))
    for a in range(len(q)):
        loss[count], ends[count] = best - q[a], tables.ends[a, x]
        count += tables.offered[a, x]
    return loss[:count], ends[:count]


@compiled
def correction_costs(settings: Settings, cost: Floats) -> Floats:
    """[group]: the cost of repeating the best hint until she takes it in; at most the debt."""
    caps = np.full(settings.corrects.shape[1], settings.debt)
    for m, u in enumerate(settings.disclosure):
        for d in range(len(caps)):
            if settings.corrects[u, d] and settings.uptake[m] > 0:
                caps[d] = min(caps[d], cost[m] / settings.uptake[m])
    return caps


@compiled
def _stage(rule: ChoiceRule, tables: Tables, x: int, rows: Ints) -> tuple[Stage, Ints]:
    """True state x with the table's `rows` that she may believe there, and their new numbers."""
    table, wrong, each = tables.table, tables.wrong, rule.percepts * rule.second_actions
    columns, habit, count = np.empty(table.shape[1], np.uint64), np.empty(len(tables.offered)), 0
    for a in range(len(habit)):
        if tables.offered[a, x]:
            for f in range(each):
                columns[count * each + f] = a * each + f
            habit[count] = tables.habit[x, a]
            count += 1
    columns = columns[: count * each]
    kept, numbers = _renumber(rows.ravel(), len(table))
    terms = np.empty((len(kept), len(columns) + wrong.shape[1] + 1))
    for k, row in enumerate(kept.view(np.uint64)):
        for f in range(len(columns)):
            terms[k, f] = table[row, columns[f]]
        for d in range(wrong.shape[1]):
            terms[k, len(columns) + d] = wrong[row, d]
        terms[k, -1] = 1.0
    stage = Stage(rule, terms, np.ones(count, np.bool_), habit[:count])
    return stage, numbers.reshape(rows.shape)


@compiled
def _merged(shares: Floats, rows: Ints) -> tuple[Floats, Ints]:
    """The shares and rows, with the shares of equal rows added up."""
    if not len(shares):
        return shares, rows
    kept, columns = _renumber(rows, rows.max() + 1)
    merged = np.zeros((len(shares), len(kept)))
    for k, column in enumerate(columns):
        for i in range(len(shares)):
            merged[i, column] += shares[i, k]
    return merged, kept


@compiled
def _renumber(rows: Ints, count: int) -> tuple[Ints, Ints]:
    """The distinct rows, all below `count`, in order of appearance; and each one's place there."""
    place, found = np.full(count, -1, np.int32), 0
    kept, numbers = np.empty_like(rows), np.empty_like(rows)
    for k in range(len(rows)):
        row = np.uint64(rows[k])
        if place[row] < 0:
            place[row], kept[found] = found, rows[k]
            found += 1
        numbers[k] = place[row]
    return kept[:found], numbers


@compiled
def _add(into: Floats, other: Floats, weight: float) -> None:
    for d in range(into.shape[0]):
        for a in range(into.shape[1]):
            into[d, a] += weight * other[d, a]


@compiled
def _same(rows: Ints, others: Ints) -> bool:
    for k in range(len(rows)):  # noqa: SIM110 (numba has no generator expressions)
        if rows[k] != others[k]:
            return False
    return True
