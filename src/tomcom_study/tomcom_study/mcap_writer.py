"""Adding messages to an MCAP file, which may be new, closed or cut off.

`mcap.Writer` can only begin a file, and a restarted recorder has no time to copy an hour. There
are no chunks and each message is flushed, so a crash loses none that is whole.
"""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from mcap.data_stream import RecordBuilder
from mcap.records import Channel, DataEnd, Footer, Header, McapRecord, Message, Schema, Statistics
from mcap.writer import MCAP0_MAGIC as MAGIC

from tomcom_ros.errors import InputError
from tomcom_study.mcap_reader import read_contents


class McapWriter:
    def __init__(self, path: Path) -> None:
        self._file = path.open("ab")
        try:
            _lock(self._file, path)
            self.contents = read_contents(path)
            if self.contents.chunked:
                raise InputError(f"{path}: another program wrote this. Name a tomcom recording.")
        except InputError:
            self._file.close()
            raise
        self._builder = RecordBuilder()
        if self.contents.size:
            self._file.truncate(len(MAGIC) + self.contents.size)
        else:
            self._file.truncate(0)
            self._file.write(MAGIC)
            self._add(Header(profile="ros2", library="tomcom"))

    def channel(self, topic: str, type_name: str, definition: str, about: Mapping[str, str]) -> int:
        """The id of a channel. Where the definition has changed, earlier messages keep theirs."""
        schemas, channels = self.contents.schemas, self.contents.channels
        schema = Schema(max(schemas, default=0) + 1, definition.encode(), "ros2msg", type_name)
        for known in channels.values():
            if known.topic == topic and schemas[known.schema_id].data == schema.data:
                return known.id
        channel = Channel(max(channels, default=0) + 1, topic, "cdr", dict(about), schema.id)
        schemas[schema.id], channels[channel.id] = schema, channel
        self._add(schema, channel)
        return channel.id

    def write(self, channel: int, time: int, data: bytes) -> None:
        contents = self.contents
        # Readers play a file without an index in its order, which must be that of time.
        contents.last = time = max(time, contents.last)
        contents.first = contents.first or time
        self._add(Message(channel, time, data, time, contents.counts[channel]))
        contents.counts[channel] += 1

    def close(self) -> None:
        if self._file.closed:
            return
        contents = self.contents
        self._add(DataEnd(data_section_crc=0))
        footer = Footer(summary_start=self._file.tell(), summary_offset_start=0, summary_crc=0)
        statistics = Statistics(
            attachment_count=0,
            channel_count=len(contents.channels),
            channel_message_counts=contents.counts,
            chunk_count=0,
            message_count=contents.counts.total(),
            message_end_time=contents.last,
            message_start_time=contents.first,
            metadata_count=0,
            schema_count=len(contents.schemas),
        )
        self._add(*contents.schemas.values(), *contents.channels.values(), statistics, footer)
        self._file.write(MAGIC)
        self._file.close()

    def _add(self, *records: McapRecord) -> None:
        for record in records:
            record.write(self._builder)
        self._file.write(self._builder.end())  # type: ignore[no-untyped-call]
        self._file.flush()


def _lock(file: IO[bytes], path: Path) -> None:
    """Until the file is closed or the process ends. Windows runs no recorder."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{path}: another recorder is writing it. End that first.") from None
        except OSError:
            pass  # not every network file system has locks
