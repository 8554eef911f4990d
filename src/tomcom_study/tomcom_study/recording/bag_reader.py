"""The serialized messages of a rosbag2, however it is stored, split and compressed.

`rosbags` reads only a bag that was closed, and sorts it by a clock that may have been set. Here
messages come in the order in which they arrived, and no file is changed.
"""

import os
import re
import shutil
import sqlite3
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple
from unicodedata import normalize

from zstandard import ZstdDecompressor, ZstdError

from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError, os_errors
from tomcom_ros.core.journal import Journal
from tomcom_study.recording.bag_metadata import read_metadata
from tomcom_study.recording.mcap_reader import McapReader

SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")
LIBRARY = "tomcom"  # in the header of its MCAP files
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # CDR begins with a zero
# The types that come with steps and idle ticks. All others come at the rate of a sensor.
EVENT_TYPES = {each.type_name for each in topics.ALL if each.delivery is not topics.Delivery.STREAM}

Key = tuple[str, str]  # a topic's full name, and that of its type
Wanted = Callable[[str], bool]  # takes the name of a message type


class Stored(NamedTuple):
    definition: str  # empty if the bag has none in the syntax of .msg files
    time: int
    data: bytes
    ahead: int = 0  # how far the computer's clock had been set, if tomcom recorded it
    place: int | None = None  # its position among the events of all topics

    def cdr(self) -> bytes:
        if self.data.startswith(ZSTD_MAGIC):
            return ZstdDecompressor().decompressobj().decompress(self.data)
        return self.data


class _File:
    """`keys` and `cut` are known once its messages have been read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.keys: set[Key] = set()  # also of topics on which nothing came
        self.cut = False

    def messages(self, wanted: Wanted) -> Iterator[tuple[Key, Stored]]:
        raise NotImplementedError

    def _unpacked(self) -> Path:
        """An uncompressed temporary copy, which is deleted with this object."""
        plain = Path(mkdtemp(), "bag")
        weakref.finalize(self, shutil.rmtree, plain.parent, ignore_errors=True)
        try:
            with os_errors(self.path), self.path.open("rb") as source, plain.open("wb") as target:
                packed = self.path.suffix.lower() == ".zstd"
                (ZstdDecompressor().copy_stream if packed else shutil.copyfileobj)(source, target)
        except ZstdError:
            raise InputError(f"{self.path}: this is damaged. Restore the file.") from None
        return plain


class McapFile(_File):
    @cached_property
    def _reader(self) -> McapReader:
        packed = self.path.suffix.lower() == ".zstd"
        return McapReader(self._unpacked() if packed else self.path, self.path)

    def messages(self, wanted: Wanted) -> Iterator[tuple[Key, Stored]]:
        reader, definitions = self._reader, dict[int, str]()
        for kind, channel, each in reader.messages(wanted):
            if kind.id not in definitions:
                text = kind.data if kind.encoding == "ros2msg" else b""
                definitions[kind.id] = text.decode(errors="replace")
            ahead = each.publish_time - each.log_time if reader.library == LIBRARY else 0
            stored = Stored(definitions[kind.id], each.log_time, each.data, ahead)
            yield (channel.topic, kind.name), stored
        typed = (each for each in reader.channels.values() if each.schema_id)
        self.keys = {(each.topic, reader.schemas[each.schema_id].name) for each in typed}
        self.cut = reader.cut


class SqliteFile(_File):
    @cached_property
    def _uri(self) -> str:
        """The URI to open: of a copy if the file is compressed or cut, or has a log to merge."""
        logs = {end: Path(f"{self.path}{end}") for end in ("-wal", "-journal")}
        logs = {end: log for end, log in logs.items() if log.is_file() and log.stat().st_size}
        plain = self.path.suffix.lower() == ".db3" and self.path.is_file()
        if plain and not logs and not _broken_page(self.path):
            return _immutable_uri(self.path)
        copy = self._unpacked()
        self.cut = bool((broken := _broken_page(copy)) or logs)
        os.truncate(copy, copy.stat().st_size - broken)
        for end, log in logs.items():
            shutil.copyfile(log, f"{copy}{end}")
        return copy.as_uri()

    def messages(self, wanted: Wanted) -> Iterator[tuple[Key, Stored]]:
        with closing(sqlite3.connect(self._uri, uri=True)) as database:
            try:
                database.execute("PRAGMA writable_schema = ON")  # opens a file that is too short
                if not database.execute("SELECT name FROM sqlite_master").fetchone():
                    self.cut = True  # as a recorder leaves it that is killed at a split
                    return
                rows = database.execute("SELECT id, name, type FROM topics")
                keys = {number: (name, kind) for number, name, kind in rows}
            except sqlite3.Error:
                message = f"{self.path}: this is damaged, or no sqlite3 bag. Check the path."
                raise InputError(message) from None
            self.keys, definitions = set(keys.values()), dict[str, str]()
            with suppress(sqlite3.Error):  # bags have had definitions since Iron
                definitions.update(
                    database.execute(
                        "SELECT topic_type, encoded_message_definition FROM message_definitions "
                        "WHERE encoding = 'ros2msg'"
                    )
                )
            chosen = [number for number, (_, kind) in keys.items() if wanted(kind)]
            query = (
                "SELECT topic_id, timestamp, data FROM messages "
                f"WHERE topic_id IN ({', '.join('?' * len(chosen))}) ORDER BY id"
            )
            try:
                for number, time, data in database.execute(query, chosen):
                    yield keys[number], Stored(definitions.get(keys[number][1], ""), time, data)
            except sqlite3.Error:
                self.cut = True


def _immutable_uri(path: Path) -> str:
    return f"{path.absolute().as_uri()}?immutable=1"


def _broken_page(path: Path) -> int:
    """The bytes of a page that was cut. SQLite would make up its messages with zeros."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(_immutable_uri(path), uri=True)) as base:
        return path.stat().st_size % int(base.execute("PRAGMA page_size").fetchone()[0])
    return 0


