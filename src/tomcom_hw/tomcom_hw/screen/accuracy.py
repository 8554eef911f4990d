"""Score the nine-point check of an eye tracker. Lengths are in widths of the stage."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

import numpy as np

from tomcom_hw.screen.layout import STAGE
from tomcom_ros.core.records import ScreenGaze

# No two neighbours follow each other, so that she cannot glide ahead to the next.
TARGETS = (
    (0.5, 0.5), (0.1, 0.1), (0.9, 0.5), (0.1, 0.9), (0.5, 0.1),
    (0.9, 0.9), (0.1, 0.5), (0.9, 0.1), (0.5, 0.9),
)  # fmt: skip
LEAST_KNOWN = 0.5
LEAST_SAMPLES = 5
# One bad corner must not hide behind eight good points.
WORST_FACTOR = 2.0


@dataclass(frozen=True)
class Point:
    target: tuple[float, float]  # in shares of the stage
    known: float  # the share of samples that are known
    error: float | None  # their median distance from the target, if there are enough


def score(target: tuple[float, float], samples: Sequence[ScreenGaze]) -> Point:
    """The median ignores a blink's edges and a glance away."""
    looks = np.array([(sample.x, sample.y) for sample in samples if sample.known]).reshape(-1, 2)
    known = len(looks) / max(1, len(samples))
    if known < LEAST_KNOWN or len(looks) < LEAST_SAMPLES:
        return Point(target, known, None)
    apart = (looks - target) * (1, STAGE[1] / STAGE[0])
    return Point(target, known, float(np.median(np.linalg.norm(apart, axis=1))))


def mean_error(points: Sequence[Point]) -> float | None:
    errors = [point.error for point in points if point.error is not None]
    return float(np.mean(errors)) if errors else None


def failure(points: Sequence[Point], limit: float) -> str:
    """Why the check failed, with the cure; empty for a pass."""
    errors = [point.error for point in points if point.error is not None]
    if len(errors) < len(points):
        return (
            f"Gaze was mostly unknown at {len(points) - len(errors)} of {len(points)} points. "
            "Check that the glasses sit well and that the scene camera sees the markers."
        )
    cure = "Calibrate the tracker in its own software, and try again."
    if np.mean(errors) > limit:
        return f"The mean error is over {limit:g} screen widths. {cure}"
    if max(errors) > WORST_FACTOR * limit:
        return f"One point is off by over {WORST_FACTOR * limit:g} screen widths. {cure}"
    return ""


def gaze_width(points: Sequence[Point], sight: float) -> float:
    """`sight` and the tracker's root mean square error per axis, added in quadrature."""
    squares = [point.error**2 for point in points if point.error is not None]
    return min(1.0, round(hypot(sight, float(np.sqrt(np.mean(squares) / 2))), 4))
