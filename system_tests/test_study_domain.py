"""A study in a ROS domain that it shares with the official UR driver and with rviz."""

import os
import subprocess
import sys
from contextlib import closing

import pytest
from command_line import tomcom, wait_for
from own_network import in_own_network
from rosbags.highlevel import AnyReader
from study_rig import Console, click, pages, press
from study_samples import STUDY, write_study

from tomcom_bringup.cli import main
from tomcom_hw.lab import write_settings
from tomcom_hw.robot.state import JOINTS
from tomcom_ros.install.environment import _claim_domain
from tomcom_sim.stand_ins.ur_bench import demo_settings
from tomcom_study.session.protocol.study import study_path
from tomcom_study.session.store.planning import plan

BY_TOUCH = STUDY[: STUDY.index("questionnaires:")] + "parameters: {touch: true}\n"
ADMISSION = ("Next participant", "Consent on paper", "She has signed", "Turn the page")
DOMAIN = "8"  # a run that picks its own takes the highest that is free
CABLE = "ip link add eth0 up type veth peer name eth1 && ip addr add 10.9.0.1/24 dev eth0"

# The driver's topics, and a viewer that leaves a file once it has had markers.
LAB_NODES = f"""
import pathlib, sys, rclpy
from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import JointState
from visualization_msgs.msg import MarkerArray

rclpy.init()
node = rclpy.create_node("lab")
joints = node.create_publisher(JointState, "joint_states", 1)
poses = node.create_publisher(PoseStamped, "tcp_pose_broadcaster/pose", 1)
angles, pose = JointState(name={JOINTS}, position=[0.5] * 6), PoseStamped()
pose.header.frame_id = "base"
node.create_timer(0.05, lambda: (joints.publish(angles), poses.publish(pose)))
seen = pathlib.Path(sys.argv[1])
node.create_subscription(MarkerArray, "/tomcom/markers", lambda _: seen.touch(), 10)
rclpy.spin(node)
"""


@pytest.fixture
def study(tmp_path):
    write_settings(tmp_path / "robot.yaml", demo_settings("127.0.0.1") | {"official_driver": "/"})
    return plan(write_study(tmp_path, BY_TOUCH), tmp_path / "study")


def test_a_study_that_could_never_hear_its_driver_does_not_start(study, tmp_path, capsys):
    assert main(["study", "run", str(study.path), "--lab", str(tmp_path)]) == 2
    assert "domain with --domain N" in capsys.readouterr().err


def test_a_study_without_nodes_takes_no_domain(tmp_path, capsys):
    folder = plan(study_path("fetch_fruit"), tmp_path / "study").path
    assert main(["study", "run", str(folder), "--play", "--domain", DOMAIN]) == 2
    assert "Leave out --domain" in capsys.readouterr().err


@pytest.mark.long
def test_a_domain_in_use_is_refused(study):
    domain, claim = _claim_domain.__wrapped__(0, None)
    with claim:
        refused = tomcom("study", "run", study.path, "--play", "--domain", domain)
    assert f"holds ROS domain {domain}" in refused.stderr


@pytest.mark.long
@in_own_network
def test_the_driver_is_recorded_and_rviz_is_drawn_for_also_after_a_crash(browser, study, tmp_path):
    """The lab's nodes have ROS's default settings, on a computer with a network card."""
    expect = pytest.importorskip("playwright.sync_api").expect
    subprocess.run(f"{CABLE} && ip link set eth1 up", shell=True, check=True)
    usual = {k: v for k, v in os.environ.items() if not k.startswith(("FAST", "ROS_AUTOMATIC"))}
    command = [sys.executable, "-c", LAB_NODES, seen := tmp_path / "seen"]
    lab = subprocess.Popen(command, env=usual | {"ROS_DOMAIN_ID": DOMAIN})
    try:
        with pages(browser) as visit, closing(Console(study.path)) as process:
            process.start("run", "--lab", tmp_path, "--domain", DOMAIN)
            console, screen = visit(process.url), visit(process.screen_url)
            for label in ADMISSION:
                click(console, label)
            wait_for(seen.exists, "markers")
            process.kill([process.family()[0]])  # its nodes are still up as the next one starts
            process.start("resume")
            seen.unlink()
            wait_for(seen.exists, "markers")
            expect(console.locator("#health li", has_text="ur5")).to_contain_text("✓")
            click(console, "Start")
            press(screen, "first", "second", "third", "violet")
            expect(screen.locator("iframe")).to_be_hidden()
    finally:
        lab.kill()
        lab.wait()
    with AnyReader([study.sessions[0].trials[0].path]) as bag:
        joints = [each for each in bag.connections if each.topic == "/tomcom/joint_states"]
        angles = {tuple(bag.deserialize(d, c.msgtype).position) for c, _, d in bag.messages(joints)}
    assert angles == {(0.5,) * 6}
