"""Reading a recording, tomcom's own or that of `ros2 bag record`. It needs no ROS."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Any, get_args, get_origin

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from tomcom_ros import topics
from tomcom_ros.conversion import T, to_record
from tomcom_ros.errors import InputError
from tomcom_ros.parameters import Parameters
from tomcom_ros.records import RECORDING_FORMAT, Run
from tomcom_ros.topics import R, Topic
from tomcom_study.bag_reader import Key, Stored, bag_files

_WIRE_TYPES = {bool: "bool", int: "uint32", float: "float64", str: "string"}
_NARROW_INTS = {"format": "uint16", "button": "uint8"}
_NARROW_INTS |= dict.fromkeys(("reaction", "activity", "value"), "int8")


@dataclass(frozen=True)
class Format:
    """The fields of `Run` that no later format may change, so that each can be refused by name."""

    format: int
    version: str


@cache
def _embedded_types(name: str, definition: str) -> Typestore:
    store = get_typestore(Stores.EMPTY)
    store.register(get_types_from_msg(definition, name))
    return store


@cache
def own_types() -> Typestore:
    """For bags without definitions, as sqlite3 ones were before Iron. No .msg file is needed."""
    store = get_typestore(Stores.ROS2_JAZZY)

    def register(record: Any) -> str:
        lines = []
        for field in fields(record):
            many = get_origin(field.type) is tuple
            kind: Any = get_args(field.type)[0] if many else field.type
            wire = register(kind) if is_dataclass(kind) else _WIRE_TYPES[kind]
            wire = _NARROW_INTS.get(field.name, wire) if kind is int else wire
            line = f"{wire}{'[]' * many} {field.name}"
            lines.append("std_msgs/Header header" if field.name == "stamp" else line)
        store.register(get_types_from_msg("\n".join(lines), f"tomcom_msgs/msg/{record.__name__}"))
        return f"tomcom_msgs/{record.__name__}"

    for topic in topics.ALL:
        register(topic.record)
    return store


class Recording:
    """A rosbag2 folder, or one file of it, as it is when first read.

    No message is kept: each `read` goes through the files again. `namespace` chooses among
    several in one bag.
    """

    def __init__(self, path: Path, namespace: str | None = None) -> None:
        self.path = path
        self._files = bag_files(path)
        self._wanted = None if namespace is None else f"/{namespace.strip('/')}".rstrip("/")

    @cached_property
    def _counts(self) -> list[Counter[Key]]:
        """The messages in each file."""
        return [file.counts() for file in self._files]

    def _namespaces(self, *among: Topic[Any]) -> set[str]:
        return {
            name.removesuffix(f"/{topic.name}")
            for counts in self._counts
            for name, type_name in counts
            for topic in among
            if name.endswith(f"/{topic.name}") and type_name == topic.type_name
        }

    @cached_property
    def _namespace(self) -> str:
        # The replay node publishes neither of these two, so `replay/` is not taken for a run.
        found = self._namespaces(topics.RUN, topics.EVIDENCE) or {
            each for each in self._namespaces(*topics.ALL) if not each.endswith("/replay")
        }
        names = ", ".join(sorted(each or "/" for each in found))
        if self._wanted is not None:
            if found and self._wanted not in found:
                wanted = self._wanted or "/"
                raise InputError(f"{self.path}: there is no run in {wanted}. Choose from {names}.")
            return self._wanted
        if len(found) > 1:
            raise InputError(
                f"{self.path}: it holds runs in several namespaces ({names}). "
                "Choose one with `tomcom replay --namespace`."
            )
        return min(found, default="")

    def read(self, topic: Topic[R]) -> Iterator[R]:
        return (record for _, record in self.read_timed(topic))

    def read_timed(self, topic: Topic[R]) -> Iterator[tuple[int, R]]:
        """Each record of a topic, after the time at which the recorder received it."""
        for file, each in self._stored(topics.RUN):
            check_format(decoded(file, each, topics.RUN, Format), self.path)
        for file, each in self._stored(topic):
            yield each.time, decoded(file, each, topic, topic.record)

    def _stored(self, topic: Topic[Any]) -> Iterator[tuple[Path, Stored]]:
        key = f"{self._namespace}/{topic.name}", topic.type_name
        for file, counts in zip(self._files, self._counts, strict=True):
            for each in islice(file.messages(*key), counts[key]):
                yield file.path, each

    def run(self) -> Run:
        runs = list(dict.fromkeys(self.read(topics.RUN)))
        if not runs:
            raise InputError(
                f"{self.path}: the topic 'run' is missing. Name a tomcom recording, "
                "and the whole folder of one that is split."
            )
        if len(runs) > 1:
            raise InputError(
                f"{self.path}: it holds {len(runs)} runs, one after another. "
                "Use the bag in each run's own folder."
            )
        return runs[0]


def decoded(file: Path, stored: Stored, topic: Topic[Any], record: type[T]) -> T:
    """With the bag's own definition, so a field that was added since takes its default."""
    name, definition = topic.type_name, stored.definition
    try:
        store = _embedded_types(name, definition) if definition else own_types()
        return to_record(store.deserialize_cdr(stored.cdr(), name), record)
    except Exception as error:  # generated code, which may raise anything
        raise InputError(
            f"{file}: a message on the topic '{topic.name}' is damaged. Restore the file."
        ) from error


def check_format(run: Run | Format, place: object) -> None:
    if run.format > RECORDING_FORMAT:
        raise InputError(
            f"{place}: tomcom {run.version} wrote this in recording format {run.format}, "
            f"and this one reads up to {RECORDING_FORMAT}. Upgrade tomcom."
        )


def recorded_parameters(run: Run, place: object) -> Parameters:
    """One that was added since takes its default."""
    try:
        values = dict(json.loads(run.parameters))
    except (ValueError, TypeError):
        raise InputError(f"{place}: its parameters are damaged. Restore the file.") from None
    if unknown := values.keys() - Parameters.model_fields.keys():
        raise InputError(
            f"{place}: tomcom {run.version} recorded the parameter '{min(unknown)}', "
            "which this one does not have. Upgrade tomcom."
        )
    return Parameters().changed(values)
