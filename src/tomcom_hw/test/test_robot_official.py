"""The arm's node beside a stand-in for the topics of ur_robot_driver."""

import socket
from math import nan

import pytest
from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import JointState

from tomcom_bringup.runtime.graph import Graph
from tomcom_hw.lab import write_settings
from tomcom_hw.robot import doctor, official_node
from tomcom_hw.robot.node import ArmNode
from tomcom_hw.robot.settings import read_robot
from tomcom_hw.robot.state import JOINTS
from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.node.base import BaseNode
from tomcom_sim.stand_ins.ur_bench import demo_settings


def write_lab(lab, namespace):
    write_settings(lab / "robot.yaml", {**demo_settings("127.0.0.1"), "official_driver": namespace})
    return lab


class Driver(BaseNode):
    """Sends its joints sorted by name, and a gripper's after them. It also hears tomcom."""

    def __init__(self, graph, namespace):
        super().__init__("driver")
        self._graph, self.statuses, self.heard = graph, [], []
        self.joints = JointState(name=sorted(JOINTS))
        self.joints.position = [float(JOINTS.index(name)) for name in self.joints.name]
        self.joints.velocity = [-angle for angle in self.joints.position]
        self.pose = PoseStamped()
        self.pose.header.frame_id, self.pose.pose.position.x = "base", 0.4
        self.joints.header.stamp.sec = self.pose.header.stamp.sec = 7
        self._joints = self.create_publisher(JointState, f"{namespace}/joint_states", 9)
        self._pose = self.create_publisher(PoseStamped, f"{namespace}/tcp_pose_broadcaster/pose", 1)
        self.timer = self.create_timer(0.03, self._send)
        self.listen(topics.ROBOT_STATUS, self.statuses.append)
        self.create_subscription(JointState, "joint_states", self.heard.append, 100)
        graph.add(self)

    def _send(self):
        self._joints.publish(self.joints)
        self._joints.publish(JointState(name=["finger"], position=[0.1]))
        self._pose.publish(self.pose)

    def until(self, condition):
        self._graph.spin(condition, 30)
        assert condition()


@pytest.fixture
def graph(monkeypatch):
    def refuse(*_, **__):
        pytest.fail("Only the official driver may talk to the controller.")

    monkeypatch.setattr(socket, "create_connection", refuse)
    monkeypatch.setattr("tomcom_hw.robot.state.StateStream.start", refuse)
    monkeypatch.setattr(official_node, "DISCOVERY_SECONDS", 0)
    with Graph() as graph:
        yield graph


def test_the_state_is_passed_on_and_nothing_can_move_the_arm(graph, tmp_path):
    node, driver = graph.add(ArmNode(write_lab(tmp_path, "/"))), Driver(graph, "")
    driver.until(lambda: driver.statuses and driver.heard and not node.problem)
    joints, status = driver.heard[-1], driver.statuses[-1]
    assert (tuple(joints.name), list(joints.position)) == (JOINTS, [0, 1, 2, 3, 4, 5])
    assert (joints.velocity[2], joints.header.stamp.sec) == (-2, 7)
    assert (status.position, status.stamp) == ((0.4, 0, 0), 7 * 10**9)
    assert (status.ready, status.safety) == (False, "unknown")
    assert not [each for each in node.services if "robot/" in each.srv_name]
    assert not any(each.cure for each in doctor.check(tmp_path))


def test_what_is_missing_is_named_and_no_old_state_is_repeated(graph, tmp_path):
    node, driver = graph.add(ArmNode(write_lab(tmp_path, "/left"))), Driver(graph, "/left")
    driver.until(lambda: not node.problem)
    driver.pose.header.frame_id = "world"
    driver.until(lambda: "in the frame 'world'" in node.problem)
    driver.pose.header.frame_id, driver.pose.pose.position.x = "base", nan
    driver.until(lambda: "No pose comes on /left/tcp_pose_broadcaster/pose" in node.problem)
    driver.joints.name = [f"left_{name}" for name in JOINTS]
    driver.until(lambda: "tf_prefix" in node.problem)
    counts = len(driver.statuses), len(driver.heard)
    driver.timer.cancel()
    driver.until(lambda: "No joint angles come on /left/joint_states" in node.problem)
    assert counts == (len(driver.statuses), len(driver.heard))


def test_in_the_drivers_namespace_its_joints_are_not_sent_again(graph, tmp_path):
    node, driver = graph.add(ArmNode(write_lab(tmp_path, "/tomcom"))), Driver(graph, "/tomcom")
    driver.until(lambda: len(driver.statuses) > 5 and driver.heard and not node.problem)
    assert JOINTS not in {tuple(each.name) for each in driver.heard}


def test_motion_is_refused(graph, tmp_path):
    with pytest.raises(InputError, match="must not move it"):
        ArmNode(write_lab(tmp_path, "/"), motion=True)


@pytest.mark.parametrize("name", ["", "false", "yes", "/a b"])
def test_only_a_namespace_names_the_driver(tmp_path, name):
    with pytest.raises(InputError, match="such as / or /left"):
        read_robot(write_lab(tmp_path, name))
