"""Teaching and checking the arm, neither of which may move it."""

from time import sleep

import pytest

from tomcom_bringup.cli import _parser
from tomcom_hw.lab import write_settings
from tomcom_hw.robot import doctor
from tomcom_hw.robot.settings import read_robot
from tomcom_ros.core.errors import InputError
from tomcom_sim.stand_ins.process import StandIn
from tomcom_sim.stand_ins.ur_bench import BUTTONS, REST, SERIAL, TOOL_DOWN, demo_settings


@pytest.fixture(scope="module")
def stand_in():
    with StandIn("ur", "5.11") as robot:
        yield robot


@pytest.fixture
def robot(stand_in):
    stand_in.call("reset")
    yield stand_in
    assert not stand_in.call("state")["events"]


@pytest.fixture
def calibrate(robot, tmp_path, monkeypatch):
    def calibrate(positions, *arguments):
        """Before each Enter, the operator moves the tool to the next position."""
        waiting = list(positions)

        def enter():
            if not waiting:
                raise EOFError
            robot.call("place", pose=[*waiting.pop(0), *TOOL_DOWN])
            # The stand-in's arm jumps; let the samples from before the jump drain.
            later = robot.call("state")["time"] + 0.2
            while robot.call("state")["time"] < later:
                sleep(0.02)

        monkeypatch.setattr("builtins.input", enter)
        command = ["calibrate", "robot", "--lab", str(tmp_path), *arguments]
        options = _parser().parse_args(command)
        return options.run(options)

    return calibrate


def corners(board):
    return [BUTTONS[board, number] for number in (0, 2, 6)]


def cures(lab):
    return " ".join(finding.cure for finding in doctor.check(lab) if finding.cure)


def test_seven_poses_teach_a_new_lab(robot, calibrate, tmp_path):
    robot.call("tcp", offset=[0, 0, 0.1, 0, 0, 0])
    shown = [REST[:3], *corners("robot"), *corners("shared")]
    result = calibrate(shown, "--address", robot.about["address"])
    assert (result["buttons"], result["refused"]) == (18, [])
    for button, pose in read_robot(tmp_path).taught().items():
        assert pose == pytest.approx((*BUTTONS[button], *TOOL_DOWN), abs=1e-4)
    assert robot.call("state")["ports"] == [29999, 30004]
    setup = read_robot(tmp_path).taught_with
    assert (setup.serial, setup.tcp, setup.payload) == (SERIAL, (0, 0, 0.1, 0, 0, 0), 0.4)
    assert not cures(tmp_path)


def test_teaching_one_board_again_keeps_the_rest_and_never_widens_the_workspace(
    robot, calibrate, tmp_path, capsys
):
    write_settings(tmp_path / "robot.yaml", demo_settings(robot.about["address"]))
    before = read_robot(tmp_path)
    lower = [(x, y, z - 0.05) for x, y, z in corners("shared")]
    result = calibrate([lower[0], lower[0], lower[2], *lower], "--only", "shared")
    assert "same place" in capsys.readouterr().out
    assert len(result["refused"]) == 9
    after = read_robot(tmp_path)
    assert after.buttons["shared"][4][2] == pytest.approx(0.05)
    after.buttons["shared"] = before.buttons["shared"]
    assert after == before


def test_poses_of_two_setups_never_share_a_file(robot, calibrate, tmp_path):
    settings = demo_settings(robot.about["address"])
    write_settings(tmp_path / "robot.yaml", settings)
    robot.call("payload", mass=1.5)
    assert "payload is 1.5 kg" in cures(tmp_path)
    with pytest.raises(InputError, match="another setup: the payload"):
        calibrate([REST[:3]], "--only", "rest")
    # Teaching one part says nothing of how the others were taught.
    del settings["taught_with"]
    write_settings(tmp_path / "robot.yaml", settings)
    calibrate([REST[:3]], "--only", "rest")
    assert read_robot(tmp_path).taught_with is None
    assert not cures(tmp_path)


def test_teaching_that_cannot_finish_saves_nothing(robot, calibrate, tmp_path):
    address = robot.about["address"]
    with pytest.raises(InputError, match="--address ADDRESS"):
        calibrate([])
    with pytest.raises(InputError, match="no IP address"):
        calibrate([], "--address", "")
    with pytest.raises(InputError, match="nothing was saved"):
        calibrate([REST[:3]], "--address", address, "--each")
    robot.call("vanish")
    with pytest.raises(InputError, match="No state"):
        calibrate([], "--address", address)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("port", "service"),
    [(30003, "Real-Time Client Interface"), (29999, "Dashboard Server"), (30004, "RTDE")],
)
def test_the_doctor_names_a_disabled_service(robot, tmp_path, port, service):
    write_settings(tmp_path / "robot.yaml", demo_settings(robot.about["address"]))
    robot.call("disable", port=port)
    assert f"5.10 on, enable '{service}' (port {port})" in cures(tmp_path)


@pytest.mark.parametrize(
    ("version", "words"), [("10.7", "PolyScope X has no dashboard"), ("3.9", "Update it to 3.12.3")]
)
def test_the_doctor_names_a_controller_that_cannot_be_used(tmp_path, version, words):
    with StandIn("ur", version) as robot:
        write_settings(tmp_path / "robot.yaml", demo_settings(robot.about["address"]))
        assert words in cures(tmp_path)


def test_the_doctor_gives_a_cure_for_each_failure(robot, tmp_path, monkeypatch):
    assert "tomcom calibrate robot --address" in cures(tmp_path)
    settings = demo_settings(robot.about["address"])
    settings["limits"]["workspace"]["z"] = [0.09, 0.15]
    write_settings(tmp_path / "robot.yaml", settings)
    robot.call("safety", mode="protective")
    robot.call("remote", on=False)
    found = cures(tmp_path)
    for words in ("widen limits", "Remove its cause", "Remote Control"):
        assert words in found
    robot.call("silence")
    monkeypatch.setattr("tomcom_hw.robot.controller.ANSWER_SECONDS", 0.5)
    assert "check the cable" in cures(tmp_path)
