"""The markers node, heard as rviz hears it."""

import time
from pathlib import Path

import pytest
import yaml

from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import Awareness, Hint, Run, Step
from tomcom_tasks import load_task

pytest.importorskip("rclpy", reason="needs ROS 2")

from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from visualization_msgs.msg import Marker, MarkerArray

from tomcom_display import markers_node
from tomcom_display.markers_node import MarkersNode
from tomcom_hw.robot.state import JOINTS
from tomcom_ros.node.base import BaseNode

CONFIG = Path(__file__).resolve().parents[3] / "config"
VIEW = yaml.safe_load((CONFIG / "tomcom.rviz").read_text())["Visualization Manager"]
DISPLAY = VIEW["Displays"][0]


class Viewer(dict):
    """Listens as the saved view does, and keeps what rviz would show."""

    def __init__(self, node):
        topic = DISPLAY["Topic"]
        node.create_subscription(MarkerArray, topic["Value"], self._apply, topic["Depth"])

    def _apply(self, message):
        for marker in message.markers:
            assert marker.header.frame_id == VIEW["Global Options"]["Fixed Frame"]
            if marker.action == Marker.DELETEALL:
                self.clear()
            elif marker.action == Marker.DELETE:
                self.pop((marker.ns, marker.id), None)
            else:
                self[marker.ns, marker.id] = marker

    def says(self, words):
        return any(words in marker.text for marker in self.values())


class Rig:
    def __init__(self):
        self.markers, self.probe = MarkersNode(CONFIG / "lab"), BaseNode("probe")
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(self.markers)
        self.executor.add_node(self.probe)
        self.viewer = Viewer(self.probe)
        self._senders = {topic: self.probe.sender(topic) for topic in topics.ALL}

    def until(self, condition, act=lambda: None):
        """Repeats the act, since a first message may precede discovery."""
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            act()
            pause = time.monotonic() + 0.05
            while time.monotonic() < pause:
                self.executor.spin_once(0.05)

    def send(self, topic, record, until):
        self.until(until, lambda: self._senders[topic](record))


@pytest.fixture
def rig(ros):
    rig = Rig()
    rig.until(lambda: rig.viewer)
    yield rig
    rig.executor.shutdown()
    rig.markers.destroy_node()
    rig.probe.destroy_node()


def hint(name, seconds):
    return Hint(id="1", source="x", step=0, name=name, text="Cut", seconds=seconds, reason="")


def test_a_late_viewer_gets_the_same_picture_with_the_layers_of_the_saved_view(rig):
    viewer, task = rig.viewer, load_task("sushi")
    run = Run(version="0", task=task.text, parameters="{}")
    rig.send(topics.RUN, run, lambda: viewer.says(task.regions[0].label.split()[0]))
    awareness = Awareness(number=1, step=1, loss=4.2, aware=False, surprise=0.0)
    rig.send(topics.AWARENESS, awareness, lambda: viewer.says("expected loss 4.2"))
    late = Viewer(rig.probe)
    rig.until(lambda: late)
    rig.until(lambda: late == viewer)

    gaze = topics.GAZE.record(x=0.5, y=0.5)
    rig.send(topics.GAZE, gaze, lambda: ("gaze", 0) in viewer)
    empty_now = {"action_states", "reach"}
    assert {layer for layer, _ in viewer} | empty_now == DISPLAY["Namespaces"].keys()
    rig.until(lambda: ("gaze", 0) not in viewer)


def test_the_picture_comes_back_after_rviz_is_reset(rig, monkeypatch):
    """A reset keeps the subscription, so the node cannot know of it."""
    monkeypatch.setattr(markers_node, "WHOLE_SECONDS", 1e9)
    monkeypatch.setattr(markers_node, "REFRESH_SECONDS", 0.3)
    whole = dict(rig.viewer)
    for _ in range(2):  # the first may be answered as a newcomer is
        rig.viewer.clear()
        rig.until(lambda: rig.viewer == whole)


def test_a_bag_that_loops_brings_the_picture_of_its_start(rig, monkeypatch):
    monkeypatch.setattr(markers_node, "WHOLE_SECONDS", 1e9)
    monkeypatch.setattr(markers_node, "REFRESH_SECONDS", 1e9)
    clock, start = rig.probe.create_publisher(Clock, "/clock", 1), dict(rig.viewer)
    rig.markers.set_parameters([Parameter("use_sim_time", value=True)])

    def set_clock(seconds):
        message = Clock(clock=Time(seconds=seconds).to_msg())
        rig.until(lambda: rig.markers.now() == seconds * 10**9, lambda: clock.publish(message))

    set_clock(200)
    late = Awareness(stamp=199 * 10**9, number=1, step=1, loss=4.2, aware=False, surprise=0.0)
    rig.send(topics.AWARENESS, late, lambda: rig.viewer.says("expected loss 4.2"))
    rig.viewer.clear()  # as rviz does when time goes back
    set_clock(100)
    rig.until(lambda: rig.viewer.keys() == start.keys())
    assert not rig.viewer.says("expected loss 4.2")


def test_the_arm_follows_its_joints_beside_a_gripper(rig):
    publisher = rig.probe.create_publisher(JointState, "joint_states", 10)

    def stretch_out():
        publisher.publish(JointState(name=JOINTS, position=[0.0] * 6))
        publisher.publish(JointState(name=["finger"], position=[0.1]))

    # The UR5's upper arm and forearm are 0.425 and 0.392 m long.
    rig.until(lambda: abs(rig.viewer["arm", 8].pose.position.x + 0.817) < 0.002, stretch_out)


def test_a_hint_goes_when_its_time_is_up_or_its_action_is_past(rig):
    viewer = rig.viewer
    rig.send(topics.HINTS_SHOWN, hint("recipe", 0.5), lambda: viewer.says("Hint: Cut"))
    rig.until(lambda: viewer.says("no hint"))
    rig.send(topics.HINTS_SHOWN, hint("next_action", 600.0), lambda: viewer.says("Hint: Cut"))
    step = Step(step=1, actor="human", action="cut", reward=0.0, loss=0.0, state=())
    rig.send(topics.STEPS, step, lambda: viewer.says("no hint"))


def test_a_task_that_cannot_be_read_is_reported(rig):
    run = Run(version="0", task="name: [", parameters="{}")
    rig.send(topics.RUN, run, lambda: rig.markers.problem)
    assert "cannot be drawn" in rig.markers.problem


def test_an_unknown_arm_is_refused(ros):
    with pytest.raises(InputError, match="ur5e"):
        MarkersNode(model="ur5ee")
