"""Keeping the heaviest of some hypotheses, for the banks that are not compiled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tomcom_tasks.model.arrays import Floats, Ints


def pruned(weights: NDArray[Any], count: int) -> tuple[Ints, Floats]:
    """At most `count` rows, heaviest first and none without weight, and their shares."""
    rows = np.argsort(-weights, kind="stable")[:count]
    rows = rows[weights[rows] > 0]
    return rows, weights[rows] / weights[rows].sum()
