"""The rows of an exported CSV, which may be too large to read at once."""

import csv
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain
from pathlib import Path

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.files.table import DELIMITERS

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
