"""Writing a file so that a reader finds the old content or the new, and never a part."""

import os
from pathlib import Path

from tomcom_ros.core.errors import os_errors


def write_atomically(
    path: Path, data: bytes, partial: Path, *, durable: bool = False, mode: int = 0o666
) -> None:
    """Write `partial` and rename it. If `durable`, the data is on the disk first."""
    with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    partial.replace(path)


def write_file(path: Path, data: bytes) -> None:
    """Write a result atomically, and make its folder. Raises `InputError`."""
    with os_errors(path, "Close the file, or choose a writable folder with room."):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data, path.with_name(f".{path.name}.partial"))
