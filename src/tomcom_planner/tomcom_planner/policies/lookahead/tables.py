"""Looks up each state that the planner's search can reach, once, and hands the tables to it."""

import numpy as np

from tomcom_inference import Situation
from tomcom_inference.filters.bank.merging import random_keys
from tomcom_inference.human.choice import ChoiceRule
from tomcom_inference.human.model import FLOOR, HumanModel
from tomcom_planner.policies.lookahead.hint_effects import differ, tell
from tomcom_planner.policies.lookahead.search import Tables, Terms, search
from tomcom_planner.policies.options import Options
from tomcom_ros.core.parameters import Parameters
from tomcom_tasks.model.arrays import Bools, Floats, States

SURE = np.empty((0, 0))
NO_ROWS = np.empty((0, 0, 0), np.int64)


def option_values(
    situation: Situation, parameters: Parameters, options: Options, uptake: Floats
) -> Floats:
    """[option]: the expected return, less that of a person who knows all.

    `uptake[option]` is the chance that she takes it in.
    """
    terms = Terms(
        rule=ChoiceRule(float(situation.rationality), *situation.model.rule[1:]),
        telling=options.telling,
        uptake=uptake,
        debt=parameters.debt if parameters.leaf == "debt" else 0.0,
        mends=options.mends,
    )
    weights, shares = situation.posterior.weights, situation.posterior.shares
    sure = situation.posterior.sure
    tables = _look_up(situation, parameters, options, sure)
    return search(terms, tables, weights, SURE if sure else np.ascontiguousarray(shares))


def _look_up(situation: Situation, parameters: Parameters, options: Options, sure: bool) -> Tables:
    model, task, last = situation.model, situation.task, situation.last_press
    keys, truths, presses = random_keys(len(task.aspects)), situation.truth[None], [last]
    believed = np.concatenate([truths, situation.posterior.states])
    states, first = tell(options.tells, task.known, keys, believed[None])
    second, fit = NO_ROWS, SURE
    if parameters.planner_depth == 2:
        # The robot is held still, and a new order is not foreseen.
        actions = model.offered(situation.truth).nonzero()[0]
        after, _, possible = task.steps(states, actions)
        later, second = tell(options.tells, task.known, keys, after)
        if not sure:  # no percept shakes a sure belief
            fit = _fit(model, after, possible)
        second += len(states)
        states, truths = np.concatenate([states, later]), np.concatenate([truths, after[:, 0]])
        presses += [last if action == task.wait else action for action in actions.tolist()]
    after, _, offered = task.steps(truths, np.arange(model.action_count))
    cost = np.zeros((len(truths), len(options.telling)))
    cost[:, 1:] = parameters.hint_cost * task.hint_costs(truths).take(options.numbers, axis=1)
    return Tables(
        table=np.ascontiguousarray(model.terms(states)),
        wrong=differ(states, situation.truth, options.debts),
        first=first[0],
        second=second,
        fit=fit,
        offered=offered,
        habit=model.habits.take(presses, axis=0),
        q=np.ascontiguousarray(task.q_values(truths)),
        ends=task.done(after.reshape(-1, len(keys))).reshape(offered.shape),
        cost=cost,
    )


def _fit(model: HumanModel, after: States, possible: Bools) -> Floats:
    """[action, believed state]: how well it fits what she sees afterwards. State 0 is the truth."""
    readings = model.task.readings(after.reshape(-1, after.shape[2])).reshape(*possible.shape, -1)
    fit = model.percept_chance(readings, readings[:, :1]) * np.where(possible, 1.0, FLOOR)
    return np.maximum(fit, 1e-100)
