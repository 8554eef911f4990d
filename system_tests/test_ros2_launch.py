"""The three launch files under the real `ros2 launch`, wherever there is one."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from bag_rig import ROOT, BagPlayer, record_short_run, until
from command_line import QUICK, result_of, wait_for
from description_rig import script, with_description

from tomcom_bringup.launch.arguments import ARGUMENTS
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.processes import MODULES, Process
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.node.base import BaseNode
from tomcom_sim.stand_ins.bench import bench
from tomcom_study import replay_node
from tomcom_study.recording.reader import Recording
from tomcom_tasks import load_task

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="needs `ros2` on PATH")


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """What colcon would install, but leading to this checkout, whatever else is sourced."""
    prefix = tmp_path / "install"
    index = prefix / "share/ament_index/resource_index/packages"
    index.mkdir(parents=True)
    (index / "tomcom_bringup").touch()
    shutil.copytree(ROOT / "launch", prefix / "share/tomcom_bringup/launch")
    for name, module in MODULES.items():
        (index / Process(name).package).touch()
        executable = prefix / "lib" / Process(name).package / name
        executable.parent.mkdir(parents=True, exist_ok=True)
        executable.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m {module} "$@"\n')
        executable.chmod(0o755)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(prefix), prepend=os.pathsep)
    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path / "log"))
    monkeypatch.chdir(tmp_path)


def ros2(*arguments):
    """Under this Python, which has tomcom's libraries."""
    return [sys.executable, shutil.which("ros2"), *map(str, arguments)]


def said(*arguments):
    finished = subprocess.run(ros2(*arguments), capture_output=True, text=True)
    return finished.stdout + finished.stderr


@contextmanager
def launched(name, folder, **given):
    """Ends with Ctrl-C, which a terminal sends to the whole group."""
    command = ros2("launch", "tomcom_bringup", f"{name}.launch.py")
    command += [f"{key}:={value}" for key, value in given.items()]
    with (folder / "screen").open("w") as screen:
        launch = psutil.Popen(command, stdout=screen, stderr=screen, start_new_session=True)
        try:
            yield launch
            with suppress(ProcessLookupError):  # a hang-up has ended it
                os.killpg(launch.pid, signal.SIGINT)
            assert launch.wait(60) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(launch.pid, signal.SIGKILL)
    text = (folder / "screen").read_text()
    assert "Traceback" not in text
    assert text.count("process has died") == text.count("exit code -9")


def recorded(run, topic):
    time.sleep(0.5)  # each look reads the whole bag
    return list(Recording(run).read(topic)) if any(run.glob("*.mcap")) else []


def kill(launch, name):
    (process,) = (each for each in launch.children() if MODULES[name] in each.cmdline())
    process.kill()
    process.wait(60)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_arguments_are_described(name):
    shown = said("launch", "tomcom_bringup", f"{name}.launch.py", "--show-args")
    for key, argument in ARGUMENTS[name].items():
        assert f"'{key}':\n        {argument.description}" in shown


def test_the_model_reaches_robot_state_publisher_and_rviz(tmp_path, monkeypatch):
    """Both are stand-ins, which write down what they were given."""
    environment = with_description(prefix := tmp_path / "install")
    for name, file in {"robot_state_publisher": "launch_params", "rviz2": "[.]rviz"}.items():
        (prefix / "share/ament_index/resource_index/packages" / name).touch()
        keep = f"cat $(echo $@ | grep -o '/[^ ]*{file}[^ ]*') > {name}"
        script(prefix / "lib" / name / name, f"trap 'exit 0' INT; {keep}; sleep 600")
    script(prefix / "bin/rviz2", "")
    shutil.copytree(ROOT / "config", prefix / "share/tomcom_bringup/config")
    monkeypatch.setenv("PATH", environment["PATH"], prepend=os.pathsep)

    def given(name):
        wait_for(lambda: (tmp_path / name).exists() and (tmp_path / name).read_text(), name)
        return (tmp_path / name).read_text()

    options, healthy = {"rviz": "true", "tf_prefix": "left_", "model": "ur5e"}, {}
    with launched("replay", tmp_path, **options), Graph() as graph:
        graph.add(BaseNode("probe")).watch_health(healthy.__setitem__)
        until(graph, lambda: {"markers", "replay"} <= healthy.keys())
        assert "left_base_link" in given("robot_state_publisher")
        assert "Fixed Frame: left_base" in given("rviz2")


def test_a_misspelt_argument_starts_nothing(tmp_path):
    answer = said("launch", "tomcom_bringup", "sim.launch.py", "polcy:=none")
    assert "Did you mean 'policy:=" in answer
    assert not (tmp_path / "recordings").exists()


