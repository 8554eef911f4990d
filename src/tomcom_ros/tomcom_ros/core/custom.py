"""The settings of users' plug-ins, written `custom.NAME`. Nobody declares their names or types."""

import re
from collections.abc import Iterator, Mapping
from math import isfinite
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

from tomcom_ros.core.errors import InputError, suggest

CUSTOM = "custom"
PREFIX = f"{CUSTOM}."

Value = bool | int | float | str

_NAME = re.compile(r"[\w-]+(\.[\w-]+)*")
# With a leading zero, as in 007, it is a name.
_NUMBER = re.compile(r"[-+]?(?!0\d)(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_WHOLE = re.compile(r"[-+]?\d{1,400}")  # more digits are infinite as a float
_SWITCH = {"true": True, "false": False}
OFF = ("false", "no", "off")


class _Off(str):
    """`no` or `off`, which may be meant as a switch or as a name. It serves as either."""

    def __bool__(self) -> bool:
        return False


class Custom(Mapping[str, Any]):
    """Read-only. Like those of all parameters, its names are read in any letter case."""

    def __init__(self, given: Mapping[str, object] | None = None) -> None:
        values = {name.lower(): _value(name, value) for name, value in (given or {}).items()}
        self._values = dict(sorted(values.items()))

    def __getitem__(self, name: str) -> Any:
        if (key := str(name).lower()) not in self._values:
            near = f" {suggest(key, self._values)}" if self._values else ""
            raise KeyError(f"The parameter {PREFIX}{name} is not set.{near}")
        value = self._values[key]
        return _Off(value) if isinstance(value, str) and value.lower() in OFF else value

    def plain(self) -> dict[str, Value]:
        """In Python's own types, to be written or sent."""
        return dict(self._values)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))

    def __repr__(self) -> str:
        return repr(self._values)


def is_custom(key: str) -> bool:
    return key.partition(".")[0].lower() == CUSTOM


def spread(key: str, value: object) -> Iterator[tuple[tuple[str, ...], object]]:
    """Each setting with the keys that lead to it: as in ROS, `custom: {a: 1}` is `custom.a: 1`."""
    if is_custom(key) and isinstance(value, Mapping):
        for name, inner in value.items():
            for keys, each in spread(f"{key}.{name}", inner):
                yield (key, str(name), *keys[1:]), each
    else:
        yield (key,), value


def _value(name: str, given: object) -> Value:
    """The same for text as for what it spells, since a command line has nothing but text."""
    if not _NAME.fullmatch(name):
        raise InputError(
            f"'{PREFIX}{name}' names no setting. Write {PREFIX}NAME, with letters, digits or _."
        )
    spells = isinstance(given, str | PurePath) or str(given).lower() in _SWITCH  # NumPy's too
    value = _spelt(str(given)) if spells else given
    if isinstance(value, bool | str):
        return value
    if isinstance(value, Integral):
        if -(2**63) <= int(value) < 2**63:  # what a ROS parameter holds
            return int(value)
    elif not isinstance(value, Real):
        raise InputError(f"Parameter '{PREFIX}{name}' takes one number, true, false or a text.")
    elif isfinite(value):
        return float(value)
    raise InputError(
        f"Parameter '{PREFIX}{name}' cannot be '{given}'. Write a finite number that fits 64 bits."
    )


def _spelt(text: str) -> Value:
    if _NUMBER.fullmatch(text):
        return int(text) if _WHOLE.fullmatch(text) else float(text)
    return _SWITCH.get(text.lower(), text)
