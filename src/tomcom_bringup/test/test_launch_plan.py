"""What the launch files name and refuse. These checks need no `ros2`."""

import ast
import os
import re
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from tomcom_bringup.launch.arguments import ARGUMENTS, refuse_misspelt
from tomcom_bringup.launch.plan import make_plan
from tomcom_bringup.runtime.processes import MODULES, run_processes
from tomcom_bringup.runtime.run_nodes import NODES
from tomcom_hw.lab import write_settings
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import read_run
from tomcom_ros.core.parameters import Parameters
from tomcom_sim.stand_ins import ur_bench

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, tmp_path_factory, monkeypatch):
    """The lab's files are only read: no node is started."""
    lab = tmp_path_factory.mktemp("lab")
    shutil.copy(ROOT / "config/lab/buttons.yaml", lab)
    write_settings(lab / "robot.yaml", ur_bench.demo_settings("127.0.0.1"))
    write_settings(lab / "gaze.yaml", {"model": "neon", "address": "127.0.0.1", "port": 8080})
    monkeypatch.setenv("TOMCOM_LAB", str(lab))
    monkeypatch.chdir(tmp_path)


def plan_of(launch, **given):
    return make_plan(launch, given, os.environ)


def started(launch, **given):
    processes = plan_of(launch, **given).processes
    return {name: each.parameters for each in processes for name in each.nodes}


def source(module):
    return Path(find_spec(module).origin).read_text()


@pytest.mark.parametrize("launch", ARGUMENTS)
def test_each_executable_parameter_and_file_exists(launch):
    (function,) = ast.parse((ROOT / f"launch/{launch}.launch.py").read_text()).body[2:]
    assert function.name == "generate_launch_description"
    assert ast.unparse(function.body[0]) == f"return describe('{launch}')"
    assert (ROOT / "src/tomcom_bringup/config/tomcom.rviz").is_file()
    for process in plan_of(launch, policy="none", tf_prefix="left_").processes:
        module = MODULES[process.executable]
        setup = (ROOT / "src" / process.package / "setup.py").read_text()
        assert f'"{process.executable} = {module}:main"' in setup
        modules = ["tomcom_ros.node.run", "tomcom_ros.node.frames"]
        modules += [*(MODULES[name] for name in process.nodes)]
        declared = re.findall(r'option\(\s*"(\w+)"', "".join(map(source, modules)))
        assert set(process.parameters) <= set(declared)


def test_the_manual_has_every_argument():
    names = {name for arguments in ARGUMENTS.values() for name in arguments}
    section = (
        (ROOT / "docs/reference/launch.md").read_text().split("## Arguments")[1].split("\n## ")[0]
    )
    first_cells = " ".join(re.findall(r"(?m)^\| (`.*?) \|", section))
    assert set(re.findall(r"`(\w+)`", first_cells)) == names


def test_motion_is_off_by_default_and_each_device_can_be_left_out():
    lab = started("lab")
    assert (lab["ur5"]["motion"], lab["robot"]["arm"]) == (False, False)
    assert {"ur5", "buttons", "gaze"} <= lab.keys()
    without = started("lab", robot="false", gaze="false", display="false")
    assert lab.keys() - without.keys() == {"ur5", "gaze", "display"}


@pytest.mark.parametrize("launch", ARGUMENTS)
def test_the_arms_model_reaches_the_markers(launch):
    assert started(launch, model="ur5e")["markers"]["model"] == "ur5e"


def test_the_scene_video_is_published_only_when_asked():
    assert started("lab")["gaze"]["publish_video"] is False
    assert started("lab", publish_video="true")["gaze"]["publish_video"] is True


def test_a_second_computer_gets_only_devices_and_no_run_folder(tmp_path):
    assert started("lab", core="false", gaze="false").keys() == {"ur5", "buttons"}
    assert not any(tmp_path.iterdir())


def test_a_replay_starts_no_node_of_a_run_and_no_device():
    assert started("replay").keys() == {"replay", "markers"}
    assert started("sim").keys() == {*NODES, "participant", "markers"} - {"belief"}


@pytest.mark.parametrize("launch", ["sim", "lab"])
@pytest.mark.parametrize("node", ["inference", "planner"])
def test_a_node_is_left_out_of_the_chain_and_the_run_says_so(launch, node):
    without = started(launch, **{node: "false"})
    assert started(launch).keys() - without.keys() == {node}
    run = read_run(Path(without["task"]["run"]))
    assert getattr(Parameters.model_validate_json(run.parameters), node) is False


def test_a_plugin_gets_a_process_apart_from_the_presses():
    def chains(**changes):
        processes = run_processes(Path("run"), Parameters().changed(changes), None)
        return [each.name for each in processes if each.composed]

    assert chains() == ["gate+planner+inference+evidence+task+robot"]
    apart = ["planner+inference", "gate+evidence+task+robot"]
    assert chains(policy="mine") == chains(filter="mine") == apart


