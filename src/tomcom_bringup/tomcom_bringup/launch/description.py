"""The arm's model from ur_description, and rviz's view of it. Needs neither `launch` nor ROS."""

import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

import yaml

from tomcom_ros.core.errors import InputError

PACKAGES = ("robot_state_publisher", "ur_description")


def lacking(environment: Mapping[str, str]) -> list[str]:
    """Name what would have to be installed."""
    missing = [package for package in PACKAGES if _share(package, environment) is None]
    return missing if shutil.which("xacro", path=environment.get("PATH")) else [*missing, "xacro"]


def robot_description(model: str, prefix: str, environment: Mapping[str, str]) -> str:
    """The URDF from `base_link` on. Its `world` is cut off, as a lab may place the arm itself."""
    file = f"{_share('ur_description', environment)}/urdf/ur.urdf.xacro"
    command = ["xacro", file, f"name:={model}", f"ur_type:={model}"]
    command += [f"tf_prefix:={prefix}"] if prefix else []
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise InputError(
            f"xacro cannot read {file}: {' '.join(done.stderr.split())[-400:]} "
            "Install ur_description again, or give description:=false."
        )
    robot = ElementTree.fromstring(done.stdout)
    for path in ("link[@name='world']", "joint/parent[@link='world']/.."):
        for part in robot.findall(path):
            robot.remove(part)
    return ElementTree.tostring(robot, encoding="unicode")


def rviz_view(saved: str, prefix: str, description_topic: str) -> str:
    """The saved view. With a topic, the model on it takes the place of the drawn arm."""
    view = yaml.safe_load(saved)
    manager = view["Visualization Manager"]
    options = manager["Global Options"]
    options["Fixed Frame"] = prefix + options["Fixed Frame"]
    if description_topic:
        displays = {each["Class"].rpartition("/")[2]: each for each in manager["Displays"]}
        displays["MarkerArray"]["Namespaces"]["arm"] = False
        displays["RobotModel"].update(Enabled=True, Value=True)
        displays["RobotModel"]["Description Topic"]["Value"] = description_topic
    return yaml.safe_dump(view, sort_keys=False)


def _share(package: str, environment: Mapping[str, str]) -> Path | None:
    """As ament_index finds it, but in the given environment."""
    for prefix in filter(None, environment.get("AMENT_PREFIX_PATH", "").split(":")):
        if Path(prefix, "share/ament_index/resource_index/packages", package).exists():
            return Path(prefix, "share", package)
    return None
