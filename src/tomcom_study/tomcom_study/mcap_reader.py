"""The messages of an MCAP file, up to the last whole one if the file was cut off.

The records are framed here, and not by `mcap` or `rosbags`. Both give nothing of a chunk that was
cut, and neither passes quickly over the three million sensor messages of an hour.
"""

import struct
from collections import Counter
from collections.abc import Callable, Container, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import SEEK_END, BufferedReader, BytesIO
from pathlib import Path

from lz4.frame import LZ4FrameDecompressor
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Channel, Message, Schema
from mcap.writer import MCAP0_MAGIC as MAGIC
from zstandard import ZstdDecompressor, ZstdError

from tomcom_ros.errors import InputError

_HEAD = struct.Struct("<BQH")  # opcode, length, and a message's channel
_BODY = 9  # where the body begins, after opcode and length
_MESSAGE = struct.Struct("<HIQQ")  # channel, sequence, log time, publish time
_CHUNK = struct.Struct("<28xI")  # the length of the name of its compression
_BLOCK = 2**18
_LONGEST_RECORD = 2**31
_SECTOR = 512

_Read = Callable[[int], bytes]
_Record = tuple[int, bytes]  # opcode and body


@dataclass
class Contents:
    """What a file holds. Schemas, channels and counts are by their ids."""

    schemas: dict[int, Schema] = field(default_factory=dict)
    channels: dict[int, Channel] = field(default_factory=dict)
    counts: Counter[int] = field(default_factory=Counter)
    first: int = 0  # the log times of the first and last message
    last: int = 0
    size: int = 0  # of the whole records before the summary, if none is in a chunk
    chunked: bool = False

    def declare(self, opcode: int, body: bytes) -> None:
        if opcode == Opcode.SCHEMA:
            schema = Schema.read(ReadDataStream(BytesIO(body)))
            self.schemas[schema.id] = schema
        elif opcode == Opcode.CHANNEL:
            channel = Channel.read(ReadDataStream(BytesIO(body)))
            if channel.schema_id and channel.schema_id not in self.schemas:
                raise ValueError("an unknown schema")
            self.channels[channel.id] = channel
        elif opcode == Opcode.CHUNK:
            self.chunked = True


def read_contents(path: Path) -> Contents:
    found, message = Contents(), int(Opcode.MESSAGE)
    with _explained(path):
        for opcode, body in _file_records(path, ()):
            found.size += _BODY + len(body)
            if opcode == message:
                channel, _, found.last, _ = _MESSAGE.unpack_from(body)
                found.first = found.first or found.last
                found.counts[channel] += 1
            else:
                found.declare(opcode, body)
        if found.counts.keys() - found.channels.keys():
            raise ValueError("an unknown channel")
    return found


def raw_messages(path: Path, topic: str | None = None) -> Iterator[tuple[Schema, Channel, Message]]:
    """Those of one topic, or of all."""
    known = Contents()
    skipped: set[int] = set()
    with _explained(path):
        for opcode, body in _file_records(path, skipped):
            if opcode == Opcode.MESSAGE:
                number, sequence, logged, published = _MESSAGE.unpack_from(body)
                channel = known.channels[number]
                message = Message(number, logged, body[_MESSAGE.size :], published, sequence)
                yield known.schemas[channel.schema_id], channel, message
            else:
                known.declare(opcode, body)
                skipped.update(
                    channel.id
                    for channel in known.channels.values()
                    if not channel.schema_id or topic not in (None, channel.topic)
                )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    except (McapError, ZstdError, RuntimeError, struct.error, KeyError, ValueError):
        raise InputError(f"{path}: this is damaged, or no MCAP file. Check the path.") from None


def _file_records(path: Path, skipped: Container[int]) -> Iterator[_Record]:
    with path.open("rb") as file:
        read = _decompressing(file) if path.suffix == ".zstd" else _written(file)
        if not MAGIC.startswith(read(len(MAGIC))):
            raise ValueError("no MCAP file")
        rest = yield from _records(read, skipped)
    if rest.endswith(MAGIC):
        raise ValueError("the file was closed, so this is a wrong length and no cut")
    if len(rest) > _BODY + _CHUNK.size and rest[0] == Opcode.CHUNK:
        yield from _chunk_records(rest[_BODY:], skipped)


def _decompressing(file: BufferedReader) -> _Read:
    return ZstdDecompressor().stream_reader(file, read_across_frames=True).read


def _written(file: BufferedReader) -> _Read:
    """Reads up to the zeros that a power cut leaves in place of the last sectors."""
    size = end = file.seek(0, SEEK_END)
    while end:
        start = file.seek(max(0, end - _BLOCK))
        end = start + len(file.read(end - start).rstrip(b"\0"))
        if end > start:
            break
    file.seek(0)
    end = end if size - end >= _SECTOR else size
    return lambda wanted: file.read(min(wanted, end - file.tell()))


def _records(read: _Read, skipped: Container[int]) -> Generator[_Record, None, bytes]:
    """Each whole record before the summary. Returns the part of one that is cut.

    A chunk comes without a body, and its records follow it.
    """
    head, message = _HEAD.unpack_from, int(Opcode.MESSAGE)  # looked up once, for speed
    data, at, end = b"", 0, 0
    while more := read(max(_BLOCK, end - len(data))):
        data, at, end = data[at:] + more, 0, 0
        size = len(data)
        while at + _HEAD.size <= size:
            opcode, length, channel = head(data, at)
            end = at + _BODY + length
            if end > size:
                if length > _LONGEST_RECORD:
                    raise ValueError("a wrong length")
                break
            if opcode == message:
                if channel not in skipped:
                    yield opcode, data[at + _BODY : end]
            elif opcode == Opcode.CHUNK:
                if (yield from _chunk_records(data[at + _BODY : end], skipped)):
                    raise ValueError("a whole chunk ends within a record")
            elif opcode == Opcode.DATA_END:
                return b""
            elif opcode:
                yield opcode, data[at + _BODY : end]
            elif any(tail := data[at:] + read(_SECTOR)) or len(tail) > _SECTOR:
                raise ValueError("zeros, and more after them")
            else:
                return b""
            at = end
    return data[at:]


def _chunk_records(body: bytes, skipped: Container[int]) -> Generator[_Record, None, bytes]:
    """Of a compressed chunk that was cut, the records in its whole blocks."""
    named = _CHUNK.size + _CHUNK.unpack_from(body)[0]
    compression, data = body[_CHUNK.size : named], body[named + 8 :]
    if compression == b"zstd":
        data = ZstdDecompressor().decompressobj().decompress(data)
    elif compression == b"lz4":
        data = LZ4FrameDecompressor().decompress(data)
    elif compression and data:
        raise ValueError("an unknown compression")
    yield Opcode.CHUNK, b""
    return (yield from _records(BytesIO(data).read, skipped))
