"""The share of people who hold each value of a rule. Each person counts once.

`likelihoods` are [person, value]. One whose row is even says nothing, and changes nothing.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import brentq
from scipy.stats import chi2

from tomcom_tasks.model.arrays import Floats

PRIOR_PEOPLE = 2.0  # the given prior weighs as much as so many people
TELLING = 2.0  # the likelihood ratio from which a person is said to have shown something
DROP = float(chi2.ppf(0.95, 1)) / 2  # nats below the best fit at the ends of a 95% interval
EDGE, SETTLED, MOST_ROUNDS = 1e-6, 1e-6, 2000


def telling(likelihoods: Floats) -> int:
    """How many people have shown something."""
    return int(np.count_nonzero(likelihoods.max(axis=1) >= TELLING * likelihoods.min(axis=1)))


def expected_shares(likelihoods: Floats, prior: Floats) -> Floats:
    """[value]: the chance that the next person holds it, under a Dirichlet around the prior.

    Each person's value is inferred from her own choices and everyone else's values (zero-order
    collapsed variational Bayes). That is exact where choices leave no doubt.
    """
    counts, held = PRIOR_PEOPLE * prior, np.tile(prior, (len(likelihoods), 1))
    for _ in range(MOST_ROUNDS):
        new = likelihoods * (counts + held.sum(axis=0) - held) + 1e-300
        new /= new.sum(axis=1, keepdims=True)
        if np.abs(new - held).max(initial=0) < SETTLED:
            break
        held = (held + new) / 2  # undamped, two people could swap values for ever
    return np.asarray((counts + held.sum(axis=0)) / (PRIOR_PEOPLE + len(held)))


def as_chances(values: Sequence[str], shares: Floats) -> dict[str, float]:
    """For the parameter `priors`. Rounding must not rule a value out."""
    return {v: float(f"{p:.3g}") for v, p in zip(values, shares.tolist(), strict=True)}


def interval(likelihoods: Floats, value: int) -> tuple[float, float]:
    """The 95% profile likelihood interval of one value's share. No prior enters it."""
    own, others = likelihoods[:, value], np.delete(likelihoods, value, axis=1)

    def profile(share: float) -> float:
        return _best_mixture(share * own, (1 - share) * others)[0]

    best, shares = _best_mixture(np.zeros(len(own)), likelihoods)

    def end(limit: float) -> float:
        if profile(limit) >= best - DROP:
            return float(round(limit))
        return float(brentq(lambda x: profile(x) - best + DROP, limit, shares[value], xtol=1e-4))

    return end(EDGE), end(1 - EDGE)


def _best_mixture(fixed: Floats, likelihoods: Floats) -> tuple[float, Floats]:
    """By EM: the shares that maximise the sum of log(fixed + likelihoods @ shares), and that."""
    shares, last = np.full(likelihoods.shape[1], 1 / likelihoods.shape[1]), -np.inf
    for _ in range(MOST_ROUNDS):
        chances = fixed + likelihoods @ shares + 1e-300
        if (nats := float(np.log(chances).sum())) - last < 100 * SETTLED:
            break
        weights = shares * (likelihoods.T @ (1 / chances)) + 1e-300
        shares, last = weights / weights.sum(), nats
    return nats, shares
