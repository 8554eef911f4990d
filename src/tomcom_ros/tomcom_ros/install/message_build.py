"""Build tomcom_msgs with colcon.

`make setup` imports this on a bare Python of any age, so it uses only the standard library.
"""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

# What apt and dnf call each tool; {python} stands for, say, python3.12.
TOOLS = {
    "make": ("make", "make"),
    "a C compiler": ("gcc", "gcc"),
    "a C++ compiler": ("g++", "gcc-c++"),
    "CMake": ("cmake", "cmake"),
    "Python's venv module": ("{python}-venv", "{python}"),
    "the header Python.h": ("{python}-dev", "{python}-devel"),
    "Boost": (
        "libboost-program-options-dev libboost-system-dev libboost-thread-dev",
        "boost-devel",
    ),
}
CHECKSUM = "checksum"  # the file in a built folder that vouches for the others


def sources(package: Path) -> list[Path]:
    """List the files from which the messages are built."""
    patterns = ("CMakeLists.txt", "package.xml", "msg/*.msg", "srv/*.srv", "action/*.action")
    return sorted(path for pattern in patterns for path in package.glob(pattern))


def missing_tools(python_include: str) -> list[str]:
    """Name what the system lacks, before a build fails on it in some obscure way."""
    present = {
        "make": shutil.which("make") is not None,
        "a C compiler": _has_compiler("CC", "cc", "gcc", "clang"),
        "a C++ compiler": _has_compiler("CXX", "c++", "g++", "clang++"),
        "CMake": shutil.which("cmake") is not None,
        "the header Python.h": Path(python_include, "Python.h").exists(),
    }
    return [tool for tool, found in present.items() if not found]


def how_to_get(tools: Sequence[str], python_version: str) -> str:
    """Name these tools, and the one command that installs them."""
    dnf = shutil.which("dnf") is not None
    names = " ".join(TOOLS[tool][dnf] for tool in tools).format(python=f"python{python_version}")
    return f"Missing: {', '.join(tools)}.\nRun: sudo {'dnf' if dnf else 'apt'} install {names}"


def build(
    package: Path,
    venv: Path,
    target: Path,
    ros_prefixes: Sequence[str] = (),
    progress: Callable[[int], object] = lambda percent: None,
) -> None:
    """Build from scratch and replace `target`, so that no removed message lingers.

    Without `ros_prefixes`, ROS is the wheels in `venv`. A failure shows colcon's output and
    raises `CalledProcessError`.
    """
    if not ros_prefixes:
        repair_include_folders(venv)
    with tempfile.TemporaryDirectory(prefix="tomcom-") as folder:
        # ROS's generators split paths at spaces, so they see the user's folders only from here.
        workspace = Path(folder)
        shutil.copytree(package, workspace / "src/tomcom_msgs")
        (workspace / "venv").symlink_to(venv)
        _colcon_build(workspace, ros_prefixes, progress)
        # Running nodes keep the old files, and new ones never see half of the new files.
        staged = target.with_name(f"{target.name}.new")
        shutil.rmtree(staged, ignore_errors=True)
        shutil.copytree(workspace / "install", staged)
        (staged / CHECKSUM).write_bytes(_checksum(staged))
        shutil.rmtree(target, ignore_errors=True)
        staged.rename(target)


def is_intact(target: Path) -> bool:
    """Whether the folder is there, and just as `build` left it."""
    try:
        return (target / CHECKSUM).read_bytes() == _checksum(target)
    except OSError:
        return False


def _checksum(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*/**/*")):
        if path.is_file() and path.parent.name != "__pycache__":
            digest.update(os.fsencode(path.relative_to(folder)) + path.read_bytes())
    return digest.hexdigest().encode()


def repair_include_folders(venv: Path) -> None:
    """Replace the wheel builder's Python and NumPy include folders with this environment's."""
    code = "import numpy, sysconfig as s; print(s.get_path('include')); print(numpy.get_include())"
    answer = subprocess.check_output([venv / "bin/python3", "-c", code], text=True)
    python_include, numpy_include = answer.splitlines()
    for path in venv.glob("share/*/cmake/*.cmake"):
        text = path.read_text()
        repaired = re.sub(
            # An earlier repair is repaired too, since NumPy 2 moved its headers.
            r'/opt/python/[^;"]+|(?<=[;"])/[^;"]+/numpy/_?core/include',
            lambda found: numpy_include if "/numpy/" in found[0] else python_include,
            text,
        )
        if repaired != text:
            # Never in place: uv hard-links installed files to its cache.
            draft = path.with_suffix(".new")
            draft.write_text(repaired)
            draft.replace(path)


def _colcon_build(
    workspace: Path, ros_prefixes: Sequence[str], progress: Callable[[int], object]
) -> None:
    venv = workspace / "venv"
    python = venv / "bin/python3"
    prefixes = os.pathsep.join(ros_prefixes or [str(venv)])
    environment = {
        **os.environ,
        "AMENT_PREFIX_PATH": prefixes,
        "CMAKE_PREFIX_PATH": prefixes,
        "PATH": f"{venv / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}",
        "PYTHONUNBUFFERED": "1",
    }
    # Given the flags of the make that called us, colcon would build on one core.
    environment.pop("MAKEFLAGS", None)
    # Each generator is a new Python, which would otherwise compile the same modules again.
    if environment.pop("PYTHONDONTWRITEBYTECODE", None):
        environment["PYTHONPYCACHEPREFIX"] = str(workspace / "bytecode")
    command = [str(python), "-m", "colcon", "build", "--merge-install", "--base-paths", "src"]
    command += ["--event-handlers", "console_direct+"]
    command += ["--cmake-args", "-DBUILD_TESTING=OFF", f"-DPython3_EXECUTABLE={python}"]
    # A ROS installation has tools in C++, such as rosbag2. The wheels have none.
    command += [f"-DPYTHON_ONLY={'OFF' if ros_prefixes else 'ON'}"]
    output = []
    with subprocess.Popen(
        command, cwd=workspace, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as colcon:
        for line in colcon.stdout or ():
            if percent := re.match(rb"\[ *(\d+)%\]", line):
                progress(int(percent[1]))
            else:
                output.append(line.decode(errors="replace"))
    if colcon.returncode:
        sys.stderr.writelines(output)
        raise subprocess.CalledProcessError(colcon.returncode, command)


def _has_compiler(variable: str, *defaults: str) -> bool:
    """Look where CMake looks: at the variable if it is set, else for the usual names."""
    chosen = shlex.split(os.environ.get(variable, ""))[:1]
    return any(shutil.which(name) for name in chosen or defaults)
