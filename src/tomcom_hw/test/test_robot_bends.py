"""The checks and the geometry of an approach past via-points."""

from math import nan, pi

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tomcom_hw.robot import bends, curves, paths
from tomcom_hw.robot.paths import LimitError
from tomcom_hw.robot.settings import RobotSettings

REST = (0.4, 0.1, 0.3, pi, 0.0, 0.0)
SETTINGS = RobotSettings(
    address="127.0.0.2",
    limits={"workspace": {"x": (-0.6, 0.6), "y": (-0.3, 0.3), "z": (0.09, 0.4)}},
    rest=REST,
    buttons={"robot": {0: (0.5, 0, 0.1, -2.2214, -2.2214, 0), 1: (0.5, -0.05, 0.1, pi, 0, 0)}},
)


def bent(via, start=REST):
    return bends.bend(SETTINGS, start, paths.plan_press(SETTINGS, start, "robot", 0), via)


@pytest.mark.parametrize(
    ("via", "words"),
    [
        ((0.4, 0.0), "x, y, z"),
        ((0.4, 0.0, nan), "finite"),
        ((0.4, 0.0, 0.3, 0.4, 0.1, 0.2) * 5, "at most 8"),
        ((0.4, 0.0, 0.3, 0.4, 0.0, 0.41), "Via-point 2 at .* outside the workspace"),
        (REST[:3], "from the next"),
        # Each of these points is allowed, but not the way between them.
        ((0.25, 0.28, 0.3, -0.3, 0.0, 0.3, 0.25, -0.28, 0.3), "base's axis"),
        ((0.4, -0.06, 0.105, 0.59, -0.06, 0.105), "of the board 'robot'"),
    ],
)
def test_a_way_beyond_the_limits_is_refused_with_the_reason(via, words):
    with pytest.raises(LimitError, match=words):
        bent(via)


def test_a_blend_must_not_cut_a_corner_near_the_base():
    start, via, end = (0.201, -0.2, 0.3), (0.201, 0.06, 0.3), (0.1, 0.295, 0.3)
    paths.check_base(start, via)
    paths.check_base(via, end)
    move = paths.Move("approach", (*end, *REST[3:]), 0.1, (via,))
    with pytest.raises(LimitError, match="base's axis"):
        bends.Trajectory(SETTINGS, (*start, *REST[3:]), move)


def test_only_the_way_from_the_rest_pose_bends_and_the_tool_turns_the_short_way():
    moves = bent((0.5, 0.1, 0.3), start=(0.3, 0.0, 0.3, *REST[3:]))
    assert [len(move.via) for move in moves] == [0, 1, 0, 0, 0]
    *before, end = bends.Trajectory(SETTINGS, REST, moves[1]).poses()
    middle = before[len(before) // 4]
    assert paths.same_pose(end, moves[1].target)
    assert min(paths.distance(pose, (0.5, 0.1, 0.3)) for pose in before) < 0.03
    first, via, last = (Rotation.from_rotvec(pose[3:6]) for pose in (REST, middle, end))
    turns = [(b * a.inv()).magnitude() for a, b in ((first, via), (via, last), (first, last))]
    assert 0 < turns[0] < turns[1] == pytest.approx(turns[2] - turns[0])


def test_the_pace_keeps_the_limits_and_waits_for_the_tool():
    corners = np.array([[0, 0, 0], [0.2, 0, 0], [0.2, 0.1, 0], [0.3, 0.2, 0]])
    pace, gone = curves.SpeedProfile(corners, 0.15, 0.5), [0.0]
    pace.advance(0.008, most=0)
    assert pace.gone == 0
    while pace.gone < pace.along[-1]:
        pace.advance(0.008, most=1)
        gone.append(pace.gone)
    speeds = np.diff(gone) / 0.008
    assert speeds.max() == pytest.approx(0.15)
    assert np.diff(speeds).max() <= 0.5 * 0.008 + 1e-9
    assert speeds[-1] < 0.02
    assert len(gone) * 0.008 == pytest.approx(curves.seconds(corners, 0.15, 0.5), rel=0.1)


def test_blends_never_overlap_and_keep_the_speed_and_the_acceleration():
    random = np.random.default_rng(0)
    for _ in range(50):
        corners = random.uniform(0, 0.2, (random.integers(3, 11), 3))
        speeds, blends = np.array(curves.legs(corners, 0.3, 0.5)).T
        assert speeds.max() <= 0.3
        assert (blends + np.append(0, blends[:-1]) < np.diff(curves.lengths_along(corners))).all()
        arcs = curves.curve(corners, blends)[1:-1].reshape(-1, curves.BLEND_POINTS, 3)
        for i, arc in enumerate(arcs):
            tick = 2 * blends[i] / speeds[i : i + 2].max() / (curves.BLEND_POINTS - 1)
            assert np.linalg.norm(np.diff(arc, 2, axis=0), axis=1).max() / tick**2 <= 0.5 + 1e-9
