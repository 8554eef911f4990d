"""Read a parameter file, and write the example files and the manual's table."""

from collections.abc import Callable, Iterator
from pathlib import Path

from tomcom_ros.document import Document, MistakeError, Place, at
from tomcom_ros.parameters import CHANGEABLE, Parameters, definitions
from tomcom_ros.text import read_text

SECTION = "ros__parameters"
# What `ros2 param dump` writes besides a run's parameters.
_OF_THE_NODE = ("run", "start_type_description_service", "qos_overrides")
_OFF = ("false", "no", "off")


def read_parameter_file(
    path: Path, check: Callable[[str, object, Path], None] | None = None
) -> dict[str, object]:
    """The checked values of plain `key: value` lines or of ROS's form; the plain ones win.

    Raises `InputError` with the line and the cure, also if `check(key, value, folder)` does.
    """
    document = Document(read_text(path), str(path))
    values: dict[str, object] = {}
    in_sections: dict[str, object] = {}
    with document.locating():
        for place, value in _entries(document.data or {}, ()):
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


def _entries(data: object, place: Place) -> Iterator[tuple[Place, object]]:
    if not isinstance(data, dict):
        raise MistakeError(place, "Write 'key: value' pairs here.")
    if place and str(place[-1]).lower() == SECTION:
        if len(place) < 2 or str(place[-2]).rpartition("/")[2] not in ("**", "planner"):
            raise MistakeError(place, "A run's parameters hold for all nodes. Put them under /**:")
        for i, (key, value) in enumerate(data.items()):
            if key.lower() in map(str.lower, list(data)[:i]):
                raise MistakeError((*place, key), "This key stands twice. Remove one.")
            yield (*place, key), value
        return
    plain = {}
    for key, inner in data.items():
        if key.lower() == SECTION or isinstance(inner, dict):
            yield from _entries(inner or {}, (*place, key))
        elif place:
            raise MistakeError((*place, key), f"Put this under '{SECTION}:', with two underscores.")
        else:
            plain[key,] = inner
    yield from plain.items()


def example_lines() -> list[str]:
    """Each parameter with its default, commented out so that the task file's value stands."""
    lines = []
    for each in definitions():
        facts = ", ".join(filter(None, [each.range, each.unit and f"in {each.unit}"]))
        about = f"# {each.description} {facts and f'({facts})'}".rstrip()
        lines += ["", about, f"# {each.name}: {each.default}"]
    return lines


def table_rows() -> list[str]:
    return [
        f"| `{each.name}` | {each.default} | {each.unit} | {each.range} "
        f"| {'yes' * (each.name in CHANGEABLE)} | {each.description} |"
        for each in definitions()
    ]
