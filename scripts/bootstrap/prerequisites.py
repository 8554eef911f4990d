"""Name what the system lacks, before a build fails on it in some obscure way."""

from __future__ import annotations

import platform
import subprocess
import sys
from pathlib import Path

from bootstrap.steps import SetupError
from tomcom_ros.install.message_build import how_to_get, missing_tools


def ask(python: str, code: str) -> str:
    """Return what a line of code prints in another Python."""
    return subprocess.check_output([python, "-c", code], text=True).strip()


def check(python: str, *, wheels: bool) -> None:
    """Raise one error that names everything missing, with the command that installs it."""
    version = ask(python, "import sysconfig; print(sysconfig.get_python_version())")
    if version not in ("3.10", "3.11", "3.12", "3.13"):
        cure = "Name one: make PYTHON=python3.12" if wheels else "Source ROS 2 Jazzy instead."
        raise SetupError(f"tomcom needs Python 3.10 to 3.13, but {python} is {version}. {cure}")
    if wheels and (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise SetupError(
            "rclpy's wheels exist only for Linux x86_64. Install ROS 2 Jazzy, then run:\n"
            "source /opt/ros/jazzy/setup.bash"
        )
    missing = missing_tools(ask(python, "import sysconfig; print(sysconfig.get_path('include'))"))
    # Debian ships venv without the ensurepip that it needs.
    if ask(python, "import importlib.util as u; print(bool(u.find_spec('ensurepip')))") != "True":
        missing.insert(0, "Python's venv module")
    # ur_rtde has wheels only for x86, and is compiled elsewhere.
    if platform.machine() != "x86_64" and not Path("/usr/include/boost/thread.hpp").exists():
        missing.append("Boost")
    if missing:
        raise SetupError(how_to_get(missing, version))
