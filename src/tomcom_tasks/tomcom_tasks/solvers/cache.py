"""Solved tables on disk, named by a hash of all that they depend on."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from tomcom_ros.core.errors import os_errors
from tomcom_ros.files.cache import cache_folder, is_intact, seal

PAGE_BYTES = 4096

# Each file is checked and mapped once, however many tasks use it at a time.
_mapped: WeakValueDictionary[tuple[object, ...], NDArray[Any]] = WeakValueDictionary()


def cached(kind: str, key: bytes, build: Callable[[], NDArray[Any]]) -> NDArray[Any]:
    """The flat array that `build` makes, memory-mapped so that all nodes share one copy.

    A damaged file is built again. `kind` ends in a number, which must go up whenever the table's
    layout or meaning changes.
    """
    path = cache_folder() / f"{kind}-{hashlib.sha256(key).hexdigest()[:20]}.npy"
    with os_errors(path.parent, "Set TOMCOM_CACHE to a writable folder with room."):
        if (table := _mapped.get(_identity(path))) is not None:
            return table
        if not is_intact(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            # Nodes that start together solve the task once.
            with FileLock(path.with_suffix(".lock")):
                if not is_intact(path):
                    _save(path, build())
        table = _mapped[_identity(path)] = _open(path)
    return table


def _identity(path: Path) -> tuple[object, ...]:
    """Changes when the file does."""
    if not path.exists():
        return ()
    status = path.stat()
    return path, status.st_ino, status.st_size, status.st_mtime_ns


def _save(path: Path, table: NDArray[Any]) -> None:
    draft, table = path.with_suffix(".partial"), np.ascontiguousarray(table)
    try:
        with draft.open("wb") as file:
            # Not `np.save`, whose error on a full disk does not name the cause.
            header = np.lib.format.header_data_from_array_1_0(table)
            np.lib.format.write_array_header_1_0(file, header)
            file.write(table.data)
        seal(draft, path.name)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _open(path: Path) -> NDArray[Any]:
    table = np.load(path, mmap_mode="r")
    # Touch every page now, so that no press waits for the disk.
    table.view(np.uint8)[::PAGE_BYTES].sum()
    return np.asarray(table)
