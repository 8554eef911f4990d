"""Which variant she holds, if any, as a hidden Markov chain.

At most one of the variants that bear on a choice is held. The others keep their chances meanwhile.
All arrays are [variant], and what their chances lack to 1 is the chance of none.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats

LEAST_NONE = 1e-9


class Link(NamedTuple):
    """One step of the chain."""

    bearing: Bools
    keep: Floats  # p(she holds it after the step | she held it before)
    predicted: Floats
    filtered: Floats
    gain: float  # by what factor the variants raise the chance of the observation


def forward(chances: Floats, bearing: Bools, keep: Floats, onset: Floats, ratios: Floats) -> Link:
    """`onset` is p(variant | none before), and `ratios` p(observation | variant) / p(it | none)."""
    held = chances[bearing].sum()
    if held > 1 - LEAST_NONE:  # they grew while they did not bear together
        chances = np.where(bearing, chances * (1 - LEAST_NONE) / held, chances)
    predicted = np.where(bearing, chances * keep + _none(chances, bearing) * onset, chances)
    gain = _none(predicted, bearing) + float(predicted[bearing] @ ratios[bearing])
    filtered = np.where(bearing, predicted * ratios / gain, chances)
    return Link(bearing, keep, predicted, filtered, gain)


def smoothed(links: Sequence[Link]) -> list[Floats]:
    """[link]: the chances at each, given all of them."""
    result = [links[-1].filtered]
    for now, then in zip(links[-2::-1], links[:0:-1], strict=True):
        later, bearing = result[-1], then.bearing
        kept = later / np.maximum(then.predicted, 1e-300)
        mended = _none(later, bearing) / _none(then.predicted, bearing)
        own = now.filtered * (then.keep * kept + (1 - then.keep) * mended)
        result.append(np.where(bearing, np.minimum(own, 1.0), later))
    return result[::-1]


def _none(chances: Floats, bearing: Bools) -> float:
    return max(1 - float(chances[bearing].sum()), LEAST_NONE)
