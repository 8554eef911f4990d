"""Missing extras, and the command that adds one to this installation.

tomcom is not on PyPI, so its bare name could fetch a stranger's package and is never suggested.
"""

import json
import re
import shlex
import sys
from importlib import import_module
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote, urlparse

from tomcom_ros.core.errors import InputError


def require(extra: str, *modules: str) -> None:
    """Name the install command if an extra's library is missing."""
    for module in modules:
        try:
            import_module(module)
        except ImportError as error:
            raise InputError(
                f"The library {module} cannot be loaded ({error}). {how_to_install(extra)}"
            ) from None


def how_to_install(extra: str) -> str:
    """A sentence that ends in the command."""
    if find_spec("pip"):
        install = [sys.executable, "-m", "pip", "install"]
    else:  # uv makes environments without pip
        install = ["uv", "pip", "install", "--python", sys.executable]
    try:
        tomcom = distribution("tomcom")
    except PackageNotFoundError:  # built by colcon, perhaps for the system's Python
        return "In tomcom's checkout, with ROS 2 sourced, run: make workspace"
    return f"Run: {shlex.join(install + (_origin(tomcom, extra) or _libraries(tomcom, extra)))}"


def _origin(tomcom: Distribution, extra: str) -> list[str]:
    """The very tomcom that is installed, if its source is known and still there (PEP 610)."""
    origin = json.loads(tomcom.read_text("direct_url.json") or "{}")
    if not (url := origin.get("url")):
        return []
    path = unquote(urlparse(url).path)
    if url.startswith("file:") and not Path(path).exists():
        return []
    if origin.get("dir_info", {}).get("editable"):
        return ["-e", f"{path}[{extra}]"]
    if vcs := origin.get("vcs_info"):
        url = url.replace("file:///", "file://localhost/")  # pip 23 wants a host here
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return [f"tomcom[{extra}] @ {url}"]


def _libraries(tomcom: Distribution, extra: str) -> list[str]:
    marked = (
        re.fullmatch(rf"(.*?) *; *extra == .{extra}.", each) for each in tomcom.requires or []
    )
    return [found[1] for found in marked if found]


def require_lsl() -> None:
    try:
        require("lsl", "pylsl")
    except RuntimeError:  # only some of pylsl's wheels hold the library
        raise InputError(
            "pylsl cannot load liblsl. Install that library, which conda-forge has, "
            "and name its file liblsl.so in PYLSL_LIB."
        ) from None
