"""A CSV of markers: `id`, and `x` and `y` of the centre, with y down."""

import re
from pathlib import Path

from tomcom_hw.screen.layout import FEWEST_ON_SCREEN, Marker, marker_id, overlapping
from tomcom_ros.core.errors import InputError
from tomcom_ros.files.table import decimal_marks, number, read_table

LARGEST = 1e9


def read_markers(path: Path, side: float, dictionary: str) -> list[Marker]:
    rows = list(read_table(path, ("id", "x", "y")))
    marks = decimal_marks(cell for _, (_, *centre) in rows for cell in centre) or "."
    markers: list[Marker] = []
    for line, (name, *centre) in rows:
        try:
            # A spreadsheet may give a whole column decimals.
            whole = marker_id(re.sub(r"[.,]0{1,2}$", "", name), dictionary)
            x, y = (_coordinate(cell, marks) for cell in centre)
            marker = Marker(whole, x, y, side)
            if any(other.id == marker.id for other in markers):
                raise InputError(f"Marker {marker.id} stands twice. Remove one.")
            if other := overlapping(marker, markers):
                raise InputError(
                    f"Marker {marker.id} overlaps marker {other.id}. "
                    "Give the centres and the marker size in the same unit."
                )
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        markers.append(marker)
    if len(markers) < FEWEST_ON_SCREEN:
        raise InputError(
            f"{path}, line {rows[-1][0] + 1 if rows else 2}: {FEWEST_ON_SCREEN} markers or more "
            "are needed. Add a row such as 7,12.5,30 for each."
        )
    return markers


def _coordinate(cell: str, marks: str) -> float:
    value = number(cell, marks)
    if value is None or abs(value) > LARGEST:
        raise InputError(f"'{cell}' is no position. Write a plain number, such as 12.5.")
    return value
