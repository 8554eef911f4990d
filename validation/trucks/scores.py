"""Predictions against people's mean judgments. Arrays end in [scenario, column]."""

from collections.abc import Sequence

import numpy as np
from _arrays import Floats

from trucks.data import BELIEFS


def correlations(predicted: Floats, means: Floats) -> list[float]:
    """Pearson's r for belief and for desire, each pooled over its three columns."""
    kinds = np.split(np.stack([predicted, means]), [len(BELIEFS)], axis=2)
    return [float(np.asarray(np.corrcoef(both.reshape(2, -1)))[0, 1]) for both in kinds]


def cross_validated(
    candidates: Floats, means: Floats, groups: Sequence[str]
) -> tuple[Floats, dict[str, int]]:
    """Each group's predictions, by the candidate that suits the others best, and those choices."""
    predicted, chosen = np.empty_like(means), {}
    for group in dict.fromkeys(groups):
        own = np.array(groups) == group
        fits = [sum(correlations(each[~own], means[~own])) for each in candidates]
        chosen[group] = int(np.argmax(fits))
        predicted[own] = candidates[chosen[group]][own]
    return predicted, chosen
