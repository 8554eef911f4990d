"""Which variant she holds, if any, as a hidden Markov chain. Compiled.

At most one of the variants that bear on a choice is held. The others keep their chances meanwhile.
Arrays are [step, variant], and what a step's chances lack to 1 is the chance of none.
"""

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats, compiled

LEAST_NONE = 1e-9


@compiled
def forward(
    first: Floats, bearing: Bools, keep: Floats, onset: Floats, ratios: Floats
) -> tuple[Floats, Floats, Floats]:
    """The predicted and filtered chances, from those before the `first` step; and the gains.

    `keep` is p(variant | it before), `onset` p(variant | none before), and `ratios`
    p(observation | variant) / p(it | none). The variants raise its chance by the step's gain.
    """
    predicted, filtered, gains = np.empty(keep.shape), np.empty(keep.shape), np.empty(len(keep))
    for t, bears in enumerate(bearing):
        before = filtered[t - 1] if t else first
        none, held = _none(before, bears), _held(before, bears)
        scale = (1 - LEAST_NONE) / max(held, 1 - LEAST_NONE)  # they may have grown apart
        gain = 0.0
        for i in range(len(first)):
            predicted[t, i] = before[i]
            if bears[i]:
                predicted[t, i] = scale * before[i] * keep[t, i] + none * onset[t, i]
                gain += predicted[t, i] * ratios[t, i]
        gains[t] = gain + _none(predicted[t], bears)
        for i in range(len(first)):
            filtered[t, i] = predicted[t, i] * (ratios[t, i] / gains[t] if bears[i] else 1.0)
    return predicted, filtered, gains


@compiled
def smoothed(bearing: Bools, keep: Floats, predicted: Floats, filtered: Floats) -> Floats:
    """The chances at each step, given all of them."""
    result = filtered.copy()
    for t in range(len(result) - 1, 0, -1):
        mended = _none(result[t], bearing[t]) / _none(predicted[t], bearing[t])
        for i in range(result.shape[1]):
            kept = result[t, i] / max(predicted[t, i], 1e-300)
            own = filtered[t - 1, i] * (keep[t, i] * kept + (1 - keep[t, i]) * mended)
            result[t - 1, i] = min(own, 1.0) if bearing[t, i] else result[t, i]
    return result


@compiled
def _held(chances: Floats, bearing: Bools) -> float:
    total = 0.0
    for i in range(len(chances)):
        total += chances[i] * bearing[i]
    return total


@compiled
def _none(chances: Floats, bearing: Bools) -> float:
    return max(1 - _held(chances, bearing), LEAST_NONE)
