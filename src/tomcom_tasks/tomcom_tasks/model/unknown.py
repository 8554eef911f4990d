"""The value for an aspect that she does not know, which does not count as a false belief."""

import numpy as np

from tomcom_tasks.model.arrays import Bools
from tomcom_tasks.model.task import Aspect

UNKNOWN = "?"  # a value that is never true, and that she holds while she does not know


def false_values(aspect: Aspect, truth: int) -> Bools:
    """[value]: whether holding it is a false belief."""
    return np.array([i != truth and name != UNKNOWN for i, name in enumerate(aspect.values)])
