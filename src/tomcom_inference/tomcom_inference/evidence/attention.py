"""From the looks of one evidence to seconds of attention on each region of the screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats, compiled_exactly
from tomcom_tasks.model.parts import Region

FAR = 9  # screen widths; coordinates are clipped to this, or they could overflow
HEIGHT = 9 / 16  # of the screen, in screen widths


@dataclass(frozen=True)
class PooledGaze:
    """The gaze of one evidence."""

    # [look]: x, y, and for each region the seconds of the look since its content last changed.
    looks: Floats
    blind: float  # seconds without gaze
    away: float  # seconds at neither the screen nor a board
    visible: Bools  # [region]: whether her screen showed it
    facing: float = 0.0  # as in `Evidence`

    def attention(self, regions: Sequence[Region], width: float) -> tuple[float, ...]:
        """A covered region gets none, and takes none from its neighbours."""
        boxes = _boxes(tuple(regions))
        if len(boxes) != len(self.visible):
            raise ValueError("This gaze was pooled for other regions.")
        return tuple(_attention(self.looks, boxes, self.visible, float(width)).tolist())


@lru_cache(maxsize=16)
def _boxes(regions: tuple[Region, ...]) -> Floats:
    return np.array([region.box for region in regions], np.float64).reshape(-1, 4)


@compiled_exactly
def _attention(looks: Floats, boxes: Floats, visible: Bools, width: float) -> Floats:
    """[region]. A look counts fully anywhere in it, and not at all `width` screen widths from it.

    The margin allows for the tracker's error. It shrinks as a point lies deeper in another
    region, so that a look plainly at one region is none at its neighbour.
    """
    seconds, distances = np.zeros(len(boxes)), np.zeros(len(boxes))
    for look in looks:
        x, y, depth = min(max(look[0], -FAR), FAR), min(max(look[1], -FAR), FAR), 0.0
        for r in range(len(boxes)):
            left, top = boxes[r, 0], boxes[r, 1]
            beside = max(left - x, x - left - boxes[r, 2])  # negative within the box
            above = max(top - y, y - top - boxes[r, 3]) * HEIGHT
            distances[r] = sqrt(max(beside, 0.0) ** 2 + max(above, 0.0) ** 2)
            if visible[r]:
                depth = max(depth, -max(beside, above))
        for r in range(len(boxes)):
            apart = distances[r] + min(depth, distances[r])
            if visible[r] and apart < width:
                seconds[r] += (1 - (apart / width) ** 2) ** 2 * look[2 + r]  # the biweight kernel
    return seconds
