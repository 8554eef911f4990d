"""tomcom as a user installs it: in new environments, outside the checkout.

The wheel and the git URL are shown to install the same files, so only one of them is put through
the long part, which is the build of the messages.
"""

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from manual_commands import copy_checkout

from bootstrap.packages import uv_environment

ROOT = Path(__file__).resolve().parents[2]
UV = Path(sys.prefix, "bin/uv")
ROS_VARIABLES = ("AMENT_", "COLCON_", "CMAKE_PREFIX", "LD_LIBRARY", "_ROS_WHEELS", "ROS_DISTRO")
TASK = ("--task", "grid_world")
CHILD = """
import subprocess, sys
from tomcom_ros.install.environment import require_ros
require_ros()
code = "import rclpy.serialization as s, tomcom_msgs.msg as m; s.serialize_message(m.Step())"
subprocess.run([sys.executable, "-c", code], check=True)
"""

pytestmark = pytest.mark.skipif(
    not (UV.exists() and (ROOT / ".git").exists()), reason="needs a clone, set up by make"
)


class Installation:
    """A new environment. tomcom's own metadata chooses the libraries, and the lock the versions."""

    def __init__(self, folder, requirement):
        self.folder, self.bin = folder, folder / "venv/bin"
        inherited = uv_environment(sys.executable)
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)
        self.variables = {k: v for k, v in inherited.items() if not k.startswith(ROS_VARIABLES)}
        # uv splits this variable at spaces, which the checkout's path may hold.
        shutil.copy(ROOT / "requirements/wheels.txt", folder)
        self.variables |= {
            "PATH": f"{UV.parent}{os.pathsep}{os.environ['PATH']}",
            "TOMCOM_CACHE": str(folder / "cache"),
            "UV_CONSTRAINT": "wheels.txt",
            "UV_BUILD_CONSTRAINT": "wheels.txt",
        }
        self.run(UV, "venv", "--python", Path(sys.executable).resolve(), "venv")
        self.run(UV, "pip", "install", "--python", "venv", requirement)
        [self.site] = folder.glob("venv/lib/*/site-packages")

    def run(self, *command, status=0, **variables):
        environment = self.variables | variables
        finished = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True
        )
        assert finished.returncode == status, finished.stderr
        return finished

    def result_of(self, *arguments):
        return json.loads(self.run(self.bin / "tomcom", *arguments, "--json").stdout)

    def advice(self, *arguments, **variables):
        """The command that a refusal ends in."""
        refusal = self.run(self.bin / "tomcom", *arguments, status=2, **variables).stderr
        return shlex.split(refusal.partition("Run: ")[2])

    def unlocked(self):
        """The installed libraries that the lock does not name with this version."""
        folders = (path.stem.partition("-") for path in self.site.glob("*.dist-info"))
        found = {f"{re.sub('[_.]', '-', name).lower()}=={version}" for name, _, version in folders}
        locked = re.findall(r"^\S+==\S+", (self.folder / "wheels.txt").read_text(), re.M)
        return {each for each in found if not each.startswith("tomcom==")} - set(locked)

    def files(self):
        """Each of tomcom's files, with its hash."""
        [record] = self.site.glob("tomcom-*.dist-info/RECORD")
        rows = (line.split(",") for line in record.read_text().splitlines())
        return {row[0]: row[1] for row in rows if row[0].startswith("tomcom_")}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return copy_checkout(tmp_path_factory.mktemp("repository"))


@pytest.fixture(scope="module")
def from_git(repository, tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("git"), f"git+{repository.as_uri()}")
    # Compiling the same kernels again would take minutes, and show nothing about the installation.
    for kernel in ROOT.glob("src/*/tomcom_*/**/__pycache__/*.nb[ic]"):
        copy = installation.site.joinpath(*kernel.relative_to(ROOT).parts[2:])
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(kernel, copy)
    return installation


def test_the_wheel_and_the_git_url_install_the_same_files(repository, from_git, tmp_path):
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", repository, clone], check=True)
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=clone, check=True)
    [wheel] = tmp_path.glob("*.whl")
    from_wheel = Installation(tmp_path, wheel)
    files = from_wheel.files()
    assert files == from_git.files()
    # With their tasks, pages, templates and studies.
    packages = {folder: folder.name for folder in clone.glob("src/*/tomcom_*")}
    for folder, place in {
        **packages,
        clone / "src/tomcom_msgs": "tomcom_ros/interfaces",
        clone / "config": "tomcom_bringup/share/config",
        clone / "launch": "tomcom_bringup/share/launch",
    }.items():
        paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
        assert paths
        assert {f"{place}/{path}" for path in paths} <= files.keys()
    advice = from_wheel.advice(
        "calibrate", "buttons", "--lab", tmp_path, "--port", tmp_path / "tty"
    )
    assert advice[-1] == f"tomcom[buttons] @ {wheel.as_uri()}"


@pytest.mark.long
def test_a_plain_installation_works_and_the_ros_extra_makes_it_live(from_git):
    tomcom = from_git
    for library in ("rclpy", "cv2", "serial", "av", "zmq", "rtde_*"):
        assert not list(tomcom.site.glob(library))
    assert tomcom.result_of("simulate", *TASK, "--episodes", "1")["actions"] > 0
    (tomcom.folder / "log.csv").write_text("time,actor,action\n1,human,forward\n")
    assert tomcom.result_of("replay", "log.csv", *TASK)["steps"] == 1

    demo = ("demo", *TASK, "--headless", "--seconds=5", "--set=person_seconds=0.1", "--out=run")
    add_ros = tomcom.advice(*demo)
    assert add_ros[-1].startswith("tomcom[ros] @ git+file://localhost/")
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        pytest.skip("rclpy's wheels exist only for Linux x86_64")
    tomcom.run(*add_ros)
    assert tomcom.unlocked() == set()
    assert tomcom.advice(*demo, CXX="no-such-compiler")[-1] in ("g++", "gcc-c++")

    with ThreadPoolExecutor() as pool:
        rival = pool.submit(tomcom.run, tomcom.bin / "python", "-c", CHILD)
        live = tomcom.run(tomcom.bin / "tomcom", *demo, "--json")
    assert sum("Building the messages" in each.stderr for each in (live, rival.result())) == 1
    assert json.loads(live.stdout)["actions"] > 0
    assert tomcom.run(tomcom.bin / "python", "-c", CHILD).stderr == ""

    tomcom.run(UV, "pip", "uninstall", "--python", "venv", "ros-rclpy")
    replayed = tomcom.result_of("replay", "run")
    assert replayed["steps"] > 0
    assert replayed["differences"] == 0
    tomcom.result_of("evaluate", "run", "--cores=1", "--out=evaluation")
    assert any((tomcom.folder / "evaluation").iterdir())
