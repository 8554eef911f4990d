"""Writing a rosbag2 that opens in Humble's and Jazzy's tools at any moment.

`rosbags.Writer` cannot go on with a bag, and describes it only when closing. So `mcap` writes
the files, one for each recorder, and metadata.yaml is rewritten at each flush.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mcap.reader import make_reader
from mcap.records import Channel as McapChannel
from mcap.records import Chunk, Header, McapRecord, Message, Schema
from mcap.writer import Writer

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import sync_folder
from tomcom_ros.core.topics import Delivery
from tomcom_ros.files.writing import write_atomically
from tomcom_study.recording.bag_metadata import (
    METADATA,
    FileExtent,
    Topics,
    metadata_text,
    offered_qos,
)
from tomcom_study.recording.bag_reader import EVENT_TYPES, LIBRARY, in_order
from tomcom_study.recording.mcap_reader import CUT_MARK, McapReader, explained

FILE_NAME = "recording_0.mcap"
CHUNK_SECONDS = 1
QOS, HASH = "offered_qos_profiles", "topic_type_hash"  # keys of a channel's metadata


@dataclass(frozen=True)
class Channel:
    topic: str
    type_name: str
    definition: str  # with those of the types that it uses, so that the bag needs no tomcom
    type_hash: str
    delivery: Delivery


class BagWriter:
    """Opens a new bag, or adds a file to the one that earlier recorders left in the folder.

    Events, gaze and the other sensors go into separate chunks, so that a reader of one kind can
    pass over the others.
    """

    def __init__(self, folder: Path, channels: Sequence[Channel]) -> None:
        self._folder = folder
        self._topics: Topics = {}
        self._waiting: defaultdict[int, list[tuple[int, int, bytes, int]]] = defaultdict(list)
        self._synced: dict[Path, int] = {}  # the size of each journal
        self._syncing: Future[None] | None = None
        self._failed = False
        with ExitStack() as stack:
            _lock(folder, stack)
            for path in own_files(folder):
                close_cut_file(path)
            earlier = own_files(folder)
            self._files = [self._earlier(path) for path in earlier]
            self.last_time = self._since = max((each.last for each in self._files), default=0)
            number = 1 + int(earlier[-1].stem.rpartition("_")[2]) if earlier else 0
            self._files.append(FileExtent(f"recording_{number}.mcap"))
            self._file = stack.enter_context((folder / self._files[-1].name).open("xb"))
            self._disk = stack.enter_context(ThreadPoolExecutor(1))
            self._writer = Writer(self._file)
            self._writer.start(profile="ros2", library=LIBRARY)
            self._places = {channel.topic: self._register(channel) for channel in channels}
            self._stack = stack.pop_all()

    def _earlier(self, path: Path) -> FileExtent:
        with explained(path), path.open("rb") as file:
            summary = make_reader(file).get_summary()
            if not (summary and (about := summary.statistics)):
                raise InputError(f"{path}: another program wrote this. Name a tomcom recording.")
            found = FileExtent(path.name, about.message_start_time, about.message_end_time)
            for number, each in summary.channels.items():
                self._describe(each.topic, summary.schemas[each.schema_id].name, each.metadata)
                found.counts[each.topic] += about.channel_message_counts.get(number, 0)
        return found

    def _register(self, channel: Channel) -> tuple[int, int]:
        """The channel's id, and the kind of chunk into which it goes."""
        name, writer = channel.type_name, self._writer
        about = {
            QOS: offered_qos(channel.delivery),
            HASH: channel.type_hash,
        }
        about[QOS] = self._describe(channel.topic, name, about)[QOS]
        schema = writer.register_schema(name, "ros2msg", channel.definition.encode())
        kind = 0 if name in EVENT_TYPES else 1 if name == topics.GAZE.type_name else 2
        return writer.register_channel(channel.topic, "cdr", schema, about), kind

    def _describe(self, topic: str, type_name: str, about: dict[str, str]) -> dict[str, str]:
        """The topic's one entry in metadata.yaml, which must fit every file, or readers skip it.

        So where another release goes on with a bag, the first QoS stays, and a hash is left out.
        """
        _, first = self._topics.setdefault(topic, (type_name, dict(about)))
        if first.get(HASH) != about.get(HASH):
            first[HASH] = ""
        return first

    def count(self, topic: str) -> int:
        """The messages so far, with those of earlier recorders."""
        return sum(each.counts[topic] for each in self._files)

    def write(self, topic: str, time: int, data: bytes, ahead: int = 0) -> None:
        """`ahead` is how far the computer's clock has been set since the bag began."""
        # Readers take the order of time for that of the messages.
        self.last_time = time = max(time, self.last_time)
        if not self._waiting:
            self._since = time
        elif time - self._since >= CHUNK_SECONDS * NANOSECONDS:
            self._write_chunks()
            self._since = time
        (number, kind), file = self._places[topic], self._files[-1]
        self._waiting[kind].append((number, time, data, time + ahead))
        file.first, file.last = file.first if file.counts else time, time
        file.counts[topic] += 1

    def mark_as_cut(self) -> None:
        """Mark a repaired copy, so that it does not pass for the recording of a whole run."""
        self._writer.add_metadata(CUT_MARK, {})

    def flush(self) -> None:
        """Make all messages so far survive a crash. A thread then syncs them to the disk."""
        self._write_chunks()
        if self._syncing is None or self._syncing.done():
            metadata = metadata_text(self._files, self._topics)
            finished, self._syncing = self._syncing, self._disk.submit(self._sync, metadata)
            if finished:
                finished.result()

    def close(self) -> None:
        if self._file.closed:
            return
        with self._stack:
            self._disk.shutdown()
            if not self._failed:  # or else the next writer closes it after its last whole chunk
                self._write_chunks()
                self._writer.finish()  # type: ignore[no-untyped-call]
                self._file.flush()
                self._sync(metadata_text(self._files, self._topics))

    def _write_chunks(self) -> None:
        if self._failed:
            return
        self._failed = True
        for kind in sorted(self._waiting):
            for message in self._waiting.pop(kind):
                self._writer.add_message(*message)
            self._writer.flush()  # type: ignore[no-untyped-call]
        self._failed = False

    def _sync(self, metadata: str) -> None:
        """Journals reach the disk first, so that after a power cut they hold all of the bag."""
        for path in (self._folder / "journal").glob("*.jsonl"):
            if self._synced.get(path) != (size := path.stat().st_size):
                with path.open("ab") as journal:
                    os.fsync(journal.fileno())
                if path not in self._synced:
                    sync_folder(path.parent)
                self._synced[path] = size
        os.fsync(self._file.fileno())
        partial = self._folder / "metadata.partial"
        write_atomically(self._folder / METADATA, metadata.encode(), partial, durable=True)
        sync_folder(self._folder)


