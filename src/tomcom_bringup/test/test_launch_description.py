"""When a launch publishes the arm's model, and what rviz then shows."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from description_rig import with_description

from tomcom_bringup.launch.description import rviz_view
from tomcom_bringup.launch.plan import make_plan
from tomcom_hw.lab import write_settings
from tomcom_ros.core.errors import InputError
from tomcom_sim.stand_ins import ur_bench

SAVED = (Path(__file__).resolve().parents[3] / "config/tomcom.rviz").read_text()


@pytest.fixture
def installed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return with_description(tmp_path / "ros")


def lab(environment, robot_file=(), **given):
    write_settings(Path("robot.yaml"), ur_bench.demo_settings("127.0.0.1") | dict(robot_file))
    return make_plan("lab", {"lab": ".", "buttons": "false", **given}, environment)


def test_the_model_begins_at_base_link_and_every_node_has_its_prefix(installed):
    plan = make_plan("sim", {"model": "ur5e", "tf_prefix": "left_"}, installed)
    names = [each.get("name") for each in ElementTree.fromstring(plan.description).iter()]
    assert names == ["ur5e", "left_base_link", "left_shoulder_pan_joint", None]
    options = {each.executable: each.parameters for each in plan.processes}
    assert options["markers"]["frame"] == "left_base"
    assert options["participant"].items() >= {("tf_prefix", "left_"), ("resting_arm", True)}


@pytest.mark.parametrize(("serial", "model"), [("2016351864", "ur5"), ("20185500000", "ur5e")])
def test_the_labs_model_is_that_of_its_serial_number(installed, serial, model):
    setup = ur_bench.demo_settings("")["taught_with"] | {"serial": serial}
    assert f'<robot name="{model}">' in lab(installed, {"taught_with": setup}).description


@pytest.mark.parametrize("given", [{"robot": "false"}, {"core": "false"}, {"description": "false"}])
def test_no_model_is_published_where_another_may_be(installed, given):
    plan = lab(installed, **given)
    assert (plan.description, plan.description_topic) == ("", "")


def test_beside_the_official_driver_its_model_is_shown_and_motion_is_refused(installed):
    official = {"official_driver": "/"}
    plan = lab(installed, official)
    assert (plan.description, plan.description_topic) == ("", "/robot_description")
    with pytest.raises(InputError, match="Leave out description"):
        lab(installed, official, description="true")
    with pytest.raises(InputError, match="must not move it"):
        lab(installed, official, motion="true")


def test_a_launch_goes_on_without_the_packages_unless_it_was_asked_for_the_model():
    assert make_plan("replay", {}, {"PATH": ""}).description == ""
    with pytest.raises(InputError, match="robot_state_publisher, ur_description, xacro"):
        make_plan("replay", {"description": "true"}, {"PATH": ""})


def test_a_damaged_description_is_named_before_anything_is_made(installed):
    Path("ros/share/ur_description/urdf/ur.urdf.xacro").unlink()
    with pytest.raises(InputError, match=r"No such file.*description:=false"):
        make_plan("sim", {}, installed)
    assert not Path("recordings").exists()


def test_rviz_shows_either_the_model_or_the_drawn_arm():
    assert yaml.safe_load(rviz_view(SAVED, "", "")) == yaml.safe_load(SAVED)
    view = yaml.safe_load(rviz_view(SAVED, "left_", "/robot_description"))["Visualization Manager"]
    markers, model, _ = view["Displays"]
    assert view["Global Options"]["Fixed Frame"] == "left_base"
    assert (markers["Namespaces"]["arm"], model["Enabled"]) == (False, True)
    assert model["Description Topic"]["Value"] == "/robot_description"
