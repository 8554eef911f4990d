"""The arm's state from the topics of ur_robot_driver. Importing this module needs ROS.

That driver owns the controller's program and its RTDE inputs, so nothing here reaches the arm.
"""

from math import inf, isfinite
from time import monotonic
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState

from tomcom_hw.robot.state import SILENCE_SECONDS, safety_name
from tomcom_hw.robot.topics_node import JOINT_STATES, StateTopics
from tomcom_ros.core.conversion import stamp_of
from tomcom_ros.core.records import RobotStatus
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.messages import optional_message
from tomcom_ros.node.polled import Polled

SafetyMode = optional_message("ur_dashboard_msgs", "SafetyMode")
# An e-Series sends 500 of each a second, and only the newest is decoded.
POLL_SECONDS = 0.02
STREAM = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
DISCOVERY_SECONDS = 3.0
NOT_OURS = "The official driver has the arm, so tomcom does not move it."
WAITING = "Nothing has come from the official driver yet."


class OfficialDriver:
    """Passes the state on, and keeps the node's health up to date."""

    def __init__(self, node: BaseNode, namespace: str, topics: StateTopics) -> None:
        self._node, self._topics = node, topics
        root = "/" + f"{namespace.strip('/')}/".lstrip("/")
        self._joint_topic = f"{root}joint_states"
        self._pose_topic = f"{root}tcp_pose_broadcaster/pose"
        self._joints = Polled(node, JointState, self._joint_topic, STREAM)
        self._poses = Polled(node, PoseStamped, self._pose_topic, STREAM)
        # In the driver's own namespace, its joint states are ours, and would go round for ever.
        self._repeat = node.resolve_topic_name(JOINT_STATES) != self._joint_topic
        self._safety = "unknown"
        if SafetyMode:
            name = f"{root}io_and_status_controller/safety_mode"
            node.create_subscription(SafetyMode, name, self._on_safety, LATCHED)
        self._began, self._joints_at, self._pose_at = monotonic(), -inf, -inf
        self._others: dict[str, float] = {}  # when each joint that is not the arm's last came
        self._other_frame = ""
        node.problem = WAITING
        node.create_timer(POLL_SECONDS, self._poll)

    def _on_safety(self, message: Any) -> None:
        self._safety = safety_name(message.mode)

    def _poll(self) -> None:
        # A gripper or a second arm may share the topic.
        for data in reversed(list(self._joints.take())):
            if self._take_joints(deserialize_message(data, JointState)):
                break
        for data in list(self._poses.take())[-1:]:
            self._take_pose(deserialize_message(data, PoseStamped))
        now = monotonic()
        silence = self._silence(now - SILENCE_SECONDS)
        self._node.details.update(safety="unknown" if silence else self._safety, ready=False)
        if not silence or now - self._began > DISCOVERY_SECONDS:
            self._node.complain(silence or self._stop())

    def _take_joints(self, message: Any) -> bool:
        names = self._topics.joint_names
        angles = dict(zip(message.name, message.position, strict=False))
        if not angles.keys() >= set(names):
            self._others |= dict.fromkeys(message.name, monotonic())
            return False
        if not all(isfinite(angles[name]) for name in names):
            return False
        self._joints_at = monotonic()
        if self._repeat:
            speeds = dict(zip(message.name, message.velocity, strict=False))
            self._topics.send_joints(
                stamp_of(message),
                [angles[name] for name in names],
                [speeds[name] for name in names] if speeds.keys() >= set(names) else [],
            )
        return True

    def _take_pose(self, message: Any) -> None:
        at, turn, frame = message.pose.position, message.pose.orientation, message.header.frame_id
        position, orientation = (at.x, at.y, at.z), (turn.x, turn.y, turn.z, turn.w)
        self._other_frame = "" if frame == self._topics.frame else repr(frame)
        if not self._other_frame and all(map(isfinite, (*position, *orientation))):
            self._pose_at = monotonic()
            self._topics.send_status(
                RobotStatus(
                    stamp=stamp_of(message),
                    position=position,
                    orientation=orientation,
                    safety=self._safety,
                    ready=False,
                    reason=NOT_OURS,
                )
            )

    def _silence(self, since: float) -> str:
        """What has not come since then, with the cure."""
        others = sorted(name for name, came in self._others.items() if came >= since)
        if self._joints_at < since and others:
            return (
                f"{self._joint_topic} lacks {self._topics.joint_names[0]} and has "
                f"{', '.join(others[:8])}. Start the official driver, with tomcom's tf_prefix."
            )
        if self._joints_at < since:
            return (
                f"No joint angles come on {self._joint_topic}. Start the official driver, and "
                "tomcom in the same ROS domain: with --domain N, or by a launch file."
            )
        if self._other_frame:
            return (
                f"{self._pose_topic} is in the frame {self._other_frame}. "
                f"Set that broadcaster's frame_id to {self._topics.frame}."
            )
        if self._pose_at < since:
            return f"No pose comes on {self._pose_topic}. Activate that controller of the driver."
        return ""

    def _stop(self) -> str:
        if self._safety in ("normal", "reduced", "unknown"):
            return ""
        return f"The arm reports: {self._safety.replace('_', ' ')}. Follow the pendant's message."
