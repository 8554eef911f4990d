"""Topics and records as a bag holds them. It needs no ROS."""

from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype

from tomcom_ros.core.conversion import to_message
from tomcom_ros.core.records import Stamped
from tomcom_ros.core.topics import Delivery, Topic
from tomcom_study.recording.bag_writer import Channel
from tomcom_study.recording.reader import own_types


def channel(name: str, type_name: str, delivery: Delivery) -> Channel:
    store = own_types()
    definition, _ = store.generate_msgdef(type_name, ros_version=2)
    return Channel(name, type_name, definition, store.hash_rihs01(type_name), delivery)


def serialized(topic: Topic[Any], record: Stamped) -> bytes:
    """rclpy's own serializer may pad a message with an empty array beyond what rosbags reads."""
    made: list[tuple[str, SimpleNamespace]] = []

    def new(name: str) -> SimpleNamespace:
        part = SimpleNamespace(header=SimpleNamespace(stamp=SimpleNamespace(), frame_id=""))
        made.append((name, part))
        return part

    message = to_message(record, new)
    for name, part in made:
        for key, dtype in _arrays(name).items():
            setattr(part, key, np.array(getattr(part, key), dtype))
    return bytes(own_types().serialize_cdr(message, topic.type_name))


@cache
def _arrays(name: str) -> dict[str, str]:
    """The message's lists of numbers, with their types. rosbags takes them only as arrays."""
    fields: Any = own_types().fielddefs[f"tomcom_msgs/msg/{name}"][1]
    lists = (Nodetype.SEQUENCE, Nodetype.ARRAY)
    items = {key: details[0] for key, (kind, details) in fields if kind in lists}
    bases = {key: details[0] for key, (kind, details) in items.items() if kind == Nodetype.BASE}
    return {key: base for key, base in bases.items() if base != "string"}
