"""A CSV with named columns, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import isfinite
from pathlib import Path
from typing import NamedTuple

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.text import read_text

DELIMITERS = ",;\t|"
MAX_LINES = 1_000_000
MAX_TITLE_ROWS = 1000

# Digits in groups of three. With one comma or point alone, that is a decimal mark instead.
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.'\s])\d{3}(?:\1\d{3})*(?:(?!\1)[,.]\d+)?")
_AMBIGUOUS = re.compile(r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2}([,.])\d{3}")
# A mark that stands once, before the last digits.
_DECIMAL = re.compile(r"[^,]*(,)\d+|[^.]*(\.)\d+")

Row = tuple[int, list[str]]  # its line, and its cells


class Sheet(NamedTuple):
    """All of a table, for a reader that writes it back."""

    titles: list[list[str]]  # the rows above the header
    header: list[str]
    rows: Iterator[Row]  # each as long as the header
    delimiter: str


def read_table(path: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The cells of `columns` in each row below the header, which title rows may precede.

    The header may be in any letter case and order, and have further columns. It is checked at
    once, and each row as it is reached. The `optional` columns follow, and may be empty or absent.
    """
    return _named(path, columns, optional, read_sheet(path, columns, optional))


def read_sheet(path: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> Sheet:
    """The table whose header has `columns`, with its other columns and its empty cells."""
    text = read_text(path)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path}: the file has over {MAX_LINES:,} lines. Split it.")
    nearest, lacking = 1, list(columns)  # the line that is most like the header
    for delimiter in DELIMITERS:
        rows, titles = _rows(path, text, delimiter), list[list[str]]()
        for line, cells in _first(rows):
            header = [cell.lower() for cell in cells]
            missing = [name for name in columns if name not in header]
            if len(missing) < len(lacking):
                nearest, lacking = line, missing
            if not missing:
                if twice := [name for name in (*columns, *optional) if header.count(name) > 1]:
                    cure = "Remove or rename one."
                    raise InputError(f"{path}, line {line}: '{twice[0]}' stands twice. {cure}")
                if delimiter == ",":
                    rows = _refusing_split_numbers(path, header, rows)
                return Sheet(titles, cells, _padded(path, len(header), rows), delimiter)
            titles.append(cells)
    if len(lacking) < len(columns):
        raise InputError(
            f"{path}, line {nearest}: no column is named '{lacking[0]}'. "
            f"Name them just {', '.join(columns)}."
        )
    raise InputError(f"{path}, line 1: the header is missing. Start with {','.join(columns)}.")


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from (line[0] for line in re.finditer(r".+\n?|\n", text))
        ended = True

    reader, began = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if ended:  # only an open quote makes the reader ask for more than a row's lines
                raise InputError(f'{path}, line {began}: a " is never closed. Remove it.')
            yield began, [cell.strip() for cell in cells]
            began = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f'{path}, line {began}: {error}. Close each ", and save as CSV.') from None


def _first(rows: Iterator[Row]) -> Iterator[Row]:
    """The rows that may be the header. With a wrong delimiter, a quote may seem to stay open."""
    with suppress(InputError):
        yield from islice(rows, MAX_TITLE_ROWS + 1)


def _refusing_split_numbers(path: Path, header: list[str], rows: Iterable[Row]) -> Iterator[Row]:
    """Refuse a number in an unnamed last column: a decimal comma may have split a cell."""
    named = max(i for i, name in enumerate(header, 1) if name)
    for line, cells in rows:
        if any(number(cell) is not None for cell in cells[named : len(header)]):
            raise InputError(
                f"{path}, line {line}: a number stands in a column without a name. "
                "Name the column, or write numbers with a decimal point."
            )
        yield line, cells


def _padded(path: Path, width: int, rows: Iterable[Row]) -> Iterator[Row]:
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(
                f"{path}, line {line}: there are more cells than columns. "
                "Remove one, or write numbers with a decimal point."
            )
        yield line, cells[:width] + [""] * (width - len(cells))


def _named(
    path: Path, columns: Sequence[str], optional: Sequence[str], sheet: Sheet
) -> Iterator[Row]:
    header = [cell.lower() for cell in sheet.header]
    for line, cells in sheet.rows:
        named = dict(zip(header, cells, strict=True))
        if missing := [name for name in columns if not named[name]]:
            if any(cells):
                raise InputError(f"{path}, line {line}: the {missing[0]} is missing. Fill it in.")
        else:
            yield line, [named.get(name, "") for name in (*columns, *optional)]


def decimal_marks(cells: Iterable[str]) -> str:
    """The decimal marks that some cell uses unambiguously, as 2,5 does and 1,250 does not."""
    plain = (_DECIMAL.fullmatch(cell) for cell in cells if not _AMBIGUOUS.fullmatch(cell))
    return "".join({found[1] or found[2] for found in plain if found})


def number(cell: str, marks: str = ",.") -> float | None:
    """With a decimal point or comma, and perhaps grouped. None if it is no finite number.

    A cell such as 1,250 raises `InputError` unless its mark is among the decimal `marks`.
    """
    if (ambiguous := _AMBIGUOUS.fullmatch(cell)) and ambiguous[1] not in marks:
        whole, decimal = cell.replace(ambiguous[1], ""), cell.replace(ambiguous[1], marks)
        raise InputError(f"'{cell}' can be read in two ways. Write {whole} or {decimal}.")
    cell = cell.replace("\N{MINUS SIGN}", "-")
    grouped = GROUPED.fullmatch(cell)
    if grouped and (grouped[1] not in ",." or cell.count(",") + cell.count(".") > 1):
        cell = cell.replace(grouped[1], "")
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return None
    return value if isfinite(value) else None
