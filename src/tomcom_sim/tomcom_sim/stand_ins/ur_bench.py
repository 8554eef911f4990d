"""The table in front of the stand-in arm: two boards of nine buttons, pressed from above."""

from collections.abc import Sequence
from math import dist, pi, sqrt
from typing import Any

from tomcom_hw.robot.kinematics import ELBOW_UP

TOOL_DOWN = (pi / sqrt(2), pi / sqrt(2), 0.0)
REST = (-0.48, -0.08, 0.2, *TOOL_DOWN)
SERIAL = "2019350000"  # of a CB3
PAYLOAD, PAYLOAD_CENTRE = 0.4, (0.0, 0.0, 0.03)
PITCH = 0.05
BUTTON_RADIUS = 0.012
# A contact closes this far above the bottom of the button's travel.
TRAVEL = 0.003
# Looks below this line of the screen are at the buttons, from where a moving arm draws her eye.
BUTTON_ROW = 0.8
# Where the tool holds each button fully down.
BUTTONS = {
    (board, number): (x + PITCH * (number // 3 - 1), y + PITCH * (number % 3 - 1), 0.1)
    for board, (x, y) in {"robot": (-0.45, -0.18), "shared": (-0.52, 0.02)}.items()
    for number in range(9)
}


def demo_settings(address: str) -> dict[str, Any]:
    """A `robot.yaml` for this bench. It is faster and more patient than a real arm's should be."""
    buttons: dict[str, dict[int, list[float]]] = {}
    for (board, number), position in BUTTONS.items():
        buttons.setdefault(board, {})[number] = [round(x, 6) for x in (*position, *TOOL_DOWN)]
    workspace = {"x": [-0.65, -0.3], "y": [-0.3, 0.15], "z": [0.09, 0.35]}
    return {
        "address": address,
        "limits": {"speed": 0.4, "press_speed": 0.08, "acceleration": 2.0, "workspace": workspace},
        "clearance": 0.02,
        "watchdog": 1.0,
        "taught_with": {
            "serial": SERIAL,
            "tcp": [0.0] * 6,
            "payload": PAYLOAD,
            "payload_centre": list(PAYLOAD_CENTRE),
            "joints": [round(x, 6) for x in ELBOW_UP],
        },
        "rest": [round(x, 6) for x in REST],
        "buttons": buttons,
    }


def pressed_button(position: Sequence[float]) -> tuple[str, int] | None:
    """The board and number of the button that a tool at this position holds down."""
    for button, (x, y, z) in BUTTONS.items():
        if position[2] <= z + TRAVEL and dist(position[:2], (x, y)) <= BUTTON_RADIUS:
            return button
    return None
