"""From a `Belief` message back to the posterior from which the planner decides."""

from dataclasses import dataclass, replace
from math import isfinite, prod

import numpy as np

from tomcom_inference.filters.checks import ROUNDING, checked, checked_chances
from tomcom_inference.filters.interface import Factors, Observation, Posterior
from tomcom_inference.filters.weights import point_masses
from tomcom_inference.human.model import FEW_RULES, HumanModel
from tomcom_ros.core.records import SOMETHING_ELSE, Belief, BeliefFactor
from tomcom_ros.plugins.registry import ContractError
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States
from tomcom_tasks.model.task import Task


@dataclass(frozen=True)
class _StatedLatents:
    """Those that the message states. The model's take the place of any that it leaves empty."""

    model: HumanModel
    posterior: Posterior
    truth: States
    unlisted: Floats
    unsure: Floats
    rationality: float
    uptakes: Floats
    prediction: Floats
    factors: Factors | None

    def uptake(self, reliabilities: Floats, about: Bools) -> Floats:
        return self.uptakes if len(self.uptakes) else reliabilities

    def predict(self, previous: int) -> Floats:
        if len(self.prediction):
            return self.prediction
        return self.model.predict(self.posterior, self.truth, previous)


def read_belief(model: HumanModel, belief: Belief, seen: Observation) -> Posterior:
    """The inverse of `Situation.belief`. Raises `ContractError` if the message is malformed."""
    task, truth = model.task, seen.after
    mean, unlisted = _marginals(task, belief, truth)
    limit = max(model.parameters.states, model.parameters.samples)
    factors, unsure = belief.factors, _unsure(task, belief)
    if belief.weights or belief.states or belief.shares:
        weights, shares, states, kept = _hypotheses(belief, len(truth), limit)
        unknown = _unknown(model, belief.unknown, len(belief.states), np.arange(len(truth)))
        unknown = None if unknown is None else unknown[kept]
    else:
        marginals = _free_marginals(model, mean, unsure, truth)
        states, weights = independent_states(marginals, truth, limit, seen.random)
        unknown = None
        if unsure.any():
            states, weights, unknown = model.ignorance.spread(states, weights)
        shares = point_masses(len(weights))
        factors = factors or _independent_factors(task, marginals, truth)
    posterior = checked(Posterior(weights, shares, states, mean, belief.surprise), task)
    suspected = _optional("a field 'suspected'", belief.suspected, len(truth))
    posterior = replace(posterior, unknown=unknown, suspected=suspected if len(suspected) else None)
    if not (isfinite(belief.rationality) and belief.rationality >= 0):
        raise ContractError(f"a rationality of {belief.rationality}")
    latents = _StatedLatents(
        model,
        posterior,
        truth,
        unlisted,
        unsure,
        belief.rationality or model.parameters.rationality,
        _optional("an uptake", belief.uptake, len(task.hints) + 1),
        _optional("a prediction", belief.prediction, model.action_count),
        _factors(model, factors, truth) if factors else None,
    )
    return replace(posterior, latents=latents)


def _optional(what: str, chances: tuple[float, ...], count: int) -> Floats:
    return checked_chances(what, chances, (count if chances else 0,))


def _marginals(task: Task, belief: Belief, truth: States) -> tuple[Floats, Floats]:
    """`Posterior.mean`, and for each aspect the chance of a value that the task omits."""
    given = {each.name: each for each in belief.aspects}
    if len(given) < len(belief.aspects):
        raise ContractError("an aspect twice")
    mean, unlisted = np.zeros(task.offsets[-1]), np.zeros(len(truth))
    for j, aspect in enumerate(task.aspects):
        stated = given.pop(aspect.name, None)
        if aspect.known:
            mean[task.offsets[j] + truth[j]] = 1.0
            continue
        if stated is None:
            raise ContractError(f"nothing for the aspect '{aspect.name}'")
        what = f"probabilities for '{aspect.name}'"
        chances = checked_chances(what, stated.probabilities, (len(stated.values),))
        if len(set(stated.values)) < len(stated.values):
            raise ContractError(f"a value of '{aspect.name}' twice")
        if abs(chances.sum() - 1) > ROUNDING:
            raise ContractError(f"{what} that do not sum to 1")
        for value, chance in zip(stated.values, chances.tolist(), strict=True):
            if value in aspect.values:
                mean[task.offsets[j] + aspect.values.index(value)] = chance
            elif value == SOMETHING_ELSE:
                unlisted[j] = chance
            else:
                raise ContractError(f"the value {value!r}, which '{aspect.name}' lacks")
    if given:
        raise ContractError(f"the aspect {min(given)!r}, which the task lacks")
    return mean, unlisted


def _unsure(task: Task, belief: Belief) -> Floats:
    given = {each.name: each.unsure for each in belief.aspects}
    chances = [0.0 if each.known else given[each.name] for each in task.aspects]
    return checked_chances("a chance of not knowing", chances, (len(chances),))


def _unknown(model: HumanModel, flags: tuple[bool, ...], count: int, aspects: Ints) -> Bools | None:
    """[row, aspect of these], from the flags for `count` values."""
    if not any(flags):
        return None
    if len(flags) != count:
        raise ContractError("a field 'unknown' whose length does not fit that of the values")
    unknown = np.reshape(flags, (-1, len(aspects)))
    for j in aspects[unknown.any(axis=0) & ~model.ignorance.possible[aspects]].tolist():
        name = model.task.aspects[j].name
        raise ContractError(f"'unknown' for '{name}', which has no 'unsure' in the task file")
    return unknown


