"""Plays the gaze that Pupil Cloud, Neon Player or Pupil Player exported, as if it happened now."""

import asyncio
from bisect import bisect_right
from collections.abc import Iterator
from math import inf
from pathlib import Path

from tomcom_hw.gaze.best_eye import BestEye, core_sample
from tomcom_hw.gaze.export_table import CURE, Row, read_rows
from tomcom_hw.gaze.feed import GAZE, Feed
from tomcom_hw.gaze.samples import Sample
from tomcom_hw.gaze.settings import GazeSettings
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError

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
            feed.gaze(*sample._replace(stamp=sample.stamp + offset))
        if settings.repeat:
            return
        feed.causes[GAZE] = "the export has ended"
    except InputError as error:
        feed.causes[GAZE] = str(error).rstrip(".")
    await asyncio.Event().wait()
