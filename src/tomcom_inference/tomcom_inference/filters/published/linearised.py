"""The linearised logistic-normal filter: one Gaussian over the logarithms of her belief.

The published filter drops one entry of each aspect. Keeping all changes nothing, since adding a
constant to an aspect's logarithms leaves the belief as it is, and it keeps the algebra plain.
"""

import numpy as np
import scipy  # its parts load on first use, so the other filters start without them

from tomcom_inference.filters.interface import NOTHING, Disclosure, Observation, Posterior
from tomcom_inference.filters.published.conditioning import Update, apply_update, update_jacobian
from tomcom_inference.filters.published.factored import Factored
from tomcom_inference.human.model import FLOOR, HumanModel
from tomcom_tasks.model.arrays import Floats, Ints, States

DRAWS_FOR_MEAN = 128
# The logarithms of a Dirichlet below this spread too widely for any linearisation.
LEAST_ALPHA = 0.5
OFF_FLOOR = 2 * FLOOR


class Linearised:
    """An extended Kalman filter. `belief` is the softmax of the Gaussian's mean.

    `covariance` covers the `live` entries. The others are on the floor, and have no variance.
    """

    def __init__(self, model: HumanModel, start: States) -> None:
        self._model = model
        self._space = space = Factored(model)
        self._starting = True
        prior = space.initial_belief(start)
        self.belief = space.normalise(prior, start)
        self.live = self._off_floor(self.belief)
        alpha = np.maximum(space.concentration * prior, LEAST_ALPHA)
        variance = scipy.special.polygamma(1, alpha)
        self.covariance = np.diag((variance * (prior > 0) * (prior < 1))[self.live])
        # Noise on each logit against the aspect's last value, as published.
        self._noise = np.full(len(prior), model.parameters.process_noise)
        self._noise[space.offsets[1:] - 1] = 0.0

    def update(self, seen: Observation) -> Posterior:
        space = self._space
        for hint in seen.hints:
            self._predict_disclosure(hint, seen.before)
        for factors in space.look_likelihoods(seen):
            self.belief = space.normalise(self.belief * factors, seen.before)
        surprise = self._condition_on_choice(seen) if seen.choice != NOTHING else 0.0
        if seen.press != NOTHING:
            self._predict_try(seen)
            for update in space.press_updates(seen):
                self._predict_rule(update, seen.after)
        self._predict_disclosure(seen.changes, seen.after)
        if self._starting or seen.press != NOTHING or len(seen.changes.aspects):
            for update in space.sense_updates(seen.after):
                self._predict_rule(update, seen.after)
        if seen.press != NOTHING:
            self.covariance += np.diag(self._noise[self.live])
        self._starting = False
        count = self._model.parameters.samples
        draws = self._draw(max(count, DRAWS_FOR_MEAN), seen)
        return space.posterior(draws[:count], draws.mean(axis=0), seen.after, surprise)

    def _off_floor(self, belief: Floats) -> Ints:
        return np.flatnonzero((belief > OFF_FLOOR) & ~self._space.known)

    def _transform(self, belief: Floats, live: Ints, by_logarithm: Floats, truth: States) -> None:
        """Move the Gaussian, given d new belief[live] / d log old belief[self.live]."""
        jacobian = by_logarithm / belief[live, None]
        covariance = jacobian @ self.covariance @ jacobian.T
        self.live, self.covariance = live, (covariance + covariance.T) / 2
        self.belief = self._space.normalise(belief, truth)

    def _predict_rule(self, update: Update, truth: States) -> None:
        offsets = self._space.offsets
        belief = apply_update(self.belief[None], offsets, update)[0]
        live = self._off_floor(belief)
        jacobian = update_jacobian(self.belief, offsets, update, live, self.live)
        self._transform(belief, live, jacobian, truth)

    def _predict_disclosure(self, disclosure: Disclosure, truth: States) -> None:
        """One Gaussian cannot branch, so the belief moves towards the truth by the chance."""
        space, old = self._space, self.belief
        if not len(disclosure.aspects):
            return
        kept = 1 - disclosure.chance * space.entries(disclosure.aspects)
        belief = kept * old + (1 - kept) * space.one_hot(truth)
        live = self._off_floor(belief)
        self._transform(belief, live, kept[live, None] * self._softmax_jacobian(old, live), truth)

    def _predict_try(self, seen: Observation) -> None:
        old = self.belief
        if (belief := self._space.after_try(old, seen)) is old:
            return
        live, heed = self._off_floor(belief), self._model.parameters.heed_outcome
        heeded = (belief - (1 - heed) * old) / heed
        jacobian = heed * self._softmax_jacobian(heeded, live)
        jacobian += (1 - heed) * self._softmax_jacobian(old, live)
        self._transform(belief, live, jacobian, seen.before)

    def _softmax_jacobian(self, belief: Floats, rows: Ints) -> Floats:
        """[row, live entry]: the derivative of a belief by its own logarithms."""
        same_aspect = self._space.aspect_of[rows, None] == self._space.aspect_of[self.live]
        softmax = (rows[:, None] == self.live) - same_aspect * belief[self.live]
        return np.asarray(belief[rows, None] * softmax)

    def _condition_on_choice(self, seen: Observation) -> float:
        """Her choice as a measurement h = sqrt(-2 log likelihood), which should read 0."""
        shares, states = self._space.shares(self.belief[None], self.belief, seen.before)
        log_likelihood, gradient = self._model.log_likelihood_gradient(
            self.belief, shares[0], states, seen
        )
        h = np.sqrt(max(-2 * log_likelihood, 2e-12))
        g = -gradient[self.live] / h
        cross_covariance = self.covariance @ g
        gain = cross_covariance / (1 + g @ cross_covariance)
        self.covariance -= np.outer(gain, cross_covariance)
        self.belief = self._shifted(-gain[None] * h, seen.before)[0].copy()
        return -log_likelihood

    def _shifted(self, shifts: Floats, truth: States) -> Floats:
        """The belief with each row of `shifts` added to the logarithms of its live entries."""
        factors = np.exp(np.clip(shifts, -100, 100))
        return self._space.scaled(self.belief, self.live, factors, truth)

    def _draw(self, count: int, seen: Observation) -> Floats:
        """[draw, entry]: antithetic pairs, which lower the variance of a small sample."""
        size = len(self.live)
        jitter = 1e-9 * (1 + np.trace(self.covariance)) * np.eye(size)
        root = np.linalg.cholesky(self.covariance + jitter)
        shifts = np.empty((count + count % 2, size))
        shifts[::2] = seen.random.standard_normal((len(shifts) // 2, size)) @ root.T
        shifts[1::2] = -shifts[::2]
        return self._shifted(shifts, seen.after)
