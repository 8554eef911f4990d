"""One frame at a time: rendered scenes, and real photographs."""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

cv2 = pytest.importorskip("cv2", reason="needs OpenCV")

from tomcom_hw.screen.fit import fit_surface  # noqa: E402
from tomcom_hw.screen.layout import STAGE, Marker, layout_from  # noqa: E402
from tomcom_hw.screen.lens import Lens  # noqa: E402
from tomcom_hw.screen.markers import MarkerDetector, cells  # noqa: E402
from tomcom_hw.screen.picture import read_pictures  # noqa: E402
from tomcom_hw.screen.view import Viewer  # noqa: E402
from tomcom_ros.core.records import CameraGaze  # noqa: E402
from tomcom_sim.stand_ins.scene import Scene, demo_layout, neon_lens  # noqa: E402

VALIDATION = runpy.run_path(
    str(Path(__file__).resolve().parents[3] / "validation" / "screen_registration.py")
)
LAYOUT, LENS = demo_layout(), neon_lens()
VIEWER = Viewer(LAYOUT, LENS)
FISHEYE = Lens([[790, 0, 960], [0, 790, 540], [0, 0, 1]], [-0.1, 0.02, 0, 0], (1920, 1080), True)


@pytest.fixture(scope="module")
def scene():
    return Scene(LAYOUT, LENS)


def look(scene, view, *target, viewer=VIEWER):
    x, y = scene.to_camera(0, *target)
    return viewer.locate(view, CameraGaze(x=x, y=y, confidence=0.8))


def miss(scene, view, viewer=VIEWER):
    gaze = look(scene, view, 0.9, 0.1, viewer=viewer)
    assert (gaze.known, gaze.board, gaze.confidence) == (True, "", 0.8)
    return np.linalg.norm(np.subtract((gaze.x, gaze.y), (0.9, 0.1)) * STAGE)


@pytest.mark.parametrize("dictionary", VALIDATION["DICTIONARIES"])
def test_gaze_lands_within_three_pixels_with_a_quarter_of_the_markers_hidden(dictionary):
    assert np.percentile(VALIDATION["rendered_errors"](dictionary, 3), 95, method="higher") < 3


def test_a_left_out_marker_of_the_real_frames_is_placed_within_the_limit(shared_data):
    errors = VALIDATION["left_out_errors"](shared_data / "markers" / "screen_scene")
    assert len(errors) == 60
    assert errors.max() < 0.15


def test_real_photographs_give_their_stated_markers(shared_data):
    photos = shared_data / "markers"
    [picture] = read_pictures(photos / "opencv_photos" / "singlemarkersoriginal.jpg")
    found = MarkerDetector("DICT_6X6_250", range(250)).find(picture)
    assert sorted(found) == [23, 40, 62, 98, 124, 203]
    # The wrong dictionary sees a marker 17 there.
    assert MarkerDetector("DICT_4X4_250", range(8), thorough=True).find(picture) == {}
    [picture] = read_pictures(photos / "apriltag_photos" / "test_image_rotation_30.png")
    assert list(MarkerDetector("DICT_APRILTAG_36h11", range(587)).find(picture)) == [76]


def test_a_real_wide_lens_is_undone_out_to_the_edges(shared_data):
    camera = json.loads((shared_data / "markers/invisible_gaze/scene_camera.json").read_text())
    lens = Lens(camera["camera_matrix"], camera["dist_coefs"], (1088, 1080))
    pixels = np.array([[0, 540], [1087, 540], [544, 0], [100, 100], [980, 980]])
    assert lens.pixels(lens.rays(pixels)) == pytest.approx(pixels, abs=0.01)


@pytest.mark.parametrize("lens", [LENS, FISHEYE])
def test_undistortion_holds_in_the_corners(lens):
    rays = np.array([[-1.15, -0.7], [1.15, 0.7], [0, 0]])
    assert lens.rays(lens.pixels(rays)) == pytest.approx(rays, abs=1e-5)


def test_a_fisheye_and_printed_markers_alone_work_too():
    markers = {8: [0, -80], 9: [1000, -80], 10: [1000, 640], 11: [0, 640]}
    printed = {"width": 1000, "marker_size": 90, "markers": markers}
    layout = layout_from({"page_markers": False, "screen": printed})
    scene, viewer = Scene(layout, FISHEYE), Viewer(layout, FISHEYE)
    assert miss(scene, viewer.view(scene.render(0)), viewer) < 1


def test_the_scene_repeats_and_moves(scene):
    assert np.array_equal(scene.render(0.5), scene.render(2.5))
    assert scene.to_camera(0.5, 0, 0) == pytest.approx(scene.to_camera(2.5, 0, 0))
    assert scene.to_camera(0.5, 0, 0) != pytest.approx(scene.to_camera(1.5, 0, 0), abs=10)


