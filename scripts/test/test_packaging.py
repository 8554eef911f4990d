"""What rosdep and Docker read, checked without either."""

import ast
import json
import re
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from tomcom_bringup.launch.arguments import ARGUMENTS

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = sorted(path.parent.name for path in ROOT.glob("src/*/setup.py"))
# Modules whose rosdep key is python3-NAME, or the name given here.
SYSTEM = {
    **{name: name for name in ("aiohttp", "filelock", "jinja2", "joblib", "matplotlib", "msgpack")},
    **{name: name for name in ("numpy", "pandas", "scipy", "serial", "tqdm", "yaml", "zmq")},
    **{name: name for name in ("hypothesis", "jsonschema", "psutil", "pytest", "sklearn")},
    "markupsafe": "jinja2",
    "PIL": "pil",
}
# No rosdep key, or none that gives a version new enough: these come from the lock alone.
LOCKED = {
    *("av", "charset_normalizer", "cv2", "dashboard_client", "dask", "distributed", "mcap"),
    *("numba", "playwright", "pupil_labs", "pydantic", "pydantic_core", "rosbags"),
    *("rtde_control", "rtde_receive", "statsmodels", "threadpoolctl", "typing_extensions"),
    *("lz4", "pylsl", "zstandard"),
}
DOCKERFILE = (ROOT / "docker/Dockerfile").read_text()
SERVICES = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]


def imported(folder):
    names = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names


def keys(modules):
    return {f"python3-{SYSTEM[name]}" if name in SYSTEM else name for name in modules - LOCKED}


@pytest.mark.parametrize("package", PACKAGES)
def test_a_manifest_names_all_that_its_package_imports(package):
    folder = ROOT / "src" / package
    manifest = ElementTree.parse(folder / "package.xml")
    to_run = {package, *(each.text for each in manifest.iter("exec_depend"))}
    to_test = to_run | {each.text for each in manifest.iter("test_depend")}
    assert keys(imported(folder / package)) - to_run == set()
    # Tests may use the packages above their own, which colcon would take for a cycle.
    ours = {*PACKAGES, *(path.stem for path in ROOT.glob("src/*/test/*.py"))}
    assert keys(imported(folder / "test") - ours) - to_test == set()


def test_the_image_holds_what_its_commands_need_and_no_recording():
    rules = (ROOT / "docker/Dockerfile.dockerignore").read_text().splitlines()

    def copied(path):
        parts = [str(each) for each in (Path(path), *Path(path).parents[:-1])]
        matching = [rule for rule in rules if any(fnmatch(p, rule.lstrip("!")) for p in parts)]
        return not matching or matching[-1].startswith("!")

    [entrypoint] = json.loads(re.search(r"^ENTRYPOINT (.*)", DOCKERFILE, re.M)[1])
    entrypoint = entrypoint.removeprefix("/opt/tomcom/")
    needed = ["Makefile", "LICENSE", "pyproject.toml", "scripts/set_up.py", "config/tomcom.rviz"]
    needed += ["requirements/sourced-numpy1.txt", "ros2_ws/src", "ros2_ws/setup.bash", entrypoint]
    for path in needed:
        assert (ROOT / path).exists()
        assert copied(path)
    assert not any(map(copied, ["recordings/run/recording_0.mcap", "P07/run.json", ".venv/bin"]))
    assert (ROOT / entrypoint).stat().st_mode & 0o111


def test_the_image_is_official_and_its_commands_are_sound():
    assert re.findall(r"^FROM (.*)", DOCKERFILE, re.M) == ["ros:${DISTRO}-ros-base"]
    assert "ARG DISTRO=jazzy" in DOCKERFILE
    commands = re.findall(r"^RUN (.*)", DOCKERFILE.replace("\\\n", ""), re.M)
    for command in commands:
        subprocess.run(["bash", "-n", "-c", command], check=True)
    [target] = re.findall(r"\bmake (\w+)$", "\n".join(commands), re.M)
    subprocess.run(["make", "--dry-run", target], cwd=ROOT, check=True, capture_output=True)


@pytest.mark.parametrize("name", ["lab", "sim"])
def test_a_service_starts_its_launch_file_and_leaves_the_arm_still(name):
    service = SERVICES[name]
    assert (ROOT / "docker" / service["build"]["context"] / service["build"]["dockerfile"]).exists()
    assert service["command"][:4] == ["ros2", "launch", "tomcom_bringup", f"{name}.launch.py"]
    assert (ROOT / "launch" / service["command"][3]).exists()
    given = {argument.partition(":=")[0] for argument in service["command"][4:]}
    assert given <= ARGUMENTS[name].keys() - {"motion", "network"}
    assert service["network_mode"] == "host"
    assert "privileged" not in service
    assert ("/dev:/dev" in service["volumes"]) == (name == "lab")
    assert service["environment"]["DISPLAY"] == "${DISPLAY:-}"
    assert any(str(volume).startswith("/tmp/.X11-unix:") for volume in service["volumes"])


def test_no_start_builds_the_image_again_or_fetches_a_strangers():
    assert {service["pull_policy"] for service in SERVICES.values()} == {"never"}


def test_the_arm_is_confirmed_only_by_name_in_the_labs_domain_on_this_machine():
    service = SERVICES["confirm"]
    assert service["command"][3] == "/tomcom/robot/confirm"
    assert service["profiles"] != SERVICES["lab"]["profiles"]
    environment = service["environment"]
    assert environment["ROS_DOMAIN_ID"] == SERVICES["lab"]["environment"]["ROS_DOMAIN_ID"]
    assert environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"


def test_another_distribution_gets_an_image_of_its_own():
    for service in SERVICES.values():
        assert service["image"] == f"tomcom:{service['build']['args']['DISTRO']}"
