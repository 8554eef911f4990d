"""A bag without definitions opens, whether or not its evidence has the later fields."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tomcom_ros.core import topics
from tomcom_ros.core.records import Evidence
from tomcom_study.recording.reader import decoded, own_types


@pytest.mark.parametrize("earlier", [True, False])
@pytest.mark.parametrize("change", ["", "a", "ab", "abc"])  # for each length of padding
def test_evidence_is_read_by_its_length(earlier, change):
    later = {} if earlier else {"glance": True}
    record = Evidence(number=3, step=1, state=("x",), changes=(change,), **later)
    store, name = own_types(earlier), topics.EVIDENCE.type_name
    types = store.types
    header = types["std_msgs/msg/Header"](types["builtin_interfaces/msg/Time"](0, 0), "")
    values = vars(record) | {"header": header, "attention": np.empty(0)}
    values["awaited"] = np.empty(0, np.uint32)
    message = types[name](**{field: values[field] for field, _ in store.fielddefs[name][1]})
    stored = SimpleNamespace(definition="", cdr=lambda: store.serialize_cdr(message, name))
    assert decoded(Path("bag"), stored, topics.EVIDENCE, Evidence) == record
