"""The lab folder: one small file for each device, written by hand or by `tomcom calibrate`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import yaml

from tomcom_ros.core.errors import os_errors
from tomcom_ros.files.document import Document, Section, check_format, validate
from tomcom_ros.files.text import read_text
from tomcom_ros.files.writing import write_atomically

LAB_FORMAT = 1

S = TypeVar("S", bound=Section)


def default_lab() -> Path:
    if os.environ.get("TOMCOM_LAB"):
        return Path(os.environ["TOMCOM_LAB"])
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "tomcom"


@contextmanager
def settings_in(path: Path, section: type[S]) -> Iterator[S]:
    """A file's settings. A mistake in them, or one that the block raises, is given its line."""
    document = Document(read_text(path), str(path))
    with document.locating():
        data = document.data or {}
        # A file without the key is of the first format.
        if isinstance(data, dict) and "format" in data:
            check_format({"format": data.pop("format")}, "lab", LAB_FORMAT)
        yield validate(section, data)


def read_settings(path: Path, section: type[S]) -> S:
    """Raises `InputError` with the line and the cure."""
    with settings_in(path, section) as settings:
        return settings


def write_settings(path: Path, data: dict[str, Any]) -> None:
    data = {"format": LAB_FORMAT} | data
    text = yaml.safe_dump(data, sort_keys=False, default_flow_style=None, allow_unicode=True)
    replace_file(path, text)


def replace_file(path: Path, text: str) -> None:
    """Replace a file in one step. The earlier one stays beside it, with its comments."""
    with os_errors(path, "Choose a writable lab folder."):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            path.with_suffix(".previous").write_bytes(path.read_bytes())
        write_atomically(path, text.encode(), path.with_suffix(".partial"))
