"""The console's check of the eye tracker, with the real command and a Core with one good eye."""

import itertools
import socket
import time

import pytest
from command_line import TOMCOM
from console_rig import open_console, reach
from dot_follower import follow

from tomcom_hw.lab import write_settings
from tomcom_sim.stand_ins.process import StandIn
from tomcom_study.session.console.calibration import Calibration

PATIENCE = 120


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def core():
    for module in ("rclpy", "cv2", "zmq"):
        pytest.importorskip(module, reason=f"needs {module}")
    with StandIn("pupil_core", "--scale", 0.8, "--period", 0.1, "--sway", 0) as core:
        core.call("track", left=0.3)
        yield core


def test_a_failed_check_cannot_be_accepted_and_a_passed_one_sets_her_width(
    core, tmp_path, monkeypatch
):
    pace = []

    def real_check(_, lab):
        return Calibration([*TOMCOM, "calibrate", "gaze", "--sight=0.02", "--wait=99", *pace], lab)

    def check(offset):
        """A machine that stalls loses gaze: as in a lab, try again more slowly."""
        for seconds in (0.5, 4):
            pace[:] = [f"--seconds={seconds}"]
            assert console.do("calibrate") == 200
            assert screen.view["show"] == "targets"
            until(lambda: listens(screen.view["frame"]))
            follow(f"http://127.0.0.1:{screen.view['frame']}", core, offset)
            until(lambda: not console.view["session"]["calibrating"])
            if "unknown" not in (result := console.view["session"]["check"])["text"]:
                break
        return result

    monkeypatch.setattr("console_rig.Calibration", real_check)
    with open_console(tmp_path, checks=itertools.repeat({})) as (folder, console, screen):
        write_settings(tmp_path / "lab/gaze.yaml", core.about)
        reach("calibration", console, screen)
        failed = check(offset=0.1)
        assert not failed["passed"]
        assert "The mean error is over" in failed["text"]
        assert console.do("accept") == 409
        assert check(offset=0.03)["passed"]
        assert console.do("accept") == 200
    (session,) = folder.sessions
    # sqrt(sight² + error² / 2)
    assert session.parameters(session.stage).gaze_width == pytest.approx(0.029, abs=0.003)
    assert not (tmp_path / "lab/parameters.yaml").exists()
