"""The topics that tell of the arm, whoever reads its state. Importing this module needs ROS."""

from collections.abc import Sequence
from dataclasses import replace

from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import JointState

from tomcom_hw.frames import ARM_BASE, taught_frames
from tomcom_hw.robot.layout import layout_of
from tomcom_hw.robot.settings import RobotSettings
from tomcom_hw.robot.state import JOINTS
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import set_stamp
from tomcom_ros.core.frames import BASE
from tomcom_ros.core.records import RobotStatus
from tomcom_ros.node import messages
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.frames import Broadcaster

JOINT_STATES = "joint_states"


class StateTopics:
    """What never changes is published at once. Any thread may send."""

    def __init__(self, node: BaseNode, settings: RobotSettings) -> None:
        frames = Broadcaster(node)
        frames.fix([ARM_BASE, *taught_frames(settings.taught())])
        # Not `base_link`, which is turned half round against the controller's frame.
        self.frame = frames.name(BASE)
        self.joint_names = [frames.prefix + joint for joint in JOINTS]
        self._status, layouts = (
            node.create_publisher(messages.message_class(t), t.name, messages.qos(t, sending=True))
            for t in (topics.ROBOT_STATUS, topics.ROBOT_LAYOUT)
        )
        layout = messages.to_message(replace(layout_of(settings), stamp=node.now()))
        layout.header.frame_id = self.frame
        layouts.publish(layout)
        # Reliable, as the official driver's are: that serves both kinds of subscriber.
        self._joints = node.create_publisher(JointState, JOINT_STATES, 10)
        self._pose = node.create_publisher(PoseStamped, "robot/tool_pose", 10)

    def send_status(self, status: RobotStatus) -> None:
        """Also as the tool's pose."""
        message = messages.to_message(status)
        message.header.frame_id = self.frame
        tool = PoseStamped(header=message.header)
        point, turn = tool.pose.position, tool.pose.orientation
        point.x, point.y, point.z = status.position
        turn.x, turn.y, turn.z, turn.w = status.orientation
        self._status.publish(message)
        self._pose.publish(tool)

    def send_joints(self, stamp: int, angles: Sequence[float], speeds: Sequence[float]) -> None:
        joints = JointState(name=self.joint_names, position=angles, velocity=speeds)
        joints.header.frame_id = self.frame
        set_stamp(joints, stamp)
        self._joints.publish(joints)
