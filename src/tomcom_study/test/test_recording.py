"""The bag's writer and reader, also against `rosbags` as an independent reader."""

import os
import random
import shutil
import threading
from io import BytesIO

import pytest
import yaml
import zstandard
from mcap.reader import make_reader
from mcap.writer import CompressionType, Writer
from rclpy.serialization import serialize_message
from rosbags.highlevel import AnyReader

from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import AspectBelief, Belief, ScreenGaze
from tomcom_ros.node.messages import to_message
from tomcom_study.recording.bag_writer import FILE_NAME, BagWriter, own_files
from tomcom_study.recording.reader import Recording
from tomcom_study.recording.serializing import channel

CHANNELS = [channel("/lab/gaze/screen", topics.GAZE.type_name, topics.GAZE.delivery)]
GAZE = [ScreenGaze(stamp=i, x=i / 7) for i in range(1, 5)]
NAMED_QOS = """
- {history: keep_last, depth: 200, reliability: best_effort, durability: volatile,
   deadline: &none {sec: 0, nsec: 0}, lifespan: *none, liveliness: automatic,
   liveliness_lease_duration: *none, avoid_ros_namespace_conventions: false}
"""


def write(bag, topic, records):
    for record in records:
        bag.write(f"/lab/{topic.name}", record.stamp, serialize_message(to_message(record)))


def read_with_rosbags(folder):
    with AnyReader([folder]) as reader:
        return [reader.deserialize(data, c.msgtype).x for c, _, data in reader.messages()]


def gaze_in(path):
    return list(Recording(path).read(topics.GAZE))


def recorded(folder, gaze=GAZE):
    """The closed file's bytes, and where the chunk of each message ends in them with its index."""
    bag, ends = BagWriter(folder, CHANNELS), []
    path = own_files(folder)[-1]
    for each in gaze:
        write(bag, topics.GAZE, [each])
        bag.flush()
        ends.append(path.stat().st_size)
    bag.close()
    return path.read_bytes(), ends


def described(folder):
    return yaml.safe_load((folder / "metadata.yaml").read_text())["rosbag2_bagfile_information"]


