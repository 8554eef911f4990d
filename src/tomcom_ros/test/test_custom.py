"""`custom.NAME`, the settings of users' plug-ins."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import yaml

from tomcom_ros import InputError, Parameters
from tomcom_ros.core.parameters import parse_settings
from tomcom_ros.files.parameter_files import read_parameter_file


@pytest.mark.parametrize(
    ("given", "value"),
    [
        *[("3", 3), ("-3", -3), ("0", 0), ("3.0", 3.0), (".5", 0.5), ("1e-3", 0.001)],
        *[("TRUE", True), ("false", False), (True, True), (2, 2), (0.1, 0.1), (1e22, 1e22)],
        *[(text, text) for text in ("007", "on", "nan", "1,5", "1_0", "", "Grüß dich", "a=b")],
        *[(np.int64(2), 2), (np.float32(0.5), 0.5), (np.True_, True), (Path("a/b"), "a/b")],
    ],
)
def test_a_value_has_one_type_however_it_travels(given, value):
    parameters = Parameters().changed({"custom.mine": given})
    for each in (
        parameters,
        parameters.changed({"seed": 1}),
        Parameters().changed(parse_settings([f"custom.mine={value}"])),
        Parameters.model_validate_json(parameters.model_dump_json()),
        pickle.loads(pickle.dumps(parameters)),
    ):
        assert (each.custom["mine"], type(each.custom["mine"])) == (value, type(value))


@pytest.mark.parametrize("word", ["no", "off", "Off", "NO"])
def test_no_and_off_serve_as_a_switch_and_as_a_name(word, tmp_path):
    parameters = Parameters().changed(read(tmp_path, f"custom: {{mine: {word}, other: yes}}"))
    for each in (
        parameters,
        Parameters().changed(yaml.safe_load(yaml.safe_dump(parameters.by_key()))),
        Parameters.model_validate_json(parameters.model_dump_json()),
        pickle.loads(pickle.dumps(parameters)),
    ):
        assert each.custom == {"mine": word, "other": "yes"}
        assert [name for name, value in each.custom.items() if value] == ["other"]
        assert not each.custom.get("mine", True)


def test_changes_add_up_in_any_letter_case_and_leave_the_original():
    first = Parameters().changed({"custom.maxWait": 1, "custom.b": 2})
    second = first.changed({"custom": {"MAXWAIT": 3, "c": {"d": 4}}})
    assert (first.custom["maxWait"], Parameters().custom) == (1, {})
    assert second.custom == {"maxwait": 3, "b": 2, "c.d": 4}
    assert Parameters().changed(second.by_key()) == second
    assert len({first, second, Parameters().changed({"custom.b": 2, "custom.maxwait": 1})}) == 2
    with pytest.raises(TypeError):
        first.custom["b"] = 5
    with pytest.raises(KeyError, match=r"custom\.maxwiat is not set\. Did you mean 'maxwait'"):
        first.custom["maxwiat"]


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("custom", "3", r"Write custom\.NAME"),
        ("custom.", "3", r"Write custom\.NAME"),
        ("custom.a b", "3", r"Write custom\.NAME"),
        ("custom.a", [1, 2], "one number"),
        ("custom.a", None, "one number"),
        ("custom.a", float("nan"), "finite"),
        ("custom.a", "1e999", "finite"),
        ("custom.a", 2**63, "64 bits"),
        ("custom.a", "9" * 30, "64 bits"),
        ("costum.a", 1, "Did you mean 'custom'"),
    ],
)
def test_bad_ones_are_refused(key, value, words):
    with pytest.raises(InputError, match=words):
        Parameters().changed({key: value})


def read(folder, text):
    (folder / "p.yaml").write_text(text)
    return read_parameter_file(folder / "p.yaml")


@pytest.mark.parametrize(
    "text",
    [
        "custom.a: 1\nCustom.B: two",
        "custom:\n  a: 1\n  B: two",
        "/**:\n  ros__parameters:\n    custom: {a: 1}\n    custom.b: two",
        "custom.a: 1\n/tomcom/planner:\n  ros__parameters:\n    custom: {a: 5, b: two}",
    ],
)
def test_a_file_may_have_either_form(tmp_path, text):
    assert read(tmp_path, text) == {"custom.a": 1, "custom.b": "two"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("custom.a: 1\ncustom:\n  b: 1\n  A: 2", "line 4.*twice"),
        ("custom:\n  a: 1\n  b: [1, 2]", r"line 3 \(custom > b\).*one number"),
        ("/**:\n  custom: {a: 1}", "line 2.*ros__parameters"),
    ],
)
def test_a_mistake_in_a_file_names_its_line(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, text)
