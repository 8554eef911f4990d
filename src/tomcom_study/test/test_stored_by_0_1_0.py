"""What tomcom 0.1.0 stored opens whole. The archive is never to be replaced.

It holds a rehearsed `study` with one corrected label and that release's own export, a `demo`, and a
demo that was `killed` with SIGKILL after its clock had been set back by 600 s. All are simulated.
"""

import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
import yaml
from mcap.exceptions import EndOfFile
from mcap.reader import NonSeekingReader
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import Reader

from tomcom_ros.core import topics
from tomcom_study import read_runs
from tomcom_study.analysis.study_results.collect import collect
from tomcom_study.analysis.study_results.timeline import write_timeline
from tomcom_study.recorder_node import channels
from tomcom_study.recording.bag_writer import FILE_NAME, BagWriter
from tomcom_study.recording.reader import Recording, own_types
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.store.repairs import repair

INFERRED = ["cause_chance"]  # by a model that may improve


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("stored_by_0_1_0.zip"), tmp_path)
    return tmp_path


def counts(folder):
    """Of tomcom's topics, by the library alone."""
    found = Counter()
    with (folder / FILE_NAME).open("rb") as file, suppress(EndOfFile):
        for schema, channel, _ in NonSeekingReader(file).iter_messages(log_time_order=False):
            found[channel.topic] += schema.name.startswith("tomcom_msgs/")
    return +found


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_message_of_every_recording_is_read_and_nothing_changes(stored):
    before, folders = contents(stored), [each.parent for each in stored.rglob(FILE_NAME)]
    assert len(folders) == 8
    for folder in folders:
        recording = Recording(folder)
        read = Counter(f"/tomcom/{t.name}" for t in topics.ALL for _ in recording.read(t))
        assert read == counts(folder)
        source = from_recording(recording)
        assert source.cut == (folder.name == "killed")
        assert len(list(replay(source))) == read["/tomcom/evidence"]
    assert contents(stored) == before


def test_the_study_gives_the_tables_that_it_gave_then(stored):
    study = stored / "study"
    collected = collect(study, cores=1)
    assert (collected.problems, collected.lacks) == ({}, {})
    for name in ("participants", "runs", "actions", "hints", "error_sequences", "answers"):
        then = pd.read_csv(study / f"export/{name}.csv").dropna(axis=1, how="all")
        then = then.drop(columns=["simulated", *INFERRED], errors="ignore")
        collected.tables[name].to_csv(stored / "now.csv", index=False)
        now = pd.read_csv(stored / "now.csv")[then.columns]
        pd.testing.assert_frame_equal(now, then, check_dtype=False, obj=name)
    page = write_timeline(study / "participants/P01/trial-2-1", stored / "timeline.html")
    assert "corrected labels: 1" in page.read_text()


def test_gaze_gives_the_size_of_a_step_that_the_recorder_did_not_note(stored):
    assert Recording(stored / "killed").time.steps == pytest.approx([-600], abs=0.1)
    (run,) = read_runs(stored / "killed")
    turns = [run.seconds(step.stamp) for step in run.steps]
    assert turns == pytest.approx([2, 4, 6, 8], abs=0.5)


def test_repair_makes_a_killed_recording_fit_for_other_tools(stored):
    (out := stored / "repaired").mkdir()
    repair(stored / "killed", out)
    about = yaml.safe_load((out / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    with Reader(out) as reader:
        read = Counter(each.topic for each, _, _ in reader.messages())
        assert (about["version"], about["message_count"]) == (8, read.total())
    assert read >= counts(stored / "killed")
    (copy,), (run,) = read_runs(out), read_runs(stored / "killed")
    assert (copy.evidence, copy.cut) == (run.evidence, True)
    with AnyReader([out]) as reader:
        assert all(reader.deserialize(data, on.msgtype) for on, _, data in reader.messages())


@pytest.mark.parametrize("name", ["demo", "killed", "study/participants/P01/trial-2-1"])
def test_ros_nodes_can_decode_a_repaired_copy_which_holds_the_same(stored, name):
    """`ros2 bag play` sends the stored bytes, and a node reads them by today's definitions."""
    deserialize = pytest.importorskip("rclpy.serialization").deserialize_message
    messages = pytest.importorskip("tomcom_msgs.msg")
    (out := stored / "repaired").mkdir()
    repair(stored / name, out)
    with Reader(out) as reader:
        own = [each for each in reader.connections if each.msgtype.startswith("tomcom_msgs/")]
        assert all(each.digest in ("", own_types().hash_rihs01(each.msgtype)) for each in own)
        decoded = Counter(
            type(deserialize(bytes(data), getattr(messages, on.msgtype.split("/")[-1]))).__name__
            for on, _, data in reader.messages(own)
        )
    original, copy = Recording(stored / name), Recording(out)
    assert decoded["Evidence"] == len(list(original.read(topics.EVIDENCE))) > 0
    assert copy.bag.cut == original.bag.cut
    for topic in topics.ALL:
        assert list(copy.read(topic)) == list(original.read(topic)), topic.name


def test_other_tools_find_every_message_of_a_recording_that_this_release_went_on_with(stored):
    folder = stored / "killed"
    before = counts(folder)
    for _ in range(2):
        BagWriter(
            folder, channels(lambda name: f"/tomcom/{name}".replace("/tomcom//", "/"))
        ).close()
    with Reader(folder) as reader:
        assert Counter(each.topic for each, _, _ in reader.messages()) >= before
