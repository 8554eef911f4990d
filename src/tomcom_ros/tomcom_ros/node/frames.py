"""Publishing frames on /tf and /tf_static, where there is a tf2_msgs. ROS's wheels have none."""

from collections.abc import Iterable
from typing import Any

from geometry_msgs.msg import TransformStamped
from rclpy.qos import DurabilityPolicy, QoSProfile

from tomcom_ros.core.conversion import set_stamp
from tomcom_ros.core.frames import Transform
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.messages import optional_message

TFMessage = optional_message("tf2_msgs", "TFMessage")
MOVING, FIXED = "/tf", "/tf_static"
# As tf2_ros has them.
MOVING_QOS = QoSProfile(depth=100)
FIXED_QOS = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Broadcaster:
    """Gives its node the parameter `tf_prefix`. Unless `available`, it publishes nothing."""

    available = TFMessage is not None

    def __init__(self, node: BaseNode, *, moving: bool = False) -> None:
        """Only a `moving` one can `send`."""
        self.prefix = node.option("tf_prefix", "", "Goes into the names of frames and joints.")
        self._node = node
        if moving and self.available:
            self._moving = node.create_publisher(TFMessage, MOVING, MOVING_QOS)

    def name(self, frame: str) -> str:
        return frame.replace("{}", self.prefix)

    def fix(self, transforms: list[Transform]) -> None:
        """Publish frames that never move."""
        if transforms and self.available:
            publisher = self._node.create_publisher(TFMessage, FIXED, FIXED_QOS)
            publisher.publish(self._message(transforms))

    def send(self, transforms: list[Transform]) -> None:
        """Any thread may call this."""
        if transforms and self.available:
            self._moving.publish(self._message(transforms))

    def _message(self, transforms: Iterable[Transform]) -> Any:
        return TFMessage(transforms=[self._stamped(each) for each in transforms])

    def _stamped(self, transform: Transform) -> Any:
        message = TransformStamped(child_frame_id=self.name(transform.child))
        message.header.frame_id = self.name(transform.parent)
        set_stamp(message, transform.stamp or self._node.now())
        at, turn = message.transform.translation, message.transform.rotation
        at.x, at.y, at.z = transform.pose[:3, 3].tolist()
        turn.x, turn.y, turn.z, turn.w = transform.quaternion
        return message
