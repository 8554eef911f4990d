"""Writing a recording without ROS."""

from collections.abc import Iterable
from contextlib import closing
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import to_message
from tomcom_ros.core.records import Stamped
from tomcom_ros.core.topics import Topic
from tomcom_study.recording.bag_writer import BagWriter, Channel
from tomcom_study.recording.reader import own_types

Message = tuple[Topic[Any], Stamped]


def _name(topic: Topic[Any]) -> str:
    return f"{topics.NAMESPACE}/{topic.name}"


@cache
def _channel(topic: Topic[Any]) -> Channel:
    store, kind = own_types(), topic.type_name
    definition, _ = store.generate_msgdef(kind, ros_version=2)
    return Channel(_name(topic), kind, definition, store.hash_rihs01(kind), topic.delivery)


def _serialized(topic: Topic[Any], record: Stamped) -> bytes:
    made: list[SimpleNamespace] = []

    def new(_: str) -> SimpleNamespace:
        made.append(SimpleNamespace(header=SimpleNamespace(stamp=SimpleNamespace(), frame_id="")))
        return made[-1]

    message = to_message(record, new)
    for part in made:
        for key, value in vars(part).items():
            # rosbags takes numbers only as arrays.
            if isinstance(value, list) and all(isinstance(each, float) for each in value):
                setattr(part, key, np.array(value, float))
    return bytes(own_types().serialize_cdr(message, topic.type_name))


def write_bag(
    folder: Path, messages: Iterable[Message], *, ahead: int = 0, cut: bool = False
) -> None:
    """Add to the bag in a folder, or make it. `ahead` is as in `BagWriter.write`."""
    with closing(BagWriter(folder, list(map(_channel, topics.ALL)))) as bag:
        for topic, record in messages:
            bag.write(_name(topic), record.stamp - ahead, _serialized(topic, record), ahead)
        if cut:
            bag.mark_as_cut()
