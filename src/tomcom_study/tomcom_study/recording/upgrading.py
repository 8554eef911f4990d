"""Giving an older recording today's message definitions, so that ROS nodes can decode it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from mcap.records import Channel, McapRecord, Message, Schema

from tomcom_ros.core import topics
from tomcom_ros.core.topics import Topic
from tomcom_study.recording.bag_reader import Stored
from tomcom_study.recording.bag_writer import HASH, rewrite_file
from tomcom_study.recording.mcap_reader import McapReader
from tomcom_study.recording.reader import decoded, embedded_types
from tomcom_study.recording.serializing import channel, serialized

_TOPICS = {topic.type_name: topic for topic in topics.ALL}  # any one of each type


def upgrade_file(path: Path) -> None:
    """Write each message that lacks fields anew, with their defaults. All else is copied."""
    reader = McapReader(path)
    index = reader.records(lambda _: False)
    if any(isinstance(each, Schema) and _outdated(each) for each in index):
        rewrite_file(path, reader, _upgraded(path, reader.in_file_order()))


def _outdated(schema: Schema) -> bool:
    """Fields are only ever added, so an older definition has fewer."""
    if schema.name not in _TOPICS:
        return False

    def count(definition: str) -> int:
        types = embedded_types(schema.name, definition).fielddefs.values()
        return sum(len(fields) for _, fields in types)

    stored, (today, _) = schema.data.decode(), _today(_TOPICS[schema.name])
    return stored != today and count(stored) < count(today)


@cache
def _today(topic: Topic[Any]) -> tuple[str, str]:
    """The definition of the topic's type, and its hash."""
    today = channel(topic.name, topic.type_name, topic.delivery)
    return today.definition, today.type_hash


def _upgraded(path: Path, records: Iterable[McapRecord]) -> Iterator[McapRecord]:
    schemas: dict[int, Schema] = {}  # the outdated ones, by their id
    channels: dict[int, Schema] = {}  # the same, by their channels' ids
    for each in records:
        if isinstance(each, Schema) and _outdated(each):
            schemas[each.id] = each
            definition, _ = _today(_TOPICS[each.name])
            yield replace(each, data=definition.encode())
        elif isinstance(each, Channel) and (old := schemas.get(each.schema_id)):
            channels[each.id] = old
            _, type_hash = _today(_TOPICS[old.name])
            yield replace(each, metadata=each.metadata | {HASH: type_hash})
        elif isinstance(each, Message) and (old := channels.get(each.channel_id)):
            topic, stored = _TOPICS[old.name], Stored(old.data.decode(), each.log_time, each.data)
            yield replace(each, data=serialized(topic, decoded(path, stored, topic, topic.record)))
        else:
            yield each
