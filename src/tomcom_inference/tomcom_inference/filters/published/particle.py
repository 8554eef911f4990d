"""The particle filter over factored beliefs, and its variant with one Dirichlet per aspect."""

import numpy as np

from tomcom_inference.filters.interface import NOTHING, Disclosure, Observation, Posterior
from tomcom_inference.filters.published.conditioning import apply_update
from tomcom_inference.filters.published.factored import Factored
from tomcom_inference.filters.weights import condition_on
from tomcom_inference.human.model import HumanModel
from tomcom_tasks.model.arrays import Floats, Ints, States

SPLITS = 5  # into 32 groups, about one for each of the planner's samples
SURE_BELOW = 0.01  # of a Dirichlet's concentration


class Particle:
    def __init__(self, model: HumanModel, start: States) -> None:
        self._model = model
        self._space = Factored(model)
        self._count = model.parameters.particles
        self._beliefs = np.empty((0, 0))  # drawn at the first update, which brings the generator
        self._weights = np.full(self._count, 1 / self._count)

    def update(self, seen: Observation) -> Posterior:
        space, parameters = self._space, self._model.parameters
        starting = not self._beliefs.size
        if starting:
            self._draw(space.concentration * space.initial_belief(seen.before), seen.before, seen)
        for hint in seen.hints:
            self._predict_disclosure(hint, seen.before, seen)
        for factors in space.look_likelihoods(seen):
            self._beliefs = space.normalise(self._beliefs * factors, seen.before)
        surprise = self._condition_on_choice(seen) if seen.choice != NOTHING else 0.0
        if seen.press != NOTHING:
            self._beliefs = space.after_try(self._beliefs, seen)
            for update in space.press_updates(seen):
                pressed = apply_update(self._beliefs, space.offsets, update)
                self._beliefs = space.normalise(pressed, seen.after)
        self._predict_disclosure(seen.changes, seen.after, seen)
        if starting or seen.press != NOTHING or len(seen.changes.aspects):
            for update in space.sense_updates(seen.after):
                sensed = apply_update(self._beliefs, space.offsets, update)
                self._beliefs = space.normalise(sensed, seen.after)
        if seen.press != NOTHING:
            self._draw(parameters.precision * self._beliefs, seen.after, seen)
        mean = self._weights @ self._beliefs
        order = _similarity_order(self._beliefs, np.arange(self._count), SPLITS)
        rows = order[_systematic_sample(self._weights[order], parameters.samples, seen)]
        return space.posterior(self._beliefs[rows], mean, seen.after, surprise)

    def _draw(self, alpha: Floats, truth: States, seen: Observation) -> None:
        """Draw each particle from Dirichlet(alpha). Entries that underflow are floored."""
        shape = (self._count, alpha.shape[-1])
        draws, offsets = seen.random.standard_gamma(alpha, shape), self._space.offsets
        if alpha.ndim == 1:
            # All of an aspect's draws may underflow. In that limit she is sure of one value.
            for j in np.flatnonzero(np.add.reduceat(alpha, offsets[:-1]) < SURE_BELOW):
                own = slice(offsets[j], offsets[j + 1])
                draws[:, own] = seen.random.multinomial(1, alpha[own] / alpha[own].sum(), shape[0])
        self._beliefs = self._space.normalise(draws, truth)

    def _predict_disclosure(self, disclosure: Disclosure, truth: States, seen: Observation) -> None:
        taken = seen.random.random((self._count, 1)) < disclosure.chance
        learnt = taken & self._space.entries(disclosure.aspects)
        beliefs = np.where(learnt, self._space.one_hot(truth), self._beliefs)
        self._beliefs = self._space.normalise(beliefs, truth)

    def _condition_on_choice(self, seen: Observation) -> float:
        mean = self._weights @ self._beliefs
        shares, states = self._space.shares(self._beliefs, mean, seen.before)
        likelihood = self._model.likelihood(shares @ self._model.terms(states), seen)
        self._weights, surprise = condition_on(self._weights, likelihood)
        self._resample(seen)
        return surprise

    def _resample(self, seen: Observation) -> None:
        if 1 / (self._weights**2).sum() < self._count / 2:
            self._beliefs = self._beliefs[_systematic_sample(self._weights, self._count, seen)]
            self._weights = np.full(self._count, 1 / self._count)


def _systematic_sample(weights: Floats, count: int, seen: Observation) -> Ints:
    positions = (np.arange(count) + seen.random.random()) / count
    return np.minimum(np.searchsorted(np.cumsum(weights), positions), len(weights) - 1)


def _similarity_order(beliefs: Floats, rows: Ints, splits: int) -> Ints:
    """The rows in k-d tree order, in which a systematic sample is also stratified."""
    if not splits or len(rows) < 2:
        return rows
    rows = rows[np.argsort(beliefs[rows, beliefs[rows].var(axis=0).argmax()], kind="stable")]
    halves = np.array_split(rows, 2)
    return np.concatenate([_similarity_order(beliefs, half, splits - 1) for half in halves])


class Dirichlet(Particle):
    """After each action, fits one Dirichlet per aspect by its moments and draws afresh."""

    def _resample(self, seen: Observation) -> None:
        totals = self._space.totals
        mean = self._weights @ self._beliefs
        variance = self._weights @ (self._beliefs - mean) ** 2
        precision = totals(mean * (1 - mean)) / np.maximum(totals(variance), 1e-12) - 1
        self._draw(mean * np.clip(precision, 0.05, 1e9), seen.before, seen)
        self._weights = np.full(self._count, 1 / self._count)
