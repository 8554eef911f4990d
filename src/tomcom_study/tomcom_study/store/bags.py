"""Writing a recording without ROS, and repairing one that was cut off."""

import filecmp
import shutil
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from heapq import merge
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from tomcom_ros import topics
from tomcom_ros.conversion import to_message
from tomcom_ros.errors import InputError
from tomcom_ros.journal import Journal
from tomcom_ros.records import Stamped
from tomcom_ros.topics import Topic
from tomcom_study.bag_writer import FILE_NAME, BagWriter, Channel, own_files
from tomcom_study.mcap_reader import McapReader
from tomcom_study.mcap_writer import close_cut_file
from tomcom_study.recording import JOURNALLED, Recording, identity, own_types

ORIGINALS = "cut-off"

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


def repair(folder: Path, out: Path) -> int:
    """Make a closed bag in `out`, and only read `folder`. Gives how many came from journals."""
    bag = Recording(folder).bag
    if bag.files and not own_files(folder):
        raise InputError(f"{folder}: there is no {FILE_NAME}. Name a tomcom recording's folder.")
    for file in own_files(folder):
        close_cut_file(Path(shutil.copyfile(file, out / file.name)))
    copy = Recording(out, mended=False) if own_files(out) else None

    def lacking(topic: Topic[Any]) -> list[Message]:
        recorded = set(map(identity, copy.read(topic) if copy else ()))
        journalled = Journal(folder, topic).read_new()
        return [(topic, each) for each in journalled if identity(each) not in recorded]

    # Unlike a sort, this keeps each topic's order where the clock was set back.
    missing = list(merge(*map(lacking, JOURNALLED), key=lambda each: each[1].stamp))
    write_bag(out, missing, ahead=copy.bag.ahead if copy else 0, cut=bag.cut)
    return len(missing)


def keep_original(folder: Path) -> None:
    """Copy a cut-off file to `cut-off/`, before a recorder closes it and goes on with the bag."""
    for file in own_files(folder):
        if McapReader(file).closed:
            continue
        (kept := folder / ORIGINALS).mkdir(exist_ok=True)
        if not any(filecmp.cmp(file, each, shallow=False) for each in kept.iterdir()):
            shutil.copy2(file, kept / f"{len(list(kept.iterdir())) + 1}.mcap")
