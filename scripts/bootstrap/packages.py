"""Create the virtual environment and install the locked Python packages into it."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

from bootstrap.prerequisites import ask


def identity(python: str) -> str:
    """Tell Pythons apart. An activated .venv counts as the Python that it was made from."""
    return ask(python, "import os, sys; print(os.path.realpath(sys.base_prefix), sys.version)")


def create(venv: Path, python: str, *, system_packages: bool) -> None:
    """Start afresh. An installed ROS needs the system's packages, such as lark."""
    # The given Python may live in the very folder that is about to go.
    base = ask(python, "import os, sys; print(os.path.realpath(sys._base_executable))")
    shutil.rmtree(venv, ignore_errors=True)
    options = ["--system-site-packages"] if system_packages else []
    subprocess.run([base, "-m", "venv", *options, venv], env=_environment(), check=True)


def install(venv: Path, installer: Path, *locks: Path) -> None:
    """Install uv with pip, then all else with uv, which is many times faster."""
    pip = [str(venv / "bin/python"), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    subprocess.run(
        [*pip, "install", "--require-hashes", "--no-deps", "--ignore-installed", "-r", installer],
        env=_environment(),
        check=True,
    )
    _uv_install(venv, "--require-hashes", *(f"--requirements={lock}" for lock in locks))
    compile_bytecode(venv, site_packages(venv))


def compile_bytecode(venv: Path, *folders: Path) -> None:
    """Where Python may not write it, as in many containers, each start would take seconds longer.

    Unlike pip, uv leaves this to the first import. A few files are not meant to compile.
    """
    compile_all = ["-m", "compileall", "-qq", "-j0", "-x", "site-packages/.*/tests/"]
    subprocess.run([venv / "bin/python", *compile_all, *folders], check=False)


def site_packages(venv: Path) -> Path:
    return next(venv.glob("lib/python3.*/site-packages"))


def ros_versions(venv: Path) -> list[str]:
    """The installed packages on which compiled messages depend: NumPy, and ROS's wheels."""
    patterns = ("numpy-*.dist-info", "ros_*.dist-info")
    return sorted(path.name for each in patterns for path in site_packages(venv).glob(each))


def install_project(venv: Path, root: Path) -> None:
    """Install tomcom so that edits take effect at once."""
    _uv_install(venv, "--reinstall-package", "tomcom", "--editable", str(root))


def uv_environment(python: str) -> dict[str, str]:
    """The variables with which uv installs from where this Python's pip would."""
    environment = _environment()
    # uv does not read pip's settings, where a site's mirror is usually named.
    settings = subprocess.check_output([python, "-m", "pip", "config", "list"], text=True)
    for line in settings.splitlines():
        key, _, value = line.partition("=")
        if key.endswith(".index-url") and "UV_DEFAULT_INDEX" not in os.environ:
            environment["UV_DEFAULT_INDEX"] = value.strip("'")
    return environment


def _uv_install(venv: Path, *arguments: str) -> None:
    python = str(venv / "bin/python")
    environment = uv_environment(python)
    # Without isolation, a build uses the locked tools and downloads none.
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--python", python]
    subprocess.run(
        [venv / "bin/uv", "pip", "install", *options, *arguments], env=environment, check=True
    )


def _environment() -> dict[str, str]:
    """Hide a sourced ROS from the installers, which would take its packages for ours."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
