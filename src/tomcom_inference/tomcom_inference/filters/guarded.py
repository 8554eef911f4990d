"""A user's filter behind a guard. Where it fails, the posterior says so."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from tomcom_inference.filters import FilterMaker
from tomcom_inference.filters.interface import Observation, Posterior
from tomcom_inference.human.model import LEAST_LIKELIHOOD, HumanModel
from tomcom_ros.plugins.guard import Guard
from tomcom_ros.plugins.registry import NonsenseError
from tomcom_tasks.model.arrays import Floats, States
from tomcom_tasks.model.task import Task

ROUNDING = 1e-3  # by which chances may miss their sum


class GuardedFilter:
    """After a hang or an exit, a new filter catches up on all but the fatal observations."""

    def __init__(self, name: str, make: FilterMaker, model: HumanModel, start: States) -> None:
        self._task = model.task
        # Solved and compiled here, so that the filter's time limit need not allow for it.
        model.chances(model.terms(start[None]), start)
        self._past: list[Observation] = []
        begin = partial(_start, make, model, start, self._past)
        seconds = model.parameters.plugin_seconds
        self._guard = Guard(f"The filter '{name}'", self._task.text, begin, seconds)

    def update(self, seen: Observation) -> Posterior:
        losses = self._guard.losses
        posterior = self._guard.call(seen)
        if self._guard.losses == losses:
            self._past.append(seen)
        return posterior or self._uninformed(seen.after)

    def _uninformed(self, truth: States) -> Posterior:
        task = self._task
        priors = [
            np.arange(len(aspect.values)) == value if aspect.known else aspect.prior
            for aspect, value in zip(task.aspects, truth, strict=True)
        ]
        mean = np.concatenate(priors, dtype=np.float64)
        return Posterior(
            np.ones(1), np.ones((1, 1)), truth[None].copy(), mean, 0.0, failure=self._guard.failure
        )


def _start(
    make: FilterMaker, model: HumanModel, start: States, past: list[Observation]
) -> Callable[[Observation], Posterior]:
    own = make(model, start)
    for seen in past:
        with suppress(Exception, SystemExit):  # as it did the first time
            own.update(seen)
    return lambda seen: _checked(own.update(seen), model.task)


def _checked(posterior: object, task: Task) -> Posterior:
    """In the types and bounds that compiled code relies on."""
    if not isinstance(posterior, Posterior):
        raise NonsenseError(f"{type(posterior).__name__} in place of a Posterior")
    states, sizes = np.asarray(posterior.states), np.diff(task.offsets)
    if states.shape[1:] != sizes.shape or states.dtype.kind not in "iu":
        raise NonsenseError(f"states that are not rows of {len(sizes)} whole numbers")
    if ((states < 0) | (states >= sizes)).any():
        raise NonsenseError("states with values that their aspects lack")
    weights = _chances("weights", posterior.weights, (np.size(posterior.weights),))
    shares = _chances("shares", posterior.shares, (len(weights), len(states)))
    mean = _chances("a mean", posterior.mean, (int(task.offsets[-1]),))
    if (abs(np.append(shares.sum(axis=1), weights.sum()) - 1) > ROUNDING).any():
        raise NonsenseError("weights or shares that do not sum to 1")
    if not (surprise := float(posterior.surprise)) >= -ROUNDING:
        raise NonsenseError(f"a surprise of {surprise}")
    if np.isinf(surprise):
        surprise = -float(np.log(LEAST_LIKELIHOOD))
    return Posterior(weights, shares, np.array(states, np.int16, order="C"), mean, surprise)


def _chances(what: str, given: ArrayLike, shape: tuple[int, ...]) -> Floats:
    chances = np.array(given, np.float64, order="C")
    if chances.shape != shape:
        raise NonsenseError(f"{what} of shape {chances.shape} in place of {shape}")
    if not ((chances >= 0) & (chances <= 1 + ROUNDING)).all():
        raise NonsenseError(f"{what} with NaN, or with numbers outside 0 to 1")
    return chances
