"""Devices on one host and inference on another: two network namespaces and a virtual cable."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from bag_rig import ROOT
from command_line import wait_for

from tomcom_bringup.launch.plan import make_plan
from tomcom_hw.lab import write_settings
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_sim.stand_ins import board
from tomcom_sim.stand_ins.process import StandIn

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
DRUM = """
format: 1
name: drum
aspects:
  drum: {values: [whole, broken]}
actions:
  beat: {}
  smash: {set: {drum: broken}}
goal: {drum: broken}
"""
TOPIC_LISTER = """
import sys, rclpy
rclpy.init()
node = rclpy.create_node("lister")
for _ in sys.stdin:
    print(*dict(node.get_topic_names_and_types()), flush=True)
"""


class Host:
    """It has its own interfaces and shared memory, and no route but the cable."""

    def __init__(self, stack, unshare, peer):
        self._stack, self.enter = stack, []
        # Lives until its input closes, also if the test is killed.
        holder = self.start([*unshare, "sh", "-c", "echo ready; cat"], **PIPES)
        if not holder.stdout.readline():
            pytest.skip("needs the right to make network namespaces (unshare -rn)")
        self.pid = holder.pid
        self.enter = ["nsenter", f"-t{self.pid}", "-U", "-n", "-m", "--preserve-credentials"]
        self.run("mount -t tmpfs none /dev/shm && ip link set lo up")
        self.environment = {**os.environ, "ROS_STATIC_PEERS": peer}
        del self.environment["FASTRTPS_DEFAULT_PROFILES_FILE"]
        del self.environment["FASTDDS_DEFAULT_PROFILES_FILE"]

    def run(self, script, *arguments):
        subprocess.run([*self.enter, "sh", "-c", script, "sh", *arguments], check=True)

    def start(self, command, **options):
        process = self._stack.enter_context(subprocess.Popen([*self.enter, *command], **options))
        self._stack.callback(process.kill)
        return process

    def launch(self, nodes, **given):
        plan = make_plan("lab", given, self.environment)
        for name in nodes:
            process = next(each for each in plan.processes if name in each.nodes)
            shared = ["-r", f"__ns:=/{plan.namespace.lstrip('/')}", *plan.ros_arguments]
            self.start(process.command(*shared), env=plan.environment)


@pytest.fixture
def hosts():
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        pytest.skip("needs unshare, nsenter and ip")
    with ExitStack() as stack:
        desk = Host(stack, ["unshare", "-rnm"], peer="10.0.0.2")
        bench = Host(stack, [*desk.enter, "unshare", "-nm"], peer="10.0.0.1")
        desk.run(f"ip link add name cable type veth peer name cable netns {bench.pid}")
        for number, host in enumerate((desk, bench), 1):
            host.run(f"ip address add 10.0.0.{number}/24 dev cable && ip link set cable up")
        yield desk, bench


@pytest.fixture
def boards(tmp_path):
    with StandIn("board") as hers:
        settings = board.demo_settings({"person": hers})
        # Another user namespace may not follow the link under /proc.
        settings["ports"] = [os.path.realpath(port) for port in settings["ports"]]
        write_settings(tmp_path / "lab/buttons.yaml", settings)
        yield hers


def test_presses_and_gaze_cross_a_cable_that_is_cut_and_mended(hosts, boards, tmp_path):
    (desk, bench), runs = hosts, tmp_path / "runs"
    (tmp_path / "drum.yaml").write_text(DRUM)
    runs.mkdir()
    bench.run('mount -t tmpfs none "$1"', runs)  # the devices cannot see the run's folder
    shared = {"task": str(tmp_path / "drum.yaml"), "lab": str(tmp_path / "lab")}
    core = {**shared, "buttons": "false", "settings": "idle_seconds=0.5"}
    desk.launch(["recorder"], **core, recording=str(runs / "closed"), namespace="closed")
    wait_for((runs / "closed/metadata.yaml").exists, "the run that is not on the network")
    desk.launch(["task"], **core, recording=str(runs / "a"), network="true")  # with all the chain
    bench.launch(["buttons"], **shared, core="false", network="true")
    options = {"env": bench.environment, **PIPES}
    tracker = bench.start([sys.executable, ROOT / "examples/gaze_node.py"], **options)
    lister = bench.start([sys.executable, "-c", TOPIC_LISTER], **options)

    def journal(topic):
        return Journal(runs / "a", topic).read_new()

    def visible():
        print(file=lister.stdin, flush=True)
        names = lister.stdout.readline().split()
        assert "/rosout" in names
        assert "/closed/evidence" not in names
        return "/tomcom/task/state" in names

    def gaze_counts():
        print("0.5 0.5", file=tracker.stdin, flush=True)
        last = journal(topics.EVIDENCE)[-2:]
        return len(last) == 2 and last[1].blind < (last[1].stamp - last[0].stamp) / 2e9

    def decided(step):
        return any(each.step == step for each in journal(topics.DECISIONS)[-1:])

    wait_for(lambda: visible() and len(set(boards.call("colours"))) > 2, "the lights")
    boards.call("tap", button=0)
    wait_for(lambda: decided(1), "the first decision")
    wait_for(gaze_counts, "gaze")

    bench.run("ip link set cable down")
    for _ in range(2):
        boards.call("tap", button=0)
        time.sleep(0.5)  # a hand is no quicker
    wait_for(lambda: not visible(), "DDS to give the other host up")
    assert len(journal(topics.STEPS)) == 1
    assert not gaze_counts()
    mended = time.time_ns()
    bench.run("ip link set cable up")

    wait_for(lambda: decided(3) and visible(), "the presses that waited")
    wait_for(gaze_counts, "gaze again")
    boards.call("tap", button=1)
    wait_for(lambda: decided(4), "a new press")
    steps = journal(topics.STEPS)
    assert [step.action for step in steps] == ["beat", "beat", "beat", "smash"]
    assert steps[2].stamp < mended < steps[3].stamp
