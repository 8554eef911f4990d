"""An approach by way of via-points, and the trajectory of any move: its checks and its poses."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import isfinite

import numpy as np

from tomcom_hw.robot import curves, paths
from tomcom_hw.robot.paths import LimitError, Move, Vector
from tomcom_hw.robot.settings import RobotSettings

SAMPLE_METRES = 0.002
# The controller smooths the poses that it is sent, and so lags this far behind them.
LAG_SECONDS = 0.06
# How far the tool may be from where a blend can take it.
STRAY_METRES = 0.005
PROGRESS_METRES = 0.0005


def bend(settings: RobotSettings, start: Vector, moves: list[Move], via: Vector) -> list[Move]:
    """The press, with its last approach past `via`: x, y, z of one point after another.

    Raises `LimitError` unless all of that way is within the limits.
    """
    if len(via) % 3 or len(via) > 3 * curves.MOST_VIA or not all(map(isfinite, via)):
        raise LimitError(f"Give via as x, y, z of at most {curves.MOST_VIA} points, all finite.")
    last = max(i for i, move in enumerate(moves) if move.phase == paths.APPROACH)
    bent = replace(moves[last], via=tuple(via[i : i + 3] for i in range(0, len(via), 3)))
    Trajectory(settings, moves[last - 1].target if last else start, bent)
    return [*moves[:last], bent, *moves[last + 1 :]]


def poses_of(settings: RobotSettings, start: Vector, moves: list[Move]) -> Iterator[Vector]:
    """A dense row of poses through all the moves, each of which is checked."""
    for move in moves:
        yield from Trajectory(settings, start, move).poses()
        start = move.target


class Trajectory:
    """One move from its start. The constructor raises `LimitError` unless it is allowed."""

    def __init__(self, settings: RobotSettings, start: Vector, move: Move) -> None:
        self._settings, self._start, self._move = settings, start, move
        self._corners = np.array([start[:3], *move.via, move.target[:3]], float)
        self._mark, self._gone = start, 0.0
        if move.via:
            self._check_corners()
        paths.check_move(settings, start, move)
        if move.via:
            self._legs = curves.legs(self._corners, move.speed, settings.limits.acceleration)
            self._profile = curves.SpeedProfile(
                self._corners, move.speed, settings.limits.acceleration
            )
            self._check_ways()
        elif not move.tried:
            self._check_boards(self._corners)

    def poses(self) -> Iterator[Vector]:
        if not self._move.via:
            return paths.along([self._start, self._move.target])
        return paths.along([self._pose_at(length) for length in self._profile.along])

    def setpoint(self, pose: Vector, seconds: float) -> Vector:
        """Where a curved move's tool, now at `pose`, should head once so much time has passed.

        The setpoint waits for the tool, which therefore cannot hurry after a delay.
        """
        lead = paths.distance(pose, self._pose_at(self._profile.gone))
        self._profile.advance(seconds, self._move.speed * LAG_SECONDS - lead)
        return self._pose_at(self._profile.gone)

    def remaining(self, pose: Vector) -> float:
        """A length that shrinks as the tool progresses. Raises if the tool has left its path."""
        if not self._move.via:
            return paths.distance(pose, self._move.target)
        off = min(
            paths.distance_to_line(pose[:3], *leg) for leg in pairwise(self._corners.tolist())
        )
        if off > STRAY_METRES + max(leg.blend for leg in self._legs) / 2:
            raise LimitError(f"The tool left its path by {off * 1000:.0f} mm.")
        # A bend may lead away from the target, so count the way that has been gone.
        if (step := paths.distance(pose, self._mark)) > PROGRESS_METRES:
            self._mark, self._gone = pose, self._gone + step
        return -self._gone

    def _pose_at(self, length: float) -> Vector:
        (point,) = curves.points_at(self._profile.path, np.array([length])).tolist()
        turned = paths.interpolate(self._start, self._move.target, length / self._profile.along[-1])
        return [*point, *turned[3:]]

    def _check_corners(self) -> None:
        for number, point in enumerate(self._move.via, 1):
            paths.check_inside(self._settings, point, f"Via-point {number}")
        corners = self._corners.tolist()
        # With equal ends, standing at the start would pass for arriving.
        if (
            min(paths.distance(*ends) for ends in pairwise([*corners, corners[0]]))
            < curves.SHORTEST_LEG
        ):
            raise LimitError(
                "The start, the via-points and the point in front of the button must each be "
                f"{curves.SHORTEST_LEG} m from the next. Leave out a via-point, or move it."
            )

    def _check_ways(self) -> None:
        """The legs, the blends and their chords. The workspace, a box, holds them all."""
        path = self._profile.path
        blends = path[1:-1].reshape(-1, curves.BLEND_POINTS, 3)
        for way in (self._corners, path, *blends[:, [0, -1]]):
            for start, end in pairwise(way.tolist()):
                paths.check_base(start, end)
            self._check_boards(way)

    def _check_boards(self, way: curves.Points) -> None:
        """Keep the tool off the boards. The workspace cannot, since it contains the buttons."""
        points = curves.points_at(way, np.arange(0, curves.lengths_along(way)[-1], SAMPLE_METRES))
        least = self._settings.clearance / 2
        for (board, number), pose in self._settings.taught().items():
            out = np.subtract(paths.backed_off(pose, 1.0), pose)[:3]
            heights = (points - pose[:3]) @ out
            aside = np.linalg.norm(points - pose[:3] - heights[:, None] * out, axis=1)
            if ((heights < least) & (aside < paths.BOARD_RADIUS)).any():
                raise LimitError(
                    f"The way to {paths.place(self._move.target)} comes within {least:g} m of the "
                    f"board '{board}', near button {number}."
                )
