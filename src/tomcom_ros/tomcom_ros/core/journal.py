"""A run's folder, and the journals in it from which a restarted node catches up."""

import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import reduce
from importlib.metadata import PackageNotFoundError, version
from math import nan
from operator import getitem
from pathlib import Path
from typing import Generic

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Run
from tomcom_ros.core.topics import RUN, R, Topic

# A busy disk can take half a second to sync, so this thread waits for it and no decision does.
_syncing = ThreadPoolExecutor(1, "journal")


class Journal(Generic[R]):
    """One topic's records as JSON lines. One node appends; any number read."""

    def __init__(self, folder: Path, topic: Topic[R]) -> None:
        self.path = folder / "journal" / f"{topic.name.replace('/', '_')}.jsonl"
        self._json = TypeAdapter(topic.record)
        self._read = 0
        self._lines = 0
        self._named = False
        self._sync_due = False
        self._sync_error: OSError | None = None

    def read_new(self) -> list[R]:
        """The whole lines that were added since the last call."""
        try:
            if self.path.stat().st_size == self._read:
                return []
        except (FileNotFoundError, NotADirectoryError):
            return []
        with self.path.open("rb") as file:
            file.seek(self._read)
            lines = [line for line in file if line.endswith(b"\n")]
        if lines and b"\0" in lines[-1]:  # a power cut let only the line's end reach the disk
            lines.pop()
        records = []
        for line in lines:
            try:
                records.append(self._parse(line))
            except ValueError:
                raise InputError(
                    f"{self.path}, line {self._lines + 1}: this is damaged. Restore the file."
                ) from None
            self._read += len(line)
            self._lines += 1
        return records

    def _parse(self, line: bytes) -> R:
        try:
            return self._json.validate_json(line)
        except ValidationError as error:
            # Version 0.1 wrote null for any float that is not finite.
            data = json.loads(line)
            for each in error.errors():
                if each["type"] == "float_type" and each["input"] is None:
                    reduce(getitem, each["loc"][:-1], data)[each["loc"][-1]] = nan
            return self._json.validate_json(json.dumps(data))

    def append(
        self, record: R, *, durable: bool = False, then: Callable[[R], object] | None = None
    ) -> None:
        """Survives the death of the process at once, and a power cut as soon as the disk has it.

        Only `durable` waits for that. `then` is called with the written record, before the thread
        that syncs competes with it. Call `read_new` once before the first append, to find the end.
        """
        if error := self._sync_error:
            self._sync_error = None
            raise error
        line = to_json(record, inf_nan_mode="constants") + b"\n"
        try:
            with self.path.open("ab") as file:
                # Drop half a line that a crash or a full disk left; nobody was told of it.
                if file.tell() > self._read:
                    file.truncate(self._read)
                file.write(line)
        except OSError as refusal:
            refusal.filename = str(self.path)
            raise
        if durable:
            self.sync()
        self._read += len(line)
        self._lines += 1
        if then:
            then(record)
        if not (durable or self._sync_due):
            self._sync_due = True
            _syncing.submit(self._sync_behind)

    def _sync_behind(self) -> None:
        self._sync_due = False
        try:
            self.sync()
        except OSError as error:
            self._sync_error = error

    def sync(self) -> None:
        """Wait until the file would survive a power cut. Another thread may append meanwhile."""
        try:
            with self.path.open("rb") as file:
                os.fdatasync(file.fileno())
        except FileNotFoundError:  # nothing was written, or it has been deleted
            return
        if not self._named:
            # A new file's name is its folder's data, and so is that folder's.
            for folder in list(self.path.absolute().parents)[:3]:
                sync_folder(folder)
            self._named = True


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # not every system can
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def tomcom_version() -> str:
    try:
        return version("tomcom")
    except PackageNotFoundError:  # installed by colcon, package by package
        return version("tomcom_ros")


def create_run(
    folder: Path, task_text: str, parameters: Parameters, stamp: int, *, simulated: bool = False
) -> None:
    """Make the folder from which every node takes its task and parameters."""
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder}: the folder is not empty. Choose a new one.")
        (folder / "journal").mkdir(parents=True)
        run = Run(
            stamp=stamp,
            version=tomcom_version(),
            task=task_text,
            parameters=parameters.model_dump_json(),
            simulated=simulated,
        )
        Journal(folder, RUN).append(run, durable=True)
    except OSError as error:
        raise InputError(
            f"{folder}: {error.strerror}. Choose a writable folder with room."
        ) from None


def earliest_stamp(folder: Path, run: Run, now: int, margin: int) -> int:
    """The run's start, or `margin` before the earliest time to which the clock was set back since.

    Whichever node notices such a time notes it, for the others and for those that start later.
    """
    path = folder / "journal" / "clock_set_back.txt"
    noted = path.read_text().split() if path.exists() else []
    earliest = min([run.stamp, *map(int, noted)])
    if now < earliest:
        earliest = now - margin
        with suppress(OSError), path.open("a") as file:
            file.write(f"{earliest}\n")
    return earliest


def read_run(folder: Path) -> Run:
    runs = Journal(folder, RUN).read_new()
    if not runs:
        raise InputError(f"{folder}: no run was started here. Check the parameter 'run'.")
    return runs[0]