def own_files(folder: Path) -> list[Path]:
    """Those that tomcom's recorders wrote, in their order."""
    named = folder.glob("recording_*.mcap")
    return in_order(path for path in named if path.stem.removeprefix("recording_").isdecimal())


def _lock(folder: Path, stack: ExitStack) -> None:
    """Until the stack is closed or the process ends. Windows runs no recorder."""
    if sys.platform != "win32":
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        with suppress(OSError):  # not every network file system has locks
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                message = f"{folder}: another recorder is writing it. End that first."
                raise InputError(message) from None


def close_cut_file(path: Path) -> None:
    """Put a closed copy of its whole messages in its place. If it has none, it is removed.

    `mcap.Writer` can finish only a file that it began.
    """
    if not (reader := McapReader(path)).closed:
        rewrite_file(path, reader, reader.records())


def rewrite_file(path: Path, reader: McapReader, records: Iterable[McapRecord]) -> None:
    """Replace the reader's file by a closed one of these records. With no message, remove it."""
    copy = path.with_suffix(".partial")
    try:
        with copy.open("wb") as file:
            filled = _copy_messages(reader, records, file)
            file.flush()
            os.fsync(file.fileno())
        if filled:
            copy.replace(path)
        else:
            path.unlink()
    finally:
        copy.unlink(missing_ok=True)


def _copy_messages(reader: McapReader, records: Iterable[McapRecord], file: IO[bytes]) -> bool:
    """Whether there was any message."""
    writer, filled = Writer(file), False
    schemas, channels = {0: 0}, dict[int, int]()  # the copy's ids
    for each in records:
        if isinstance(each, Message):
            filled = True
            writer.add_message(
                channels[each.channel_id], each.log_time, each.data, each.publish_time
            )
        elif isinstance(each, Chunk):  # events and sensors stay in separate chunks
            writer.flush()  # type: ignore[no-untyped-call]
        elif isinstance(each, Header):
            writer.start(each.profile, each.library)
        elif isinstance(each, Schema):
            schemas[each.id] = writer.register_schema(each.name, each.encoding, each.data)
        elif isinstance(each, McapChannel):
            about = each.topic, each.message_encoding, schemas[each.schema_id], each.metadata
            channels[each.id] = writer.register_channel(*about)
    if reader.cut:  # or the copy would pass for a whole run
        writer.add_metadata(CUT_MARK, {})
    writer.finish()  # type: ignore[no-untyped-call]
    return filled
