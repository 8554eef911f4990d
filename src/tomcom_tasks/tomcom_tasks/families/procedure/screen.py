"""The places on her screen: a card for each step, and below them the tools and the hints."""

from math import ceil

from tomcom_tasks.families.procedure.structure import Procedure
from tomcom_tasks.format.form import Data
from tomcom_tasks.screen.layout import STAGE

# In the pixels of the page's stage.
MARGIN, GAP = 16, 10
STEPS_TOP, STEPS_HEIGHT = 66, 614
BAR_TOP, BAR_HEIGHT = 692, 80  # the tools, and the button with which she finishes
HINTS_TOP, HINTS_HEIGHT = 782, 106
WIDTH = int(STAGE[0]) - 2 * MARGIN
CARD_SHAPE, LARGEST_CARD = 1.9, (440, 220)
FINISH_WIDTH, WIDEST_TOOL, REMARK_WIDTH = 230, 446, 420


def _box(*pixels: float) -> list[float]:
    return [float(share) for share in pixels / STAGE]


FINISH_BOX = _box(MARGIN + WIDTH - FINISH_WIDTH, BAR_TOP, FINISH_WIDTH, BAR_HEIGHT)
HINTS_BOX = _box(MARGIN, HINTS_TOP, WIDTH - REMARK_WIDTH - GAP, HINTS_HEIGHT)
REMARK_BOX = _box(MARGIN + WIDTH - REMARK_WIDTH, HINTS_TOP, REMARK_WIDTH, HINTS_HEIGHT)


def regions(procedure: Procedure) -> Data:
    """Each step and each tool is a region of its own, so a look reveals only what it falls on."""
    steps = procedure.on_screen
    made = {
        step.name: {"box": box, "shows": step.name, "label": step.label}
        for step, box in zip(steps, _cards(len(steps)), strict=True)
    }
    for i, tool in enumerate(procedure.tools):
        pitch = min(WIDEST_TOOL, (WIDTH - FINISH_WIDTH) / len(procedure.tools))
        box = _box(MARGIN + i * pitch, BAR_TOP, pitch - GAP, BAR_HEIGHT)
        made[tool] = {"box": box, "shows": tool}
    return made


def _cards(count: int) -> list[list[float]]:
    """The grid with the largest cards, in the middle of its room."""

    def pitch(columns: int) -> tuple[float, float]:
        return (WIDTH + GAP) / columns, (STEPS_HEIGHT + GAP) / ceil(count / columns)

    columns = max(range(1, count + 1), key=lambda c: min(pitch(c)[0] / CARD_SHAPE, pitch(c)[1]))
    across, down = map(min, pitch(columns), LARGEST_CARD)
    left = MARGIN + (WIDTH + GAP - across * columns) / 2
    top = STEPS_TOP + (STEPS_HEIGHT + GAP - down * ceil(count / columns)) / 2
    return [
        _box(left + i % columns * across, top + i // columns * down, across - GAP, down - GAP)
        for i in range(count)
    ]
