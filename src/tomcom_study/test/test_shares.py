"""The share of people with each value, against exact calculations."""

from itertools import product

import numpy as np
import pytest
from scipy.special import gammaln
from scipy.stats import binom

from tomcom_study.population.shares import DROP, PRIOR_PEOPLE, expected_shares, interval

PRIOR = np.array([0.8, 0.15, 0.05])


def exact_shares(likelihoods):
    """The Dirichlet's posterior mean, summed over every assignment of values to people."""
    people, total, mean = np.arange(len(likelihoods)), 0.0, 0.0
    for values in product(range(len(PRIOR)), repeat=len(people)):
        counts = PRIOR_PEOPLE * PRIOR + np.bincount(values, minlength=len(PRIOR))
        weight = np.exp(gammaln(counts).sum()) * likelihoods[people, values].prod()
        total, mean = total + weight, mean + weight * counts / counts.sum()
    return mean / total


@pytest.mark.parametrize("seed", range(10))
def test_the_expected_shares_are_near_the_exact_posterior_mean(seed):
    random = np.random.default_rng(seed)
    held = np.eye(3)[random.choice(3, 6, p=[0.3, 0.1, 0.6])]
    likelihoods = np.exp(4 * held + random.normal(size=held.shape))
    assert expected_shares(likelihoods, PRIOR) == pytest.approx(exact_shares(likelihoods), abs=0.05)
    assert expected_shares(held, PRIOR) == pytest.approx(exact_shares(held), abs=1e-4)


def test_people_who_showed_nothing_change_nothing():
    shown = np.eye(3)[[0, 2, 2, 2]]
    more = np.vstack([shown, np.ones((6, 3))])
    assert expected_shares(more, PRIOR) == pytest.approx(expected_shares(shown, PRIOR), abs=1e-3)
    assert interval(more, 2) == pytest.approx(interval(shown, 2), abs=0.01)
    assert interval(np.ones((6, 3)), 2) == (0, 1)


def test_with_plain_evidence_the_interval_is_the_binomial_s_likelihood_interval():
    likelihoods = np.eye(3)[[0] * 3 + [2] * 7]
    for end in interval(likelihoods, 2):
        drop = binom.logpmf(7, 10, 0.7) - binom.logpmf(7, 10, end)
        assert drop == pytest.approx(DROP, abs=0.01)
    assert interval(likelihoods, 1) == pytest.approx((0, 1 - np.exp(-DROP / 10)), abs=0.001)
