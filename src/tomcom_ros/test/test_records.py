"""Records mirror the messages, and survive the way through ROS."""

from dataclasses import fields, is_dataclass

import pytest
from rclpy.serialization import deserialize_message, serialize_message

from tomcom_msgs import msg
from tomcom_ros.core import records, topics
from tomcom_ros.core.conversion import to_record
from tomcom_ros.node.messages import to_message

RECORDS = [
    each for each in vars(records).values() if is_dataclass(each) and each is not records.Stamped
]


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record.__name__)
def test_a_record_has_the_fields_of_its_message(record):
    own = {"header" if field.name == "stamp" else field.name for field in fields(record)}
    assert own == set(getattr(msg, record.__name__).get_fields_and_field_types())


@pytest.mark.parametrize(
    "record",
    [
        records.Evidence(
            stamp=1_798_000_000_123_456_789,
            number=3,
            step=2,
            state=("é", ""),
            attention=(0.1 + 0.2,),
        ),
        records.Decision(options=(records.Option(name="silence", value=-1 / 3),), reason="<b>"),
    ],
)
def test_a_record_comes_back_exactly(record):
    message = to_message(record)
    received = deserialize_message(serialize_message(message), type(message))
    assert to_record(received, type(record)) == record


def test_topic_names_are_relative_and_distinct():
    names = [topic.name for topic in topics.ALL]
    assert len(set(names)) == len(names) > 10
    assert not any(name.startswith("/") for name in names)
