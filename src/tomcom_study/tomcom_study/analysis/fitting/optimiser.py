"""Maximum likelihood in few evaluations, as each costs a pass of the filter for every unknown.

The curvature comes free with the gradient, as the sum of each choice's squared score (the BHHH
method). Many searches go in step, so that each round is one sweep.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats

# A normal prior keeps a search finite where the likelihood is flat. On a log scale, 3 is 20-fold.
PRIOR_WIDTH = 3.0
LONGEST_STEP = 1.5
MOST_STEPS = 30
MOST_BACKTRACKS = 3


class Derivatives(NamedTuple):
    nats: float  # -log likelihood
    gradient: Floats
    information: Floats  # the BHHH estimate of the Hessian


class Tolerance(NamedTuple):
    """A search ends with an unevaluated step that predicts a smaller gain, or is shorter."""

    nats: float
    step: float


@dataclass(frozen=True)
class Optimum:
    point: Floats
    std_errors: Floats  # if the model is right; 0 for an unknown that was held fixed
    evaluated: Floats  # the last point that was evaluated, one step short of `point`
    derivatives: Derivatives  # at `evaluated`
    converged: bool


Search = Generator[Floats, Derivatives, Optimum]


def search(start: Floats, centre: Floats, free: Bools, tolerance: Tolerance) -> Search:
    """Quasi-Newton steps from `start`. Yields points, and is sent the derivatives at each.

    `centre` is the prior's mean. Only the `free` unknowns move.
    """
    prior, block = np.eye(len(start)) / PRIOR_WIDTH**2, np.ix_(free, free)

    def cost(point: Floats, derivatives: Derivatives) -> float:
        return float(derivatives.nats + (point - centre) @ prior @ (point - centre) / 2)

    def optimum(point: Floats, converged: bool = True) -> Optimum:
        std_errors = np.zeros(len(start))
        std_errors[free] = np.linalg.inv((here.information + prior)[block]).diagonal() ** 0.5
        return Optimum(point, std_errors, evaluated, here, converged)

    evaluated, here = start, (yield start)
    step = change = np.zeros(len(start))
    for _ in range(MOST_STEPS):
        gradient = here.gradient + prior @ (evaluated - centre)
        # Where the likelihood levels off exponentially, as for a lapse that never occurs, its
        # curvature equals its gradient.
        curvature = here.information + np.diag(abs(here.gradient)) + prior
        curvature = _bfgs_update(curvature, step, change + prior @ step)
        step = np.zeros(len(start))
        step[free] = -np.linalg.solve(curvature[block], gradient[free])
        length = abs(step).max(initial=0)
        step /= max(1, length / LONGEST_STEP)
        if -gradient @ step / 2 < tolerance.nats or length < tolerance.step:
            return optimum(evaluated + step)
        for _ in range(MOST_BACKTRACKS):
            there = yield evaluated + step
            if cost(evaluated + step, there) < cost(evaluated, here):
                break
            step /= 3
        else:
            return optimum(evaluated)  # no step improves it: the rest is noise
        evaluated, here, change = evaluated + step, there, there.gradient - here.gradient
    return optimum(evaluated, converged=False)


def _bfgs_update(curvature: Floats, step: Floats, change: Floats) -> Floats:
    """One BFGS update, from the gradient's `change` over the last `step`."""
    expected = curvature @ step
    if not step @ change > 0.1 * step @ expected:
        return curvature
    return np.asarray(
        curvature
        + np.outer(change, change) / (step @ change)
        - np.outer(expected, expected) / (step @ expected)
    )


def run_searches(
    searches: Sequence[tuple[Sequence[str], Search]],
    derivatives_at: Callable[[Sequence[tuple[Sequence[str], Floats]]], Sequence[Derivatives]],
) -> list[Optimum]:
    """Run searches in step. Each comes with the participants whose likelihood it maximises."""
    points = {i: next(each) for i, (_, each) in enumerate(searches)}
    optima = {}
    while points:
        answers = derivatives_at([(searches[i][0], point) for i, point in points.items()])
        for i, derivatives in zip(list(points), answers, strict=True):
            try:
                points[i] = searches[i][1].send(derivatives)
            except StopIteration as end:
                optima[i] = end.value
                del points[i]
    return [optima[i] for i in range(len(searches))]
