"""The frames' geometry, against SciPy and against the room that the scene is rendered from."""

from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from scipy.spatial.transform import Rotation

from tomcom_hw import frames
from tomcom_hw.lab import write_settings
from tomcom_hw.robot.settings import RobotSettings
from tomcom_hw.screen.head import Head
from tomcom_hw.screen.layout import layout_from, load_layout
from tomcom_hw.screen.view import View, Viewer
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.frames import CAMERA, FACE, FOCUS, GAZE, SCREEN, Transform, surface_frame
from tomcom_ros.core.records import CameraGaze, ScreenGaze
from tomcom_sim.room import Room
from tomcom_sim.stand_ins import scene, ur_bench

BENCH = ur_bench.demo_settings("127.0.0.1")
TAUGHT = RobotSettings.model_validate(BENCH).taught()
CORNERS = "[[-1070, -480, 880], [-1070, 520, 880], [-1070, -480, 320]]"


def look_up(transforms, child):
    """The root of a frame's tree, and its pose in that."""
    tree, pose = {each.child: each for each in transforms}, np.eye(4)
    while child in tree:
        pose, child = tree[child].pose @ pose, tree[child].parent
    return child, pose


def miss(transforms):
    """How far the focus lies from the gaze's ray, in metres."""
    (root, gaze), (same, focus) = look_up(transforms, GAZE), look_up(transforms, FOCUS)
    x, y, z, _ = np.linalg.solve(gaze, focus[:, 3])
    assert root == same and z > 0
    return np.hypot(x, y)


def test_a_quaternion_is_scipys_also_for_half_turns():
    turns = [*Rotation.random(50, 0), *Rotation.from_rotvec(np.pi * np.eye(3)), Rotation.identity()]
    for turn in turns:
        pose = np.eye(4)
        pose[:3, :3] = turn.as_matrix()
        assert abs(turn.as_quat() @ Transform("", "", pose).quaternion) == pytest.approx(1)


def test_the_axes_are_those_of_rep_155():
    ahead, left, up = frames.face(CAMERA, 1).pose[:3, :3].T
    assert (ahead.tolist(), left.tolist(), up.tolist()) == ([0, 0, 1], [-1, 0, 0], [0, -1, 0])
    gaze = frames.gaze((0, 0, 1), 1)
    assert gaze.parent == FACE
    assert gaze.pose[:3].T.tolist() == [[0, -1, 0], [0, 0, -1], [1, 0, 0], [0, 0, 0]]
    down_right = frames.gaze((0.3, 0.4, 1), 1).pose
    assert down_right[:3, 2] == pytest.approx(np.array([1, -0.3, -0.4]) / 1.25**0.5)
    assert down_right[2, 0] == pytest.approx(0)  # x stays level


@pytest.mark.parametrize("numbered", [lambda n: n, lambda n: n - n % 3 + 2 - n % 3])
def test_a_taught_board_has_its_middle_button_and_faces_the_tool(numbered):
    robot, shared = frames.taught_frames({(b, numbered(n)): p for (b, n), p in TAUGHT.items()})
    assert (robot.child, shared.child) == ("{}board_robot", "{}board_shared")
    right, up, out, middle = shared.pose[:3].T
    assert middle == pytest.approx(ur_bench.BUTTONS["shared", 4])
    assert np.array([right, up, out]) == pytest.approx(np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]))


def test_buttons_in_one_line_give_no_frame():
    assert frames.taught_frames({("robot", n): TAUGHT["robot", n] for n in range(3)}) == []


