"""Checking a result's file now, and not after minutes of work."""

from pathlib import Path

from tomcom_ros.core.errors import InputError, os_errors
from tomcom_ros.files.writing import write_file


def check_new(path: Path, *, replaces: str = "") -> None:
    """The file can be written, and nothing is lost. One that holds `replaces` may give way."""
    with os_errors(path, "Choose another name with --out."):
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Name a new file with --out.")
        if not path.exists():
            write_file(path, b"")
            path.unlink()
        elif not replaces:
            raise InputError(f"{path}: the file exists. Choose a new name with --out.")
        elif replaces.encode() not in path.read_bytes():
            raise InputError(
                f"{path}: the file exists, and is no earlier result. Choose a new name with --out."
            )