def test_an_unknown_argument_is_refused_also_from_an_including_file(tmp_path):
    (tmp_path / "mine.launch.xml").write_text(
        f'<launch><include file="{ROOT}/launch/sim.launch.py">'
        '<arg name="flavour" value="sweet"/></include></launch>'
    )
    assert "no argument 'flavour'" in said("launch", "mine.launch.xml", "colour:=red")
    assert "no argument 'colour'" in said("launch", ROOT / "launch/sim.launch.py", "colour:=red")


def test_the_model_reaches_its_node_and_sighup_ends_every_node(tmp_path):
    question = ("param", "get", "--no-daemon", "--spin-time=5", "/tomcom/markers", "model")
    with launched("replay", tmp_path, model="ur5e") as launch:
        wait_for(lambda: "ur5e" in said(*question), "the markers")
        nodes = launch.children()
        launch.send_signal(signal.SIGHUP)
        assert not psutil.wait_procs(nodes, 60)[1]
        launch.wait(60)  # or Ctrl-C would hit it as it exits


def test_sim_takes_changes_respawns_and_replays(tmp_path):
    run, task = tmp_path / "a: run", tmp_path / "endless.yaml"
    task.write_text(load_task("sushi").text.replace("orders: 6 ", "orders: 10000 "))
    settings = ",".join(f"{key}={5 * value}" for key, value in QUICK.items())

    def change(name, value):
        return said("param", "set", "--no-daemon", "--spin-time=5", "/a/b/planner", name, value)

    def goes_on():
        goal = len(Journal(run, topics.STEPS).read_new()) + 3
        for topic in (topics.DECISIONS, topics.BELIEF):
            wait_for(lambda t=topic: any(e.step > goal for e in recorded(run, t)), topic.name)

    given = {"task": task, "recording": run, "namespace": "a/b", "settings": settings}
    with launched("sim", tmp_path, **given) as launch:
        goes_on()
        assert "successful" in change("hint_cost", 3)
        assert "successful" in change("policy", "threshold")
        assert "out of range" in change("hint_cost", -1)
        assert "Did you mean 'hint_cost'" in change("hint_cots", 1)
        for name in ("chain", "recorder"):
            kill(launch, name)
        goes_on()
    changes = [c for each in Recording(run).read(topics.EVIDENCE) for c in each.changes]
    assert changes == ["hint_cost=3.0", "policy=threshold"]
    assert list(Recording(run).read(topics.DECISIONS))[-1].policy == "threshold"
    assert result_of("replay", run)["differences"] == 0


def test_lab_takes_presses_and_moves_the_arm_only_once_confirmed(tmp_path):
    run, lab = tmp_path / "run", tmp_path / "lab"

    def actors():
        return {step.actor for step in Journal(run, topics.STEPS).read_new()}

    with bench(lab) as devices, launched("lab", tmp_path, lab=lab, recording=run, motion="true"):
        hers = devices.boards["person"]
        wait_for(
            lambda: recorded(run, topics.GAZE) and recorded(run, topics.ROBOT_STATUS), "the devices"
        )
        wait_for(lambda: len(set(hers.call("colours"))) > 1, "the lights")
        hers.call(
            "tap", button=[colour != "#000000" for colour in hers.call("colours")].index(True)
        )
        wait_for(lambda: any(each.step for each in recorded(run, topics.DECISIONS)), "a decision")
        assert actors() == {"human"}
        assert not any(status.phase for status in recorded(run, topics.ROBOT_STATUS))
        answer = said("service", "call", "/tomcom/robot/confirm", "std_srvs/srv/Trigger")
        assert "success=True" in answer
        wait_for(
            lambda: any(status.phase for status in recorded(run, topics.ROBOT_STATUS)), "a reach"
        )


def test_replay_decides_again_with_its_own_settings(tmp_path):
    run, heard = record_short_run(tmp_path / "run"), []
    count = len(list(Recording(run).read(topics.EVIDENCE)))
    with launched("replay", tmp_path, policy="threshold"), Graph() as graph:
        probe = graph.add(BaseNode("probe"))
        probe.listen(replay_node.DECISIONS, heard.append)
        player = BagPlayer(graph, run)
        until(graph, lambda: probe.count_publishers("/tomcom/replay/markers"))
        until(graph, lambda: probe.count_publishers("/tomcom/replay/decisions"))
        player.wait_for_listener()
        graph.spin(lambda: False, 3)  # --delay 3
        for rate in (1, 100):
            player.play(player.messages, rate)
        until(graph, lambda: len(heard) == 2 * count)
    assert [(each.number, each.policy) for each in heard] == 2 * [
        (number, "threshold") for number in range(count)
    ]
