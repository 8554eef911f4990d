"""Where a simulated person aims her eyes: at the thing itself, where her page draws it."""

from math import ceil

import numpy as np

from tomcom_tasks import Task
from tomcom_tasks.model.arrays import Floats, Ints
from tomcom_tasks.model.task import Region

# The page's own measures, in the pixels of its stage.
STAGE = np.array([1600, 900, 1600, 900])
PADDING = (10, 8)
HEADING = 28
CARD_SHAPE = 1.5
LARGEST_CARD, CARD_GAP = np.array([16, 11]), 0.5  # in font sizes
LARGEST_FONT = 30


def aim(
    task: Task, region: Region, aspects: Ints, random: np.random.Generator
) -> tuple[float, float]:
    """Any point on one of these aspects, in shares of the screen.

    If the region shows none of them, she looks at any of its things.
    """
    boxes = drawn_boxes(task, region)
    meant = np.flatnonzero(np.isin(region.aspects, aspects))
    box = boxes[random.choice(meant if len(meant) else len(boxes))]
    x, y = (box[:2] + random.random(2) * box[2:]).tolist()
    return x, y


def drawn_boxes(task: Task, region: Region) -> Floats:
    """[aspect of the region, left / top / width / height], in shares of the screen."""
    left, top, width, height = region.box * STAGE
    corner = np.array([left + PADDING[0], top + PADDING[1] + HEADING])
    room = np.array([width - 2 * PADDING[0], height - 2 * PADDING[1] - HEADING])
    count = len(region.aspects)
    if not count or (room <= 0).any():
        return np.array([region.box] * max(count, 1))
    if task.view.get("kind") != "kitchen":
        cells = _cards(count, width, room)
    elif region.name == "stack":
        cells = _grid(count, 1, room / (1, count), 0.0, room)[::-1]  # from the bottom up
    else:
        cells = _grid(count, count, room / (count, 1), 0.0, room)
    return np.asarray((cells + np.array([*corner, 0, 0])) / STAGE)


def _cards(count: int, width: float, room: Floats) -> Floats:
    """As `cards.js` lays them out."""
    columns = max(
        range(1, count + 1),
        key=lambda columns: min(width / columns / CARD_SHAPE, room[1] / ceil(count / columns)),
    )
    tracks = np.array([columns, ceil(count / columns)])
    font = min(width / columns / 10, room[1] / tracks[1] / 4.5, LARGEST_FONT)
    gap = CARD_GAP * font
    size = np.minimum(LARGEST_CARD * font, (room + gap) / tracks - gap)
    return _grid(count, columns, size, gap, room)


def _grid(count: int, columns: int, size: Floats, gap: float, room: Floats) -> Floats:
    """Cells of this size, row by row, in the middle of the room."""
    rows, across = np.divmod(np.arange(count), columns)
    corners = np.column_stack([across, rows]) * (size + gap)
    corners += (room - corners.max(axis=0) - size) / 2
    return np.column_stack([corners, np.tile(size, (count, 1))])
