"""The planner's search, compiled. It only adds up tables that were looked up beforehand.

Option 0 is silence. A hint is taken in with some chance, and then she believes the truth about its
aspects: this *telling* moves each state to another row of the table. Hints about the same aspects
share a telling, and telling 0 tells nothing. Values are relative to the optimum, so they are minus
the sum of expected losses, hint costs and debt.
"""

from typing import NamedTuple

import numpy as np

from tomcom_inference.human.choice import ChoiceRule
from tomcom_planner.policies.lookahead.outcomes import (
    Turn,
    add_up,
    least_debts,
    predict,
    read,
    worth,
)
from tomcom_tasks.model.arrays import Bools, Floats, Ints, compiled


class Terms(NamedTuple):
    rule: ChoiceRule
    telling: Ints  # [option]
    uptake: Floats  # [option]
    debt: float
    mends: Bools  # [telling, debt]


class Tables(NamedTuple):
    """True state 0 is the present. At depth 2, her x-th lit action leads to true state 1 + x."""

    table: Floats  # [row, term of the model], for each state that she may believe
    wrong: Bools  # [row, debt]
    first: Ints  # [telling, the truth and then each state of the posterior]: its row
    second: Ints  # [x, telling, row of the present]: the row after her action and that telling
    fit: Floats  # [x, row of the present]: the chance of her percept after that action, if unsure
    offered: Bools  # [action, true state]
    habit: Floats  # [true state, action]
    q: Floats  # [true state, action]
    ends: Bools  # [action, true state]: the task is over afterwards
    cost: Floats  # [true state, option]


@compiled
def search(terms: Terms, tables: Tables, weights: Floats, shares: Floats) -> Floats:
    """Each option's value. Without `shares`, belief i is sure of state i."""
    tellings, deep = len(tables.first), len(tables.second)
    loss, ends = _stakes(tables, 0)
    turn, _ = _turn(terms.rule, tables, 0, tables.first)  # these rows keep their numbers
    chances, false = read(turn, turn.terms[: 0 if len(shares) else len(turn.terms)])
    told, beliefs = [_merged(shares, rows[1:]) for rows in tables.first], np.arange(len(weights))
    joint = np.empty((len(loss), tellings, len(weights)))
    outcomes = np.zeros((tellings, 1 + tables.wrong.shape[1], len(loss)))
    for u, (merged, rows) in enumerate(told):
        if len(shares):
            chances, false = predict(turn, merged, np.ones(len(rows)), rows)
        else:
            beliefs = rows
        add_up(weights, beliefs, chances, false, outcomes[u])
        for a in range(len(loss)):
            for i in range(len(weights)):
                joint[a, u, i] = weights[i] * chances[beliefs[i], a]
    values, outcome = np.empty(len(terms.telling)), np.empty(outcomes.shape[1:])
    caps = _caps(terms, tables.cost[0])
    for m, u in enumerate(terms.telling):
        outcome[:] = 0.0
        _add(outcome, outcomes[u], terms.uptake[m])
        _add(outcome, outcomes[0], 1 - terms.uptake[m])
        debt = 0.0 if deep else terms.debt
        values[m] = worth(outcome, loss, ends, debt, caps) - tables.cost[0, m]
    # A first hint that changes no state leads on as silence does.
    idle = np.array([_same(rows, tables.first[0]) for rows in tables.first])
    for x in range(deep):
        if not ends[x]:
            _add_second_step(terms, tables, x, told, idle, joint[x], values)
    return values


