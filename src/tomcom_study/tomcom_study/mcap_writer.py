"""Closing an MCAP file whose writer died. `mcap.Writer` can finish only a file that it began."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from mcap.data_stream import RecordBuilder
from mcap.records import (
    Channel,
    Chunk,
    ChunkIndex,
    DataEnd,
    Footer,
    McapRecord,
    Message,
    MessageIndex,
    Metadata,
    MetadataIndex,
    Schema,
    Statistics,
)
from mcap.stream_reader import breakup_chunk, get_chunk_data_stream
from mcap.writer import MCAP0_MAGIC as MAGIC

from tomcom_study.mcap_reader import (
    CUT_MARK,
    UNREADABLE,
    explained,
    is_closed,
    whole_records,
    written_size,
)

_Group = list[tuple[McapRecord, int, int]]  # each record with where it starts and ends


def close_cut_file(path: Path) -> None:
    """End a file of tomcom's after its last whole chunk, with an index. An empty one is removed.

    Copying its messages through `mcap.Writer` would keep a restarted recorder deaf for too long.
    """
    summary = _Summary()
    with explained(path), path.open("rb") as file:
        if is_closed(file):
            return
        for group, last in _groups(file):
            try:
                summary.add(group, last)
            except UNREADABLE:
                break
    if not summary.counts:
        path.unlink()
        return
    builder = RecordBuilder()
    Metadata(CUT_MARK, {}).write(builder)  # or alone it would pass for the whole run
    mark = MetadataIndex(offset=summary.end, length=builder.count, name=CUT_MARK)
    DataEnd(data_section_crc=0).write(builder)
    footer = Footer(summary.end + builder.count, summary_offset_start=0, summary_crc=0)
    for record in (*summary.records(), mark, footer):
        record.write(builder)
    with path.open("ab") as appending:
        appending.truncate(summary.end)
        appending.write(builder.end() + MAGIC)  # type: ignore[no-untyped-call]
        appending.flush()
        os.fsync(appending.fileno())


def _groups(file: IO[bytes]) -> Iterator[tuple[_Group, bool]]:
    """Each record with the message indexes that follow it, and whether it is the last."""
    group: _Group = []
    start = len(MAGIC)
    for record, end in whole_records(file, written_size(file)):
        if isinstance(record, DataEnd | Metadata):
            break
        if group and not isinstance(record, MessageIndex):
            yield group, False
            group = []
        group.append((record, start, end))
        start = end
    if group:
        yield group, True


class _Summary:
    def __init__(self) -> None:
        self.counts: Counter[int] = Counter()
        self.end = 0
        self._schemas: list[Schema] = []
        self._channels: list[Channel] = []
        self._chunks: list[ChunkIndex] = []
        self._first, self._last = 2**63, 0

    def add(self, group: _Group, last: bool) -> None:
        """Raises one of `UNREADABLE` for a chunk that is damaged or lacks part of its index."""
        record, start, end = group[0]
        if isinstance(record, Chunk):
            self._add_chunk(record, start, end, group[1:], last)
        elif isinstance(record, Message):  # of a file without chunks
            self.counts[record.channel_id] += 1
            self._first, self._last = min(self._first, record.log_time), record.log_time
        else:
            self._declare([record])
        self.end = group[-1][2]

    def _add_chunk(self, chunk: Chunk, start: int, end: int, rest: _Group, last: bool) -> None:
        indexes = [(each, at) for each, at, _ in rest if isinstance(each, MessageIndex)]
        counts = Counter({each.channel_id: len(each.records) for each, _ in indexes})
        get_chunk_data_stream(chunk, validate_crc=True)
        if last or not self._chunks:  # the first one declares all channels
            records = breakup_chunk(chunk)
            if counts != Counter(r.channel_id for r in records if isinstance(r, Message)):
                raise ValueError("the index is cut")
            self._declare(records)
        self.counts += counts
        self._first = min(self._first, chunk.message_start_time)
        self._last = max(self._last, chunk.message_end_time)
        index = ChunkIndex(
            chunk_start_offset=start,
            chunk_length=end - start,
            compression=chunk.compression,
            compressed_size=len(chunk.data),
            uncompressed_size=chunk.uncompressed_size,
            message_start_time=chunk.message_start_time,
            message_end_time=chunk.message_end_time,
            message_index_offsets={each.channel_id: at for each, at in indexes},
            message_index_length=sum(stop - at for _, at, stop in rest),
        )
        self._chunks.append(index)

    def _declare(self, records: list[McapRecord]) -> None:
        self._schemas += [each for each in records if isinstance(each, Schema)]
        self._channels += [each for each in records if isinstance(each, Channel)]

    def records(self) -> list[McapRecord]:
        statistics = Statistics(
            attachment_count=0,
            channel_count=len(self._channels),
            channel_message_counts=self.counts,
            chunk_count=len(self._chunks),
            message_count=self.counts.total(),
            message_end_time=self._last,
            message_start_time=self._first,
            metadata_count=1,
            schema_count=len(self._schemas),
        )
        return [*self._schemas, *self._channels, statistics, *self._chunks]