def _hypotheses(belief: Belief, aspects: int, limit: int) -> tuple[Floats, Floats, States, Ints]:
    """Weights, shares and states as in a `Posterior`, and the states' rows in the message.

    More than `limit` are resampled to that.
    """
    count, (rows, rest) = len(belief.weights), divmod(len(belief.states), aspects)
    fit = len(belief.shares) == count * rows if belief.shares else rows == count
    if rest or not fit:
        raise ContractError("weights, states and shares whose lengths do not fit each other")
    weights, kept = checked_chances("weights", belief.weights, (count,)), np.arange(count)
    if abs((total := weights.sum()) - 1) > ROUNDING:
        raise ContractError("weights that do not sum to 1")
    if count > limit:  # systematic resampling
        drawn = np.searchsorted(weights.cumsum() / total, _quantiles(limit))
        kept, counts = np.unique(drawn, return_counts=True)
        weights = counts / limit
    states = np.array(belief.states, np.uint16).astype(np.int16).reshape(rows, aspects)
    if belief.shares:
        return weights, np.reshape(belief.shares, (count, rows))[kept], states, np.arange(rows)
    return weights, point_masses(len(kept)), states[kept], kept


def _factors(model: HumanModel, stated: tuple[BeliefFactor, ...], truth: States) -> Factors:
    task = model.task
    owner, sizes = np.full(len(truth), -1), np.diff(task.offsets)
    states, weights = [np.empty((0, len(truth)), np.int16)], [np.empty(0)]
    for f, factor in enumerate(each for each in stated if each.aspects):
        aspects, count = list(factor.aspects), len(factor.weights)
        if max(aspects) >= len(truth) or task.known[aspects].any():
            raise ContractError("a factor with an aspect that is known, or that the task lacks")
        if (owner[aspects] >= 0).any() or len(set(aspects)) < len(aspects):
            raise ContractError("an aspect twice among its factors")
        if len(factor.values) != count * len(aspects):
            raise ContractError("a factor whose values and weights do not fit each other")
        weights.append(checked_chances("a factor's weights", factor.weights, (count,)))
        if abs(weights[-1].sum() - 1) > ROUNDING:
            raise ContractError("a factor's weights that do not sum to 1")
        values = np.reshape(factor.values, (count, -1))
        if (values >= sizes[aspects]).any():
            raise ContractError("a factor with values that their aspects lack")
        if (unknown := _unknown(model, factor.unknown, values.size, np.array(aspects))) is not None:
            values = np.where(unknown, sizes[aspects], values)
        states.append(np.tile(truth, (count, 1)))
        owner[aspects], states[-1][:, aspects] = f, values
    first = np.cumsum([len(each) for each in weights])
    return Factors(owner, first, np.concatenate(states), np.concatenate(weights))


def _independent_factors(
    task: Task, free: dict[int, Floats], truth: States
) -> tuple[BeliefFactor, ...]:
    """One for each aspect in doubt, if many of those are rules."""
    marginals = {j: p for j, p in free.items() if p[truth[j]] < 1}
    if np.count_nonzero(task.fixed[list(marginals)]) <= FEW_RULES:
        return ()
    factors = []
    for j, chances in marginals.items():
        values, size = np.flatnonzero(chances), len(task.aspects[j].values)
        factors.append(
            BeliefFactor(
                aspects=(j,),
                values=tuple(values % size),
                weights=tuple(chances[values]),
                unknown=tuple(values == size),
            )
        )
    return tuple(factors)


def _free_marginals(
    model: HumanModel, mean: Floats, unsure: Floats, truth: States
) -> dict[int, Floats]:
    """[held value] for each aspect but the known and the fixed ones that do not matter now.

    The truth stands in for a value that the task omits.
    """
    task, marginals = model.task, {}
    for j in np.flatnonzero(~task.known & (task.matters(truth) | ~task.fixed)).tolist():
        chances = mean[task.offsets[j] : task.offsets[j + 1]].copy()
        chances[truth[j]] += max(0.0, 1 - chances.sum())
        if unsure[j] and model.ignorance.possible[j]:
            sure = np.maximum(chances - unsure[j] * model.aspects[j].guess, 0.0)
            chances = np.append(sure, unsure[j])
        marginals[j] = chances / chances.sum()
    return marginals


def _quantiles(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def independent_states(
    marginals: dict[int, Floats], truth: States, limit: int, random: np.random.Generator
) -> tuple[States, Floats]:
    """At most `limit` held states and their weights, from marginals alone.

    It is the exact product of the marginals if that has no more states. Otherwise it is a Latin
    hypercube sample, which keeps each marginal to within 1 / `limit`.
    """
    states, weights = truth[None].copy(), np.ones(1)
    if prod(int(np.count_nonzero(chances)) for chances in marginals.values()) <= limit:
        for j, chances in marginals.items():
            values = np.flatnonzero(chances)
            states = np.repeat(states, len(values), axis=0)
            states[:, j] = np.tile(values, len(weights))
            weights = np.outer(weights, chances[values]).ravel()
        return states, weights
    states, quantiles = np.repeat(states, limit, axis=0), _quantiles(limit)
    for j, chances in marginals.items():
        states[:, j] = np.searchsorted(chances.cumsum(), random.permutation(quantiles))
    states, counts = np.unique(states, axis=0, return_counts=True)
    return states, counts / limit
