"""A CSV of `time,x,y`: the gaze that goes with an action log."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import isnan, nan
from pathlib import Path

import numpy as np

from tomcom_inference.evidence.attention import FAR
from tomcom_inference.evidence.gaze import MARGIN
from tomcom_inference.evidence.gaze_timeline import LONGEST_SAMPLE
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import ScreenGaze
from tomcom_ros.files.table import decimal_marks, number, read_sheet
from tomcom_tasks.model.arrays import Floats

COLUMNS = ("time", "x", "y")
# How trackers, R, SPSS and spreadsheets write a missing value.
LOST = {"", "nan", "-nan", "na", "n/a", "#n/a", "#nv", "null", "none", ".", "-", "inf", "-inf"}
FARTHEST_SECONDS = 60  # between the gaze and the log's rows, if both are on one clock
MOST_STRETCH = 50  # sparse gaze that lasts so many times longer than the log is not in seconds


@dataclass(frozen=True)
class GazeLog:
    """Samples in the order of their stamps, from the first known one to the log's last row."""

    stamps: Sequence[int] = ()
    points: Sequence[Sequence[float]] = ()  # NaN where gaze was lost
    remarks: Sequence[str] = ()  # a sentence on each thing that looks wrong

    def __iter__(self) -> Iterator[ScreenGaze]:
        for stamp, (x, y) in zip(self.stamps, self.points, strict=True):
            if isnan(x):
                yield ScreenGaze(stamp=stamp, known=False, confidence=0.0)
            else:
                yield ScreenGaze(stamp=stamp, x=x, y=y)


def read_gaze_log(path: Path, origin: float, first: float, last: float) -> GazeLog:
    """The log's rows go from the time `first` to `last`, and the time `origin` has the stamp 0."""
    times, points = _read(path)
    _check_clock(path, times, first, last)
    _check_units(path, points)
    used = np.logical_or.accumulate(~np.isnan(points[:, 0])) & (times <= last)
    times, points = times[used], points[used]
    stamps = np.rint((times - origin) * NANOSECONDS).astype(np.int64)
    return GazeLog(stamps.tolist(), points.tolist(), list(_remarks(times, points)))


def _read(path: Path) -> tuple[Floats, Floats]:
    """The times in their order, and [sample, x / y]."""
    sheet = read_sheet(path, COLUMNS)
    places = [[cell.lower() for cell in sheet.header].index(name) for name in COLUMNS]
    lines, cells = [], []
    for line, row in sheet.rows:
        if any(own := [row[i] for i in places]):
            lines.append(line)
            cells += own
    table = _numbers(path, lines, cells).reshape(-1, len(COLUMNS))
    table[~np.isfinite(table[:, 1:]).all(axis=1), 1:] = nan
    timed = np.isfinite(table[:, 0])
    if (untimed := ~timed & ~np.isnan(table[:, 1])).any():
        raise InputError(
            f"{path}, line {lines[untimed.argmax()]}: the time is missing. Fill it in."
        )
    if not len(table := table[timed]):
        raise InputError(f"{path}, line 2: there is no gaze. Add a row such as 1.5,0.25,0.5.")
    table = table[np.lexsort(table.T[::-1])]
    return table[:, 0], table[:, 1:]


def _numbers(path: Path, lines: Sequence[int], cells: Sequence[str]) -> Floats:
    with suppress(ValueError):  # plain numbers are read ten times as fast
        return np.array([nan if cell.lower() in LOST else float(cell) for cell in cells])
    marks, values = decimal_marks(cells) or ",.", np.full(len(cells), nan)
    for i, cell in enumerate(cells):
        if cell.lower() in LOST:
            continue
        row, column = divmod(i, len(COLUMNS))
        try:
            if (value := number(cell, marks)) is None:
                cure = "Leave it empty for lost gaze." if column else "Write seconds, such as 12.5."
                raise InputError(f"'{cell}' is no number, in the column {COLUMNS[column]}. {cure}")
        except InputError as error:
            raise InputError(f"{path}, line {lines[row]}: {error}") from None
        values[i] = value
    return values


def _usual_gap(times: Floats) -> float:
    gaps = np.diff(np.unique(times))
    return float(np.median(gaps)) if len(gaps) else 0.0


def _check_clock(path: Path, times: Floats, first: float, last: float) -> None:
    spans = (
        f"{path}: its times go from {times[0]:.12g} to {times[-1]:.12g}, "
        f"and the log's from {first:.12g} to {last:.12g}."
    )
    sparse = _usual_gap(times) * NANOSECONDS > LONGEST_SAMPLE
    if sparse and times[-1] - times[0] > MOST_STRETCH * max(last - first, 10):
        raise InputError(f"{spans} Write seconds: if these are milliseconds, divide them by 1000.")
    near = (first - FARTHEST_SECONDS <= times) & (times <= last + FARTHEST_SECONDS)
    if not near.any() or times[0] < first - 86_400:
        raise InputError(f"{spans} Put both on the same clock, in seconds.")


def _distances(points: Floats) -> Floats:
    """[known sample]: how far it lies beyond the screen's edge, in screens."""
    return np.asarray(np.abs(points[~np.isnan(points[:, 0])] - 0.5).max(axis=1) - 0.5)


def _check_units(path: Path, points: Floats) -> None:
    if 2 * np.count_nonzero((far := _distances(points)) > FAR) > len(far):
        x, y = np.nanmedian(points, axis=0)
        raise InputError(
            f"{path}: its points lie around {x:g}, {y:g}, far off the screen. Write shares of the "
            "screen, from 0, 0 at its top left to 1, 1. If these are pixels, divide them by the "
            "screen's width and height."
        )


def _remarks(times: Floats, points: Floats) -> Iterator[str]:
    if not len(times):
        yield "No known gaze comes before its last row. Check that both files have one clock."
        return
    if (off := float(np.mean(_distances(points) > MARGIN))) > 0.5:
        yield (
            f"{off:.0%} of its gaze is off the screen, which goes from 0, 0 at the top left to "
            "1, 1. Check the units."
        )
    if (gap := _usual_gap(times)) > 1.1 * (longest := LONGEST_SAMPLE / NANOSECONDS):
        yield (
            f"Its gaze samples are {gap:.3g} s apart, and each counts for at most {longest:g} s. "
            "Give the tracker's samples, and not one row for each fixation."
        )
