"""A rosbag2's metadata.yaml. `rosbags` reads and writes only that of a whole, closed bag."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from rosbags.interfaces import (
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2.metadata import dump_qos_v8, parse_qos

from tomcom_ros.core.topics import Delivery

METADATA = "metadata.yaml"

Topics = dict[str, tuple[str, dict[str, str]]]  # each one's type, and its MCAP channel's metadata


@dataclass
class FileExtent:
    name: str
    first: int = 0  # the log times of its first and last message
    last: int = 0
    counts: Counter[str] = field(default_factory=Counter)


def read_metadata(folder: Path) -> tuple[list[Path], Counter[tuple[str, str]]]:
    """Its files, and the count of each topic and type. A killed recorder leaves none, or stale."""
    with suppress(OSError, ValueError, yaml.YAMLError, KeyError, TypeError):
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        about = yaml.load((folder / METADATA).read_bytes(), loader)["rosbag2_bagfile_information"]
        counts: Counter[tuple[str, str]] = Counter()
        for each in about["topics_with_message_count"]:
            topic = each["topic_metadata"]
            counts[topic["name"], topic["type"]] += int(each["message_count"])
        return list(map(Path, about["relative_file_paths"])), counts
    return [], Counter()


def metadata_text(files: Sequence[FileExtent], topics: Topics) -> str:
    """Version 8 is the last that Humble parses. JSON is YAML too, and far quicker to write."""
    # Until its first message, a file is too short for rosbag2.
    files = [each for each in files if each.counts.total()] or files[-1:]
    information = {
        "version": 8,
        "storage_identifier": "mcap",
        **_extent(files),
        "topics_with_message_count": [
            {
                "topic_metadata": {
                    "name": topic,
                    "type": type_name,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": _in_numbers(about.get("offered_qos_profiles", "")),
                    "type_description_hash": about.get("topic_type_hash", ""),
                },
                "message_count": sum(each.counts[topic] for each in files),
            }
            for topic, (type_name, about) in topics.items()
        ],
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": [each.name for each in files],
        "files": [{"path": each.name, **_extent([each])} for each in files],
        "custom_data": {},
        "ros_distro": os.environ.get("ROS_DISTRO", "jazzy"),
    }
    return json.dumps({"rosbag2_bagfile_information": information}, indent=2) + "\n"


def _extent(files: Sequence[FileExtent]) -> dict[str, Any]:
    return {
        "starting_time": {"nanoseconds_since_epoch": files[0].first},
        "duration": {"nanoseconds": files[-1].last - files[0].first},
        "message_count": sum(each.counts.total() for each in files),
    }


@cache
def offered_qos(delivery: Delivery) -> str:
    latched, default = delivery in (Delivery.LATCHED, Delivery.HISTORY), QosTime(0, 0)
    reliable = delivery is not Delivery.STREAM
    profile = Qos(
        history=QosHistory.KEEP_LAST,
        depth=1 if latched else 200,
        reliability=QosReliability.RELIABLE if reliable else QosReliability.BEST_EFFORT,
        durability=QosDurability.TRANSIENT_LOCAL if latched else QosDurability.VOLATILE,
        deadline=default,
        lifespan=default,
        liveliness=QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=default,
        avoid_ros_namespace_conventions=False,
    )
    return dump_qos_v8([profile])


@cache
def _in_numbers(profiles: str) -> str:
    """QoS profiles with numbers for their policies, since Humble cannot read names."""
    return dump_qos_v8(parse_qos(profiles))