def test_traffic_stays_on_the_machine_unless_asked():
    theirs = {"ROS_STATIC_PEERS": "127.0.0.1", "ROS_DOMAIN_ID": "7", "OPENBLAS_NUM_THREADS": "2"}
    closed = make_plan("replay", {}, theirs).environment
    assert (closed["ROS_AUTOMATIC_DISCOVERY_RANGE"], closed["ROS_DOMAIN_ID"]) == ("LOCALHOST", "7")
    assert "ROS_STATIC_PEERS" not in closed
    opened = make_plan("replay", {"network": "true"}, theirs).environment
    assert opened.pop("FASTRTPS_DEFAULT_PROFILES_FILE").endswith("udp.xml")
    assert opened.pop("FASTDDS_DEFAULT_PROFILES_FILE").endswith("udp.xml")
    assert opened == theirs
    theirs["FASTDDS_DEFAULT_PROFILES_FILE"] = "lab.xml"
    assert make_plan("replay", {"network": "true"}, theirs).environment == theirs


def test_arguments_go_over_the_file_and_the_file_over_the_lab(tmp_path):
    (tmp_path / "parameters.yaml").write_text("/**:\n  ros__parameters: {lapse: 0.1, seed: 1}\n")
    (tmp_path / "mine.yaml").write_text("seed: 2\nhint_cost: 2\n")
    given = {"lab": ".", "buttons": "false", "params_file": "mine.yaml", "hint_cost": "3"}
    folder = Path(started("lab", participant="P07", **given)["task"]["run"])
    chosen = Parameters.model_validate_json(read_run(folder).parameters)
    assert (chosen.lapse, chosen.seed, chosen.hint_cost) == (0.1, 2, 3)
    assert folder.name.endswith("_P07")


def test_a_launch_takes_the_sections_for_its_own_namespace(tmp_path):
    for name, key in [("parameters.yaml", "seed"), ("mine.yaml", "hint_cost")]:
        sections = {"/left/planner": 7, "/tomcom/planner": 8}.items()
        lines = (f"{node}:\n  ros__parameters: {{{key}: {value}}}\n" for node, value in sections)
        (tmp_path / name).write_text("".join(lines))
    given = {"lab": ".", "buttons": "false", "params_file": "mine.yaml", "namespace": "left"}
    folder = Path(started("lab", **given)["task"]["run"])
    chosen = Parameters.model_validate_json(read_run(folder).parameters)
    assert (chosen.seed, chosen.hint_cost) == (7, 7)


@pytest.mark.parametrize(
    ("launch", "given", "message"),
    [
        ("sim", {"policy": "treshold"}, "Did you mean 'threshold'"),
        ("sim", {"settings": "hint_cots=2"}, "Did you mean 'hint_cost'"),
        ("sim", {"hint_cost": "-1"}, "greater than or equal to 0"),
        ("sim", {"participant": "informd"}, "Did you mean 'informed'"),
        ("sim", {"params_file": "none.yaml"}, "none.yaml"),
        ("sim", {"namespace": "2 labs"}, "no namespace"),
        ("sim", {"port": "http"}, "not a port"),
        ("lab", {"participant": "a/b"}, "cannot name a folder"),
        ("lab", {"motion": "yes"}, "true, false"),
        ("lab", {"motion": "true", "use_sim_time": "true"}, "must not move"),
        ("lab", {"lab": "."}, "no buttons.yaml"),
        ("lab", {"lab": ".", "core": "false"}, "nothing to start"),
        ("sim", {"colour": "red"}, "no argument 'colour'"),
        ("sim", {"motion": "true"}, "Only lab.launch.py"),
        ("sim", {"model": "ur10"}, "ur5, ur5e"),
        ("sim", {"tf_prefix": "/left"}, "such as left_"),
        ("sim", {"seed": "1", "settings": "seed=2"}, "only once"),
        ("lab", {"publish_video": "true", "gaze": "false"}, "no effect"),
        ("lab", {"policy": "none", "core": "false"}, "no effect"),
        ("lab", {"port": "8080", "display": "false"}, "no effect"),
        ("replay", {"policy": "oracle"}, "oracle"),
        ("replay", {"settings": "gaze_width=0.1"}, "pooled again"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_made(tmp_path, launch, given, message):
    with pytest.raises(InputError, match=message):
        plan_of(launch, **given)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(("typed", "meant"), [("polcy", "policy:="), ("lapse", "settings:=lapse=")])
def test_a_misspelt_argument_is_refused_but_an_including_files_is_not(typed, meant):
    refuse_misspelt("sim", ["camera_model", "policy"])
    with pytest.raises(InputError, match=meant):
        refuse_misspelt("sim", [typed])


def test_with_touch_boards_are_needed_only_for_the_arm(tmp_path):
    (empty := tmp_path / "empty").mkdir()
    assert "display" in started("lab", task="gearbox", lab=str(empty))
    with pytest.raises(InputError, match=r"no buttons\.yaml"):
        plan_of("lab", task="gearbox", lab=str(empty), motion="true")
    steps = "".join(f"  h{i}: {{}}\n  r{i}: {{who: robot}}\n" for i in range(20))
    (large := tmp_path / "large.yaml").write_text(
        f"format: 1\nname: x\nfamily: procedure\nsteps:\n{steps}"
    )
    assert "display" in started("lab", task=str(large))
    with pytest.raises(InputError, match="no button left"):
        plan_of("lab", task=str(large), motion="true")
