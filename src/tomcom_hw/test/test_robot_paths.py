"""Settings, geometry and the checks before a move, which need no controller."""

from dataclasses import replace
from math import nan, pi
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tomcom_hw.robot import paths, teaching
from tomcom_hw.robot.paths import LimitError, Move
from tomcom_hw.robot.settings import RobotSettings, read_robot
from tomcom_ros.core.errors import InputError

DOWN = (pi, 0.0, 0.0)
BUTTON, REST = (0.5, 0.0, 0.1, *DOWN), (0.4, 0.1, 0.3, *DOWN)
SETTINGS = RobotSettings(
    address="127.0.0.2",
    limits={"workspace": {"x": (-0.6, 0.6), "y": (-0.3, 0.3), "z": (0.09, 0.4)}},
    rest=REST,
    buttons={"robot": {0: BUTTON}},
)


def test_a_pose_holds_a_rotation_vector():
    for rotation in [Rotation.identity(), *Rotation.random(20, random_state=0)]:
        pose = [0.1, 0.2, 0.3, *rotation.as_rotvec()]
        assert Rotation.from_quat(paths.quaternion(pose)).approx_equal(rotation)
        behind = pose[:3] - rotation.apply([0, 0, 0.05])
        assert paths.backed_off(pose, 0.05)[:3] == pytest.approx(behind)
    assert paths.turn(BUTTON, (0, 0, 0, -pi, 0, 0)) == pytest.approx(0, abs=1e-6)


def test_a_press_is_slow_near_the_button_and_ends_at_rest():
    moves = paths.plan_press(SETTINGS, REST, "robot", 0)
    assert [(move.phase, round(move.target[2], 3), move.speed) for move in moves] == [
        ("approach", 0.13, 0.15),
        ("press", 0.1, 0.03),
        ("retract", 0.13, 0.03),
        ("retract", 0.3, 0.15),
    ]


def test_a_tool_left_on_a_button_is_lifted_and_goes_by_way_of_the_rest_pose():
    lift, rest, *_ = paths.plan_press(SETTINGS, BUTTON, "robot", 0)
    assert (lift.target[:3], lift.speed) == (pytest.approx((0.5, 0, 0.13)), 0.03)
    assert rest.target == REST


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"target": (0.5, nan, 0.1, *DOWN)}, "six finite"),
        ({"target": (0.5, 0, 0.1, nan, 0, 0)}, "six finite"),
        ({"target": BUTTON[:5]}, "six finite"),
        ({"target": (0.5, 0, 0.08, *DOWN)}, "outside the workspace"),
        ({"target": (-0.5, 0, 0.1, *DOWN)}, "base's axis"),
        ({"speed": 0.16}, "speed"),
        ({"speed": nan}, "speed"),
    ],
)
def test_a_bad_move_is_refused(change, words):
    with pytest.raises(LimitError, match=words):
        paths.check_move(SETTINGS, REST, replace(Move("press", BUTTON, 0.1), **change))


def test_nothing_moves_without_a_workspace():
    settings = RobotSettings(address="127.0.0.2", buttons={"robot": {0: BUTTON}})
    assert "no workspace" in paths.refusals(settings)["robot", 0]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("limits: {speed: 3}", "speed"),
        ("limits: {sped: 0.1}", "Did you mean 'speed'"),
        ("limits: {workspace: {x: [1, 0], y: [0, 1], z: [0, 1]}}", "lower end first"),
        ("watchdog: 0", "watchdog"),
        ("rest: [0, 0, 0, 0, 0]", "too short"),
        ("rest: [0, 0, 0, 0, 0, nan]", "finite"),
        ("buttons: {person: {0: [0, 0, 0, 0, 0, 0]}}", "'robot' or 'shared'"),
        ("buttons: {robot: {9: [0, 0, 0, 0, 0, 0]}}", "less than 9"),
    ],
)
def test_a_mistake_in_the_file_is_named_with_its_line(tmp_path, line, words):
    (tmp_path / "robot.yaml").write_text(f"address: 127.0.0.2\n{line}\n")
    with pytest.raises(InputError, match=rf"robot.yaml, line 2.*{words}"):
        read_robot(tmp_path)


def test_the_example_shows_the_defaults_and_cannot_move_an_arm():
    example = read_robot(Path(__file__).resolve().parents[3] / "config" / "lab")
    assert example == RobotSettings(address=example.address)


def test_three_corners_give_the_buttons_of_a_tilted_board():
    tilt = Rotation.from_rotvec([2.5, 0.3, 0.1])
    board = [tilt.apply([0.04 * (n % 3), 0.06 * (n // 3), 0]) + BUTTON[:3] for n in range(9)]
    poses = np.array([[*position, *tilt.as_rotvec()] for position in board])
    assert np.array(list(teaching.grid(*poses[[0, 2, 6]]).values())) == pytest.approx(poses)


@pytest.mark.parametrize(
    ("third", "words"),
    [
        (BUTTON, "same place"),
        ((0.6, 0.1, 0.1, *DOWN), "right angle"),
        ((0.5, 0.1, 0.1, 2.5, 0, 0), "turned"),
        ((0.5, 0.1, 0.2, *DOWN), "slanted"),
    ],
)
def test_corners_that_make_no_board_are_refused(third, words):
    with pytest.raises(teaching.TeachingError, match=words):
        teaching.grid(BUTTON, (0.6, 0, 0.1, *DOWN), third)
