"""tomcom_msgs for an installation by pip: built once, and kept in the user's cache."""

import ctypes
import hashlib
import importlib
import os
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from tqdm import tqdm

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.cache import cache_folder
from tomcom_ros.install import message_build

# Where the sources lie in the wheel, and in a checkout.
_PLACES = (Path(__file__).parents[1] / "interfaces", Path(__file__).parents[3] / "tomcom_msgs")


def provide_messages() -> None:
    """Make tomcom_msgs importable, here and in child processes.

    Does nothing without the sources or colcon, as after a colcon build that left tomcom_msgs out.
    """
    package = next((place for place in _PLACES if (place / "package.xml").exists()), None)
    if package and find_spec("colcon_core"):
        _activate(built(package))


def built(package: Path) -> Path:
    """The folder of the built messages. A damaged one is built again."""
    target = cache_folder().absolute() / f"messages-{fingerprint(package)}"
    if message_build.is_intact(target):
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(target.with_suffix(".lock"))
        try:
            held = lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another tomcom, which builds the messages.", file=sys.stderr)
            held = lock.acquire()
        with held:
            if not message_build.is_intact(target):
                _build(package, target)
    except OSError as error:
        raise InputError(
            f"Cannot build tomcom_msgs: {error}. The first live run writes to the cache, which "
            "TOMCOM_CACHE can move, and to this Python environment."
        ) from None
    return target


def fingerprint(package: Path) -> str:
    """Changes with whatever the compiled messages depend on."""
    wheels = {each.name: each.version for each in distributions()}
    ros = sorted(each for each in wheels.items() if str(each[0]).startswith(("ros-", "ros_")))
    files = [
        (str(path.relative_to(package)), path.read_bytes())
        for path in message_build.sources(package)
    ]
    inputs = (files, sys.version, sys.prefix, np.__version__, ros, _ros_prefixes())
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:20]


def _ros_prefixes() -> list[str]:
    """Those of a sourced ROS 2, or none if this environment has the wheels."""
    if Path(sys.prefix, "share/rosidl_default_generators").exists():
        return []
    return [each for each in os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep) if each]


def _build(package: Path, target: Path) -> None:
    if missing := message_build.missing_tools(sysconfig.get_path("include")):
        cure = message_build.how_to_get(missing, sysconfig.get_python_version())
        raise InputError(f"The first live run compiles tomcom's messages. {cure}")
    layout = "{l_bar}{bar}| {elapsed}"
    with tqdm(desc="Building the messages, once", total=100, bar_format=layout) as bar:
        try:
            message_build.build(
                package,
                Path(sys.prefix),
                target,
                _ros_prefixes(),
                lambda percent: bar.update(max(percent - bar.n, 0)),
            )
        except subprocess.CalledProcessError:
            raise InputError(
                "Building tomcom_msgs failed. Mend what the output above names, and run this again."
            ) from None


def _activate(prefix: Path) -> None:
    site = next(prefix.glob("**/*-packages/tomcom_msgs")).parent
    sys.path.insert(0, str(site))
    importlib.invalidate_caches()
    # The loader read its search path when this process started, but it also finds by name what
    # is loaded already. In alphabetical order, each library follows the one that it needs.
    for library in sorted(prefix.glob("lib/*.so")):
        ctypes.CDLL(str(library))
    for variable, folders in (
        ("AMENT_PREFIX_PATH", [prefix] if _ros_prefixes() else [prefix, sys.prefix]),
        ("LD_LIBRARY_PATH", [prefix / "lib"]),
        ("PYTHONPATH", [site]),
    ):
        entries = [*map(str, folders), os.environ.get(variable, "")]
        os.environ[variable] = os.pathsep.join(filter(None, entries))
