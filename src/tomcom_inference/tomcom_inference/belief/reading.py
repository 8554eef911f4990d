"""From a `Belief` message back to the posterior from which the planner decides."""

from dataclasses import dataclass, replace
from math import isfinite, prod

import numpy as np

from tomcom_inference.filters.checks import ROUNDING, checked, checked_chances
from tomcom_inference.filters.interface import Observation, Posterior
from tomcom_inference.filters.weights import point_masses
from tomcom_inference.human.model import HumanModel
from tomcom_ros.core.records import SOMETHING_ELSE, Belief
from tomcom_ros.plugins.registry import ContractError
from tomcom_tasks.model.arrays import Bools, Floats, States
from tomcom_tasks.model.task import Task


@dataclass(frozen=True)
class _StatedLatents:
    """Those that the message states. The model's take the place of any that it leaves empty."""

    model: HumanModel
    posterior: Posterior
    truth: States
    unlisted: Floats
    rationality: float
    uptakes: Floats
    prediction: Floats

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
    if belief.weights or belief.states or belief.shares:
        weights, shares, states = _hypotheses(belief, len(truth), limit)
    else:
        states, weights = independent_states(task, mean, truth, limit, seen.random)
        shares = point_masses(len(weights))
    posterior = checked(Posterior(weights, shares, states, mean, belief.surprise), task)
    if not (isfinite(belief.rationality) and belief.rationality >= 0):
        raise ContractError(f"a rationality of {belief.rationality}")
    latents = _StatedLatents(
        model,
        posterior,
        truth,
        unlisted,
        belief.rationality or model.parameters.rationality,
        _optional("an uptake", belief.uptake, len(task.hints) + 1),
        _optional("a prediction", belief.prediction, model.action_count),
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


def _hypotheses(belief: Belief, aspects: int, limit: int) -> tuple[Floats, Floats, States]:
    """Weights, shares and states as in a `Posterior`. More than `limit` are resampled to that."""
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
        return weights, np.reshape(belief.shares, (count, rows))[kept], states
    return weights, point_masses(len(kept)), states[kept]


def _quantiles(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def independent_states(
    task: Task, mean: Floats, truth: States, limit: int, random: np.random.Generator
) -> tuple[States, Floats]:
    """At most `limit` states of which she may be sure, and their weights, from marginals alone.

    It is the exact product of the marginals if that has no more states. Otherwise it is a Latin
    hypercube sample, which keeps each marginal to within 1 / `limit`. A state holds the truth about
    a fixed aspect that does not matter now, and in place of a value that the task omits.
    """
    free = np.flatnonzero(~task.known & (task.matters(truth) | ~task.fixed))
    marginals = [mean[task.offsets[j] : task.offsets[j + 1]].copy() for j in free]
    for j, chances in zip(free, marginals, strict=True):
        chances[truth[j]] += max(0.0, 1 - chances.sum())
        chances /= chances.sum()
    states, weights = truth[None].copy(), np.ones(1)
    if prod(int(np.count_nonzero(chances)) for chances in marginals) <= limit:
        for j, chances in zip(free, marginals, strict=True):
            values = np.flatnonzero(chances)
            states = np.repeat(states, len(values), axis=0)
            states[:, j] = np.tile(values, len(weights))
            weights = np.outer(weights, chances[values]).ravel()
        return states, weights
    states, quantiles = np.repeat(states, limit, axis=0), _quantiles(limit)
    for j, chances in zip(free, marginals, strict=True):
        states[:, j] = np.searchsorted(chances.cumsum(), random.permutation(quantiles))
    states, counts = np.unique(states, axis=0, return_counts=True)
    return states, counts / limit