class Bag:
    """A rosbag2 folder, or one file of it, as it is when first read.

    Its events are read once, into a temporary table, so that a pass over one topic is quick.
    """

    def __init__(self, path: Path) -> None:
        paths = bag_files(path) if path.is_dir() else [path]
        if not (paths or is_recording(path)):
            raise InputError(
                f"{path}: there is no MCAP file here, and no sqlite3 file. "
                "Name a recording's folder."
            )
        self.files = [
            SqliteFile(p) if _plain_name(p).endswith(".db3") else McapFile(p) for p in paths
        ]
        names, self._listed_counts = read_metadata(path if path.is_dir() else path.parent)
        listed = list(filter(is_bag_file, names))
        # An SQLite file does not show whether it was closed, but only then is metadata written.
        self._unclosed = not paths or (isinstance(self.files[-1], SqliteFile) and not listed)
        found = set(map(_plain_name, paths))
        if not found & set(map(_plain_name, listed)):  # it was renamed, or another bag is described
            listed, self._listed_counts = [], Counter()
        self.missing = [each.name for each in listed if _plain_name(each) not in found]
        self._definitions: dict[str, int] = {}
        self._counts: Counter[Key] = Counter()

    @cached_property
    def _events(self) -> sqlite3.Connection:
        def rows() -> Iterator[tuple[object, ...]]:
            for number, file in enumerate(self.files):
                for key, each in file.messages(EVENT_TYPES.__contains__):
                    self._counts[key] += 1
                    kind = self._definitions.setdefault(each.definition, len(self._definitions))
                    yield *key, number, kind, each.time, each.data, each.ahead

        self._counts.clear()
        table = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, table.close)
        with table:
            table.execute("CREATE TABLE events (topic, type, file, definition, time, data, ahead)")
            table.execute("CREATE INDEX by_topic ON events (topic, type)")
            table.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", rows())
        return table

    @property
    def counts(self) -> Counter[Key]:
        """The messages on each topic of events."""
        return self._counts if self._events else Counter()

    @property
    def keys(self) -> set[Key]:
        """Of every topic that was recorded, even if nothing came on it."""
        return set(self.counts).union(*(file.keys for file in self.files))

    @property
    def cut(self) -> bool:
        """Whether it was not closed, or holds less than its metadata says."""
        events = (key for key in self._listed_counts if key[1] in EVENT_TYPES)
        short = any(
            self.counts[key] < self._listed_counts[key] for key in events if key in self.keys
        )
        return bool((self.keys and short) or self.missing or self._unclosed or self.files[-1].cut)

    def messages(self, key: Key) -> Iterator[tuple[Path, Stored]]:
        """The messages of one topic, each with the path of its file."""
        if key[1] not in EVENT_TYPES:
            for file in self.files:
                of_type = file.messages(key[1].__eq__)
                yield from ((file.path, each) for found, each in of_type if found == key)
            return
        query = "SELECT file, definition, time, data, ahead, rowid FROM events"
        rows = self._events.execute(f"{query} WHERE topic = ? AND type = ? ORDER BY rowid", key)
        definitions = list(self._definitions)
        for number, kind, *rest in rows:
            yield self.files[number].path, Stored(definitions[kind], *rest)

    @property
    def ahead(self) -> int:
        """How far the clock had been set at the last event, in nanoseconds."""
        last = self._events.execute("SELECT ahead FROM events ORDER BY rowid DESC").fetchone()
        return int(last[0]) if last else 0

    def arrivals(self) -> Iterator[tuple[int, int]]:
        """The `time` and `ahead` of every event."""
        return self._events.execute("SELECT time, ahead FROM events ORDER BY rowid")


def is_recording(path: Path) -> bool:
    """A bag, one of its files, or a run's folder in which only the journals are left."""
    if not path.is_dir():
        return is_bag_file(path)
    evidence = Journal(path, topics.EVIDENCE).path
    return bool(bag_files(path) or (evidence.is_file() and evidence.stat().st_size))


def is_bag_file(path: Path) -> bool:
    """macOS leaves a `._` file beside each that it copies to another system."""
    return path.name.lower().endswith(SUFFIXES) and not path.name.startswith("._")


def bag_files(folder: Path) -> list[Path]:
    """In order. Of a plain and a compressed twin the plain one counts: the other may be cut."""
    with os_errors(folder):
        found = sorted(filter(is_bag_file, folder.iterdir()), reverse=True)
    return in_order({_plain_name(path): path for path in found if not path.is_dir()}.values())


def in_order(paths: Iterable[Path]) -> list[Path]:
    """In natural order, in which `_10` follows `_9`."""
    return sorted(
        paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), _plain_name(path))
    )


def _plain_name(path: Path) -> str:
    """A file's name, whichever system has spelt it, and whether or not it is compressed."""
    return normalize("NFC", path.name).lower().removesuffix(".zstd")
