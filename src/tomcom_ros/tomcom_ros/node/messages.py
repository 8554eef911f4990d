"""The ROS side of the topic table: message classes and QoS profiles."""

from importlib import import_module
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from tomcom_msgs import msg
from tomcom_ros.core import conversion
from tomcom_ros.core.topics import Delivery, Topic

HISTORY_DEPTH = 5000


def message_class(topic: Topic[Any]) -> Any:
    return getattr(msg, topic.record.__name__)


def optional_message(package: str, name: str) -> Any:
    """The class, or None where that package is not installed."""
    try:
        return getattr(import_module(f"{package}.msg"), name)
    except ImportError:
        return None


def to_message(record: object) -> Any:
    return conversion.to_message(record, lambda name: getattr(msg, name)())


def qos(topic: Topic[Any], *, sending: bool) -> QoSProfile:
    if topic.delivery is Delivery.LATCHED:
        # Only the latest is kept for late joiners, but a listener misses nothing of a burst.
        return QoSProfile(depth=1 if sending else 200, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    if topic.delivery is Delivery.HISTORY and sending:
        # For a lab's node that starts late. tomcom's own catch up from the journal.
        return QoSProfile(depth=HISTORY_DEPTH, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    if topic.delivery is Delivery.STREAM:
        # Five seconds of a Neon's gaze, which come at once when its node has been stalled.
        return QoSProfile(depth=1000, reliability=ReliabilityPolicy.BEST_EFFORT)
    return QoSProfile(depth=200)
