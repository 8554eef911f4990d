"""Looks up each state that the search can reach, once."""

import numpy as np

from tomcom_inference import Situation
from tomcom_inference.filters.bank.merging import hash_keys
from tomcom_inference.human.model import FLOOR, HumanModel
from tomcom_planner.policies.lookahead.futures import Branches, branches, offers_and_ends
from tomcom_planner.policies.lookahead.hint_effects import disclose_later, disclose_now
from tomcom_planner.policies.lookahead.search import Tables
from tomcom_planner.policies.options import Options
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.checking import uncovered
from tomcom_tasks.model.task import Task

EMPTY = np.empty((0, 0))


def look_up(situation: Situation, parameters: Parameters, options: Options, sure: bool) -> Tables:
    model, task, last = situation.model, situation.task, situation.last_press
    told = options.discloses, task.known, hash_keys(len(task.aspects))
    held = np.array(situation.held, np.int16, order="C")  # one layout, so one compilation
    states, first = disclose_now(*told, situation.truth, held)
    actions, deep = model.offered(situation.truth).nonzero()[0], parameters.planner_depth == 2
    if deep:
        places, chances, after, possible = _branches(situation, states, actions)
    else:
        places, chances, after = actions[:0], np.empty(0), states[None][:0]
    states, second, true_rows, wrong = disclose_later(
        *told, states, after, options.groups, task.sizes
    )
    # Conditioning leaves a point mass as it is.
    likelihood = _percept_likelihood(model, after, possible) if deep and not sure else EMPTY
    truths, taken = states.take(true_rows, axis=0), actions.take(places).tolist()
    offered, ends = offers_and_ends(task, truths)
    table = np.ascontiguousarray(model.terms(states))
    q = table.take(true_rows, axis=0) if model.terms_are_q else task.q_values(truths)
    if situation.knowledge.has_doubts:
        _excuse_checks(q := q.copy(), situation, taken, truths)
    wait = task.wait
    return Tables(
        table=table,
        wrong=wrong,
        first=first,
        actions=places,
        chances=chances,
        second=second,
        likelihood=likelihood,
        offered=offered,
        habit=model.habits.take([last, *[last if a == wait else a for a in taken]], axis=0),
        q=np.ascontiguousarray(q),
        ends=ends,
        cost=option_costs(task, truths, parameters, options),
    )


def _branches(situation: Situation, states: States, actions: Ints) -> Branches:
    task = situation.task
    rules = task if situation.posterior.unknown is None else situation.model.ignorance.follows
    ways = branches(rules, states, actions)
    if rules is task:
        return ways
    after = ways.after  # she finds out what her action uncovers
    found = (after == task.sizes) & uncovered(task, after[:, 0].copy())[:, None]
    return ways._replace(after=np.where(found, after[:, :1], after))


def _excuse_checks(q: Floats, situation: Situation, actions: list[int], truths: States) -> None:
    """Value a check as her best action, now and after each of `actions`: it calls for no hint."""
    now = situation.knowledge
    later = (now.after(HUMAN, a, s) for a, s in zip(actions, truths[1:], strict=True))
    for row, knowledge in zip(q, (now, *later), strict=True):
        row[knowledge.checks] = row.max()


def option_costs(task: Task, truths: States, parameters: Parameters, options: Options) -> Floats:
    """[true state, option]."""
    return _option_costs(task.hint_costs(truths), options.numbers, parameters.hint_cost)


@compiled
def _option_costs(multiples: Floats, hints: Ints, unit: float) -> Floats:
    cost = np.zeros((len(multiples), 1 + len(hints)))
    for x in range(len(cost)):
        for m, hint in enumerate(hints):
            cost[x, 1 + m] = unit * multiples[x, hint]
    return cost


def _percept_likelihood(model: HumanModel, after: States, possible: Bools) -> Floats:
    """[branch, believed state]: p(what she perceives afterwards | state), from `Branches`."""
    readings = model.task.readings(after.reshape(-1, after.shape[2])).reshape(*possible.shape, -1)
    likelihood = model.percept_chance(readings, readings[:, :1]) * np.where(possible, 1.0, FLOOR)
    return np.maximum(likelihood[:, 1:], 1e-100)
