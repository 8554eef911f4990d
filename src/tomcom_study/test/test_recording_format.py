"""What every later release owes to a recording of format 1, and this one to a later recording.

The recorder node wrote the example during a simulated run of `fetch`; the devices' topics were
sent to it once each. It is never to be replaced. A new format gets an example of its own.
"""

import json
import shutil
from collections import Counter
from dataclasses import make_dataclass, replace
from pathlib import Path

import pytest
from mcap.reader import make_reader
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import ScreenGaze
from tomcom_study.recording.bag_reader import Bag
from tomcom_study.recording.bag_writer import FILE_NAME, BagWriter, Channel
from tomcom_study.recording.reader import Recording, decoded
from tomcom_study.replay.differences import TRIES
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.store.bags import write_bag

EXAMPLE = Path(__file__).with_name("recording_format_1.mcap")
FORMER_MODEL = {"heed_outcome": 0}


def add_message(folder, topic, definition, **values):
    """As a release would write it in which the message has this definition."""
    store = get_typestore(Stores.ROS2_JAZZY)
    store.register(get_types_from_msg(f"std_msgs/Header header\n{definition}", topic.type_name))
    header = store.types["std_msgs/msg/Header"](
        store.types["builtin_interfaces/msg/Time"](0, 0), ""
    )
    data = store.serialize_cdr(store.types[topic.type_name](header, **values), topic.type_name)
    name, (whole, _) = (
        f"/tomcom/{topic.name}",
        store.generate_msgdef(topic.type_name, ros_version=2),
    )
    bag = BagWriter(folder, [Channel(name, topic.type_name, whole, "", topic.delivery)])
    bag.write(name, 0, bytes(data))
    bag.close()


def with_parameters(folder, change):
    """The example, with other text for its parameters."""
    example = Recording(EXAMPLE)
    run = example.run()
    messages = [(topics.RUN, replace(run, parameters=change(json.loads(run.parameters))))]
    for topic in (topics.EVIDENCE, topics.DECISIONS):
        messages += [(topic, each) for each in example.read(topic)]
    write_bag(folder, messages)
    return folder


def test_every_message_of_the_example_still_opens():
    with EXAMPLE.open("rb") as file:
        stored = Counter(
            channel.topic
            for schema, channel, _ in make_reader(file).iter_messages()
            if schema.name.startswith("tomcom_msgs/")
        )
    recording = Recording(EXAMPLE)
    read = Counter(f"/tomcom/{topic.name}" for topic in topics.ALL for _ in recording.read(topic))
    assert (read, len(read)) == (stored, 24)
    assert (recording.run().format, recording.run().simulated) == (1, True)
    (layout,) = recording.read(topics.ROBOT_LAYOUT)
    assert layout.places[0].pressed == (0.4, 0.1, 0.2)
    assert [step.action for step in recording.read(topics.STEPS)][-2:] == ["search_desk", "take"]


def test_the_example_says_why_it_replays_otherwise():
    differing = [each for each in replay(from_recording(EXAMPLE)) if each.differs]
    assert {tuple(reason.cause for reason in each.why) for each in differing} == {(TRIES,)}


def test_the_example_still_replays_with_no_difference_by_the_model_of_its_time():
    replayed = list(replay(from_recording(EXAMPLE, FORMER_MODEL)))
    assert [each.recorded.number for each in replayed] == list(range(9))
    assert any(each.reaches_screen for each in replayed)
    assert not any(each.differs for each in replayed)


def test_its_messages_still_open_without_their_definitions():
    """As in Humble's sqlite3 bags. A message that gains a field needs its old layout kept."""
    bag = Bag(EXAMPLE)
    for topic in topics.ALL:
        for _, each in bag.messages((f"/tomcom/{topic.name}", topic.type_name)):
            bare = decoded(EXAMPLE, each._replace(definition=""), topic, topic.record)
            assert bare == decoded(EXAMPLE, each, topic, topic.record)


def test_a_cut_example_replays_as_far_as_it_goes(tmp_path):
    data, whole = EXAMPLE.read_bytes(), list(from_recording(EXAMPLE).evidence)
    lengths = set()
    for size in range(data.index(b"Find the keys and take them") + 5000, len(data), 997):
        (tmp_path / FILE_NAME).write_bytes(data[:size])
        replayed = list(replay(from_recording(tmp_path, FORMER_MODEL)))
        assert [each.situation.evidence for each in replayed] == whole[: len(replayed)]
        assert not any(each.differs for each in replayed)
        lengths.add(len(replayed))
    assert len(lengths) > 5


def test_a_field_that_is_added_takes_its_default_in_the_example():
    later = make_dataclass(
        "ScreenGaze", [("pupil", float, 3.5)], bases=(ScreenGaze,), frozen=True, kw_only=True
    )
    recording = Recording(EXAMPLE)
    samples = recording.read(replace(topics.GAZE, record=later))
    assert [(e.x, e.pupil) for e in samples] == [(e.x, 3.5) for e in recording.read(topics.GAZE)]


def test_a_recording_goes_on_after_an_upgrade_that_changed_a_message(tmp_path):
    shutil.copy(EXAMPLE, tmp_path / FILE_NAME)
    add_message(tmp_path, topics.REACTIONS, "float64 delay\nint8 value", delay=0.5, value=-1)
    assert [each.value for each in Recording(tmp_path).read(topics.REACTIONS)] == [1, -1]
    with AnyReader([tmp_path]) as reader:
        assert sum(each.topic == "/tomcom/reactions" for each, _, _ in reader.messages()) == 2


def test_a_parameter_that_is_added_takes_its_default(tmp_path):
    older = with_parameters(tmp_path, lambda old: json.dumps({"hint_cost": old["hint_cost"]}))
    parameters = from_recording(older).parameters
    # But a run that names no margin had none.
    assert parameters.model_dump(exclude_defaults=True) == {"hint_cost": 0.1, "caution": 0}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda old: json.dumps(old | {"patience": 2}), "parameter 'patience'.*Upgrade tomcom"),
        (lambda old: json.dumps(old)[:-9], "its parameters are damaged"),
    ],
)
def test_parameters_that_cannot_be_followed_are_refused(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        from_recording(with_parameters(tmp_path, change))


def test_a_newer_format_is_refused_by_name_whatever_else_it_changed(tmp_path):
    add_message(tmp_path, topics.RUN, "uint16 format\nstring version", format=99, version="9.0")
    for attempt in (Recording(tmp_path).run, lambda: list(Recording(tmp_path).read(topics.STEPS))):
        with pytest.raises(InputError, match=r"tomcom 9\.0 .* format 99.*Upgrade"):
            attempt()
