"""The whole chain of drivers and stand-ins, and the commands that a lab starts with."""

import json
import os
import pty
import signal
import subprocess

import psutil
import pytest
from command_line import TOMCOM, result_of, tomcom, wait_for
from rosbags.highlevel import AnyReader

from tomcom_bringup.cli import main
from tomcom_hw.lab import write_settings
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, read_run
from tomcom_sim.stand_ins import board, ur_bench
from tomcom_sim.stand_ins.process import StandIn
from tomcom_study.recording.reader import Recording

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def steps(folder, actor):
    return [step for step in Journal(folder, topics.STEPS).read_new() if step.actor == actor]


@pytest.mark.long  # the brief soak also runs every driver, and replays
def test_the_demo_runs_through_every_driver_and_replays(tmp_path):
    folder = tmp_path / "run"
    command = [*TOMCOM, "demo", "--devices", "--headless", "--json", "--seconds=500", "--seed=1"]

    def everything_happened():
        assert run.poll() is None
        evidence = Journal(folder, topics.EVIDENCE).read_new()
        gazed = any(sum(e.attention) > 0.1 for e in evidence)
        watched = any(e.arm_attention + e.arm_revealed > 0 for e in evidence)
        return gazed and watched and min(len(steps(folder, a)) for a in ("human", "robot")) >= 2

    with subprocess.Popen([*command, "--out", folder], **PIPES) as run:
        try:
            wait_for(everything_happened, "presses of both, and gaze at the screen and the arm")
            children = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.send_signal(signal.SIGINT)
        out, error = run.communicate()
    assert run.returncode == 0, error
    assert "Traceback" not in error
    assert not psutil.wait_procs(children, timeout=30)[1]
    assert Recording(folder).run().simulated
    # Nobody pressed but the boards.
    sources = {press.source for press in Recording(folder).read(topics.PRESSES)}
    assert not any(source.startswith(("robot-", "participant-", "display-")) for source in sources)
    with AnyReader([folder]) as reader:
        for name in ("joint_states", "robot/tool_pose", "robot/status", "gaze/camera"):
            assert reader.topics[f"/tomcom/{name}"].msgcount > 50
    replayed = result_of("replay", folder)
    assert (replayed["steps"], replayed["differences"]) == (json.loads(out)["steps"], 0)


@pytest.fixture
def lab(tmp_path):
    """Boards and an arm that answer, with no eye tracker."""
    with StandIn("board") as a, StandIn("board") as b, StandIn("board") as c, StandIn("ur") as arm:
        boards = {"person": a, "shared": b, "robot": c}
        write_settings(tmp_path / "lab/buttons.yaml", board.demo_settings(boards))
        write_settings(tmp_path / "lab/robot.yaml", ur_bench.demo_settings(arm.about["address"]))
        yield tmp_path / "lab", boards


def test_a_lab_run_takes_her_press_and_moves_the_arm_only_once_confirmed(lab, tmp_path):
    (lab, boards), folder = lab, tmp_path / "run"
    (lab / "parameters.yaml").write_text("gaze_width: 0.04\n")
    keyboard, terminal = pty.openpty()
    command = [*TOMCOM, "run", "--lab", lab, "--motion", "--out", folder]
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" >> "{opened}"\n')
    browser.chmod(0o755)
    desktop = os.environ | {"WAYLAND_DISPLAY": "none", "BROWSER": str(browser)}

    def statuses():
        return (
            list(Recording(folder).read(topics.ROBOT_STATUS)) if any(folder.glob("*.mcap")) else []
        )

    with subprocess.Popen(command, stdin=terminal, env=desktop, **PIPES) as run:
        try:
            wait_for(lambda: len(statuses()) > 200, "the arm's state")
            wait_for(lambda: len(set(map(str, boards["person"].call("colours")))) > 3, "the lights")
            boards["person"].call("tap", button=0)
            wait_for(lambda: steps(folder, "human"), "her press")
            assert not any(status.phase or status.ready for status in statuses())
            os.write(keyboard, b"move\n")
            wait_for(lambda: any(status.phase for status in statuses()), "a reach")
        finally:
            run.send_signal(signal.SIGINT)
        _, error = run.communicate()
    os.close(keyboard)
    os.close(terminal)
    assert run.returncode == 0, error
    assert [step.action for step in steps(folder, "human")] == ["take_rice"]
    # No contact closed under the tool, so the robot's move must not have counted.
    assert steps(folder, "robot") == []
    assert json.loads(read_run(folder).parameters)["gaze_width"] == 0.04
    assert ["/observer?token=" in url for url in opened.read_text().split()] == [True]


def test_the_doctor_passes_a_sound_lab_and_gives_a_cure_for_a_broken_file(lab):
    lab, _ = lab
    report = result_of("doctor", "--lab", lab)
    subjects = " ".join(finding["subject"] for finding in report["findings"])
    assert all(word in subjects for word in ("ROS 2", "recordings", "robot", "person board"))
    (lab / "buttons.yaml").write_text("prots: []\n")
    (lab / "parameters.yaml").write_text("\ngaze_widht: 1\n")
    finished = tomcom("doctor", "--lab", lab)
    assert finished.returncode == 1
    assert "Did you mean 'ports'?" in finished.stdout
    assert "parameters.yaml, line 2" in finished.stdout


def test_a_run_is_refused_before_anything_starts_if_the_lab_is_not_ready(lab, tmp_path, capsys):
    lab, _ = lab
    arguments = ["run", "--motion", "--out", str(tmp_path / "run"), "--lab"]
    assert main([*arguments, str(tmp_path / "empty")]) == 2
    assert "tomcom calibrate buttons" in capsys.readouterr().err
    text = (lab / "robot.yaml").read_text()
    (lab / "robot.yaml").write_text(text[: text.index("  shared:")])
    assert main([*arguments, str(lab)]) == 2
    assert "of the shared board, which is not taught" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()
