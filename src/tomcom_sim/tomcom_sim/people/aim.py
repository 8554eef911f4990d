"""Where a simulated person aims her eyes: at the place where her page draws an aspect."""

import numpy as np

from tomcom_tasks import Task
from tomcom_tasks.model.arrays import Ints
from tomcom_tasks.model.task import Region


def aim(
    task: Task, region: Region, aspects: Ints, random: np.random.Generator
) -> tuple[float, float]:
    """Any point on one of these aspects, in shares of the screen.

    If the region shows none of them, she looks at any of its aspects.
    """
    boxes = task.drawn_boxes(region)
    meant = np.flatnonzero(np.isin(region.aspects, aspects))
    box = boxes[random.choice(meant if len(meant) else len(boxes))]
    x, y = (box[:2] + random.random(2) * box[2:]).tolist()
    return x, y
