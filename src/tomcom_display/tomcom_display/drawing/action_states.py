"""How far she is with the steps that are due, and with whatever else she is doing."""

from tomcom_display.drawing.belief import LETTERS, PANEL
from tomcom_display.drawing.shapes import BAD, GAZE, GOOD, GREY, UNSURE, WHITE, Layer, Panel, clip
from tomcom_ros.core.records import ActionStates

ROWS, ROW_HEIGHT = 3, 0.055
INDENT = 0.27  # past the arm's elbow in the saved view
STRIP = Panel(PANEL.at(INDENT, PANEL.height + 0.02), PANEL.width - INDENT, ROWS * ROW_HEIGHT + 0.02)
# Those that matter most come first.
PAINTS = {"help_needed": BAD, "in_progress": GAZE, "aborted": UNSURE, "done": GOOD}


def draw_action_states(states: ActionStates | None) -> Layer:
    if states is None:
        return []
    ranks = {state: rank for rank, state in enumerate(PAINTS)}
    rows = [each for each in states.actions if each.due or each.state in PAINTS]
    rows.sort(key=lambda each: (not each.due, ranks.get(each.state, len(ranks))))
    layer = [STRIP.back()]
    for i, row in enumerate(rows[:ROWS]):
        down, chance = 0.01 + (i + 0.5) * ROW_HEIGHT, max(row.probabilities, default=0.0)
        state = f"{clip(row.state, 20)} {chance:.0%}"
        layer += [
            STRIP.text(0.06, down, "due" if row.due else "", LETTERS, GREY),
            STRIP.text(0.34, down, clip(row.action, 22), LETTERS),
            STRIP.text(0.77, down, state, LETTERS, PAINTS.get(row.state, WHITE)),
        ]
    return layer
