"""Parameter files, plain and in ROS's form."""

import pytest

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.parameter_files import read_parameter_file

ROS = "/**:\n  ros__parameters:\n"


def read(folder, text):
    (folder / "p.yaml").write_text(text)
    return read_parameter_file(folder / "p.yaml")


@pytest.mark.parametrize(
    "text",
    [
        "hint_cost: 2\n",
        f"{ROS}    hint_cost: 2\n",
        "tomcom:\n  planner:\n    ros__parameters: {hint_cost: 2.0}\n",
        "/tomcom/planner:\n  ros__parameters: {hint_cost: 2.0, run: /a, use_sim_time: false}\n",
        f"hint_cost: 2\n{ROS}    hint_cost: 9\n",
        f"{ROS.upper()}    HINT_COST: 2\n    use_sim_time: no\n",
        f"planner:\n  ros__parameters: {{hint_cost: 2.0}}\n{ROS}    hint_cost: 2\n",
    ],
)
def test_each_form_gives_the_same(tmp_path, text):
    assert read(tmp_path, text) == {"hint_cost": 2.0}


@pytest.mark.parametrize(
    ("section", "namespace", "applies"),
    [
        ("/other_robot/planner", "/tomcom", False),
        ("/other_robot/**", "/tomcom", False),
        ("/planner", "/tomcom", False),
        ("/camera_driver", "/tomcom", False),
        ("/tomcom/planner", "lab_2/left", False),
        ("/*/planner", "lab_2/left", False),
        ("/lab_2/*/planner", "lab_2/left", True),
        ("/**/planner", "lab_2/left", True),
        ("/tomcom/**", "/tomcom", True),
        ("/planner", "/", True),
    ],
)
def test_a_section_applies_in_its_namespace_only(tmp_path, caplog, section, namespace, applies):
    (path := tmp_path / "p.yaml").write_text(f"{section}:\n  ros__parameters: {{seed: 2}}\n")
    assert read_parameter_file(path, namespace=namespace) == ({"seed": 2} if applies else {})
    assert ("is not applied" in caplog.text) != applies


@pytest.mark.parametrize("text", ["", "# seed: 1\n", f"{ROS}    # seed: 1\n"])
def test_a_file_may_set_nothing(tmp_path, text):
    assert read(tmp_path, text) == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nhint_cots: 2\n", "line 2.*Did you mean 'hint_cost'"),
        (f"{ROS}    hint_cost: -2\n", "line 3.*greater than or equal to 0"),
        (f"{ROS}    use_sim_time: true\n", "line 3.*use_sim_time:=true"),
        ("/**:\n  ros_parameters:\n    seed: 1\n", "line 3.*two underscores"),
        ("gate:\n  ros__parameters:\n    seed: 1\n", "hold for all nodes"),
        (f"planner:\n  ros__parameters: {{seed: 2}}\n{ROS}    seed: 1\n", "line 5.*another value"),
        ("- seed\n", "'key: value' pairs"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"p\.yaml.*{message}"):
        read(tmp_path, text)
