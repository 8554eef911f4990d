"""Closing an MCAP file whose writer died. `mcap.Writer` can finish only a file that it began."""

import os
from pathlib import Path
from typing import IO

from mcap.records import Channel, Chunk, Header, Message, Schema
from mcap.writer import Writer

from tomcom_study.recording.mcap_reader import CUT_MARK, McapReader


def close_cut_file(path: Path) -> None:
    """Put a closed copy of its whole messages in its place. If it has none, it is removed."""
    if (reader := McapReader(path)).closed:
        return
    copy = path.with_suffix(".partial")
    try:
        with copy.open("wb") as file:
            filled = _copy(reader, file)
            file.flush()
            os.fsync(file.fileno())
        if filled:
            copy.replace(path)
        else:
            path.unlink()
    finally:
        copy.unlink(missing_ok=True)


def _copy(reader: McapReader, file: IO[bytes]) -> bool:
    """Whether there was any message."""
    writer, filled = Writer(file), False
    schemas, channels = {0: 0}, dict[int, int]()  # the copy's ids
    for each in reader.records():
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
        elif isinstance(each, Channel):
            about = each.topic, each.message_encoding, schemas[each.schema_id], each.metadata
            channels[each.id] = writer.register_channel(*about)
    if reader.cut:  # or the copy would pass for a whole run
        writer.add_metadata(CUT_MARK, {})
    writer.finish()  # type: ignore[no-untyped-call]
    return filled
