"""A simulated observer, for rehearsals. She has only the picture, and no part of PublicSelf.

She takes the actor to head for its goal, and imagines a fruit that she cannot see beside her view.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from tomcom_sim.fetch_fruit.camera import HALF_WIDTH
from tomcom_sim.fetch_fruit.room import EYE, STEP_SECONDS, in_view
from tomcom_tasks.model.arrays import Floats

# Results depend on these values, so they must not be tuned in favour of a motion.
SHARPNESS = (15.0, 45.0)  # of her expectation about the actor's heading, as a von Mises kappa
SURE = (0.7, 0.9)  # the chance from which she names a fruit
REACTION_SECONDS = (0.3, 0.7)
NOISE = 0.5  # of the log likelihood of each glance
BESIDE = np.array([(side * (4 * HALF_WIDTH + out), 4.0) for side in (-1, 1) for out in (0.5, 2)])


@dataclass(frozen=True)
class Observer:
    sharpness: float
    sure: float
    reaction: float

    @classmethod
    def drawn(cls, random: np.random.Generator) -> "Observer":
        return cls(*(random.uniform(*each) for each in (SHARPNESS, SURE, REACTION_SECONDS)))

    def watch(
        self, fruits: Floats, poses: Floats, random: np.random.Generator
    ) -> list[tuple[float, int | None]]:
        """The seconds at which she changes her answer, with its fruit, or None for not sure."""
        places = [fruit[None] if in_view(fruit) else EYE + BESIDE for fruit in fruits]
        owner = np.repeat([0, 1], [len(each) for each in places])
        goals, belief = np.vstack(places), -np.log(np.bincount(owner)[owner])
        changes: list[tuple[float, int | None]] = [(0.0, None)]
        for step, (x, y, heading) in enumerate(poses[1:, :3], start=1):
            if in_view(np.array([x, y])):
                off = np.arctan2(goals[:, 1] - y, goals[:, 0] - x) - heading
                belief = belief + self.sharpness * np.cos(off) + random.normal(0, NOISE, 2)[owner]
            chances = np.bincount(owner, softmax(belief))
            answer = int(chances.argmax()) if chances.max() >= self.sure else None
            if answer != changes[-1][1]:
                changes.append((step * STEP_SECONDS + self.reaction, answer))
        return changes[1:]
