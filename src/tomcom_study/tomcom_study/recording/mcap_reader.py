"""The messages of an MCAP file, up to the last whole one if the file was cut off.

`mcap` parses every record. Added here are the end of a file that was never closed, and a walk
along the index that, unlike the library's, neither sorts by time nor holds all that it has read.
"""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import IO

from lz4.frame import LZ4FrameDecompressor
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.reader import FOOTER_SIZE
from mcap.records import (
    Channel,
    Chunk,
    ChunkIndex,
    DataEnd,
    Footer,
    Header,
    McapRecord,
    Message,
    Metadata,
    MetadataIndex,
    Schema,
    Statistics,
)
from mcap.stream_reader import StreamReader, breakup_chunk
from mcap.writer import MCAP0_MAGIC as MAGIC
from zstandard import ZstdDecompressor, ZstdError

from tomcom_ros.core.errors import InputError

CUT_MARK = "tomcom/cut"  # the name of a metadata record in the repaired copy of a cut file
# What the libraries raise at bytes that are no record.
_UNREADABLE = (
    McapError,
    ZstdError,
    RuntimeError,
    struct.error,
    ValueError,
    MemoryError,
    OverflowError,
)
_BODY = 9  # where a record's body begins, after its opcode and length
_SECTOR = 512


class McapReader:
    """Reads a file as long as it was at first. The attributes are known after one pass."""

    def __init__(self, path: Path, name: Path | None = None) -> None:
        """`name` is what errors call the file."""
        self._path, self._name = path, name or path
        self.schemas: dict[int, Schema] = {}
        self.channels: dict[int, Channel] = {}
        self.library = ""
        with explained(self._name), path.open("rb") as file:
            self.closed, self._size = _is_closed(file), _written_size(file)
        self.cut = not self.closed

    def messages(self, wanted: Callable[[str], bool]) -> Iterator[tuple[Schema, Channel, Message]]:
        """Those whose type's name is wanted, in the order in which they were written."""
        kept: dict[int, bool] = {}
        with explained(self._name):
            for record in self.records(lambda channel: kept.get(channel, True)):
                if isinstance(record, Message):
                    if kept[record.channel_id]:
                        channel = self.channels[record.channel_id]
                        yield self.schemas[channel.schema_id], channel, record
                elif isinstance(record, Schema):
                    self.schemas[record.id] = record
                elif isinstance(record, Channel):
                    self.channels[record.id] = record
                    schema = self.schemas[record.schema_id] if record.schema_id else None
                    kept[record.id] = schema is not None and wanted(schema.name)
                elif isinstance(record, Header):
                    self.library = record.library

    def records(self, needs: Callable[[int], bool] = lambda _: True) -> Iterator[McapRecord]:
        """Every record, with chunks unpacked. Indexed chunks with no needed channel are skipped."""
        with explained(self._name), self._path.open("rb") as file:
            yield from self._indexed(file, needs) if self.closed else self._until_cut(file)

    def in_file_order(self) -> Iterator[McapRecord]:
        """Every record once, without the index. A chunk is followed by its contents."""
        with explained(self._name), self._path.open("rb") as file:
            yield from self._until_cut(file)

    def _indexed(self, file: IO[bytes], needs: Callable[[int], bool]) -> Iterator[McapRecord]:
        records = StreamReader(file, emit_chunks=True, record_size_limit=self._size).records
        yield next(records)
        indexed, expected, count = False, None, 0
        for record in _summary(self._path):
            if isinstance(record, ChunkIndex):
                indexed, channels = True, record.message_index_offsets
                if not channels or any(map(needs, channels)):
                    file.seek(record.chunk_start_offset + _BODY)
                    yield from _in_chunk(Chunk.read(ReadDataStream(file)))
            elif isinstance(record, Statistics):
                expected = record.message_count
            elif isinstance(record, MetadataIndex):
                self.cut |= record.name == CUT_MARK
            else:
                yield record
        if not indexed:
            for record in records:
                for each in _in_chunk(record) if isinstance(record, Chunk) else (record,):
                    count += isinstance(each, Message)
                    yield each
            if expected not in (None, count):
                raise ValueError("messages are missing")

    def _until_cut(self, file: IO[bytes]) -> Iterator[McapRecord]:
        if not MAGIC.startswith(file.read(len(MAGIC)).rstrip(b"\0")):
            raise ValueError("no MCAP file")
        reader = StreamReader(file, skip_magic=True, emit_chunks=True, record_size_limit=self._size)
        whole, marked = len(MAGIC), False
        with suppress(*_UNREADABLE):
            for record in reader.records:
                if file.tell() > self._size:
                    break
                if isinstance(record, DataEnd):  # only the summary is cut
                    self.cut = marked
                    return
                marked |= isinstance(record, Metadata) and record.name == CUT_MARK
                yield record
                if isinstance(record, Chunk):
                    try:
                        yield from _in_chunk(record)
                    except _UNREADABLE:  # a power cut may leave zeros before the end too
                        return
                whole = file.tell()
        file.seek(whole)
        if file.read(_BODY)[:1] == bytes([Opcode.CHUNK]):
            with suppress(*_UNREADABLE):
                yield from _rescued(file.read(max(0, self._size - file.tell())))


def _is_closed(file: IO[bytes]) -> bool:
    file.seek(max(len(MAGIC), file.seek(0, SEEK_END) - len(MAGIC)))
    return file.read() == MAGIC


def _written_size(file: IO[bytes]) -> int:
    """Without the zeros that a power cut leaves in place of the last sectors."""
    size = end = file.seek(0, SEEK_END)
    while end:
        start = file.seek(max(0, end - _SECTOR))
        if (end := start + len(file.read(end - start).rstrip(b"\0"))) > start:
            break
    return end if size - end >= _SECTOR else size


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure to read the file into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    except (*_UNREADABLE, KeyError):
        raise InputError(f"{path}: this is damaged, or no MCAP file. Check the path.") from None


def _summary(path: Path) -> Iterator[McapRecord]:
    """The summary's records, streamed: `get_summary` would hold the index of every chunk."""
    with path.open("rb") as file:
        file.seek(-FOOTER_SIZE - len(MAGIC), SEEK_END)
        footer = next(StreamReader(file, skip_magic=True).records)
        if not isinstance(footer, Footer):
            raise ValueError("no footer")
        if footer.summary_start:
            file.seek(footer.summary_start)
            yield from StreamReader(file, skip_magic=True).records


def _in_chunk(chunk: Chunk) -> list[McapRecord]:
    return breakup_chunk(chunk, validate_crc=True)


def _rescued(body: bytes) -> Iterator[McapRecord]:
    """The whole records of a chunk that was cut. If it is compressed, those of its whole blocks."""
    chunk = Chunk.read(ReadDataStream(BytesIO(body)))
    data = chunk.data
    if chunk.compression == "zstd":
        data = ZstdDecompressor().decompressobj().decompress(data)
    elif chunk.compression == "lz4":
        data = LZ4FrameDecompressor().decompress(data)
    return StreamReader(BytesIO(data), skip_magic=True).records
