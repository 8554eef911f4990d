"""Reading outside data sets, and writing what was predicted for them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from tomcom_ros import InputError
from tomcom_ros.files.text import read_text

CURE = "Correct it, or copy the data set again."
T = TypeVar("T")


def read_json(reader: TypeAdapter[T], path: Path) -> T:
    return _parse(reader, read_text(path), path)


def read_json_lines(reader: TypeAdapter[T], path: Path) -> Iterator[tuple[str, T]]:
    """Each line's place, for messages, and its contents."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.strip():
            yield f"{path}, line {number}", _parse(reader, line, path, number)


def _parse(reader: TypeAdapter[T], text: str, path: Path, line: int | None = None) -> T:
    try:
        return reader.validate_python(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {line or error.lineno}: this is not JSON. {CURE}") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = f"{path}, line {line}" if line else str(path)
        keys = " > ".join(map(str, first["loc"])) or "top level"
        raise InputError(f"{where} ({keys}): {first['msg']}. {CURE}") from None


def write_text(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Choose a writable place.") from None
