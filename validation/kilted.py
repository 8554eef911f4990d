"""Run the live loop on ROS 2 Kilted: the tests of the running nodes, on that distribution's wheels.

The first run installs the wheels into build/kilted, and builds the messages for them.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIVE = (
    "system_tests/test_demo.py",
    "system_tests/test_nodes.py",
    "system_tests/test_live_parameters.py",
    "system_tests/test_restart.py",
    "system_tests/test_two_hosts.py",
    "src/tomcom_hw/test/test_robot_node.py",
    "src/tomcom_display/test/test_markers_node.py",
)
# These lead to the ROS of the Python that runs this script.
SEARCH_PATHS = ("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH", "LD_LIBRARY_PATH", "PYTHONPATH")


def main() -> int:
    environment = {name: value for name, value in os.environ.items() if name not in SEARCH_PATHS}
    environment["ROS_DISTRO"] = "kilted"
    bare_python = Path(sys.executable).resolve()
    set_up = [str(bare_python), "scripts/set_up.py", "kilted"]
    tests = ["build/kilted/bin/python", "-m", "pytest", "-m", "not long", *LIVE]
    return subprocess.call(set_up, cwd=ROOT, env=environment) or subprocess.call(
        tests, cwd=ROOT, env=environment
    )


if __name__ == "__main__":
    sys.exit(main())
