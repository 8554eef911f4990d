"""The particle filter over factored beliefs, and its variant with one Dirichlet per aspect."""

import numpy as np

from tomcom_inference.filters.interface import NOTHING, Disclosure, Observation, Posterior
from tomcom_inference.filters.published.conditioning import condition
from tomcom_inference.filters.published.factored import Factored
from tomcom_inference.human.model import HumanModel
from tomcom_tasks.model.arrays import Floats, Ints, States

SPLITS = 5  # into 32 groups, about one for each of the planner's samples
SURE_BELOW = 0.01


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
            self._draw(space.concentration * space.start(seen.before), seen.before, seen)
        for hint in seen.hints:
            self._take_in(hint, seen.before, seen)
        for look in seen.looks:
            factors = space.look_factors(look, seen.before)
            self._beliefs = space.tidy(self._beliefs * factors, seen.before)
        surprise = self._weigh(seen) if seen.choice != NOTHING else 0.0
        if seen.press != NOTHING:
            self._beliefs = space.after_try(self._beliefs, seen)
            pressed = condition(self._beliefs, space.offsets, space.pressing(seen.press))
            self._beliefs = space.tidy(pressed, seen.after)
        self._take_in(seen.changes, seen.after, seen)
        if starting or seen.press != NOTHING or len(seen.changes.aspects):
            for update in space.sensing(seen.after):
                sensed = condition(self._beliefs, space.offsets, update)
                self._beliefs = space.tidy(sensed, seen.after)
        if seen.press != NOTHING:
            self._draw(parameters.precision * self._beliefs, seen.after, seen)
        mean = self._weights @ self._beliefs
        order = _alike_together(self._beliefs, np.arange(self._count), SPLITS)
        samples = self._beliefs[order[_pick(self._weights[order], parameters.samples, seen)]]
        return space.posterior(samples, mean, seen.after, surprise)

    def _draw(self, alpha: Floats, truth: States, seen: Observation) -> None:
        """Dirichlet draws. Most entries underflow, which the floor mends."""
        shape = (self._count, alpha.shape[-1])
        draws, offsets = seen.random.standard_gamma(alpha, shape), self._space.offsets
        if alpha.ndim == 1:
            # At a tiny concentration all of an aspect's do. She is then sure of one value.
            for j in np.flatnonzero(np.add.reduceat(alpha, offsets[:-1]) < SURE_BELOW):
                own = slice(offsets[j], offsets[j + 1])
                draws[:, own] = seen.random.multinomial(1, alpha[own] / alpha[own].sum(), shape[0])
        self._beliefs = self._space.tidy(draws, truth)

    def _take_in(self, disclosure: Disclosure, truth: States, seen: Observation) -> None:
        taken = seen.random.random((self._count, 1)) < disclosure.chance
        learnt = taken & self._space.entries(disclosure.aspects)
        beliefs = np.where(learnt, self._space.sure(truth), self._beliefs)
        self._beliefs = self._space.tidy(beliefs, truth)

    def _weigh(self, seen: Observation) -> float:
        mean = self._weights @ self._beliefs
        shares, states = self._space.on_states(self._beliefs, mean, seen.before)
        weights = self._weights * self._model.likelihood(shares @ self._model.terms(states), seen)
        self._weights = weights / weights.sum()
        self._renew(seen)
        return float(-np.log(weights.sum()))

    def _renew(self, seen: Observation) -> None:
        if 1 / (self._weights**2).sum() < self._count / 2:
            self._beliefs = self._beliefs[_pick(self._weights, self._count, seen)]
            self._weights = np.full(self._count, 1 / self._count)


def _pick(weights: Floats, count: int, seen: Observation) -> Ints:
    """Systematic resampling."""
    positions = (np.arange(count) + seen.random.random()) / count
    return np.minimum(np.searchsorted(np.cumsum(weights), positions), len(weights) - 1)


def _alike_together(beliefs: Floats, rows: Ints, splits: int) -> Ints:
    """Halves the rows along the most varied entry, so that a few picks cover every kind."""
    if not splits or len(rows) < 2:
        return rows
    rows = rows[np.argsort(beliefs[rows, beliefs[rows].var(axis=0).argmax()], kind="stable")]
    halves = np.array_split(rows, 2)
    return np.concatenate([_alike_together(beliefs, half, splits - 1) for half in halves])


class Dirichlet(Particle):
    """After each action, fits one Dirichlet per aspect by its moments and draws afresh."""

    def _renew(self, seen: Observation) -> None:
        totals = self._space.totals
        mean = self._weights @ self._beliefs
        variance = self._weights @ (self._beliefs - mean) ** 2
        precision = totals(mean * (1 - mean)) / np.maximum(totals(variance), 1e-12) - 1
        self._draw(mean * np.clip(precision, 0.05, 1e9), seen.before, seen)
        self._weights = np.full(self._count, 1 / self._count)
