"""Where to draw a task's steps: in rows from the top down, with few crossing arrows.

It is Sugiyama's layered layout. An arrow that passes a row takes a narrow place in it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import mean
from textwrap import wrap
from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.parts import OrderedStep

# In the units of the drawing, in which the type is `FONT` high.
FONT, LINE = 13, 16
BOX, GAP, PASSAGE = 186, 18, 4  # widths
BETWEEN_ROWS, PADDING = 34, 7
LETTERS, MOST_LINES = 21, 4
MOST_IN_ROW = 6
SWEEPS = 12

Point = tuple[float, float]
Node = tuple[str, ...]  # a step's name, or those of an arrow's ends and the row that it passes


class Box(NamedTuple):
    step: OrderedStep
    x: float  # of its middle
    y: float
    height: float
    lines: list[str]  # its label
    notes: list[str]


class StepGraph(NamedTuple):
    boxes: list[Box]
    arrows: list[list[Point]]  # cubic Bézier curves: a start, and then three points for each
    width: float
    height: float


def lay_out(steps: Sequence[OrderedStep]) -> StepGraph:
    """Each of `steps` must come after those that it needs."""
    row_of: dict[Node, int] = {(name,): row for name, row in _rows(steps).items()}
    paths = []
    for step in steps:
        for earlier in step.after:
            passed = range(row_of[earlier,] + 1, row_of[step.name,])
            passages: dict[Node, int] = {(earlier, step.name, str(row)): row for row in passed}
            row_of |= passages
            paths.append([(earlier,), *passages, (step.name,)])
    x = _across(row_of, paths)
    texts = {
        s.name: (_lines(s.label), [line for note in s.notes for line in _lines(note, 3)])
        for s in steps
    }
    heights = np.zeros(max(row_of.values()) + 1)
    for name, (lines, notes) in texts.items():
        row = row_of[name,]
        heights[row] = max(heights[row], LINE * len(lines + notes) + 2 * PADDING)
    bottoms = np.cumsum(heights + BETWEEN_ROWS) - BETWEEN_ROWS + PADDING
    spans = {node: (bottoms[row] - heights[row], bottoms[row]) for node, row in row_of.items()}
    boxes = [
        Box(s, x[s.name,], mean(spans[s.name,]), heights[row_of[s.name,]], *texts[s.name])
        for s in steps
    ]
    arrows = []
    for path in paths:
        # Arrows into one box end apart, each on its own side.
        shift = np.clip((x[path[-2]] - x[path[-1]]) / 8, -0.4 * BOX, 0.4 * BOX)
        ends = [(x[node], float(y)) for node in path for y in spans[node]][1:-1]
        ends[-1] = ends[-1][0] + float(shift), ends[-1][1]
        arrows.append(_curve(ends))
    return StepGraph(boxes, arrows, max(x.values()) + BOX / 2 + GAP, bottoms[-1] + PADDING)


def _lines(text: str, more_letters: int = 0) -> list[str]:
    return wrap(text, LETTERS + more_letters, max_lines=MOST_LINES, placeholder="…")


def _curve(points: list[Point]) -> list[Point]:
    """It runs straight down through each point."""
    curve = points[:1]
    for (x0, y0), (x1, y1) in pairwise(points):
        curve += [(x0, (y0 + y1) / 2), (x1, (y0 + y1) / 2), (x1, y1)]
    return curve


def _rows(steps: Sequence[OrderedStep]) -> dict[str, int]:
    """As high as there is room. A step that needs nothing sinks to the first that needs it."""
    rows: dict[str, int] = {}
    filled: Counter[int] = Counter()
    for step in steps:
        row = max((rows[earlier] + 1 for earlier in step.after), default=0)
        while filled[row] >= MOST_IN_ROW:
            row += 1
        rows[step.name] = row
        filled[row] += 1
    for step in steps:
        later = [rows[other.name] for other in steps if step.name in other.after]
        if later and not step.after and filled[min(later) - 1] < MOST_IN_ROW:
            filled[rows[step.name]] -= 1
            rows[step.name] = min(later) - 1
            filled[rows[step.name]] += 1
    return rows


def _across(row_of: dict[Node, int], paths: list[list[Node]]) -> dict[Node, float]:
    """Each node moves to the mean of its neighbours, in sweeps down and up, and then makes room."""
    above, below, rows = defaultdict(list), defaultdict(list), defaultdict(list)
    for upper, lower in (pair for path in paths for pair in pairwise(path)):
        above[lower].append(upper)
        below[upper].append(lower)
    for node, row in row_of.items():
        rows[row].append(node)
    x = dict.fromkeys(row_of, 0.0)
    for sweep in range(SWEEPS + 1):
        near = below if sweep % 2 else above
        for row in sorted(rows, reverse=near is below):
            wanted = {node: mean([x[n] for n in near[node]] or [x[node]]) for node in rows[row]}
            nodes = sorted(wanted, key=lambda node: (wanted[node], x[node]))
            widths = np.array([GAP + (BOX if len(node) == 1 else PASSAGE) for node in nodes])
            packed = np.cumsum(widths) - widths / 2
            slack = np.array([wanted[node] for node in nodes]) - packed
            slack = np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]
            x |= dict(zip(nodes, (packed + slack / 2).tolist(), strict=True))
    left = min(x.values()) - BOX / 2 - GAP
    return {node: at - left for node, at in x.items()}
