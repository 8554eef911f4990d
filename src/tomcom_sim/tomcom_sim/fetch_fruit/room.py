"""The room, and what the observer can see of it. Lengths are in metres and angles in radians.

The paper gives no geometry, so all of these numbers are ours.
"""

from dataclasses import dataclass

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats

APPLE, PEAR = 0, 1
SIDE = 10.0  # x runs from -5 to 5, and y from 0 to 10
START = np.array([0.0, 9.0, -np.pi / 2, 0.0])  # the actor's x, y, heading and speed
EYE = np.array([0.0, 0.0])  # the observer looks along y
HALF_VIEW = np.radians(15)
REACH = 0.45  # the actor has a fruit once it is this near
FRUIT_LOW, FRUIT_HIGH = (-4.0, 1.5), (4.0, 6.0)  # the corners of where fruit can lie
LEAST_APART = 1.0
STEP_SECONDS = 0.5


@dataclass(frozen=True)
class Episode:
    fruits: Floats  # [fruit, x and y]
    goal: int
    poses: Floats  # [step, as START]; the first is START

    def same_path(self, other: "Episode") -> bool:
        return np.array_equal(self.poses, other.poses)


def bearing(points: Floats) -> Floats:
    """From the observer's line of sight, to her right."""
    return np.asarray(np.arctan2(points[..., 0] - EYE[0], points[..., 1] - EYE[1]))


def in_view(points: Floats) -> Bools:
    return np.asarray(np.abs(bearing(points)) <= HALF_VIEW)


def random_fruits(random: np.random.Generator) -> Floats:
    """Anywhere, but with at least one of the two in view, as in the paper's data."""
    while True:
        fruits = random.uniform(FRUIT_LOW, FRUIT_HIGH, (2, 2))
        if np.linalg.norm(fruits[0] - fruits[1]) >= LEAST_APART and in_view(fruits).any():
            return fruits