def test_only_what_was_measured_gets_a_frame_and_each_only_once(tmp_path):
    assert frames.measured_frames(tmp_path) == []
    (tmp_path / "screen.yaml").write_text(f"corners: {{screen: {CORNERS}, robot: {CORNERS}}}")
    assert len(frames.measured_frames(tmp_path)) == 2
    write_settings(tmp_path / "robot.yaml", BENCH)
    (screen,) = frames.measured_frames(tmp_path)
    assert screen.child == SCREEN
    expected = [[0, 0, 1, -1.07], [1, 0, 0, 0.02], [0, 1, 0, 0.6]]
    assert screen.pose[:3] == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    "text",
    [
        "stage_width: 1000",
        f"corners: {{screen: {CORNERS}}}",
        "screen: {width: 1000, marker_size: 50, markers: {}}\nstage_width: 1010",
    ],
)
def test_any_of_three_keys_gives_the_screen_its_size(text):
    assert layout_from(yaml.safe_load(text)).screen.metres == pytest.approx(1 / 1600)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"corners: {{scren: {CORNERS}}}", "Did you mean 'screen'"),
        ("corners: {screen: [[0, 0, 1], [1, 0, 1], [0, 0, 0.4]]}", "millimetres"),
        ("corners: {screen: [[0, 0, 0], [900, 0, 0], [900, 0, -500]]}", "right angle"),
        ("corners: {screen: [[0, 0, 0], [0, 0, -500], [900, 0, 0]]}", "top right second"),
        (f"corners: {{screen: {CORNERS}}}\nstage_width: 1200", "1000 mm wide, but 1200"),
        ("stage_width: 1.2", "20"),
    ],
)
def test_a_wrong_measure_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "screen.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"(?s)screen.yaml, line 1\b.*{message}"):
        load_layout(tmp_path)


@pytest.fixture(scope="module")
def seen():
    layout, lens, t = scene.demo_layout(), scene.neon_lens(), 0.3
    room, viewer = scene.Scene(layout, lens), Viewer(layout, lens)
    whole = viewer.view(room.render(t))

    def transforms(x, y, board="", view=whole, known=True, layout=layout):
        across, down = room.to_camera(t, x, y, board)
        sample = CameraGaze(stamp=2, x=across, y=down, known=known)
        return Head(layout, lens, CAMERA).transforms(1, view, sample, viewer.locate(view, sample))

    return SimpleNamespace(transforms=transforms, view=whole, truth=lambda b: room.camera(t, b))


@pytest.mark.parametrize(("board", "metres", "degrees"), [("", 0.01, 0.5), ("shared", 0.02, 1)])
def test_the_camera_is_where_the_scene_was_rendered_from(seen, board, metres, degrees):
    view = View(None, {board: seen.view.boards[board]}) if board else seen.view
    transforms = seen.transforms(0.75, 0.25, board, view)
    root, pose = look_up(transforms, CAMERA)
    error = np.linalg.solve(seen.truth(board), pose)
    assert root == surface_frame(board)
    assert np.linalg.norm(error[:3, 3]) < metres
    assert np.degrees(Rotation.from_matrix(error[:3, :3]).magnitude()) < degrees
    width, height = (0.2, 0.2) if board else (1, 0.5625)
    focus = look_up(transforms, FOCUS)[1][:3, 3]
    assert focus == pytest.approx([width / 4, height / 4, 0], abs=0.002)
    assert miss(transforms) < 0.002
    assert [each.stamp for each in transforms] == [1, 1, 2, 2]


def test_what_is_not_known_is_not_published(seen):
    def children(*at, **how):
        return {each.child for each in seen.transforms(*at, **how)}

    assert children(0.5, 0.5, known=False) == {CAMERA, FACE}
    assert children(0.5, 0.5, view=View()) == {FACE, GAZE}
    assert children(1.1, -0.1) == {CAMERA, FACE, GAZE}
    no_size = {"layout": layout_from({}), "view": View(seen.view.screen)}
    assert children(0.5, 0.5, **no_size) == {FACE, GAZE}


def test_a_simulated_person_looks_at_her_focus_with_her_head_upright():
    room = Room()
    transforms = [*room.fixed, *room.moving(ScreenGaze(stamp=1, x=0.2, y=0.9))]
    assert miss(transforms) < 1e-9
    root, face = look_up(transforms, FACE)
    assert root == "{}base_link" and face[2, 2] > 0.5
    assert {each.child for each in room.moving(ScreenGaze(stamp=1, known=False))} == {CAMERA, FACE}
