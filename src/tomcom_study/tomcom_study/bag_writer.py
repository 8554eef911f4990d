"""Writing a rosbag2: one MCAP file and its metadata.yaml."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from tomcom_ros.topics import Delivery
from tomcom_study.mcap_writer import McapWriter

FILE_NAME = "recording_0.mcap"
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)  # PyYAML may be built without libyaml


@dataclass(frozen=True)
class Channel:
    topic: str
    type_name: str
    definition: str  # with those of the types that it uses, so that the bag needs no tomcom
    type_hash: str
    delivery: Delivery


class BagWriter:
    """Opens a new bag, or goes on with the one that an earlier recorder left in the folder."""

    def __init__(self, folder: Path, channels: Sequence[Channel]) -> None:
        self._folder = folder
        self._channels = channels
        self._file = McapWriter(folder / FILE_NAME)
        self._ids = {channel.topic: self._register(channel) for channel in channels}
        self._write_metadata()

    def _register(self, channel: Channel) -> int:
        about = {"offered_qos_profiles": yaml.dump([_qos(channel.delivery)], Dumper=_DUMPER)}
        return self._file.channel(channel.topic, channel.type_name, channel.definition, about)

    def count(self, topic: str) -> int:
        """The messages so far, with those of earlier recorders."""
        contents = self._file.contents
        return sum(contents.counts[c.id] for c in contents.channels.values() if c.topic == topic)

    def write(self, topic: str, time: int, data: bytes) -> None:
        self._file.write(self._ids[topic], time, data)

    def close(self) -> None:
        self._file.close()
        self._write_metadata()

    def _write_metadata(self) -> None:
        contents = self._file.contents

        def extent() -> dict[str, Any]:
            return {
                "starting_time": {"nanoseconds_since_epoch": contents.first},
                "duration": {"nanoseconds": contents.last - contents.first},
                "message_count": contents.counts.total(),
            }

        topics = [
            {
                "topic_metadata": {
                    "name": channel.topic,
                    "type": channel.type_name,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": [_qos(channel.delivery)],
                    "type_description_hash": channel.type_hash,
                },
                "message_count": self.count(channel.topic),
            }
            for channel in self._channels
        ]
        information = {
            "version": 9,
            "storage_identifier": "mcap",
            **extent(),
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [FILE_NAME],
            "files": [{"path": FILE_NAME, **extent()}],
            "custom_data": None,
            "ros_distro": "jazzy",
        }
        partial = self._folder / "metadata.partial"
        partial.write_text(
            yaml.dump({"rosbag2_bagfile_information": information}, Dumper=_DUMPER, sort_keys=False)
        )
        partial.replace(self._folder / "metadata.yaml")


def _qos(delivery: Delivery) -> dict[str, Any]:
    return {
        "history": "keep_last",
        "depth": 1 if delivery is Delivery.LATCHED else 200,
        "reliability": "best_effort" if delivery is Delivery.STREAM else "reliable",
        "durability": "transient_local" if delivery is Delivery.LATCHED else "volatile",
        **{key: {"sec": 0, "nsec": 0} for key in ("deadline", "lifespan")},
        "liveliness": "automatic",
        "liveliness_lease_duration": {"sec": 0, "nsec": 0},
        "avoid_ros_namespace_conventions": False,
    }
