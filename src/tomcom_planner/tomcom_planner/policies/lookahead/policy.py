"""The default policy: whether, when and what to hint."""

from dataclasses import replace
from operator import sub
from typing import NamedTuple

import numpy as np

from tomcom_inference import Situation
from tomcom_inference.human.choice import ChoiceRule
from tomcom_planner.policies import wording
from tomcom_planner.policies.lookahead.factored import factored_values
from tomcom_planner.policies.lookahead.search import Settings, search
from tomcom_planner.policies.lookahead.tables import EMPTY, look_up, option_costs
from tomcom_planner.policies.options import Options, options
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import SILENCE, Decision, Option
from tomcom_tasks.model.arrays import TIE, Floats

LEAST_RISE = 0.02  # of her expected loss, for which a glance is worth a new search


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
        hints, uptakes = choice.hints, situation.uptakes.take(choice.numbers).tolist()
        costs = option_costs(situation.task, situation.truth[None], parameters, choice)[0]
        uptake = np.array([1.0, *uptakes])
        silent, *spoken = option_values(situation, parameters, choice, uptake, costs).tolist()
        hint_costs, margins = costs.tolist()[1:], [0.0] * len(hints)
        if parameters.leaf == "debt":
            debts = _unsearched_debts(situation, parameters, choice)
            spoken = [v + u * debt for v, u, debt in zip(spoken, uptakes, debts, strict=True)]
            # The search never lets her find a mistake by herself, so it overrates a doubtful hint.
            margins = [
                parameters.caution * cost * right
                for cost, right in zip(hint_costs, choice.least(situation.right), strict=True)
            ]
        unguarded, spoken = spoken, list(map(sub, spoken, margins))
        others = [Option(name=h.name, value=v) for h, v in zip(hints, spoken, strict=True)]
        listed = (Option(name=SILENCE, value=silent), *others)
        if not hints:
            return Decision(options=listed, reason="No hint applies here.")
        highest = max(spoken)
        best = next(m for m, value in enumerate(spoken) if value >= highest - TIE)
        gain = unguarded[best] - silent
        reason = wording.explain_choice(situation, hints[best], gain, hint_costs[best])
        if spoken[best] - silent > TIE:
            return Decision(hint=hints[best].name, options=listed, reason=reason)
        if gain > TIE:
            reason += " That is too close, as she may well know it."
        return Decision(options=listed, reason=reason)


def _unsearched_debts(situation: Situation, parameters: Parameters, choice: Options) -> list[float]:
    """[hint]: what it saves, if she takes it in, of the beliefs that the search cannot play."""
    unlisted = situation.unlisted
    if situation.factors and unlisted.any():
        # Most of many rules bear on few choices. A mere suspicion can wait for an error.
        shows = np.where(unlisted > 0.5, 1.0, parameters.stray)
        unlisted = unlisted * shows * situation.model.bearing(situation.truth)
    debts = [parameters.debt * chance for chance in choice.covering(unlisted)]
    if (suspected := situation.posterior.suspected) is not None:
        # A listed belief also pays for its errors within the search. So does a variant
        # that has explained an error: the next will waste a turn at least.
        held = choice.covering(suspected)
        turn = situation.task.turn_cost
        debts = [debt + turn * chance for debt, chance in zip(debts, held, strict=True)]
    return debts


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
    doubted, _ = wording.least_known(situation, hint)
    in_view = np.concatenate([task.regions[r].aspects for r in awaited])
    if doubted not in in_view:
        return decision
    reason = f"{wording.describe_doubt(situation, hint)}, but she may be about to look."
    return replace(decision, hint="", reason=reason)


def option_values(
    situation: Situation, parameters: Parameters, options: Options, uptake: Floats, costs: Floats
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
        depth = parameters.planner_depth
        return factored_values(situation, factors, options, settings, costs, depth)
    weights, shares = situation.posterior.weights, situation.posterior.shares
    sure = situation.posterior.sure
    tables = look_up(situation, parameters, options, sure)
    return search(settings, tables, weights, EMPTY if sure else np.ascontiguousarray(shares))
