"""What the person is inferred to believe, against the truth, and her awareness."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tomcom_display.drawing.screen import SCREEN
from tomcom_display.drawing.shapes import (
    BAD,
    GOOD,
    GREY,
    SLATE,
    UNSURE,
    WHITE,
    Layer,
    Panel,
    Vector,
    ball,
    clip,
    colour,
    text,
)
from tomcom_display.observer.verdict import VERDICTS, holding
from tomcom_ros.core.records import AspectBelief, Awareness, Belief
from tomcom_tasks.model.parts import Aspect

PANEL = Panel(SCREEN.at(SCREEN.width + 0.05, 0), 1.23, 0.8)
ROWS, FIRST_ROW, ROW_HEIGHT = 8, 0.115, 0.079
NAME, BAR, BAR_WIDTH, TRUTH = 0.21, 0.43, 0.46, 1.06
LETTERS = 0.038
BLANK = colour("#8cc4ff")  # for not knowing
WORDS, PAINTS = ("false", "not known", "unclear", "right"), (BAD, BLANK, UNSURE, GOOD)  # [verdict]


class Row(NamedTuple):
    verdict: int
    name: str
    truth: str
    in_truth: float
    rival: str  # the likeliest false value
    in_rival: float
    unknown: float  # the chance that she does not know


def _row(aspect: AspectBelief) -> Row:
    chances, unknown, verdict = holding(aspect)
    in_truth = chances.pop(aspect.truth, 0.0)
    rival, in_rival = max(chances.items(), key=lambda pair: pair[1], default=("", 0.0))
    in_truth, in_rival, unknown = (round(each, 2) for each in (in_truth, in_rival, unknown))
    return Row(
        VERDICTS.index(verdict), aspect.name, aspect.truth, in_truth, rival, in_rival, unknown
    )


def draw_belief(belief: Belief | None, aspects: Sequence[Aspect]) -> Layer:
    """The aspects that matter, with the worst first if there is no room for all."""
    title = "The belief: green is true, red false, blue not known"
    layer = [PANEL.back(), PANEL.text(PANEL.width / 2, -0.04, title, 0.042, GREY)]
    for right, heading in (
        (NAME, "about"),
        (BAR + BAR_WIDTH / 2, "believed"),
        (TRUTH, "truth"),
    ):
        layer.append(PANEL.text(right, 0.04, heading, LETTERS, GREY))
    if belief is None:
        return layer
    rows = [_row(aspect) for aspect in belief.aspects if aspect.matters]
    counts = Counter(row.verdict for row in rows)
    summary = ", ".join(f"{counts[i]} {word}" for i, word in enumerate(WORDS))
    if len(rows) > ROWS:
        summary += f"; {len(rows) - ROWS} not shown"
    layer.append(PANEL.text(PANEL.width / 2, PANEL.height - 0.04, summary, LETTERS, GREY))
    labels = {aspect.name: aspect.label for aspect in aspects}
    # They keep the task's order, so that the eye finds each where it was.
    worst = set(sorted(rows, key=lambda row: (row.verdict, round(row.in_truth, 1)))[:ROWS])
    for i, row in enumerate([row for row in rows if row in worst][:ROWS]):
        layer += _draw_row(row, labels.get(row.name, row.name), FIRST_ROW + i * ROW_HEIGHT)
    return layer


def _draw_row(row: Row, label: str, down: float) -> Layer:
    paint = PAINTS[row.verdict]
    held = (row.truth, row.in_truth), (row.rival, row.in_rival), ("does not know", row.unknown)
    value, chance = max(held, key=lambda pair: pair[1])
    believed = f"{clip(value, 19)} {chance:.0%}"
    true, false, top = BAR_WIDTH * row.in_truth, BAR_WIDTH * row.in_rival, down + 0.012
    return [
        PANEL.text(NAME, down, clip(label, 22), LETTERS, WHITE if paint == GOOD else paint),
        PANEL.text(BAR + BAR_WIDTH / 2, down - 0.012, believed, LETTERS, paint),
        PANEL.text(TRUTH, down, clip(row.truth, 17), LETTERS),
        PANEL.box(BAR, top, BAR_WIDTH, 0.016, SLATE),
        PANEL.box(BAR, top, true, 0.016, GOOD, level=2),
        PANEL.box(BAR + true, top, BAR_WIDTH * row.unknown, 0.016, BLANK, level=2),
        PANEL.box(BAR + BAR_WIDTH - false, top, false, 0.016, BAD, level=2),
    ]


def draw_awareness(awareness: Awareness | None, head: Vector) -> Layer:
    """The person herself, in the colour of her awareness."""
    x, y, z = head
    paint = GREY if awareness is None else GOOD if awareness.aware else BAD
    layer: Layer = [
        ball(head, 0.12, paint),
        ball((x, y, z - 0.17), 0.2, paint)._replace(size=(0.13, 0.21, 0.22)),
    ]
    if awareness is not None:
        figures = f"expected loss {awareness.loss:.1f}\nsurprise {awareness.surprise:.1f}"
        figures += "" if awareness.explained else "\nno belief explains this"
        layer += [
            text((x, y + 0.3, z - 0.03), "aware" if awareness.aware else "not aware", 0.06, paint),
            text((x, y + 0.3, z - 0.13), figures, 0.034),
        ]
    return layer
