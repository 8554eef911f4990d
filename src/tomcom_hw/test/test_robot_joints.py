"""The joints along a path, the way back after a stop, and when a confirmation counts."""

from math import pi

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from tomcom_hw.robot import bends, paths
from tomcom_hw.robot.confirmation import Confirmation
from tomcom_hw.robot.joints import Model
from tomcom_hw.robot.kinematics import ELBOW_UP, link_frames
from tomcom_hw.robot.paths import LimitError
from tomcom_hw.robot.settings import RobotSettings, Setup, read_robot, store_setup
from tomcom_ros.core.errors import InputError

DOWN = (pi, 0.0, 0.0)
SETTINGS = RobotSettings(
    address="127.0.0.2",
    limits={"workspace": {"x": (-0.7, 0.7), "y": (-0.3, 0.3), "z": (0.09, 0.4)}},
    rest=(0.4, 0.1, 0.15, *DOWN),
    buttons={"robot": {0: (0.5, 0.0, 0.1, *DOWN)}},
)
MODEL = Model(3, (0.01, 0.0, 0.1, 0.0, 0.2, 0.0))
SETUP = Setup(serial="0123", tcp=[1e-6] * 6, payload=1, payload_centre=[0] * 3, joints=ELBOW_UP)


def follow(start, end):
    return list(MODEL.follow(start, paths.along([MODEL.pose(start), MODEL.pose(end)])))


def test_a_straight_move_turns_the_tool_evenly():
    for seed in range(20):
        turns = Rotation.random(2, random_state=seed)
        start, end = ([0, 0, 0, *turn] for turn in turns.as_rotvec())
        turned = Rotation.from_rotvec(paths.interpolate(start, end, 0.3)[3:])
        assert turned.approx_equal(Slerp([0, 1], turns)(0.3), atol=1e-7)


def test_following_a_line_ends_at_the_joints_that_made_its_end():
    random = np.random.default_rng(0)
    for _ in range(5):
        end = ELBOW_UP + random.uniform(-0.4, 0.4, 6)
        assert follow(ELBOW_UP, end)[-1] == pytest.approx(end, abs=1e-3)


def test_an_odd_number_of_parts_is_rebent_just_where_the_jacobian_changes_sign():
    def sign(joints):
        chain = link_frames(3, joints)
        axes, arms = chain[:-1, :3, 2], chain[-1, :3, 3] - chain[:-1, :3, 3]
        return np.sign(np.linalg.det(np.hstack([np.cross(axes, arms), axes])))

    for one, other in np.random.default_rng(0).uniform(-pi, pi, (100, 2, 6)):
        parts = [part for part in MODEL.flipped_parts(one, other).split(" and ") if part]
        assert (-1) ** len(parts) == sign(one) * sign(other)


@pytest.mark.parametrize(
    ("start", "end", "words"),
    [
        ({4: -0.3}, {4: 0.3}, "wrist is at a singularity"),
        ({1: -0.6, 2: 0.5}, {1: -0.4, 2: 0.02}, "elbow is at a singularity"),
        ({5: 6.1}, {5: 6.6}, "beyond its limit"),
    ],
)
def test_a_line_through_a_singularity_or_past_a_joint_limit_is_refused(start, end, words):
    with pytest.raises(LimitError, match=words):
        follow(*([each.get(i, q) for i, q in enumerate(ELBOW_UP)] for each in (start, end)))


def test_a_tool_beside_a_button_is_lifted_and_never_dragged_across_a_board():
    lift, back = paths.way_back(SETTINGS, (0.53, 0.0, 0.102, *DOWN), tried=False)
    assert (lift.target[:3], lift.speed, back.speed) == (pytest.approx((0.53, 0, 0.13)), 0.03, 0.03)
    behind = (0.6, -0.05, 0.095, *DOWN)
    with pytest.raises(LimitError, match="of the board 'robot'"):
        list(bends.poses_of(SETTINGS, behind, paths.way_back(SETTINGS, behind, tried=False)))


def test_without_a_rest_pose_the_first_approach_is_slow():
    settings = SETTINGS.model_copy(update={"rest": None})
    speeds = [paths.plan_press(settings, SETTINGS.rest, "robot", 0, t)[0].speed for t in (0, 1)]
    assert speeds == [0.03, 0.15]


@pytest.mark.parametrize(
    ("calls", "answers"),
    [
        ([("a", 0), ("a", 5), ("a", 10)], [False, True, False]),
        ([("a", 0), ("a", 0.6), ("a", 1.2)], [False, False, False]),
        ([("a", 0), ("a", 61), ("a", 63)], [False, False, True]),
        ([("a", 0), ("b", 5)], [False, False]),
    ],
)
def test_only_a_timely_second_call_about_the_same_move_confirms(calls, answers):
    consent = Confirmation()
    assert [consent.given(*call) for call in calls] == answers


@pytest.mark.parametrize(
    "text",
    [
        b"# ours\naddress: arm  # by the door\ndwell: 1",
        b"\xef\xbb\xbfaddress: arm\r\ndwell: 1\r\n",
        "address: arm\ndwell: 1\n".encode("utf-16"),
        b'{"address": "arm", "dwell": 1}',
        b"---\naddress: arm\ndwell: 1\n...\n",
        b"  address: arm\n  dwell: 1\n",
    ],
)
def test_storing_a_setup_keeps_the_rest_of_the_file(tmp_path, text):
    (path := tmp_path / "robot.yaml").write_bytes(text)
    before = read_robot(tmp_path)
    store_setup(tmp_path, before, SETUP)
    assert read_robot(tmp_path) == RobotSettings(address="arm", dwell=1, taught_with=SETUP)
    assert path.read_bytes().count(b"#") == text.count(b"#")
    with pytest.raises(InputError, match="has changed"):
        store_setup(tmp_path, before, SETUP)
