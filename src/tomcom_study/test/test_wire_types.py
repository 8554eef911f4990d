"""A bag holds ROS's bytes under tomcom's own definitions, so the two must agree in every field."""

from pathlib import Path

import pytest
from rosbags.typesys import get_types_from_msg

from tomcom_study.recording.reader import own_types

MESSAGES = Path(__file__).resolve().parents[2] / "tomcom_msgs/msg"
NAMES = sorted(name for name in own_types().fielddefs if name.startswith("tomcom_msgs/"))


@pytest.mark.parametrize("name", NAMES)
def test_the_fields_have_the_order_and_the_widths_of_the_message(name):
    text = (MESSAGES / f"{Path(name).name}.msg").read_text()
    assert own_types().fielddefs[name] == get_types_from_msg(text, name)[name]
