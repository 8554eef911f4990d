"""The default policy: whether, when and what to hint."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tomcom_inference import Situation
from tomcom_inference.filters.bank.merging import hash_keys
from tomcom_inference.human.choice import ChoiceRule
from tomcom_inference.human.model import FLOOR, HumanModel
from tomcom_planner.policies import wording
from tomcom_planner.policies.lookahead.factored import factored_values
from tomcom_planner.policies.lookahead.futures import branches, offers_and_ends
from tomcom_planner.policies.lookahead.hint_effects import disclose, wrong_groups
from tomcom_planner.policies.lookahead.search import Settings, Tables, search
from tomcom_planner.policies.options import Options, options
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN, SILENCE, Decision, Option
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States
from tomcom_tasks.model.checking import uncovered
from tomcom_tasks.model.task import Task

LEAST_RISE = 0.02  # of her expected loss, for which a glance is worth a new search
EMPTY = np.empty((0, 0))
NO_ROWS = np.empty((0, 0, 0), np.int64)


class _Silence(NamedTuple):
    situation: Situation
    decision: Decision
    parameters: Parameters


class Lookahead:
    """Sends the hint with the highest expected return. Ties go to silence."""

    def __init__(self) -> None:
        self._silence: _Silence | None = None  # the last search, if no hint paid

    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        if (last := self._silence) and _still_holds(last, situation, parameters):
            return last.decision
        decision = self._search(situation, parameters)
        self._silence = None if decision.hint else _Silence(situation, decision, parameters)
        return _unless_awaited(situation, decision)

    def _search(self, situation: Situation, parameters: Parameters) -> Decision:
        choice = options(situation)
        hints = choice.hints
        uptake = np.append(1.0, situation.uptakes[choice.numbers])
        values = option_values(situation, parameters, choice, uptake)
        if parameters.leaf == "debt":
            # The search cannot predict errors from an unlisted belief, so credit its debt here.
            unlisted = situation.unlisted
            if situation.factors and unlisted.any():
                # Most of many rules bear on few choices. A mere suspicion can wait for an error.
                shows = np.where(unlisted > 0.5, 1.0, parameters.stray)
                unlisted = unlisted * shows * situation.model.bearing(situation.truth)
            values += parameters.debt * uptake * np.minimum(choice.about @ unlisted, 1.0)
            if suspicion := situation.suspicion:
                # A listed belief also pays for its errors within the search. So does a variant
                # that has explained an error: the next will waste a turn at least.
                held = choice.about @ suspicion.by_aspect(suspicion.chances)
                values += situation.task.turn_cost * uptake * np.minimum(held, 1.0)
        costs = _costs(situation.task, situation.truth[None], parameters, choice)[0, 1:]
        gains = values[1:] - values[0]
        if parameters.leaf == "debt":
            # The search never lets her find a mistake by herself, so it overrates a doubtful hint.
            right = [wording.least_known(situation, hint)[1] for hint in hints]
            values[1:] -= parameters.caution * costs * right
        silent, *spoken = values.tolist()
        others = [Option(name=h.name, value=v) for h, v in zip(hints, spoken, strict=True)]
        listed = (Option(name=SILENCE, value=silent), *others)
        if not hints:
            return Decision(options=listed, reason="No hint applies here.")
        highest = max(spoken)
        best = next(m for m, value in enumerate(spoken) if value >= highest - TIE)
        reason = wording.explain_choice(situation, hints[best], gains[best], costs[best])
        if spoken[best] - silent > TIE:
            return Decision(hint=hints[best].name, options=listed, reason=reason)
        if gains[best] > TIE:
            reason += " That is too close, as she may well know it."
        return Decision(options=listed, reason=reason)


def _still_holds(last: _Silence, situation: Situation, parameters: Parameters) -> bool:
    """Looks only bring her nearer to the truth. That calls for a hint only if it tempts her."""
    if not situation.evidence.glance or situation.seen.hints or parameters is not last.parameters:
        return False
    if situation.evidence.step != last.situation.evidence.step:
        return False
    if situation.evidence.awaited:  # another glance will follow before she chooses
        return True
    losses = situation.knowledge.losses
    return bool((situation.prediction - last.situation.prediction) @ losses < LEAST_RISE)


def _unless_awaited(situation: Situation, decision: Decision) -> Decision:
    """Waiting for her look costs nothing, since a glance will end the wait before she chooses."""
    task, awaited = situation.task, situation.evidence.awaited
    if not (decision.hint and awaited):
        return decision
    hint = next(each for each in task.hints if each.name == decision.hint)
    right = situation.posterior.mean[task.offsets[hint.aspects] + situation.truth[hint.aspects]]
    in_view = np.concatenate([task.regions[r].aspects for r in awaited])
    if not np.isin(hint.aspects[right.argmin()], in_view):
        return decision
    reason = f"{wording.describe_doubt(situation, hint)}, but she may be about to look."
    return replace(decision, hint="", reason=reason)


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
    if factors := situation.factors:
        cost = _costs(situation.task, situation.truth[None], parameters, options)[0]
        depth = parameters.planner_depth
        return factored_values(situation, factors, options, settings, cost, depth)
    weights, shares = situation.posterior.weights, situation.posterior.shares
    sure = situation.posterior.sure
    tables = _look_up(situation, parameters, options, sure)
    return search(settings, tables, weights, EMPTY if sure else np.ascontiguousarray(shares))


def _look_up(situation: Situation, parameters: Parameters, options: Options, sure: bool) -> Tables:
    """Look up each state that the search can reach, once."""
    model, task, last = situation.model, situation.task, situation.last_press
    keys, truths, presses = hash_keys(len(task.aspects)), situation.truth[None], [last]
    believed = np.concatenate([truths, situation.held])
    states, first = disclose(options.discloses, task.known, keys, believed[None])
    second, likelihood, true_rows = NO_ROWS, EMPTY, [0]
    actions = places = np.empty(0, np.int64)
    chances = np.empty(0)
    if parameters.planner_depth == 2:
        actions = model.offered(situation.truth).nonzero()[0]
        rules = task if situation.posterior.unknown is None else model.ignorance.follows
        places, chances, after, possible = branches(
            rules, np.concatenate([truths, states]), actions
        )
        if rules is not task:  # she finds out what her action uncovers
            found = (after == np.diff(task.offsets)) & uncovered(task, after[:, 0].copy())[:, None]
            after = np.where(found, after[:, :1], after)
        later, rows = disclose(options.discloses, task.known, keys, after)
        if not sure:  # conditioning leaves a point mass as it is
            likelihood = _percept_likelihood(model, after, possible)
        second = rows[:, :, 1:] + len(states)
        true_rows += (rows[:, 0, 0] + len(states)).tolist()
        states, truths = np.concatenate([states, later]), np.concatenate([truths, after[:, 0]])
        presses += [last if action == task.wait else action for action in actions[places].tolist()]
    offered, ends = offers_and_ends(task, truths)
    table = np.ascontiguousarray(model.terms(states))
    q = table.take(true_rows, axis=0) if model.terms_are_q else task.q_values(truths)
    if situation.knowledge.has_doubts:
        _excuse_checks(q := q.copy(), situation, actions[places], truths)
    return Tables(
        table=table,
        wrong=wrong_groups(states, situation.truth, options.groups, task.offsets),
        first=first[0],
        actions=places,
        chances=chances,
        second=second,
        likelihood=likelihood,
        offered=offered,
        habit=model.habits.take(presses, axis=0),
        q=np.ascontiguousarray(q),
        ends=ends,
        cost=_costs(task, truths, parameters, options),
    )


def _excuse_checks(q: Floats, situation: Situation, actions: Ints, truths: States) -> None:
    """Value a check as her best action, now and after each of `actions`: it calls for no hint."""
    now = situation.knowledge
    later = (now.after(HUMAN, a, s) for a, s in zip(actions.tolist(), truths[1:], strict=True))
    for row, knowledge in zip(q, (now, *later), strict=True):
        row[knowledge.checks] = row.max()


def _costs(task: Task, truths: States, parameters: Parameters, options: Options) -> Floats:
    """[true state, option]."""
    cost = np.zeros((len(truths), len(options.disclosure)))
    cost[:, 1:] = parameters.hint_cost * task.hint_costs(truths).take(options.numbers, axis=1)
    return cost


def _percept_likelihood(model: HumanModel, after: States, possible: Bools) -> Floats:
    """[branch, believed state]: p(what she perceives afterwards | state), from `Branches`."""
    readings = model.task.readings(after.reshape(-1, after.shape[2])).reshape(*possible.shape, -1)
    likelihood = model.percept_chance(readings, readings[:, :1]) * np.where(possible, 1.0, FLOOR)
    return np.maximum(likelihood[:, 1:], 1e-100)
