"""Reading a recording, tomcom's own or that of `ros2 bag record`. It needs no ROS."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, get_args, get_origin

from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS, T, to_record
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import (
    RECORDING_FORMAT,
    AspectBelief,
    Belief,
    Cause,
    Decision,
    Evidence,
    Hint,
    Run,
    Speech,
    Stamped,
    Step,
)
from tomcom_ros.core.topics import R, Topic
from tomcom_study.recording.bag_reader import Bag, Key, Stored
from tomcom_study.recording.steady_time import SteadyTime, as_inferred, as_noted

# These are journalled before they are published, so a bag may lack some that the run's folder has.
NUMBERED: dict[Topic[Any], str] = {  # each with the field that counts its records
    topics.STEPS: "step",
    topics.EVIDENCE: "number",
    topics.DECISIONS: "number",
    topics.USED_BELIEF: "number",
}
JOURNALLED: tuple[Topic[Any], ...] = (
    topics.RUN,
    topics.PAUSE,
    *NUMBERED,
    topics.HINTS_SHOWN,
    topics.ANSWERS,
    topics.ATTEMPTS,
    topics.OUTCOMES,
    topics.BLANK,
    topics.SPEECH,
)

# How many fields they once had.
_FIRST_FIELDS: dict[type, int] = {
    AspectBelief: 5,
    Belief: 4,
    Cause: 9,
    Decision: 12,
    Evidence: 17,
    Hint: 10,
    Step: 9,
}
_WIRE_TYPES = {bool: "bool", int: "uint32", float: "float64", str: "string"}
_NARROW_INTS = {"button": "uint8"}
_NARROW_INTS |= dict.fromkeys(("format", "states", "aspects", "values"), "uint16")
_NARROW_INTS |= dict.fromkeys(("reaction", "activity", "value"), "int8")


@dataclass(frozen=True)
class Format:
    """The fields of `Run` that never change, so that a newer format gets a clear error."""

    format: int
    version: str


@cache
def embedded_types(name: str, definition: str) -> Typestore:
    store = get_typestore(Stores.EMPTY)
    store.register(get_types_from_msg(definition, name))
    return store


@cache
def own_types(shortest: bool = False) -> Typestore:
    """For the bags that tomcom writes, and those without definitions, as sqlite3 ones before Iron.

    It needs no .msg file, so a record's fields must be in the order of its message's.
    With `shortest`, messages end after their `_FIRST_FIELDS`, as earlier versions wrote them.
    """
    store = get_typestore(Stores.ROS2_JAZZY)

    def register(record: Any) -> str:
        lines = []
        for field in fields(record)[: _FIRST_FIELDS.get(record) if shortest else None]:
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
    """A rosbag2 folder, or one file of it, as it is when first read. No message is kept in memory.

    `namespace` chooses among several in one bag. Unless `mended` is off, what the bag lacks comes
    from the folder's journals, repeats are dropped, and steps of the clock are taken out of stamps.
    """

    def __init__(self, path: Path, namespace: str | None = None, *, mended: bool = True) -> None:
        self.path = path
        self.bag = Bag(path)
        self._wanted = None if namespace is None else f"/{namespace.strip('/')}".rstrip("/")
        self._mended = mended
        self._restored: dict[Topic[Any], list[Any]] = {}

    def _namespaces(self, *among: Topic[Any]) -> set[str]:
        """The namespaces with messages on these topics, or else those with the bare topics."""

        def of(keys: Iterable[Key]) -> set[str]:
            return {
                name.removesuffix(f"/{topic.name}")
                for name, type_name in keys
                for topic in among
                if name.endswith(f"/{topic.name}") and type_name == topic.type_name
            }

        return of(self.bag.counts) or of(self.bag.keys)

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

    def key(self, topic: Topic[Any]) -> Key:
        return f"{self._namespace}/{topic.name}", topic.type_name

    def has(self, topic: Topic[Any]) -> bool:
        """Whether the topic was recorded, so that no message on it means that none was sent."""
        return self.key(topic) in self.bag.keys or bool(self.restored(topic))

    def read(self, topic: Topic[R]) -> Iterator[R]:
        return (record for _, record in self.read_timed(topic))

    def read_timed(self, topic: Topic[R]) -> Iterator[tuple[int, R]]:
        """Each record of a topic, paired with the time at which the recorder received it."""
        yield from self.time.mended(self._whole(topic))

    def read_as_stamped(self, topic: Topic[R]) -> Iterator[R]:
        """The records with their original stamps, which include any step of the clock."""
        return (record for _, record in self._whole(topic))

    @cached_property
    def time(self) -> SteadyTime:
        noted = as_noted(self.bag.arrivals() if self._mended else ())
        if noted.steps or not self._mended:
            return noted
        idle = Parameters().idle_seconds
        for run in self.read_as_stamped(topics.RUN):
            with suppress(InputError):
                idle = recorded_parameters(run, self.path).idle_seconds

        def gaze() -> Iterator[int]:
            return (each.stamp for each in self.read_as_stamped(topics.GAZE))

        pauses = list(self.read_as_stamped(topics.PAUSE))
        evidence = (pair for pair in self._whole(topics.EVIDENCE) if not pair[1].glance)
        waited = {each.step for each in self.read_as_stamped(topics.ATTEMPTS)}
        return as_inferred(evidence, pauses, round(idle * NANOSECONDS), gaze, waited)

    def _stored(self, topic: Topic[R]) -> Iterator[tuple[Stored, R]]:
        for file, each in self.bag.messages(self.key(topics.RUN)):
            check_format(decoded(file, each, topics.RUN, Format), self.path)
        counter, latest = NUMBERED.get(topic) if self._mended else None, -1
        for file, each in self.bag.messages(self.key(topic)):
            record = decoded(file, each, topic, topic.record)
            if counter:
                if getattr(record, counter) <= latest:
                    continue  # files may overlap, as when a cloud drive has added a copy of one
                latest = getattr(record, counter)
            yield each, record

    def _whole(self, topic: Topic[R]) -> Iterator[tuple[Stored | None, R]]:
        if not (restored := self.restored(topic)):
            yield from self._stored(topic)
            return
        place = {identity(each): i for i, each in enumerate(self.journal(topic))}
        both = [*self._stored(topic), *((None, each) for each in restored)]
        yield from sorted(both, key=lambda pair: place.get(identity(pair[1]), len(place)))

    def restored(self, topic: Topic[R]) -> list[R]:
        """The records that only the folder's journal has."""
        if topic not in self._restored:
            missing = []
            if self._mended and topic in JOURNALLED and self._may_lack(topic):
                stored = {identity(each) for _, each in self._stored(topic)}
                missing = [each for each in self.journal(topic) if identity(each) not in stored]
            self._restored[topic] = missing
        return self._restored[topic]

    def _may_lack(self, topic: Topic[Any]) -> bool:
        runs = self.journal(topics.RUN)
        if not runs or any(each.stamp != runs[0].stamp for _, each in self._stored(topics.RUN)):
            return False  # there is no journal, or it is of another run
        if topic in NUMBERED:  # which are long, and recorded once each
            with suppress(OSError), Journal(self.path, topic).path.open("rb") as journal:
                return sum(1 for _ in journal) > self.bag.counts[self.key(topic)]
        return True

    def journal(self, topic: Topic[R]) -> list[R]:
        """The records in the folder's journal. A damaged one must not make a bag unreadable."""
        with suppress(InputError, OSError):
            return Journal(self.path, topic).read_new()
        return []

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


