"""The decisions that set-up makes, without the minutes that it takes."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from bootstrap import packages, prerequisites
from bootstrap.ros import find_sourced
from bootstrap.steps import SetupError, Steps
from tomcom_ros.install.message_build import sources


def test_a_step_runs_again_only_when_an_input_changes(tmp_path):
    source, runs = tmp_path / "input", []
    for text in ("one", "one", "two"):
        source.write_text(text)
        Steps(tmp_path / "stamps").run("step", [source], lambda: runs.append(source.read_text()))
    assert runs == ["one", "two"]


def test_an_interrupted_step_is_due_even_with_its_old_inputs(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    steps, runs = Steps(tmp_path), []
    steps.run("step", ["old"], lambda: runs.append("first"))
    with pytest.raises(KeyboardInterrupt):
        steps.run("step", ["new"], interrupt)
    steps.run("step", ["old"], lambda: runs.append("again"))
    assert runs == ["first", "again"]


def test_every_kind_of_interface_is_an_input_of_the_build(tmp_path):
    names = ["action/C.action", "msg/A.msg", "srv/B.srv"]
    for name in [*names, "msg/A.msg~"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert sources(tmp_path) == [tmp_path / name for name in names]


def test_of_the_dependencies_only_numpy_and_ros_are_inputs_of_the_build(tmp_path):
    names = ["numpy-1.26.4.dist-info", "ros_rclpy-7.1.6.dist-info"]
    for name in [*names, "pandas-2.3.0.dist-info", "rosbags-0.11.0.dist-info"]:
        (tmp_path / "lib/python3.12/site-packages" / name).mkdir(parents=True)
    assert packages.ros_versions(tmp_path) == names


def test_missing_tools_are_named_with_one_command(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.delenv("CXX", raising=False)
    with pytest.raises(
        SetupError, match=r"C\+\+ compiler, CMake.\nRun: .* install make gcc g\+\+ cmake"
    ):
        prerequisites.check(sys.executable, wheels=False)


def test_missing_parts_of_python_are_named_for_its_version(tmp_path, monkeypatch):
    def bare_python(python, code):
        return "3.12" if "version" in code else "False" if "ensurepip" in code else str(tmp_path)

    monkeypatch.setattr(prerequisites, "ask", bare_python)
    with pytest.raises(SetupError, match=r"Python\.h.\nRun: .* python3\.12\S* python3\.12-dev"):
        prerequisites.check("python3", wheels=False)


def test_an_unsupported_python_is_refused(monkeypatch):
    monkeypatch.setattr(prerequisites, "ask", lambda python, code: "3.9")
    with pytest.raises(SetupError, match=r"3\.10 to 3\.13, but python3 is 3\.9"):
        prerequisites.check("python3", wheels=False)


def test_the_paths_that_a_venv_hands_down_are_no_sourced_ros():
    assert find_sourced({"AMENT_PREFIX_PATH": sys.prefix}) is None


@pytest.mark.parametrize("numpy", ["1.26.4", "2.2.0"])
def test_a_sourced_ros_chooses_the_python_and_the_numpy(numpy, tmp_path):
    name = f"python{sysconfig.get_python_version()}"
    site = tmp_path / "lib" / name / "site-packages"
    (site / "rclpy").mkdir(parents=True)
    (site / "numpy.py").write_text(f"__version__ = {numpy!r}")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / name).symlink_to(Path(sys.executable).resolve())
    ros = find_sourced(
        {
            "ROS_DISTRO": "jazzy",
            "AMENT_PREFIX_PATH": str(tmp_path),
            "PYTHONPATH": f"{site}:{tmp_path.parent}",
        }
    )
    assert ros.python == str(tmp_path / "bin" / name)
    assert ros.lock_name == f"sourced-numpy{numpy[0]}.txt"
    assert ros.paths["PYTHONPATH"] == [str(site)]


def test_a_sourced_ros_without_rclpy_is_explained(tmp_path):
    with pytest.raises(SetupError, match="apt install ros-jazzy-ros-base"):
        find_sourced({"ROS_DISTRO": "jazzy", "AMENT_PREFIX_PATH": str(tmp_path)})


@pytest.mark.skipif(not Path(sys.prefix, "messages").exists(), reason="needs make setup's .venv")
@pytest.mark.parametrize("inherited", [{}, {"_ROS_WHEELS_BOOTSTRAP_COMPLETE": "1"}])
def test_messages_and_their_texts_are_found_with_nothing_sourced(inherited):
    code = """
from ament_index_python import get_package_share_path
from rclpy.serialization import serialize_message
from tomcom_msgs.msg import Step
print(b"wait" in serialize_message(Step(action="wait")))
print((get_package_share_path("tomcom_msgs") / "msg/Step.msg").is_file())
"""
    environment = {"PATH": os.defpath, **inherited}
    answer = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert answer.split() == ["True", "True"]
