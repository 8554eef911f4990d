"""Topics and records as a bag holds them. It needs no ROS."""

from types import SimpleNamespace
from typing import Any

import numpy as np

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
    made: list[SimpleNamespace] = []

    def new(_: str) -> SimpleNamespace:
        made.append(SimpleNamespace(header=SimpleNamespace(stamp=SimpleNamespace(), frame_id="")))
        return made[-1]

    message = to_message(record, new)
    for part in made:
        for key, value in vars(part).items():
            # rosbags takes numbers only as arrays. The one array of integers is `Belief.states`.
            if isinstance(value, list) and all(isinstance(each, int | float) for each in value):
                setattr(part, key, np.array(value, np.uint16 if key == "states" else float))
    return bytes(own_types().serialize_cdr(message, topic.type_name))
