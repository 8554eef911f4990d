"""The bag's writer and reader, also against `rosbags` as an independent reader."""

import random
from io import BytesIO

import pytest
import zstandard
from mcap.reader import make_reader
from mcap.writer import CompressionType, Writer
from rclpy.serialization import serialize_message
from rosbags.highlevel import AnyReader

from tomcom_ros import topics
from tomcom_ros.errors import InputError
from tomcom_ros.messages import to_message
from tomcom_ros.records import ScreenGaze
from tomcom_study.bag_writer import FILE_NAME, BagWriter
from tomcom_study.recorder_node import channel
from tomcom_study.recording import Recording

CHANNELS = [channel("/lab/gaze/screen", topics.GAZE.type_name, topics.GAZE.delivery)]
GAZE = [ScreenGaze(stamp=i, x=i / 7) for i in range(1, 5)]


def write(bag, topic, records):
    for record in records:
        bag.write(f"/lab/{topic.name}", record.stamp, serialize_message(to_message(record)))


def read_with_rosbags(folder):
    with AnyReader([folder]) as reader:
        return [reader.deserialize(data, c.msgtype).x for c, _, data in reader.messages()]


def gaze_in(path):
    return list(Recording(path).read(topics.GAZE))


def recorded(folder, gaze=GAZE):
    """The closed file's bytes, and where each message ends in them."""
    bag, path, ends = BagWriter(folder, CHANNELS), folder / FILE_NAME, []
    for each in gaze:
        write(bag, topics.GAZE, [each])
        ends.append(path.stat().st_size)
    bag.close()
    return path.read_bytes(), ends


def chunked(compression, chunk_size, gaze=GAZE):
    """As `ros2 bag record` stores it, written by the MCAP library."""
    writer, about = Writer(file := BytesIO(), chunk_size, CompressionType[compression]), CHANNELS[0]
    writer.start()
    schema = writer.register_schema(about.type_name, "ros2msg", about.definition.encode())
    number = writer.register_channel(about.topic, "cdr", schema)
    payloads = [serialize_message(to_message(each)) for each in gaze]
    for each, payload in zip(gaze, payloads, strict=True):
        writer.add_message(number, each.stamp, payload, each.stamp)
    writer.finish()
    return file.getvalue(), payloads


def cuts(path, data, step=1):
    """Each size, while the file is cut to it."""
    with path.open("wb", buffering=0) as file:
        file.write(data)
        for size in range(len(data), -1, -step):
            file.truncate(size)
            yield size


def test_a_file_cut_at_any_byte_gives_its_whole_messages(tmp_path):
    data, ends = recorded(tmp_path)
    (tmp_path / "metadata.yaml").unlink()
    for size in cuts(tmp_path / FILE_NAME, data):
        assert gaze_in(tmp_path) == GAZE[: sum(end <= size for end in ends)]


def test_so_does_the_last_file_of_a_split_bag_with_its_chunk_cut(tmp_path):
    recorded(tmp_path, GAZE[:1])
    data, payloads = chunked("NONE", 2**20, GAZE[1:])
    ends = [data.index(each) + len(each) for each in payloads]
    for size in cuts(tmp_path / "recording_1.mcap", data):
        assert gaze_in(tmp_path) == GAZE[: 1 + sum(end <= size for end in ends)]


@pytest.mark.parametrize("compression", ["ZSTD", "LZ4"])
def test_compressed_chunks_cut_at_any_byte_give_all_whole_chunks(tmp_path, compression):
    data, _ = chunked(compression, 100)
    chunks = make_reader(BytesIO(data)).get_summary().chunk_indexes
    assert len(chunks) > 2
    for size in cuts(tmp_path / FILE_NAME, data):
        whole = [c for c in chunks if c.chunk_start_offset + c.chunk_length <= size]
        gaze = gaze_in(tmp_path)
        assert gaze == GAZE[: len(gaze)]
        assert len(gaze) >= max((each.message_end_time for each in whole), default=0)