@compiled
def _add_second_step(
    terms: Terms,
    tables: Tables,
    x: int,
    told: list[tuple[Floats, Ints]],
    idle: Bools,
    joint: Floats,
    values: Floats,
) -> None:
    """Each first option gains the best second one's value, times the chance of her action x.

    That chance is `joint[first telling, belief]`.
    """
    rule, telling, uptake, debt, mends = terms
    (loss, ends), cost = _stakes(tables, 1 + x), tables.cost[1 + x]
    turn, moved = _turn(rule, tables, 1 + x, tables.second[x])
    caps, sure = _caps(terms, cost), not len(told[0][0])
    chances, false = read(turn, turn.terms[: len(turn.terms) if sure else 0])
    (count, debts), beliefs = mends.shape, np.arange(joint.shape[1])
    # By whether the first hint told anything and by the second telling, worked out when needed.
    outcomes = np.empty((2, count, 1 + debts, len(loss)))
    made_for = np.full((2, count), -1)  # which first telling
    least, outcome = np.zeros((count, debts)), np.empty((1 + debts, len(loss)))
    bounded, masses, after_silence = not ends.any(), joint.sum(axis=1), 0.0
    for m, u in enumerate(telling):
        if m and idle[u]:
            values[m] += after_silence
            continue
        taken, best = uptake[m], -np.inf
        chance = taken * masses[u] + (1 - taken) * masses[0]
        for n, v in enumerate(telling):
            # No hint does better than to remove every loss and its own debt, so few can pay.
            bound = -cost[n] * chance
            for d in range(debts if bounded else 0):
                bound -= (not mends[v, d]) * (taken * least[u, d] + (1 - taken) * least[0, d])
            if bound <= best or (v and _same(moved[v], moved[0])):
                continue
            outcome[:] = 0.0
            for one, weight_one in ((u, taken), (0, 1 - taken)):
                for two, weight_two in ((v, uptake[n]), (0, 1 - uptake[n])):
                    kept = outcomes[min(one, 1), two]
                    if made_for[min(one, 1), two] != one:
                        shares, rows = told[one]
                        if sure:
                            beliefs = moved[two][rows]
                        else:
                            fit = tables.fit[x][rows]
                            chances, false = predict(turn, shares, fit, moved[two][rows])
                        kept[:] = 0.0
                        add_up(joint[one], beliefs, chances, false, kept)
                        made_for[min(one, 1), two] = one
                        if two == 0:
                            least_debts(joint[one], beliefs, false, debt, caps, least[one])
                    if weight_one * weight_two:
                        _add(outcome, kept, weight_one * weight_two)
            best = max(best, worth(outcome, loss, ends, debt, caps) - cost[n] * chance)
        values[m] += best
        after_silence = after_silence if m else best


@compiled
def _stakes(tables: Tables, x: int) -> tuple[Floats, Bools]:
    """For each lit action of true state x: its loss, and whether it ends the task."""
    lit = tables.offered[:, x]
    best = tables.q[x].max()  # by waiting she can always leave it to the robot
    return best - tables.q[x][lit], tables.ends[:, x][lit]


@compiled
def _caps(terms: Terms, cost: Floats) -> Floats:
    """[debt]: the price of mending it, by repeating the best hint until she takes it in."""
    caps = np.full(terms.mends.shape[1], terms.debt)
    for m, u in enumerate(terms.telling):
        for d in range(len(caps)):
            if terms.mends[u, d] and terms.uptake[m] > 0:
                caps[d] = min(caps[d], cost[m] / terms.uptake[m])
    return caps


@compiled
def _turn(rule: ChoiceRule, tables: Tables, x: int, rows: Ints) -> tuple[Turn, Ints]:
    """True state x with the table's `rows` that she may believe there, and their new numbers."""
    lit, table, wrong = tables.offered[:, x].copy(), tables.table, tables.wrong
    columns = np.flatnonzero(np.repeat(lit, rule.percepts * rule.seconds)).view(np.uint64)
    numbers, renumbered = np.full(len(table), -1, np.int32), np.empty_like(rows)
    kept, found = np.empty(min(rows.size, len(table)), np.uint64), 0
    for u in range(rows.shape[0]):
        for k in range(rows.shape[1]):
            row = np.uint64(rows[u, k])
            if numbers[row] < 0:
                numbers[row], kept[found] = found, row
                found += 1
            renumbered[u, k] = numbers[row]
    terms = np.empty((found, len(columns) + wrong.shape[1] + 1))
    for k in range(found):
        for f in range(len(columns)):
            terms[k, f] = table[kept[k], columns[f]]
        for d in range(wrong.shape[1]):
            terms[k, len(columns) + d] = wrong[kept[k], d]
        terms[k, -1] = 1.0
    return Turn(rule, terms, lit[lit], tables.habit[x][lit]), renumbered


@compiled
def _merged(shares: Floats, rows: Ints) -> tuple[Floats, Ints]:
    """A telling makes many states alike, and their shares add up."""
    if not len(shares):
        return shares, rows
    column, kept, found = np.full(rows.max() + 1, -1), np.empty_like(rows), 0
    for row in rows:
        if column[row] < 0:
            column[row], kept[found] = found, row
            found += 1
    merged = np.zeros((len(shares), found))
    for k, row in enumerate(rows):
        for i in range(len(shares)):
            merged[i, column[row]] += shares[i, k]
    return merged, kept[:found]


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
