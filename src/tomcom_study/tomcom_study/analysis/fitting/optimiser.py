"""Maximum likelihood in few evaluations, as each costs a pass of the filter for every unknown.

The curvature comes free with the gradient, as the sum of each choice's squared score (the BHHH
method). Many searches go in step, so that each round is one sweep.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats

# A normal prior this wide keeps a search finite where the likelihood is flat. It is a factor of 20.
PRIOR_WIDTH = 3.0
LONGEST_STEP = 1.5
MOST_STEPS = 30
RETREATS = 3


class Slope(NamedTuple):
    nats: float  # -log likelihood
    gradient: Floats
    information: Floats


class Tolerance(NamedTuple):
    """A last step is taken on trust if it promises fewer nats than this, or is this short."""

    nats: float
    step: float


@dataclass(frozen=True)
class Peak:
    place: Floats
    errors: Floats  # standard errors, were the model right; 0 for what was held
    anchor: Floats  # the last place that was evaluated, one step short of `place`
    slope: Slope  # there
    settled: bool


Search = Generator[Floats, Slope, Peak]


def search(start: Floats, centre: Floats, free: Bools, tolerance: Tolerance) -> Search:
    """Yields places, and is sent the slope at each. `centre` is that of the prior."""
    prior, among = np.eye(len(start)) / PRIOR_WIDTH**2, np.ix_(free, free)

    def cost(place: Floats, slope: Slope) -> float:
        return float(slope.nats + (place - centre) @ prior @ (place - centre) / 2)

    def peak(place: Floats, settled: bool = True) -> Peak:
        errors = np.zeros(len(start))
        errors[free] = np.linalg.inv((here.information + prior)[among]).diagonal() ** 0.5
        return Peak(place, errors, anchor, here, settled)

    anchor, here = start, (yield start)
    step = bend = np.zeros(len(start))
    for _ in range(MOST_STEPS):
        gradient = here.gradient + prior @ (anchor - centre)
        # Where the likelihood levels off, as for a lapse that never occurs, it bends by its slope.
        curvature = here.information + np.diag(abs(here.gradient)) + prior
        curvature = _with_secant(curvature, step, bend + prior @ step)
        step = np.zeros(len(start))
        step[free] = -np.linalg.solve(curvature[among], gradient[free])
        length = abs(step).max(initial=0)
        step /= max(1, length / LONGEST_STEP)
        if -gradient @ step / 2 < tolerance.nats or length < tolerance.step:
            return peak(anchor + step)
        for _ in range(RETREATS):
            there = yield anchor + step
            if cost(anchor + step, there) < cost(anchor, here):
                break
            step /= 3
        else:
            return peak(anchor)  # what remains is the roughness of the likelihood
        anchor, here, bend = anchor + step, there, there.gradient - here.gradient
    return peak(anchor, settled=False)


def _with_secant(curvature: Floats, step: Floats, bend: Floats) -> Floats:
    """Along the last step the true curvature was measured. This is one update of BFGS."""
    expected = curvature @ step
    if not step @ bend > 0.1 * step @ expected:
        return curvature
    return np.asarray(
        curvature
        + np.outer(bend, bend) / (step @ bend)
        - np.outer(expected, expected) / (step @ expected)
    )


def run_searches(
    searches: Sequence[tuple[Sequence[str], Search]],
    slopes: Callable[[Sequence[tuple[Sequence[str], Floats]]], Sequence[Slope]],
) -> list[Peak]:
    """Each search comes with the participants whose likelihood it climbs."""
    places = {i: next(each) for i, (_, each) in enumerate(searches)}
    peaks = {}
    while places:
        answers = slopes([(searches[i][0], place) for i, place in places.items()])
        for i, slope in zip(list(places), answers, strict=True):
            try:
                places[i] = searches[i][1].send(slope)
            except StopIteration as end:
                peaks[i] = end.value
                del places[i]
    return [peaks[i] for i in range(len(searches))]
