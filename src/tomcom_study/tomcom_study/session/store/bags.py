"""Writing a recording without ROS."""

from collections.abc import Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from tomcom_ros.core import topics
from tomcom_ros.core.records import Stamped
from tomcom_ros.core.topics import Topic
from tomcom_study.recording.bag_writer import BagWriter, Channel, own_files
from tomcom_study.recording.serializing import channel, serialized

Message = tuple[Topic[Any], Stamped]


def _name(topic: Topic[Any]) -> str:
    return f"{topics.NAMESPACE}/{topic.name}"


@cache
def _channel(topic: Topic[Any]) -> Channel:
    return channel(_name(topic), topic.type_name, topic.delivery)


def write_bag(
    folder: Path, messages: Sequence[Message], *, ahead: int = 0, cut: bool = False
) -> None:
    """Add to the bag in a folder, or make it. `ahead` is as in `BagWriter.write`."""
    # An older bag may define other topics otherwise, and tools take one definition for each type.
    wanted = dict.fromkeys(topic for topic, _ in messages) if own_files(folder) else topics.ALL
    with closing(BagWriter(folder, list(map(_channel, wanted)))) as bag:
        for topic, record in messages:
            bag.write(_name(topic), record.stamp - ahead, serialized(topic, record), ahead)
        if cut:
            bag.mark_as_cut()
