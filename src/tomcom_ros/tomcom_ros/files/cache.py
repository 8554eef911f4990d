"""Where cached files lie, and the checksum with which each ends."""

import os
import zlib
from pathlib import Path

SEAL_BYTES = 4
BLOCK_BYTES = 2**20


def cache_folder() -> Path:
    if folder := os.environ.get("TOMCOM_CACHE"):
        return Path(folder)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tomcom"


def seal(draft: Path, name: str) -> None:
    """Append a checksum of the file's content, and of the `name` that it is to have."""
    checksum = _checksum(draft, name, draft.stat().st_size)
    with draft.open("ab") as file:
        file.write(checksum)


def is_intact(path: Path) -> bool:
    """Whether the file is there, and just as it was sealed."""
    try:
        with path.open("rb") as file:
            size = file.seek(-SEAL_BYTES, os.SEEK_END)
            return file.read() == _checksum(path, path.name, size)
    except OSError:
        return False


def _checksum(path: Path, name: str, size: int) -> bytes:
    crc = zlib.crc32(os.fsencode(name))
    with path.open("rb") as file:
        for start in range(0, size, BLOCK_BYTES):
            crc = zlib.crc32(file.read(min(BLOCK_BYTES, size - start)), crc)
    return crc.to_bytes(SEAL_BYTES, "little")
