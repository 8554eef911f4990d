"""The five published scenarios. The target is the apple, and the pear lies beside it."""

from typing import NamedTuple

import numpy as np

from tomcom_sim.fetch_fruit.room import Episode
from tomcom_tasks.model.arrays import Floats

DEPTH = 4.0
LIKE_PROJECTIVE, LIKE_ORIGINAL = "P = F, not O", "P = O, not F"


class Scenario(NamedTuple):
    apple: float  # x
    pear: float
    sees: str
    published: str

    @property
    def fruits(self) -> Floats:
        return np.array([(self.apple, DEPTH), (self.pear, DEPTH)])


SCENARIOS = {
    "Center": Scenario(0.5, -0.5, "both", LIKE_PROJECTIVE),
    "Side-Visible": Scenario(0.7, 1.7, "the apple", LIKE_ORIGINAL),
    "Side-Invisible": Scenario(1.4, 0.4, "the pear", LIKE_PROJECTIVE),
    "Blind-Inside": Scenario(1.5, 2.5, "neither", LIKE_ORIGINAL),
    "Blind-Outside": Scenario(2.5, 1.5, "neither", LIKE_ORIGINAL),
}


def pattern(original: Episode, projective: Episode, public: Episode) -> str:
    """Which paths are equal, pose for pose."""
    if original.same_path(projective):
        return "all equal" if public.same_path(original) else "F = O, not P"
    if public.same_path(projective):
        return LIKE_PROJECTIVE
    return LIKE_ORIGINAL if public.same_path(original) else "all differ"
