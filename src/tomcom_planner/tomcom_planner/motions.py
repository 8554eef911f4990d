"""The three motion generators of Fukuchi et al. (2022). Each picks the row of the next action."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tomcom_inference.legibility.public_self import PublicSelf
from tomcom_tasks.model.arrays import Floats

__all__ = ["Thresholds", "false_projective", "original", "public_self"]


@dataclass(frozen=True)
class Thresholds:
    """When the actor deviates from its policy. Without these, detours grow very wide."""

    gain: float  # least that a deviation must add to the chance credited to the true goal
    odds: float  # least chance of a deviation under the policy, relative to the policy's choice


MotionGenerator = Callable[[PublicSelf, int, Floats, Thresholds], int]


def original(minds: PublicSelf, goal: int, actions: Floats, thresholds: Thresholds) -> int:
    """The policy alone."""
    return int(_chances(minds, goal, actions).argmax())


def false_projective(minds: PublicSelf, goal: int, actions: Floats, thresholds: Thresholds) -> int:
    """Legible to an observer who knows all that the actor knows."""
    clarity = minds.projected_after(actions)[:, goal]
    return _clearest(_chances(minds, goal, actions), clarity, thresholds)


def public_self(minds: PublicSelf, goal: int, actions: Floats, thresholds: Thresholds) -> int:
    """Legible to the observer, given what she can see."""
    clarity = minds.attributed_after(actions)[:, goal]
    return _clearest(_chances(minds, goal, actions), clarity, thresholds)


def _chances(minds: PublicSelf, goal: int, actions: Floats) -> Floats:
    return minds.motion.policy(minds.worlds, actions)[:, :, goal] @ minds.actor


def _clearest(chances: Floats, clarity: Floats, thresholds: Thresholds) -> int:
    usual = int(chances.argmax())
    plausible = chances >= thresholds.odds * chances[usual]
    best = int(np.where(plausible, clarity, -1.0).argmax())
    return best if clarity[best] - clarity[usual] > thresholds.gain else usual