def identity(record: Stamped) -> object:
    """What tells a journalled record from the others of its topic."""
    if isinstance(record, Speech):
        return record.id, record.phase
    names = "number", "id", "offer", "step"
    return next((getattr(record, name) for name in names if hasattr(record, name)), record)


def decoded(file: Path, stored: Stored, topic: Topic[Any], record: type[T]) -> T:
    """With the bag's own definition, so a field that was added since takes its default."""
    name, definition = topic.type_name, stored.definition
    try:
        if definition:
            return to_record(_as_ros_reads(stored.cdr(), name, definition), record)
        if topic.record in _FIRST_FIELDS:
            with suppress(SerdeError):  # raised if it is longer
                return to_record(own_types(True).deserialize_cdr(stored.cdr(), name), record)
        return to_record(own_types().deserialize_cdr(stored.cdr(), name), record)
    except Exception as error:  # generated code, which may raise anything
        raise InputError(
            f"{file}: a message on the topic '{topic.name}' is damaged. Restore the file."
        ) from error


def _as_ros_reads(data: bytes, name: str, definition: str) -> Any:
    """Bytes past the end are ignored. A script's `serialize_message` leaves some, with Fast DDS."""
    store = embedded_types(name, definition)
    kind = store.get_msgdef(name)
    read = {b"\0\0": kind.deserialize_cdr_be, b"\0\1": kind.deserialize_cdr_le}[data[:2]]
    return read(data[4:], 0, kind.cls, store)[0]


def check_format(run: Run | Format, place: object) -> None:
    if run.format > RECORDING_FORMAT:
        raise InputError(
            f"{place}: tomcom {run.version} wrote this in recording format {run.format}, "
            f"and this one reads up to {RECORDING_FORMAT}. Upgrade tomcom."
        )


def recorded_parameters(run: Run, place: object) -> Parameters:
    """The run's parameters. One that tomcom has gained since takes its default."""
    try:
        values = dict(json.loads(run.parameters))
    except (ValueError, TypeError):
        raise InputError(f"{place}: its parameters are damaged. Restore the file.") from None
    if unknown := values.keys() - Parameters.model_fields.keys():
        raise InputError(
            f"{place}: tomcom {run.version} recorded the parameter '{min(unknown)}', "
            "which this one does not have. Upgrade tomcom."
        )
    return Parameters().changed({"caution": 0} | values)  # a run that names none had no margin
