"""Build tomcom_msgs into .venv, and let the virtual environment's Python find it."""

from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path

from bootstrap.packages import site_packages
from bootstrap.ros import SourcedRos
from tomcom_ros.install import message_build

HOOK = Path(__file__).with_name("startup_hook.py")


def build(package: Path, venv: Path, ros: SourcedRos | None) -> None:
    print("Building tomcom_msgs with colcon, which takes about a minute", file=sys.stderr)
    prefixes = ros.paths["AMENT_PREFIX_PATH"] if ros else []
    message_build.build(package, venv, venv / "messages", prefixes)


def install_hook(venv: Path, ros: SourcedRos | None) -> None:
    """Make the environment's Python do at start-up what sourcing would have done."""
    site = site_packages(venv)
    prefix = venv / "messages"
    own = {
        "AMENT_PREFIX_PATH": [prefix],
        "LD_LIBRARY_PATH": [prefix / "lib"],
        "PYTHONPATH": [prefix / site.relative_to(venv)],
    }
    wheels = {
        "AMENT_PREFIX_PATH": [venv],
        "LD_LIBRARY_PATH": [venv / "lib", *sorted(site.glob("ros_*.libs"))],
        "PYTHONPATH": [],
    }
    below = ros.paths if ros else wheels
    paths = {name: [str(path) for path in (*own[name], *below[name])] for name in own}
    shutil.copyfile(HOOK, site / "_tomcom_startup.py")
    # Python reads these files in alphabetical order, and this one must precede the wheels' own.
    (site / "00_tomcom.pth").write_text(
        f"import _tomcom_startup; _tomcom_startup.activate({json.dumps(paths)}, {ros is None})\n"
    )
