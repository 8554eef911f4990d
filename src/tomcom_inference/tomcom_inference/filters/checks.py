"""Checking a posterior that comes from outside tomcom, and the stand-in for one that is lacking."""

import numpy as np
from numpy.typing import ArrayLike

from tomcom_inference.filters.interface import Posterior
from tomcom_inference.human.model import LEAST_LIKELIHOOD
from tomcom_ros.plugins.registry import ContractError
from tomcom_tasks.model.arrays import Floats, States
from tomcom_tasks.model.task import Task

ROUNDING = 1e-3  # by which chances may miss their sum


def uninformed(task: Task, truth: States, failure: str) -> Posterior:
    """A posterior that says only why nothing is known."""
    priors = [
        np.arange(len(aspect.values)) == value if aspect.known else aspect.prior
        for aspect, value in zip(task.aspects, truth, strict=True)
    ]
    mean = np.concatenate(priors, dtype=np.float64)
    return Posterior(np.ones(1), np.ones((1, 1)), truth[None].copy(), mean, 0.0, failure=failure)


def checked(posterior: object, task: Task) -> Posterior:
    """A copy in the types and bounds that compiled code relies on. Raises `ContractError`."""
    if not isinstance(posterior, Posterior):
        raise ContractError(f"{type(posterior).__name__} in place of a Posterior")
    states, sizes = np.asarray(posterior.states), np.diff(task.offsets)
    if states.shape[1:] != sizes.shape or states.dtype.kind not in "iu":
        raise ContractError(f"states that are not rows of {len(sizes)} whole numbers")
    if ((states < 0) | (states >= sizes)).any():
        raise ContractError("states with values that their aspects lack")
    weights = checked_chances("weights", posterior.weights, (np.size(posterior.weights),))
    shares = checked_chances("shares", posterior.shares, (len(weights), len(states)))
    mean = checked_chances("a mean", posterior.mean, (int(task.offsets[-1]),))
    if (abs(np.append(shares.sum(axis=1), weights.sum()) - 1) > ROUNDING).any():
        raise ContractError("weights or shares that do not sum to 1")
    if not (surprise := float(posterior.surprise)) >= -ROUNDING:
        raise ContractError(f"a surprise of {surprise}")
    if np.isinf(surprise):
        surprise = -float(np.log(LEAST_LIKELIHOOD))
    return Posterior(weights, shares, np.array(states, np.int16, order="C"), mean, surprise)


def checked_chances(what: str, given: ArrayLike, shape: tuple[int, ...]) -> Floats:
    chances = np.array(given, np.float64, order="C")
    if chances.shape != shape:
        raise ContractError(f"{what} of shape {chances.shape} in place of {shape}")
    if not ((chances >= 0) & (chances <= 1 + ROUNDING)).all():
        raise ContractError(f"{what} with NaN, or with numbers outside 0 to 1")
    return chances
