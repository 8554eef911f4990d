"""Find the ROS 2 that the user has sourced."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bootstrap.steps import SetupError

SEARCH_PATHS = ("AMENT_PREFIX_PATH", "LD_LIBRARY_PATH", "PYTHONPATH")


@dataclass(frozen=True)
class SourcedRos:
    """An installed ROS 2, and what it takes to use it later with nothing sourced."""

    python: str
    numpy_major: int
    paths: dict[str, list[str]]

    @property
    def lock_name(self) -> str:
        """The lock file whose NumPy can load this ROS's compiled messages."""
        return "sourced-numpy1.txt" if self.numpy_major == 1 else "sourced-numpy2.txt"


def find_sourced(environment: Mapping[str, str]) -> SourcedRos | None:
    """Describe the sourced ROS 2, or return None if there is none."""
    prefixes = _entries(environment, "AMENT_PREFIX_PATH")
    if not prefixes or not environment.get("ROS_DISTRO"):
        return None
    python, numpy_major = _find_python(prefixes, environment)
    # Only ROS's own entries are kept: the others may differ from one shell to the next.
    paths = {
        name: [
            entry
            for entry in _entries(environment, name)
            if any(Path(entry).is_relative_to(prefix) for prefix in prefixes)
        ]
        for name in SEARCH_PATHS
    }
    return SourcedRos(python, numpy_major, paths)


def _entries(environment: Mapping[str, str], name: str) -> list[str]:
    entries = environment.get(name, "").split(os.pathsep)
    # Leave out the messages of a parent's .venv and our own sourced workspace: they are not ROS.
    ours = ("/.venv/messages", "/ros2_ws/install/tomcom_")
    return [each for each in dict.fromkeys(entries) if each and not any(p in each for p in ours)]


def _find_python(prefixes: list[str], environment: Mapping[str, str]) -> tuple[str, int]:
    """Find the Python for which rclpy was compiled, and the major version of its NumPy."""
    probe = "import rclpy, numpy; print(numpy.__version__.split('.')[0])"
    for prefix in map(Path, prefixes):
        patterns = ("lib/python3.*/*-packages/rclpy", "local/lib/python3.*/*-packages/rclpy")
        for rclpy in (found for pattern in patterns for found in prefix.glob(pattern)):
            name = rclpy.parents[1].name
            # The system's Python comes before one on PATH, which pyenv or conda may have put there.
            for folders in (str(prefix / "bin"), "/usr/bin", environment.get("PATH", "")):
                if python := shutil.which(name, path=folders):
                    answer = subprocess.run(
                        [python, "-c", probe], env=environment, capture_output=True, text=True
                    )
                    if answer.returncode == 0:
                        return python, int(answer.stdout.split()[-1])
    distro = environment["ROS_DISTRO"]
    raise SetupError(
        f"ROS 2 {distro} is sourced, but no Python can import its rclpy.\n"
        f"Run: sudo apt install ros-{distro}-ros-base\n"
        "Or run make in a shell with nothing sourced, to use rclpy's wheels."
    )
