"""How much a gaze point counts as a look at each region of the screen."""

from collections.abc import Sequence

import numpy as np

from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.model.task import Region

IN_WIDTHS = np.array([1, 9 / 16])  # turns shares of the screen into screen widths


def attention_weights(points: Floats, regions: Sequence[Region], width: float) -> Floats:
    """[point, region]: 1 anywhere in the region, falling to 0 at `width` screen widths from it.

    The margin allows for the tracker's error. It shrinks as a point lies deeper in another
    region, so that a look plainly at one region is none at its neighbour.
    """
    boxes = np.array([region.box for region in regions]).reshape(-1, 4)
    before, after = boxes[:, :2] - points[:, None], points[:, None] - boxes[:, :2] - boxes[:, 2:]
    beyond = np.maximum(before, after) * IN_WIDTHS  # along each axis; negative within the box
    distance = np.linalg.norm(np.maximum(beyond, 0), axis=2)
    depth = np.max(-beyond.max(axis=2), axis=1, initial=0, keepdims=True)
    apart = distance + np.minimum(depth, distance)
    return np.asarray(np.maximum(0, 1 - (apart / width) ** 2) ** 2)  # the biweight kernel
