"""Read a parameter file, in plain form or in that of ROS."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.topics import NAMESPACE
from tomcom_ros.files.document import NESTED, Document, MistakeError, Place, at
from tomcom_ros.files.text import read_text

SECTION = "ros__parameters"
# What `ros2 param dump` writes besides a run's parameters.
_OF_THE_NODE = ("run", "start_type_description_service", "qos_overrides")
_OFF = ("false", "no", "off")


def read_parameter_file(
    path: Path, check: Callable[[str, object, Path], None] | None = None, namespace: str = NAMESPACE
) -> dict[str, object]:
    """The checked values of plain `key: value` lines or of ROS's form; the plain ones win.

    As in ROS, a section for nodes outside `namespace` does not apply.
    Raises `InputError` with the line and the cure, also if `check(key, value, folder)` does.
    """
    document = Document(read_text(path), str(path))
    values: dict[str, object] = {}
    in_sections: dict[str, object] = {}
    with document.locating():
        for place, value in _entries(document.data or {}, (), partial(_applies, path, namespace)):
            key = str(place[-1]).lower()
            if key == "use_sim_time" and str(value).lower() not in _OFF:
                raise MistakeError(place, "Give this to the launch instead: use_sim_time:=true")
            if key not in (*_OF_THE_NODE, "use_sim_time"):
                with at(*place):
                    values[key] = getattr(Parameters().changed({key: value}, path.parent), key)
                    if check:
                        check(key, value, path.parent)
                if len(place) > 1 and in_sections.setdefault(key, values[key]) != values[key]:
                    raise MistakeError(place, "Another section gives another value. Remove one.")
    return values


def _applies(path: Path, namespace: str, section: Place) -> bool:
    """Whether a section is for the planner, which holds a run's parameters."""
    *spaces, node = [part for key in section[:-1] for part in str(key).split("/") if part] or [""]
    inside = "".join(f"/{part}" for part in namespace.split("/") if part)

    def matches(parts: list[str], name: str) -> bool:
        wildcards = {"*": r"/\w+", "**": r"(/\w+)*"}
        return bool(
            re.fullmatch("".join(wildcards.get(p, f"/{re.escape(p)}") for p in parts), name)
        )

    bare = not spaces and not str(section[0]).startswith("/")  # a node's name alone
    if matches([*spaces, node], f"{inside}/planner") or (bare and node == "planner"):
        return True
    if bare or matches(spaces, inside):
        raise MistakeError(section, "A run's parameters hold for all nodes. Put them under /**:")
    logging.getLogger(__name__).warning(
        "%s: the section for /%s is not applied. A run takes those for %s/planner.",
        *(path, "/".join([*spaces, node]), inside),
    )
    return False


def _entries(
    data: object, place: Place, applies: Callable[[Place], bool]
) -> Iterator[tuple[Place, object]]:
    if not isinstance(data, dict):
        raise MistakeError(place, "Write 'key: value' pairs here.")
    if place and str(place[-1]).lower() == SECTION:
        if not applies(place):
            return
        for i, (key, value) in enumerate(data.items()):
            if key.lower() in map(str.lower, list(data)[:i]):
                raise MistakeError((*place, key), "This key stands twice. Remove one.")
            yield (*place, key), value
        return
    plain = {}
    for key, inner in data.items():
        if key.lower() == SECTION or (isinstance(inner, dict) and key.lower() not in NESTED):
            yield from _entries(inner or {}, (*place, key), applies)
        elif place:
            raise MistakeError((*place, key), f"Put this under '{SECTION}:', with two underscores.")
        else:
            plain[key,] = inner
    yield from plain.items()