def test_a_message_that_a_script_has_serialized_reads_whole_and_one_cut_short_does_not(tmp_path):
    aspect = AspectBelief(name="pot", truth="a", matters=True, values=("a",), probabilities=(1.0,))
    belief = Belief(number=1, step=1, aspects=(aspect,) * 9, suspected=(0.25,))
    data, topic = serialize_message(to_message(belief)), topics.BELIEF
    for name, written in {"long": data + bytes(8), "short": data[: len(data) // 2]}.items():
        (tmp_path / name).mkdir()
        bag = BagWriter(tmp_path / name, [channel("/lab/belief", topic.type_name, topic.delivery)])
        bag.write("/lab/belief", 1, written)
        bag.close()
    assert list(Recording(tmp_path / "long").read(topic)) == [belief]
    with pytest.raises(InputError, match="'belief' is damaged"):
        list(Recording(tmp_path / "short").read(topic))


def chunked(compression, chunk_size, gaze=GAZE, **options):
    """As `ros2 bag record` stores it, written by the MCAP library."""
    writer = Writer(file := BytesIO(), chunk_size, CompressionType[compression], **options)
    about = CHANNELS[0]
    writer.start("ros2")
    schema = writer.register_schema(about.type_name, "ros2msg", about.definition.encode())
    number = writer.register_channel(
        about.topic, "cdr", schema, {"offered_qos_profiles": NAMED_QOS}
    )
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


def unchunked():
    """As earlier releases stored it. Gives where each message ends, too."""
    data, payloads = chunked("NONE", 1, use_chunking=False)
    return data, [data.index(each) + len(each) for each in payloads]


def test_a_file_cut_at_any_byte_gives_its_whole_messages(tmp_path):
    data, ends = unchunked()
    for size in cuts(tmp_path / FILE_NAME, data):
        assert gaze_in(tmp_path) == GAZE[: sum(end <= size for end in ends)]


@pytest.mark.long
def test_so_does_the_last_file_of_a_split_bag_with_its_chunk_cut(tmp_path):
    recorded(tmp_path, GAZE[:1])
    (tmp_path / "metadata.yaml").unlink()
    data, payloads = chunked("NONE", 2**20, GAZE[1:])
    ends = [data.index(each) + len(each) for each in payloads]
    for size in cuts(tmp_path / "recording_1.mcap", data):
        assert gaze_in(tmp_path) == GAZE[: 1 + sum(end <= size for end in ends)]


@pytest.mark.parametrize("compression", ["ZSTD", "LZ4"])
@pytest.mark.long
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
    for size in range(0, len(text), 37):
        metadata.write_bytes(text[:size])
        assert gaze_in(tmp_path) == GAZE


def test_zeros_that_a_power_cut_left_are_no_messages(tmp_path):
    data, ends = unchunked()
    for cut in (data[: ends[2] - 30] + bytes(4096), data[: ends[1]] + bytes(40)):
        (tmp_path / FILE_NAME).write_bytes(cut)
        assert gaze_in(tmp_path) == GAZE[:2]


@pytest.mark.parametrize("damage", [bytes(80), bytes(90), b"\5\0\0\1\0", b"\5" + b"\xff" * 8])
@pytest.mark.parametrize("in_chunks", [False, True])
def test_damage_within_a_closed_file_is_not_taken_for_its_end(tmp_path, damage, in_chunks):
    data, ends = recorded(tmp_path) if in_chunks else unchunked()
    at = ends[1] + 60 * in_chunks
    (tmp_path / FILE_NAME).write_bytes(data[:at] + damage + data[at + len(damage) :])
    with pytest.raises(InputError, match="this is damaged"):
        gaze_in(tmp_path)


@pytest.mark.parametrize("in_chunks", [False, True])
def test_a_second_writer_goes_on_wherever_the_first_stopped(tmp_path, in_chunks):
    data, ends = recorded(tmp_path) if in_chunks else unchunked()
    later = ScreenGaze(stamp=9, x=0.9)
    for size in [3, 20, 200, ends[0] - 40, ends[2] - 5, ends[2], len(data) - 3, len(data)]:
        (folder := tmp_path / str(size)).mkdir()
        (folder / FILE_NAME).write_bytes(data[:size])
        expected = [*gaze_in(folder), later]
        assert len(expected) > sum(end <= size for end in ends)
        recorded(folder, [later])
        assert gaze_in(folder) == expected
        assert not Recording(folder).bag.cut
        assert read_with_rosbags(folder) == [each.x for each in expected]
        readers = [make_reader(BytesIO(each.read_bytes()), True) for each in own_files(folder)]
        counts = [each.get_summary().statistics.message_count for each in readers]
        assert counts == [len(list(each.iter_messages())) for each in readers]
        assert sum(counts) == described(folder)["message_count"] == len(expected)


def test_the_file_of_a_killed_writer_is_known_as_cut_even_without_the_later_ones(tmp_path):
    data, ends = recorded(tmp_path)
    (tmp_path / FILE_NAME).write_bytes(data[: ends[1]])
    recorded(tmp_path, GAZE[2:])
    (alone := tmp_path / "alone").mkdir()
    shutil.copy(tmp_path / FILE_NAME, alone)
    assert (gaze_in(alone), Recording(alone).bag.cut) == (GAZE[:2], True)


def test_a_closed_file_has_the_index_by_which_rosbag2_sorts_and_seeks(tmp_path):
    chunks = make_reader(BytesIO(recorded(tmp_path)[0])).get_summary().chunk_indexes
    assert [each.message_index_length > 0 for each in chunks] == [True] * len(GAZE)


def test_an_open_bag_is_described_as_humble_and_jazzy_need_it(tmp_path):
    """Jazzy's player starts its clock at `starting_time`. Humble takes each QoS as a string of
    YAML with whole numbers, and knows no other form whatever the version says."""
    bag = BagWriter(tmp_path, CHANNELS)
    write(bag, topics.GAZE, GAZE[1:])
    bag.flush()
    while not (tmp_path / "metadata.yaml").exists():
        threading.Event().wait(0.01)
    about = described(tmp_path)
    assert (about["version"], about["relative_file_paths"]) == (8, [FILE_NAME])
    assert about["starting_time"] == {"nanoseconds_since_epoch": 2}
    assert (about["duration"], about["message_count"]) == ({"nanoseconds": 2}, 3)
    (topic,) = about["topics_with_message_count"]
    (qos,) = yaml.safe_load(topic["topic_metadata"]["offered_qos_profiles"])
    policies = [qos[name] for name in ("history", "reliability", "durability", "liveliness")]
    assert policies == [1, 2, 2, 1]  # keep last, best effort, volatile, automatic
    assert gaze_in(tmp_path) == GAZE[1:]
    bag.close()


def test_a_flush_syncs_the_journals_and_then_the_bag_without_waiting(tmp_path, monkeypatch):
    (tmp_path / "journal").mkdir()
    (journal := Journal(tmp_path, topics.PAUSE)).path.write_text("{}\n")  # by another process
    synced, disk, done = [], threading.Event(), threading.Event()

    def fsync(descriptor):
        assert disk.wait(60)
        synced.append(os.fstat(descriptor).st_ino)
        if synced[-1] == (tmp_path / FILE_NAME).stat().st_ino:
            done.set()

    monkeypatch.setattr(os, "fsync", fsync)
    bag = BagWriter(tmp_path, CHANNELS)
    for each in GAZE:
        write(bag, topics.GAZE, [each])
        bag.flush()
    assert (gaze_in(tmp_path), synced) == (GAZE, [])
    disk.set()
    assert done.wait(60)
    assert synced[0] == journal.path.stat().st_ino
    bag.close()


def test_what_other_systems_do_to_names_does_no_harm(tmp_path):
    recorded(tmp_path)
    odd = tmp_path / "what? #1 [100%].db3"
    odd.mkdir()
    shutil.copy(tmp_path / "metadata.yaml", odd)
    shutil.copy(tmp_path / FILE_NAME, odd / FILE_NAME.upper())
    (odd / f"._{FILE_NAME}").write_bytes(b"\0\5\x16\7" + bytes(4092))
    assert (gaze_in(odd), Recording(odd).bag.cut) == (GAZE, False)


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