def test_a_look_is_on_a_board_just_round_it_or_off_everything(scene):
    view = VIEWER.view(scene.render(0))
    for target in [(0.5, 0.5, "robot"), (0.1, 0.9, "shared"), (1.2, 0.5, "shared")]:
        gaze = look(scene, view, *target)
        assert (gaze.known, gaze.board, gaze.x, gaze.y) == (True, target[2], -1, -1)
    beside = look(scene, view, 1.4, 0.5, "shared")
    assert (beside.known, beside.board) == (True, "")
    assert beside.y > 1
    assert look(scene, view, -0.3, 0.5).x == pytest.approx(-0.3, abs=0.002)


@pytest.mark.parametrize("x", [np.nan, np.inf, 1e30])
def test_a_junk_sample_is_unknown(scene, x):
    assert not VIEWER.locate(VIEWER.view(scene.render(0)), CameraGaze(x=x, y=5.0)).known


@pytest.mark.parametrize(
    ("hidden", "trouble"), [((1, 2, 3, 4, 5, 6), "2 of 8"), ((4, 5, 6, 7), "one side")]
)
def test_too_few_or_one_sided_markers_give_unknown_but_a_board_still_counts(hidden, trouble):
    scene = Scene(LAYOUT, LENS, hidden=(*hidden, 20, 22))
    view = VIEWER.view(scene.render(0))
    assert trouble in view.trouble
    assert not look(scene, view, 0.5, 0.5).known
    assert look(scene, view, 0.5, 0.5, "robot").board == "robot"


def test_a_turning_head_gives_unknown_and_not_off_the_screen(scene):
    view = VIEWER.view(cv2.blur(scene.render(0), (31, 1)))
    assert not look(scene, view, 0.5, 0.5).known


def test_a_dim_picture_is_enough(scene):
    assert miss(scene, VIEWER.view(scene.render(0) // 4)) < 1


def with_stray(picture, marker):
    white = np.pad(~cells(LAYOUT.dictionary, marker), 1, constant_values=True)
    picture[20:100, 20:100] = np.kron(white, np.full((10, 10), 255))
    return picture


def test_a_marker_that_is_unexpected_or_doubled_is_ignored(scene):
    assert 40 not in MarkerDetector(LAYOUT.dictionary, range(8)).find(
        with_stray(scene.render(0), 40)
    )
    view = VIEWER.view(with_stray(scene.render(0), 2))
    assert view.screen.ids == (0, 1, 3, 4, 5, 6, 7)
    assert miss(scene, view) < 1


def test_a_false_marker_in_place_of_a_hidden_one_is_outvoted():
    scene = Scene(LAYOUT, LENS, hidden=[2])
    view = VIEWER.view(with_stray(scene.render(0), 2))
    assert view.screen.ids == (0, 1, 3, 4, 5, 6, 7)
    assert miss(scene, view) < 1


@pytest.mark.parametrize("turns", [[2] * 8, [0, 1, 2, 3, 3, 0, 1, 0]])
def test_markers_may_be_turned_as_apriltags_are_between_versions_of_opencv(scene, turns):
    found = MarkerDetector(LAYOUT.dictionary, range(50)).find(scene.render(0))
    for surface, ids in ((LAYOUT.screen, range(8)), (LAYOUT.boards["robot"], (20, 22))):
        seen = {i: LENS.rays(found[i]) for i in ids}
        turned = {i: np.roll(seen[i], turns[i % 8], axis=0) for i in ids}
        fit = fit_surface(surface, turned)
        assert fit.ids == tuple(ids)
        assert np.array_equal(fit.homography, fit_surface(surface, seen).homography)


def test_a_wrong_layout_fails_the_residual_check(scene):
    upside_down = tuple(Marker(m.id, m.x, 900 - m.y, m.side) for m in LAYOUT.screen.markers)
    layout = replace(LAYOUT, screen=replace(LAYOUT.screen, markers=upside_down))
    assert "do not lie where" in Viewer(layout, LENS).view(scene.render(0)).trouble


def test_a_picture_without_markers_or_of_another_size_is_explained(scene):
    assert "0 of 8" in VIEWER.view(np.zeros((1200, 1600), np.uint8)).trouble
    assert "800x600" in VIEWER.view(scene.render(0)[::2, ::2]).trouble


@pytest.mark.parametrize(("mirrored", "inverted"), [(True, False), (False, True), (True, True)])
def test_a_mirrored_or_inverted_scene_is_found_and_then_kept(scene, mirrored, inverted):
    picture, (x, y) = scene.render(0), scene.to_camera(0, 0.9, 0.1)
    lens = LENS
    if mirrored:
        picture, x, lens = picture[:, ::-1], LENS.size[0] - 1 - x, neon_lens()
        lens.matrix[0, 2] = lens.size[0] - 1 - lens.matrix[0, 2]
    picture, viewer = ~picture if inverted else picture, Viewer(LAYOUT, lens)
    assert any(viewer.view(picture).screen for _ in range(12))
    gaze = viewer.locate(viewer.view(picture), CameraGaze(x=x, y=y))
    assert (gaze.x, gaze.y) == pytest.approx((0.9, 0.1), abs=0.004)
