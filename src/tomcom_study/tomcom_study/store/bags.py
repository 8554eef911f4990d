"""Writing a recording without ROS, and repairing one that was cut off."""

import shutil
import struct
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from mcap.writer import MCAP0_MAGIC as MAGIC
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from tomcom_ros import topics
from tomcom_ros.conversion import to_message
from tomcom_ros.errors import InputError
from tomcom_ros.journal import Journal
from tomcom_ros.records import Stamped
from tomcom_ros.topics import Delivery, Topic
from tomcom_study.bag_writer import FILE_NAME, BagWriter, Channel
from tomcom_study.mcap_reader import read_contents
from tomcom_study.recording import Recording, own_types

ORIGINALS = "cut-off"
RECORD_HEAD = struct.Struct("<BQ")  # opcode and length
# A bag may lack the last of these, which are journalled before they are published.
JOURNALLED: tuple[Topic[Any], ...] = (
    topics.RUN,
    topics.PAUSE,
    topics.STEPS,
    topics.EVIDENCE,
    topics.DECISIONS,
    topics.HINTS_SHOWN,
    topics.ANSWERS,
)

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


def write_bag(folder: Path, messages: Iterable[Message], kept: Iterable[Channel] = ()) -> None:
    """Add to the bag in a folder, or make it. `kept` are the channels of one that is there."""
    channels = {each.topic: each for each in (*kept, *map(_channel, topics.ALL))}
    bag = BagWriter(folder, list(channels.values()))
    for topic, record in messages:
        bag.write(_name(topic), record.stamp, _serialized(topic, record))
    bag.close()


def is_cut_off(folder: Path) -> bool:
    file = folder / FILE_NAME
    if not file.is_file():
        return False
    with file.open("rb") as bag:
        bag.seek(max(len(MAGIC), file.stat().st_size - len(MAGIC)))
        return bag.read() != MAGIC


def repair(folder: Path, out: Path) -> int:
    """Make a whole bag in `out`, and only read `folder`. Gives how many came from journals."""
    if not (folder / FILE_NAME).is_file():
        raise InputError(f"{folder}: there is no {FILE_NAME}. Name a tomcom recording's folder.")
    _copy_whole_records(folder / FILE_NAME, out / FILE_NAME)
    recording = Recording(out / FILE_NAME)
    missing: list[Message] = []
    for topic in JOURNALLED:
        recorded = set(map(_identity, recording.read(topic)))
        journalled = Journal(folder, topic).read_new()
        missing += [(topic, each) for each in journalled if _identity(each) not in recorded]
    write_bag(out, sorted(missing, key=lambda each: each[1].stamp), channels_of(out / FILE_NAME))
    return len(missing)


def _identity(record: Stamped) -> tuple[object, ...]:
    return record.stamp, *(getattr(record, name, None) for name in ("number", "step", "id"))


def keep_original(folder: Path) -> None:
    """Keep a cut-off bag as it is under `cut-off/`, before a recorder goes on with a copy of it."""
    if not is_cut_off(folder):
        return
    file, kept = folder / FILE_NAME, folder / ORIGINALS
    kept.mkdir(exist_ok=True)
    if not any(file.samefile(each) for each in kept.iterdir()):
        original = kept / f"{len(list(kept.iterdir())) + 1}.mcap"
        try:
            original.hardlink_to(file)
        except OSError:  # not every file system has links
            shutil.copy2(file, original)
    _copy_whole_records(file, partial := folder / "whole.partial")
    partial.replace(file)


def _copy_whole_records(source: Path, target: Path) -> None:
    """A crash leaves half a record at the end, and a power cut may leave zeros, also midway."""
    data = source.read_bytes()
    if not MAGIC.startswith(data[: len(MAGIC)].rstrip(b"\0")):
        raise InputError(f"{source}: this is no MCAP file. Check the path.")
    end = len(data) if data[len(MAGIC) :].endswith(MAGIC) else len(MAGIC)
    written = len(data.rstrip(b"\0")) if data.endswith(bytes(512)) else len(data)
    while end + RECORD_HEAD.size <= written:
        opcode, length = RECORD_HEAD.unpack_from(data, end)
        if not opcode or end + RECORD_HEAD.size + length > written:
            break
        end += RECORD_HEAD.size + length
    target.write_bytes(MAGIC + data[len(MAGIC) : end])


def channels_of(file: Path) -> list[Channel]:
    known = {_name(topic): topic.delivery for topic in topics.ALL}
    channels, contents = [], read_contents(file)
    for name, about in {each.topic: each for each in contents.channels.values()}.items():
        schema = contents.schemas[about.schema_id]
        store, definition = get_typestore(Stores.EMPTY), schema.data.decode()
        store.register(get_types_from_msg(definition, schema.name))
        streamed = "best_effort" in about.metadata.get("offered_qos_profiles", "")
        delivery = known.get(name, Delivery.STREAM if streamed else Delivery.EVENT)
        channels.append(
            Channel(name, schema.name, definition, store.hash_rihs01(schema.name), delivery)
        )
    return channels
