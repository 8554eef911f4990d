"""Plays the gaze that Pupil Cloud, Neon Player or Pupil Player exported, as if it happened now."""

import asyncio
import csv
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain
from math import inf
from pathlib import Path

from tomcom_hw.gaze.best_eye import BestEye, core_sample
from tomcom_hw.gaze.feed import GAZE, Feed
from tomcom_hw.gaze.samples import Sample
from tomcom_hw.gaze.settings import GazeSettings
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.files.table import DELIMITERS

FILES = ("gaze.csv", "gaze_positions.csv")
# As deep as Neon Player's neon_player/exports/000 lies in a recording.
DEEPEST = 3
NATIVE_FILES = ("gaze.pldata", "gaze ps*.raw")
# Each column under the names that the programs and their versions give it.
TIME = ("timestamp [ns]", "timestamp [s]", "gaze_timestamp", "world_timestamp", "timestamp")
BLINK_START = ("start timestamp [ns]", "start_timestamp")
BLINK_END = ("end timestamp [ns]", "end_timestamp")
CORE_SIZE = (1280, 720)  # Capture's default; a Core's export does not say
LONGEST_SLEEP = 0.1
CURE = "Give the folder of one recording as Pupil's software exported it."
WORDS = {"": "nan", "na": "nan", "true": "1", "false": "0"}
# A stamp such as 1.7E+18, whose last digit stands for a higher power of ten, has been rounded.
COARSEST = 6
# Pupil Player lists all samples of a blink in one cell, also if her eyes were lost for minutes.
LONGEST_CELL = 2**26


class Row:
    """Its methods raise `InputError` for a missing column or an unreadable cell."""

    def __init__(self, path: Path, line: int, columns: dict[str, int], cells: list[str]) -> None:
        self._path, self._line, self._columns, self._cells = path, line, columns, cells

    def has(self, name: str) -> bool:
        return name in self._columns

    def number(self, name: str) -> float:
        """NaN for an empty cell."""
        return float(self._decimal(name))

    def time(self, names: Sequence[str]) -> int:
        """In nanoseconds, from the first of these columns that it has."""
        name = next(filter(self.has, names), names[0])
        value = self._decimal(name)
        if not value.is_finite() or int(value.as_tuple().exponent) > COARSEST:
            raise self._unreadable()
        return round(value if name.endswith("[ns]") else value * NANOSECONDS)

    def _decimal(self, name: str) -> Decimal:
        if not self.has(name):
            raise InputError(f"{self._path}, line 1: the column '{name}' is missing. {CURE}")
        try:
            if any(self._cells[len(self._columns) :]):  # a decimal comma has split a cell
                raise self._unreadable()
            cell = self._cells[self._columns[name]].strip().lower()
            return Decimal(WORDS.get(cell, cell).replace(",", "."))
        except (IndexError, ArithmeticError):
            raise self._unreadable() from None

    def _unreadable(self) -> InputError:
        return InputError(
            f"{self._path}, line {self._line}: a number cannot be read. A spreadsheet "
            "may have rounded or cut it: export the recording again."
        )


def read_rows(path: Path) -> Iterator[Row]:
    """Raises `InputError`. Only numbers are read, so other letters may be in any code page."""
    csv.field_size_limit(LONGEST_CELL)
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            first = next(filter(str.strip, file), "")
            if "\0" in first:
                raise InputError(f"{path}: this is not a CSV file in UTF-8. {CURE}")
            reader = csv.reader(chain([first], file), delimiter=max(DELIMITERS, key=first.count))
            columns = {name.strip().lower() or str(i): i for i, name in enumerate(next(reader))}
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield Row(path, reader.line_num, columns, cells)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. {CURE}") from None
    except csv.Error:
        raise InputError(f"{path}: this is not a CSV file in UTF-8. {CURE}") from None


class Export:
    """Read row by row, since an hour takes over 100 MB. Raises `InputError`."""

    def __init__(self, settings: GazeSettings) -> None:
        assert settings.folder
        self.path = _find(settings.folder)
        self._size = settings.lens.size if settings.lens else CORE_SIZE
        self._least = settings.min_confidence
        blinks = self.path.with_name("blinks.csv")
        rows = read_rows(blinks) if blinks.exists() else ()
        self._blinks = sorted((row.time(BLINK_START), row.time(BLINK_END)) for row in rows)
        if (first := next(read_rows(self.path), None)) is None:
            raise InputError(f"{self.path}: this holds no samples. {CURE}")
        self._sample(first)
        self.tells_blinks = blinks.exists() or first.has("blink id") or first.has("confidence")

    def __iter__(self) -> Iterator[Sample]:
        """Stamps are the recording's own."""
        return map(self._sample, read_rows(self.path))

    def _sample(self, row: Row) -> Sample:
        stamp = row.time(TIME)
        if row.has("norm_pos_x"):
            position = row.number("norm_pos_x"), row.number("norm_pos_y")
            sample = core_sample(stamp, position, row.number("confidence"), self._size, self._least)
        else:
            sample = Sample(stamp, row.number("gaze x [px]"), row.number("gaze y [px]"))
        if row.has("worn") and not row.number("worn") > 0.5:
            return sample._replace(unknown="glasses off")
        begun = bisect_right(self._blinks, (stamp, inf))
        # A blink's end is the first sample after it.
        listed = begun and stamp < self._blinks[begun - 1][1]
        if listed or (row.has("blink id") and row.number("blink id") >= 0):
            return sample._replace(unknown="blink")
        return sample


def _find(folder: Path) -> Path:
    """The gaze file in the folder, or else the only one below it."""
    for path in (folder, *(folder / name for name in FILES)):
        if path.is_file():
            return path
    patterns = ("*/" * depth + name for depth in range(1, DEEPEST + 1) for name in FILES)
    found = sorted(path for pattern in patterns for path in folder.glob(pattern))
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"{folder}: this holds {len(found)} exports. Set 'folder' to one of them, "
            f"such as {found[-1].parent}."
        )
    if any(next(folder.glob(pattern), None) for pattern in NATIVE_FILES):
        raise InputError(
            f"{folder}: this recording has not been exported. Open it in Pupil Player or "
            "Neon Player, and export its gaze."
        )
    raise InputError(f"{folder / FILES[0]}: No such file, and no {FILES[1]} either. {CURE}")


async def play(settings: GazeSettings, feed: Feed) -> None:
    feed.use(BestEye())
    offset = None
    try:
        export = Export(settings)
        feed.notes["blinks"] = "detected" if export.tells_blinks else "not detected"
        for sample in export:
            offset = feed.now() - sample.stamp if offset is None else offset
            while (wait := sample.stamp + offset - feed.now()) > 0:
                await asyncio.sleep(min(wait / NANOSECONDS, LONGEST_SLEEP))
            feed.gaze(sample._replace(stamp=sample.stamp + offset))
        if settings.repeat:
            return
        feed.causes[GAZE] = "the export has ended"
    except InputError as error:
        feed.causes[GAZE] = str(error).rstrip(".")
    await asyncio.Event().wait()
