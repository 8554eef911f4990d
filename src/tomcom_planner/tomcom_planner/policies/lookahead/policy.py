"""The default policy: whether, when and what to hint."""

import numpy as np

from tomcom_inference import Situation
from tomcom_inference.filters.bank.merging import hash_keys
from tomcom_inference.human.choice import ChoiceRule
from tomcom_inference.human.model import FLOOR, HumanModel
from tomcom_planner.policies import wording
from tomcom_planner.policies.lookahead.hint_effects import disclose, wrong_groups
from tomcom_planner.policies.lookahead.search import Settings, Tables, search
from tomcom_planner.policies.options import Options, options
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import SILENCE, Decision, Option
from tomcom_tasks.model.arrays import TIE, Bools, Floats, States

EMPTY = np.empty((0, 0))
NO_ROWS = np.empty((0, 0, 0), np.int64)


class Lookahead:
    """Sends the hint with the highest expected return. Ties go to silence."""

    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        choice = options(situation)
        hints = choice.hints
        uptake = np.array([1.0, *map(situation.uptake, hints)])
        values = option_values(situation, parameters, choice, uptake)
        if parameters.leaf == "debt":
            # The search cannot predict errors from an unlisted belief, so credit its debt here.
            unlisted = np.minimum(choice.about @ situation.unlisted, 1.0)
            values += parameters.debt * uptake * unlisted
        silent, *spoken = values.tolist()
        others = [Option(name=h.name, value=v) for h, v in zip(hints, spoken, strict=True)]
        listed = (Option(name=SILENCE, value=silent), *others)
        if not hints:
            return Decision(options=listed, reason="No hint applies here.")
        highest = max(spoken)
        best = next(m for m, value in enumerate(spoken) if value >= highest - TIE)
        hint, gain = hints[best], spoken[best] - silent
        factor = situation.task.hint_costs(situation.truth[None])[0, choice.numbers[best]]
        reason = wording.explain_choice(situation, hint, gain, parameters.hint_cost * factor)
        return Decision(hint=hint.name if gain > TIE else "", options=listed, reason=reason)


def option_values(
    situation: Situation, parameters: Parameters, options: Options, uptake: Floats
) -> Floats:
    """[option]: the expected return, less that of a person who knows all.

    `uptake[option]` is the chance that she takes it in.
    """
    settings = Settings(
        rule=ChoiceRule(float(situation.rationality), *situation.model.rule[1:]),
        disclosure=options.disclosure,
        uptake=uptake,
        debt=parameters.debt if parameters.leaf == "debt" else 0.0,
        corrects=options.corrects,
    )
    weights, shares = situation.posterior.weights, situation.posterior.shares
    sure = situation.posterior.sure
    tables = _look_up(situation, parameters, options, sure)
    return search(settings, tables, weights, EMPTY if sure else np.ascontiguousarray(shares))


def _look_up(situation: Situation, parameters: Parameters, options: Options, sure: bool) -> Tables:
    """Look up each state that the search can reach, once."""
    model, task, last = situation.model, situation.task, situation.last_press
    keys, truths, presses = hash_keys(len(task.aspects)), situation.truth[None], [last]
    believed = np.concatenate([truths, situation.posterior.states])
    states, first = disclose(options.discloses, task.known, keys, believed[None])
    second, likelihood, true_rows = NO_ROWS, EMPTY, [0]
    if parameters.planner_depth == 2:
        # The robot is held still, and a new order is not foreseen.
        actions = model.offered(situation.truth).nonzero()[0]
        after, _, possible = task.steps(states, actions)
        later, second = disclose(options.discloses, task.known, keys, after)
        if not sure:  # conditioning leaves a point mass as it is
            likelihood = _percept_likelihood(model, after, possible)
        second += len(states)
        states, truths = np.concatenate([states, later]), np.concatenate([truths, after[:, 0]])
        true_rows += second[:, 0, 0].tolist()
        presses += [last if action == task.wait else action for action in actions.tolist()]
    after, _, offered = task.steps(truths, np.arange(model.action_count))
    cost = np.zeros((len(truths), len(options.disclosure)))
    cost[:, 1:] = parameters.hint_cost * task.hint_costs(truths).take(options.numbers, axis=1)
    table = np.ascontiguousarray(model.terms(states))
    q = table.take(true_rows, axis=0) if model.terms_are_q else task.q_values(truths)
    return Tables(
        table=table,
        wrong=wrong_groups(states, situation.truth, options.groups),
        first=first[0],
        second=second,
        likelihood=likelihood,
        offered=offered,
        habit=model.habits.take(presses, axis=0),
        q=np.ascontiguousarray(q),
        ends=task.done(after.reshape(-1, len(keys))).reshape(offered.shape),
        cost=cost,
    )


def _percept_likelihood(model: HumanModel, after: States, possible: Bools) -> Floats:
    """[action, believed state]: p(what she perceives afterwards | state). State 0 is true."""
    readings = model.task.readings(after.reshape(-1, after.shape[2])).reshape(*possible.shape, -1)
    likelihood = model.percept_chance(readings, readings[:, :1]) * np.where(possible, 1.0, FLOOR)
    return np.maximum(likelihood, 1e-100)
