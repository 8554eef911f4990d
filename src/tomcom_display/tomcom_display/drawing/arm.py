"""The arm, from its joint angles."""

from collections.abc import Sequence
from itertools import pairwise
from math import isfinite

import numpy as np

from tomcom_display.drawing.shapes import GAZE, GREY, Layer, ball, colour, rod
from tomcom_hw.robot.kinematics import ELBOW_UP, link_frames
from tomcom_hw.robot.state import JOINTS
from tomcom_ros.core.records import ReachPlan

TUBE, HOUSING = colour("#dfe4ea"), colour("#74aede")
ABSENT = colour("#6b7587")
# The DH chain runs through the middle of the arm; the real tubes lie this far to its side.
UPPER_ARM, FOREARM = 0.135, 0.015


def joint_angles(names: Sequence[str], positions: Sequence[float]) -> tuple[float, ...] | None:
    """In the chain's order, or None for a message about something else, such as a gripper."""
    named = dict(zip(names, positions, strict=False))
    angles = [next((a for n, a in named.items() if n.endswith(j)), np.nan) for j in JOINTS]
    return tuple(round(angle, 3) for angle in angles) if all(map(isfinite, angles)) else None


def draw_reach(plan: ReachPlan | None) -> Layer:
    """The planned path, in the colour of her gaze if it is bent for her."""
    if plan is None or not all(map(isfinite, plan.path)):
        return []
    points = list(zip(*[iter(plan.path)] * 3, strict=False))
    paint = GAZE if plan.via else GREY
    tips = [ball(point, 0.016, paint) for point in points[-1:]]
    return [*tips, *(rod(start, end, 0.006, paint) for start, end in pairwise(points))]


def draw_arm(major: int, angles: Sequence[float] | None) -> Layer:
    """Without angles it is grey, in a usual pose."""
    chain = link_frames(major, np.array(ELBOW_UP if angles is None else angles))
    base, shoulder, elbow, wrist_1, wrist_2, wrist_3, flange = chain[:, :3, 3]
    up, side, _, _, down, forward, _ = chain[:, :3, 2]
    tube, housing = (ABSENT, ABSENT) if angles is None else (TUBE, HOUSING)
    rods = [
        (base, shoulder + 0.07 * up, 0.125, housing),
        (shoulder, shoulder + (UPPER_ARM + 0.065) * side, 0.118, housing),
        (shoulder + UPPER_ARM * side, elbow + UPPER_ARM * side, 0.085, tube),
        (elbow - 0.035 * side, elbow + (UPPER_ARM + 0.06) * side, 0.112, housing),
        (elbow + FOREARM * side, wrist_1 + FOREARM * side, 0.068, tube),
        (wrist_1 - 0.04 * side, wrist_2, 0.076, housing),
        (wrist_2 - 0.05 * down, wrist_3, 0.074, housing),
        (wrist_3 - 0.05 * forward, flange - 0.04 * forward, 0.072, housing),
        (wrist_3, flange, 0.03, tube),
    ]
    return [rod(start.tolist(), end.tolist(), width, paint) for start, end, width, paint in rods]
