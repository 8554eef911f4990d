"""Runs whenever .venv's Python starts, so that ROS works with nothing sourced.

Set-up copies this file into site-packages, beside a .pth file that calls it.
"""

import os
import sys


def activate(paths: dict[str, list[str]], wheels: bool) -> None:
    """Put the given folders on ROS's search paths, restarting Python if the loader needs it."""
    # Our messages come before an overlay's older ones, and ROS comes after the locked packages.
    messages, *ros = paths["PYTHONPATH"]
    if messages not in sys.path:
        sys.path.insert(0, messages)
    sys.path.extend(folder for folder in ros if folder not in sys.path)
    if wheels:
        # Switch off the wheels' own hook. It misses new paths if a parent has set this variable.
        os.environ["_ROS_WHEELS_BOOTSTRAP_COMPLETE"] = "1"
    _prepend("AMENT_PREFIX_PATH", paths["AMENT_PREFIX_PATH"])
    # The loader reads this variable only when a process starts.
    if _prepend("LD_LIBRARY_PATH", paths["LD_LIBRARY_PATH"]):
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def _prepend(variable: str, folders: list[str]) -> bool:
    """Add the folders that are not there yet, and say whether there were any."""
    current = os.environ.get(variable, "")
    missing = [folder for folder in folders if f":{folder}:" not in f":{current}:"]
    if missing:
        os.environ[variable] = ":".join(filter(None, [*missing, current]))
    return bool(missing)
