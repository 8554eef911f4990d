"""Read a parameter file, in plain form or in that of ROS."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, starmap
from pathlib import Path

from tomcom_ros.core.custom import OFF, is_custom, spread
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.topics import NAMESPACE
from tomcom_ros.files.document import NESTED, Document, MistakeError, Place, at
from tomcom_ros.files.text import read_text

SECTION = "ros__parameters"
# What `ros2 param dump` writes besides a run's parameters.
_OF_THE_NODE = ("run", "start_type_description_service", "qos_overrides")

_Entry = tuple[Place, str, Place, object]  # its section, if any, key, place and value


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
        entries = _entries(document.data or {}, (), partial(_applies, path, namespace))
        for section, key, place, value in entries:
            if key == "use_sim_time" and str(value).lower() not in OFF:
                raise MistakeError(place, "Give this to the launch instead: use_sim_time:=true")
            if key not in (*_OF_THE_NODE, "use_sim_time"):
                with at(*place):
                    values[key] = Parameters().changed({key: value}, path.parent).by_key()[key]
                    if check:
                        check(key, value, path.parent)
                if section and in_sections.setdefault(key, values[key]) != values[key]:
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


def _entries(data: object, place: Place, applies: Callable[[Place], bool]) -> Iterator[_Entry]:
    if not isinstance(data, dict):
        raise MistakeError(place, "Write 'key: value' pairs here.")
    if place and str(place[-1]).lower() == SECTION:
        if applies(place):
            yield from _in_section(data, place)
        return
    plain = {}
    for key, inner in data.items():
        takes_mapping = key.lower() in NESTED or is_custom(key)
        if key.lower() == SECTION or (isinstance(inner, dict) and not takes_mapping):
            yield from _entries(inner or {}, (*place, key), applies)
        elif place:
            raise MistakeError((*place, key), f"Put this under '{SECTION}:', with two underscores.")
        else:
            plain[key] = inner
    yield from _in_section(plain, ())


def _in_section(data: dict[str, object], section: Place) -> Iterator[_Entry]:
    seen = set()
    for keys, value in chain.from_iterable(starmap(spread, data.items())):
        key, place = ".".join(keys).lower(), (*section, *keys)
        if key in seen:
            raise MistakeError(place, "This key stands twice. Remove one.")
        seen.add(key)
        yield section, key, place, value