@pytest.mark.parametrize("compression", ["ZSTD", "LZ4", "file"])
def test_a_cut_in_compressed_data_loses_at_most_one_block_of_it(tmp_path, compression):
    noise = random.Random(0)
    gaze = [ScreenGaze(stamp=i + 1, board=noise.randbytes(5000).hex()) for i in range(60)]
    block = 2**17 // 10_000 + 2  # in messages
    data, _ = chunked(compression.replace("file", "NONE"), 2**20, gaze)
    path = tmp_path / FILE_NAME
    if compression == "file":
        data, path = zstandard.compress(data), path.with_suffix(".mcap.zstd")
    for size in cuts(path, data, len(data) // 17):
        read = gaze_in(tmp_path)
        assert read == gaze[: len(read)]
        assert len(read) >= len(gaze) * size / len(data) - block


def test_metadata_that_was_cut_does_no_harm(tmp_path):
    recorded(tmp_path)
    metadata = tmp_path / "metadata.yaml"
    text = metadata.read_bytes()
    for size in [0, 100, *range(text.index(b"relative_file_paths"), text.index(b"  files:"))]:
        metadata.write_bytes(text[:size])
        assert gaze_in(tmp_path) == GAZE


def test_zeros_that_a_power_cut_left_are_no_messages(tmp_path):
    data, ends = recorded(tmp_path)
    for cut in (data[: ends[2] - 30] + bytes(4096), data[: ends[1]] + bytes(40)):
        (tmp_path / FILE_NAME).write_bytes(cut)
        assert gaze_in(tmp_path) == GAZE[:2]


@pytest.mark.parametrize("damage", [bytes(80), b"\5\0\0\1\0", b"\5" + b"\xff" * 8])
def test_damage_within_a_file_is_not_taken_for_its_end(tmp_path, damage):
    data, ends = recorded(tmp_path)
    damaged = data[: ends[1]] + damage + data[ends[1] + len(damage) :]
    (tmp_path / FILE_NAME).write_bytes(damaged)
    for attempt in (gaze_in, lambda folder: BagWriter(folder, CHANNELS)):
        with pytest.raises(InputError, match="this is damaged"):
            attempt(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == damaged


def test_a_second_writer_goes_on_wherever_the_first_stopped(tmp_path):
    data, ends = recorded(tmp_path, GAZE[:3])
    for size in [3, 20, 200, ends[0] - 80, ends[2] - 5, ends[2], len(data) - 3, len(data)]:
        (tmp_path / FILE_NAME).write_bytes(data[:size])
        expected = [*GAZE[: sum(end <= size for end in ends)], GAZE[3]]
        whole, _ = recorded(tmp_path, GAZE[3:])
        assert gaze_in(tmp_path) == expected
        assert read_with_rosbags(tmp_path) == [each.x for each in expected]
        reader = make_reader(BytesIO(whole), validate_crcs=True)
        assert reader.get_summary().statistics.message_count == len(expected)
        assert len(list(reader.iter_messages())) == len(expected)


def test_two_writers_cannot_share_a_file(tmp_path):
    bag = BagWriter(tmp_path, CHANNELS)
    with pytest.raises(InputError, match="another recorder is writing"):
        BagWriter(tmp_path, CHANNELS)
    bag.close()


def test_a_recording_stays_as_it_was_when_first_read(tmp_path):
    recorded(tmp_path, GAZE[:2])
    recording = Recording(tmp_path)
    assert list(recording.read(topics.GAZE)) == GAZE[:2]
    recorded(tmp_path, GAZE[2:])
    assert list(recording.read(topics.GAZE)) == GAZE[:2]


def test_other_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="no MCAP file here"):
        Recording(tmp_path)
    (tmp_path / "notes.mcap").write_text("These are no messages.")
    with pytest.raises(InputError, match=r"notes\.mcap: this is damaged"):
        Recording(tmp_path).run()
