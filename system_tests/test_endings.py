"""A closed terminal, a full disk and a read-only home end a command cleanly."""

import ctypes
import os
import pty
import re
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest
from command_line import TOMCOM, wait_for
from study_rig import Console
from study_samples import STUDY, TASK, write_study

from tomcom_bringup.cli import main
from tomcom_bringup.runtime.processes import Process
from tomcom_ros import Parameters
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, create_run
from tomcom_study.recording.reader import Recording
from tomcom_study.session.store.planning import plan

MCAP_END = b"\x89MCAP0\r\n"


@pytest.fixture
def demo(tmp_path, monkeypatch):
    """Starts one that would go on for long, with a home in which nothing can be made."""
    monkeypatch.setenv("HOME", os.devnull)
    monkeypatch.delenv("ROS_LOG_DIR", raising=False)
    command = [*TOMCOM, "demo", "--headless", "--seconds=600", "--out", tmp_path / "run"]
    started = []

    def start(**streams):
        started.append(process := psutil.Popen([*command, "--set=person_seconds=0.5"], **streams))
        steps = Journal(tmp_path / "run", topics.STEPS)
        wait_for(lambda: steps.read_new() or process.poll() is not None, "a step")
        assert process.poll() is None
        return process

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()


def test_a_closed_terminal_ends_a_run_with_a_whole_recording(demo, tmp_path):
    window, terminal = pty.openpty()
    process = demo(stdin=terminal, stdout=terminal, stderr=terminal)
    children = process.children()
    os.close(terminal)
    os.close(window)
    process.send_signal(signal.SIGHUP)
    assert process.wait(120) == 0
    assert not any(child.is_running() for child in children)
    run = tmp_path / "run"
    assert next(run.glob("*.mcap")).read_bytes().endswith(MCAP_END)
    assert list(Recording(run).read(topics.STEPS)) == Journal(run, topics.STEPS).read_new()


def test_a_disk_that_fills_up_ends_a_run_with_one_message(demo):
    process = demo(stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    process.rlimit(psutil.RLIMIT_FSIZE, (1, 1))
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 2
    assert not re.search(r'Traceback|File "|FATAL', errors)
    assert errors.count("tomcom: ") == 1
    assert errors.endswith("File too large. Free some space, or write to another disk.\n")


def test_output_to_a_full_disk_gives_one_message(monkeypatch, capsys):
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", full)
        assert main(["task", "check", "grid_world"]) == 2
    assert capsys.readouterr().err.endswith(
        "tomcom: No space left on device. Free some space, or write to another disk.\n"
    )


def test_a_second_sighup_does_not_cut_the_clearing_up_short(monkeypatch, capsys):
    cleared = []

    def command(_):
        try:
            signal.raise_signal(signal.SIGHUP)
        finally:
            signal.raise_signal(signal.SIGHUP)
            cleared.append(True)

    monkeypatch.setattr("tomcom_bringup.cli.simulate.do_simulate", command)
    before = signal.signal(signal.SIGHUP, lambda *_: None)  # the tests may run under nohup
    try:
        assert (main(["simulate"]), cleared) == (129, [True])
    finally:
        signal.signal(signal.SIGHUP, before)
    assert capsys.readouterr().err == "\nStopped.\n"


def test_a_signal_that_lands_in_a_callback_from_c_still_ends_the_command(monkeypatch, capsys):
    def command(_):
        ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGTERM))()  # as numba's do
        return {}

    monkeypatch.setattr("tomcom_bringup.cli.simulate.do_simulate", command)
    assert main(["simulate"]) == 128 + signal.SIGTERM
    assert capsys.readouterr().err == "\nStopped.\n"


@pytest.mark.long
@pytest.mark.parametrize("handling", ["--default-signal=HUP", "--ignore-signal=HUP"])
def test_sighups_end_a_console_cleanly_unless_it_runs_under_nohup(tmp_path, handling):
    folder = plan(write_study(tmp_path, STUDY), tmp_path / "study").path
    with closing(Console(folder, ["env", handling])) as console:
        console.start("run", "--mouse")
        for _ in range(20):
            console.process.send_signal(signal.SIGHUP)
            if "ignore" in handling:
                with urlopen(console.url) as page:
                    assert page.status == 200
        if "default" in handling:
            assert console.process.wait(120) == 0


# As the chain on a busy machine: Ctrl-C finds its beliefs still waiting to be published.
BEHIND = """
import os, signal, sys, time
from functools import partial
from tomcom_ros.core import topics
from tomcom_ros.core.records import Belief
from tomcom_ros.node.process import run_alone
from tomcom_ros.node.run import RunNode

class Behind(RunNode):
    def __init__(self):
        super().__init__("inference")
        self.send = self.publisher(topics.BELIEF, topics.AWARENESS)
        self.timer = self.create_timer(0.1, self.begin)

    def report(self, number):
        time.sleep(0.02)
        self.send(topics.BELIEF, Belief(stamp=self.now(), number=number, step=0, aspects=()))

    def begin(self):
        if all(each.get_subscription_count() for each in self.publishers if "belief" in each.topic):
            self.timer.cancel()
            print(flush=True)
            sys.stdin.readline()
            for number in range(30):
                self.afterwards(partial(self.report, number), last=True)
            os.kill(os.getpid(), signal.SIGINT)

run_alone(Behind)
"""


@pytest.mark.parametrize("stalled", [False, pytest.param(True, marks=pytest.mark.long)])
def test_processes_that_end_at_once_as_in_a_launch_lose_no_belief(tmp_path, stalled):
    """A `stalled` recorder gets no turn on the processor for longer than an ending takes."""
    create_run(tmp_path, TASK, Parameters(), time.time_ns())
    recorder = Process("recorder", {"run": str(tmp_path)}).start()
    sender = [sys.executable, "-c", BEHIND, "--ros-args", "-p", f"run:={tmp_path}"]
    try:
        wait_for((tmp_path / "metadata.yaml").exists, "the recorder")
        with subprocess.Popen(sender, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as chain:
            chain.stdout.readline()
            time.sleep(1)  # for the recorder to know of the sender too
            recorder.send_signal(signal.SIGSTOP if stalled else signal.SIGINT)
            chain.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                chain.wait(3)
            recorder.send_signal(signal.SIGINT)
            recorder.send_signal(signal.SIGCONT)
        assert (chain.returncode, recorder.wait(60)) == (0, 0)
    finally:
        recorder.kill()
    assert [each.number for each in Recording(tmp_path).read(topics.BELIEF)] == list(range(30))
