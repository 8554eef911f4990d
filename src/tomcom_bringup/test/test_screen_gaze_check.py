"""`tomcom calibrate gaze`, with the Neon's stand-in and a wearer who follows the page."""

import json
import re
import subprocess

import pytest
import yaml
from command_line import TOMCOM, tomcom
from dot_follower import follow

from tomcom_bringup.cli.calibrate.gaze import _with_width
from tomcom_hw.screen.accuracy import TARGETS, failure, gaze_width, score
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import ScreenGaze
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_sim.stand_ins.process import StandIn


def points(offsets, unknown=0):
    """Ten known samples at each target, off downwards by so many screen widths."""
    blinks = [ScreenGaze(known=False)] * unknown
    return [
        score((x, y), [ScreenGaze(x=x, y=y + off * 16 / 9)] * 9 + [ScreenGaze(x=-1.0), *blinks])
        for (x, y), off in zip(TARGETS, offsets, strict=True)
    ]


def test_the_pass_mark_covers_the_mean_the_worst_point_and_lost_gaze():
    assert failure(points([0.03] * 9, unknown=9), 0.04) == ""
    assert "mean error" in failure(points([0.05] * 9), 0.04)
    assert "One point" in failure(points([0.0] * 8 + [0.09]), 0.04)
    assert "unknown at 9 of 9" in failure(points([0.0] * 9, unknown=11), 0.04)
    assert score((0.5, 0.5), []).error is None


def test_the_width_adds_the_error_of_the_tracker_to_her_own_spread():
    assert gaze_width(points([0.0] * 9), 0.06) == 0.06
    assert gaze_width(points([0.04 * 2**0.5] * 9), 0.03) == 0.05


@pytest.fixture(scope="module")
def neon():
    for module in ("rclpy", "cv2", "pupil_labs.realtime_api"):
        pytest.importorskip(module, reason=f"needs {module}")
    with StandIn("neon", "--scale", 0.6, "--period", 1) as neon:
        yield neon


def check(neon, lab, offset, *arguments):
    (lab / "gaze.yaml").write_text(yaml.safe_dump(neon.about))
    command = [*TOMCOM, "calibrate", "gaze", "--lab", lab, "--headless", "--json", *arguments]
    # Linux shares the cores by session, and the other tests' nodes each have their own.
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        try:
            url = next(filter(None, (re.search(r"Show (\S+)", line) for line in run.stderr)))[1]
            follow(url, neon, offset)
            out, err = run.communicate()
        finally:
            run.kill()
    assert "Traceback" not in err
    return json.loads(out) if out else err


def test_a_pass_sets_the_gaze_width_and_keeps_the_other_parameters(neon, tmp_path):
    (tmp_path / "parameters.yaml").write_text("gaze_width: 0.5\nseed: 7\n")
    # A machine that stalls loses gaze, which fails the check: as in a lab, try again more slowly.
    for seconds in ("0.8", "4"):
        result = check(
            neon, tmp_path, 0.03, "--seconds", seconds, "--sight", "0.02", "--wait", "99"
        )
        if "unknown" not in result["reason"]:
            break
    assert result["passed"], result
    assert [point["error"] for point in result["points"]] == pytest.approx([0.03] * 9, abs=0.008)
    assert result["gaze_width"] == pytest.approx(0.029, abs=0.003)
    written = yaml.safe_load((tmp_path / "parameters.yaml").read_text())
    assert written == {"gaze_width": result["gaze_width"], "seed": 7}


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("# Room 2\ngaze_width: 0.5  # P07\nseed: 010\n", "# Room 2\ngaze_width: 0.03  # P07\n"),
        ("# gaze_width: 0.06\nseed: 10", "# gaze_width: 0.06\n"),
        ("/**:\n  ros__parameters: {seed: 10, gaze_width: 0.5}  # ours\n", "# ours"),
        ("{seed: 10}", "seed"),
    ],
)
def test_only_the_width_changes_in_any_form_of_the_file(tmp_path, text, kept):
    path = tmp_path / "parameters.yaml"
    path.write_text(text)
    path.write_text(_with_width(path, 0.03))
    assert read_parameter_file(path) == {"seed": 10, "gaze_width": 0.03}
    assert kept in path.read_text()


def test_a_misspelt_parameter_is_found_before_she_is_measured(tmp_path):
    (tmp_path / "parameters.yaml").write_text("sead: 1\n")
    with pytest.raises(InputError, match=r"line 1.*seed"):
        _with_width(tmp_path / "parameters.yaml", 0.03)


def test_a_failure_changes_nothing(neon, tmp_path):
    result = check(neon, tmp_path, 0.1, "--seconds", "0.2", "--wait", "99")
    assert (result["passed"], result["gaze_width"]) == (False, None)
    assert not (tmp_path / "parameters.yaml").exists()


def test_a_lab_without_a_tracker_is_told_so(neon, tmp_path):
    finished = tomcom("calibrate", "gaze", "--lab", tmp_path, "--headless")
    assert (finished.returncode, "gaze.yaml" in finished.stderr) == (2, True)
