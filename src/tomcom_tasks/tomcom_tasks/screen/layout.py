"""Where the participant's page draws the aspects of a region."""

from collections.abc import Callable
from math import ceil

import numpy as np

from tomcom_tasks.model.arrays import Floats

# The page's own measures, in the pixels of its stage.
STAGE = np.array([1600, 900, 1600, 900])
PADDING = (10, 8)
HEADING = 28
CARD_SHAPE = 1.5
LARGEST_CARD, CARD_GAP = np.array([16, 11]), 0.5  # in font sizes
LARGEST_FONT = 30

# From the number of cells, the region's width and its inner size to [cell, box] within that.
Arrangement = Callable[[int, float, Floats], Floats]


def drawn_boxes(box: tuple[float, ...], count: int, arrange: Arrangement) -> Floats:
    """[cell, left / top / width / height] in a region's box, all in shares of the screen."""
    left, top, width, height = box * STAGE
    corner = np.array([left + PADDING[0], top + PADDING[1] + HEADING])
    room = np.array([width - 2 * PADDING[0], height - 2 * PADDING[1] - HEADING])
    if not count or (room <= 0).any():
        return np.array([box] * max(count, 1))
    return np.asarray((arrange(count, width, room) + np.array([*corner, 0, 0])) / STAGE)


def cards(count: int, width: float, room: Floats) -> Floats:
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


def row(count: int, _: float, room: Floats) -> Floats:
    return _grid(count, count, room / (count, 1), 0.0, room)


def stack(count: int, _: float, room: Floats) -> Floats:
    """From the bottom up."""
    return _grid(count, 1, room / (1, count), 0.0, room)[::-1]


def _grid(count: int, columns: int, size: Floats, gap: float, room: Floats) -> Floats:
    """Cells of this size, row by row, in the middle of the room."""
    rows, across = np.divmod(np.arange(count), columns)
    corners = np.column_stack([across, rows]) * (size + gap)
    corners += (room - corners.max(axis=0) - size) / 2
    return np.column_stack([corners, np.tile(size, (count, 1))])
