"""The geometry of a move that curves past via-points: its blends, speeds and time.

The path leaves each straight leg at the blend radius before a via-point, and joins the next as far
behind it. It stays within the triangle of those three points.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import dist, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]  # [point, x y z]

MOST_VIA = 8
SHORTEST_LEG = 0.01
# Of the shorter leg, so that blends never overlap.
BLEND_SHARE = 0.45
WIDEST_BLEND = 0.1
BLEND_POINTS = 9


class Leg(NamedTuple):
    speed: float
    blend: float  # the radius at its end


def legs(corners: Points, speed: float, acceleration: float) -> list[Leg]:
    """The legs from corner to corner. One beside a tight blend gets a lower speed."""
    lengths = [dist(one, other) for one, other in pairwise(corners)]
    blends = [min(WIDEST_BLEND, BLEND_SHARE * min(pair)) for pair in pairwise(lengths)]
    headings = np.diff(corners, axis=0) / np.array(lengths)[:, None]
    # A blend of radius r takes 2r/v to turn the velocity by v times the change of heading.
    speeds = [
        min(speed, sqrt(2 * acceleration * blend / max(dist(*pair), 1e-9)))
        for blend, pair in zip(blends, pairwise(headings), strict=True)
    ]
    return [
        Leg(min(ends), blend)
        for ends, blend in zip(pairwise([speed, *speeds, speed]), [*blends, 0.0], strict=True)
    ]


def curve(corners: Points, blends: Sequence[float]) -> Points:
    """The path, with a parabola for each blend. `blends` has one for each leg."""
    share = np.linspace(0, 1, BLEND_POINTS)[:, None]
    parts = [corners[:1]]
    for before, corner, after, blend in zip(
        corners, corners[1:], corners[2:], blends, strict=False
    ):
        back, on = ((end - corner) * blend / dist(end, corner) for end in (before, after))
        parts.append(corner + (1 - share) ** 2 * back + share**2 * on)
    return np.vstack([*parts, corners[-1:]])


class SpeedProfile:
    """How far along its curve a move from rest to rest should be, one cycle after another."""

    def __init__(self, corners: Points, speed: float, acceleration: float) -> None:
        planned = legs(corners, speed, acceleration)
        self.path = curve(corners, [leg.blend for leg in planned])
        self.along = lengths_along(self.path)
        self.gone = 0.0
        blends = [min(one.speed, other.speed) for one, other in pairwise(planned)]
        self._tops = np.array([planned[0].speed, *np.repeat(blends, BLEND_POINTS), 0.0])
        self._speed, self._acceleration = 0.0, acceleration

    def advance(self, seconds: float, most: float) -> None:
        """Go on for so long, but by `most` metres at most."""
        ahead = self.along > self.gone
        if not ahead.any() or seconds <= 0:
            return
        # It must be able to slow down to the top speed of every point that lies ahead.
        room = self.along[ahead] - self.gone
        able = np.sqrt(self._tops[ahead] ** 2 + 2 * self._acceleration * room).min()
        top = max(self._tops[~ahead][-1], self._tops[ahead][0])
        self._speed = min(self._speed + self._acceleration * seconds, top, able)
        self.gone = min(self.gone + max(0.0, min(self._speed * seconds, most)), self.along[-1])


def seconds(corners: Points, speed: float, acceleration: float) -> float:
    """From rest to rest. It errs on the long side, since blends cut the corners."""
    planned = legs(corners, speed, acceleration)
    speeds = [leg.speed for leg in planned]
    cruising = sum(dist(*ends) / v for ends, v in zip(pairwise(corners), speeds, strict=True))
    return cruising + (speeds[0] + speeds[-1]) / (2 * acceleration)


def lengths_along(path: Points) -> Points:
    """[point]: the length of the path up to it."""
    return np.append(0.0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())


def points_at(path: Points, lengths: Points) -> Points:
    """The points at these arc lengths along the path."""
    along = lengths_along(path)
    return np.stack([np.interp(lengths, along, each) for each in path.T], axis=-1)
