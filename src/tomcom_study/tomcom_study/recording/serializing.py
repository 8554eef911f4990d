"""A record as the bytes of its message."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from rosbags.typesys.store import Typestore

from tomcom_ros.core.conversion import to_message
from tomcom_ros.core.records import Stamped
from tomcom_ros.core.topics import Topic


def serialized(store: Typestore, topic: Topic[Any], record: Stamped) -> bytes:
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
    return bytes(store.serialize_cdr(message, topic.type_name))
