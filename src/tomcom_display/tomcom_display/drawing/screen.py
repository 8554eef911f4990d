"""The participant's screen: its regions, the attention on them, her gaze, and the hint."""

import textwrap
from collections.abc import Sequence
from itertools import compress, repeat
from math import expm1, isfinite

from tomcom_display.drawing.boards import Boards
from tomcom_display.drawing.shapes import (
    DARK,
    GAZE,
    GREY,
    SLATE,
    UNSURE,
    Layer,
    Panel,
    ball,
    blend,
    clip,
    colour,
    rod,
)
from tomcom_ros.core.records import Hint, ScreenGaze
from tomcom_tasks.model.parts import Region

# High enough that the arm's elbow hides nothing in the saved view.
SCREEN = Panel((0.5, 1.2, 1.24), 1.12, 0.63)
BANNER = Panel(SCREEN.at(0, SCREEN.height + 0.02), SCREEN.width, 0.15)
ATTENDED = colour("#1f8fe0")
# A region is two thirds of the way to its full colour after this much gaze.
ATTENTION_SECONDS = 0.5
LETTER = 0.018  # about the width of one in a region's label
OFF_SCREEN = 0.15  # gaze further beyond the edge than this share is drawn there


def draw_screen(
    regions: Sequence[Region], attention: Sequence[float], visible: Sequence[bool] = ()
) -> Layer:
    """A covered region is left out, as on her screen."""
    if len(attention) != len(regions):
        attention = [0.0] * len(regions)
    title = "The screen: blue has just been looked at"
    layer = [SCREEN.back(), SCREEN.text(SCREEN.width / 2, -0.04, title, 0.042, GREY)]
    for region, seconds in compress(zip(regions, attention, strict=True), visible or repeat(True)):
        left, width = (share * SCREEN.width for share in region.box[::2])
        top, height = (share * SCREEN.height for share in region.box[1::2])
        heat = round(-expm1(-seconds / ATTENTION_SECONDS), 1) if seconds > 0 else 0.0
        paint = blend(SLATE, ATTENDED, heat)
        lines = textwrap.wrap(
            region.label, max(1, int(width / LETTER)), max_lines=2, placeholder=""
        )
        label = "\n".join(lines) if min(width, height) > 0.06 else ""
        layer += [
            SCREEN.box(left + 0.003, top + 0.003, width - 0.006, height - 0.006, paint),
            SCREEN.text(left + width / 2, top + min(0.045, height / 2), label, 0.034),
        ]
    return layer


def draw_gaze(gaze: ScreenGaze | None, boards: Boards) -> Layer:
    if gaze is None or not gaze.known:
        return []
    if gaze.board in boards.middles:
        target = boards.middles[gaze.board]
    elif isfinite(gaze.x) and isfinite(gaze.y):
        x, y = (round(min(max(v, -OFF_SCREEN), 1 + OFF_SCREEN), 2) for v in (gaze.x, gaze.y))
        target = SCREEN.at(x * SCREEN.width, y * SCREEN.height, 0.005)
    else:
        return []
    return [ball(target, 0.04, GAZE), rod(boards.head, target, 0.005, GAZE)]


def draw_hint(hint: Hint | None) -> Layer:
    middle = BANNER.width / 2, BANNER.height / 2
    if hint is None:
        return [BANNER.back(), BANNER.text(*middle, "no hint", 0.042, GREY)]
    lines = textwrap.wrap(f"Hint: {clip(hint.text or hint.name, 200)}", 44, max_lines=2)
    return [BANNER.back(UNSURE), BANNER.text(*middle, "\n".join(lines), 0.05, DARK)]
