"""Subscriptions that a node polls. Waking the executor costs far more than a message."""

from collections import deque
from collections.abc import Iterator
from typing import Any, Generic

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message

from tomcom_ros.core.conversion import NANOSECONDS, to_record
from tomcom_ros.core.topics import R, Topic
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.messages import message_class, qos


def take_waiting(subscription: Any) -> Iterator[bytes]:
    """The messages that have arrived, and that no executor has taken yet."""
    with subscription.handle:
        while taken := subscription.handle.take_message(subscription.msg_type, True):
            yield taken[0]


class _NeverDue(ReentrantCallbackGroup):
    def can_execute(self, entity: object) -> bool:
        return False


class Polled:
    def __init__(self, node: BaseNode, kind: Any, topic: str, profile: QoSProfile) -> None:
        self._delivered: deque[bytes] = deque(maxlen=profile.depth)
        self._subscription: Any = node.create_subscription(
            kind, topic, self._keep, profile, callback_group=_NeverDue(), raw=True
        )

    def _keep(self, data: bytes) -> None:
        """For the events executor, which heeds no callback group."""
        self._delivered.append(data)

    def take(self) -> Iterator[bytes]:
        """What came since the last call, as far as the profile's depth has kept it."""
        while self._delivered:
            yield self._delivered.popleft()
        yield from take_waiting(self._subscription)


class Latest(Generic[R]):
    """The last message of a topic at the last `poll`, decoded only when it is asked for."""

    def __init__(self, node: BaseNode, topic: Topic[R]) -> None:
        self._node, self._topic = node, topic
        self._data: bytes | None = None
        self._record: R | None = None
        self._came = 0
        profile = qos(topic, sending=False)
        profile.depth = 1
        self._polled = Polled(node, message_class(topic), topic.name, profile)

    def poll(self) -> None:
        for data in self._polled.take():
            self._data, self._came = data, self._node.now()

    def get(self) -> R | None:
        if self._data is not None:
            message = deserialize_message(self._data, message_class(self._topic))
            self._data, self._record = None, to_record(message, self._topic.record)
        return self._record

    def younger_than(self, seconds: float) -> bool:
        """By arrival, since a bag's stamps may be of another day. False once a bag has looped."""
        return 0 <= self._node.now() - self._came < seconds * NANOSECONDS

    def forget_before(self, stamp: int) -> None:
        if (record := self.get()) and record.stamp < stamp:
            self._record = None

    def forget_after(self, stamp: int) -> None:
        if (record := self.get()) and record.stamp > stamp:
            self._record = None
