"""Operations on the weights of hypotheses or particles."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tomcom_tasks.model.arrays import Floats, Ints


def condition_on(weights: Floats, likelihood: Floats) -> tuple[Floats, float]:
    """Bayes' rule: the posterior weights, and -log of the marginal likelihood."""
    joint = weights * likelihood
    return joint / joint.sum(), float(-np.log(joint.sum()))


def prune(weights: NDArray[Any], count: int) -> tuple[Ints, Floats]:
    """The rows of the `count` largest positive weights, largest first, and those renormalised."""
    rows = np.argsort(-weights, kind="stable")[:count]
    rows = rows[weights[rows] > 0]
    return rows, weights[rows] / weights[rows].sum()


@lru_cache(maxsize=8)
def point_masses(count: int) -> Floats:
    """The `Posterior.shares` with which belief i is sure of state i. Shared, so read-only."""
    shares = np.eye(count)
    shares.flags.writeable = False
    return shares
