"""Frames and the official driver's safety mode, with a build of the messages that they need.

All other tests run without those, wherever ROS comes from its wheels.
"""

import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import yaml
from bag_rig import until
from command_line import TOMCOM, result_of, wait_for
from foreign_messages import with_messages
from rosbags.highlevel import AnyReader
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState

from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.processes import Process, stop_all
from tomcom_bringup.runtime.run_folder import new_run
from tomcom_hw.lab import write_settings
from tomcom_hw.robot.state import JOINTS
from tomcom_ros.core import topics
from tomcom_ros.node.base import BaseNode
from tomcom_sim.stand_ins import ur_bench
from tomcom_tasks import load_task

HEAD = {
    "face_participant": "scene_camera",
    "gaze_participant": "face_participant",
    "focus_participant": "screen",
    "scene_camera": "screen",
}
ROOM = {"base": "base_link", "screen": "base", "board_robot": "base", "board_shared": "base"}


@pytest.fixture(scope="module")
def with_tf(tmp_path_factory):
    return with_messages(tmp_path_factory.mktemp("messages"), "tf2_msgs")


def wait_for_frames(folder, processes, fixed, steps=0):
    """Until the recording has so many messages on /tf_static, and steps, and a few on /tf.

    The gaze driver drops late pictures, so a busy machine gives a frame only every few seconds.
    """

    def enough():
        time.sleep(0.5)  # the recorder writes no oftener
        assert all(each.poll() is None for each in processes)
        if not (file := folder / "metadata.yaml").exists():
            return False
        about = yaml.load(file.read_text(), yaml.CSafeLoader)["rosbag2_bagfile_information"]
        rows = about["topics_with_message_count"]
        counts = {row["topic_metadata"]["name"]: row["message_count"] for row in rows}
        least = {"/tf_static": fixed, "/tf": 10, "/tomcom/task/steps": steps}
        return all(counts[topic] >= count for topic, count in least.items())

    wait_for(enough, "frames")


def recorded(folder, topic):
    """Each message's transforms by child, as the parent and a matrix. The reader is not ours."""
    with AnyReader([folder]) as bag:
        for about, _, data in bag.messages([c for c in bag.connections if c.topic == topic]):
            yield dict(map(entry, bag.deserialize(data, about.msgtype).transforms))


def entry(message):
    at, turn, pose = message.transform.translation, message.transform.rotation, np.eye(4)
    pose[:3, :3] = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
    pose[:3, 3] = at.x, at.y, at.z
    return message.child_frame_id, (message.header.frame_id, pose)


def check_frames(folder, room):
    """Gives the last place of the camera before the screen."""
    fixed = [item for each in recorded(folder, "/tf_static") for item in each.items()]
    assert sorted((child, parent) for child, (parent, _) in fixed) == sorted(room.items())
    whole = [each for each in recorded(folder, "/tf") if {c: each[c][0] for c in each} == HEAD]
    assert whole
    for each in whole:
        face, gaze, focus, camera = (each[child][1] for child in HEAD)
        x, y, z, _ = np.linalg.solve(camera @ face @ gaze, focus[:, 3])
        assert np.hypot(x, y) < 0.005 < 0.5 < z
    return camera[:3, 3]


def test_a_simulated_persons_room_and_gaze_are_recorded(tmp_path, with_tf):
    task, run = load_task("sushi"), tmp_path / "run"
    new_run(task, task.parameters, run)
    nodes = [
        Process(name, {"run": str(run)}).start(with_tf) for name in ("recorder", "participant")
    ]
    try:
        wait_for_frames(run, nodes, fixed=1)
    finally:
        stop_all(nodes, 30)
    check_frames(run, {**ROOM, "board_person": "base"})


@pytest.mark.long
def test_the_drivers_publish_what_they_measure_and_the_run_replays(tmp_path, with_tf):
    command = [*TOMCOM, "demo", "--devices", "--headless", "--seconds=500", "--seed=1"]
    with subprocess.Popen([*command, "--out", tmp_path / "run"], env=with_tf) as demo:
        try:
            wait_for_frames(tmp_path / "run", [demo], fixed=2, steps=2)
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
    # The stand-in's head sways by 3 cm about this place.
    assert check_frames(tmp_path / "run", ROOM) == pytest.approx([0, -0.05, 1.4], abs=0.06)
    assert result_of("replay", tmp_path / "run")["differences"] == 0


STOPPED_DRIVER = f"""
import rclpy
from geometry_msgs.msg import PoseStamped
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState
from ur_dashboard_msgs.msg import SafetyMode

rclpy.init()
node = rclpy.create_node("driver")
latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
safety = node.create_publisher(SafetyMode, "io_and_status_controller/safety_mode", latched)
safety.publish(SafetyMode(mode=3))
joints = node.create_publisher(JointState, "joint_states", 1)
poses = node.create_publisher(PoseStamped, "tcp_pose_broadcaster/pose", 1)
angles = JointState(name=[side + j for side in ("l_", "r_") for j in {JOINTS}])
angles.position, pose = [1.0] * 6 + [2.0] * 6, PoseStamped()
pose.header.frame_id = "r_base"
node.create_timer(0.02, lambda: (joints.publish(angles), poses.publish(pose)))
rclpy.spin(node)
"""


@pytest.mark.long
def test_a_stop_that_the_official_driver_reports_is_passed_on_for_the_right_arm(tmp_path):
    environment = with_messages(tmp_path, "ur_dashboard_msgs")
    settings = ur_bench.demo_settings("127.0.0.1") | {"official_driver": "/"}
    write_settings(tmp_path / "robot.yaml", settings)
    processes = [
        subprocess.Popen([sys.executable, "-c", STOPPED_DRIVER], env=environment),
        Process("ur5", {"lab": str(tmp_path), "tf_prefix": "r_"}).start(environment),
    ]
    problems, statuses, joints = {}, [], []
    try:
        with Graph() as graph:
            probe = graph.add(BaseNode("probe"))
            probe.watch_health(problems.__setitem__)
            probe.listen(topics.ROBOT_STATUS, statuses.append)
            probe.create_subscription(JointState, "joint_states", joints.append, 10)
            until(graph, lambda: joints and "protective stop" in problems.get("ur5", ""))
            until(graph, lambda: statuses and statuses[-1].safety == "protective_stop")
    finally:
        stop_all(processes, 10)
    assert dict(zip(joints[0].name, joints[0].position, strict=True)) == {
        f"r_{joint}": 2.0 for joint in JOINTS
    }
