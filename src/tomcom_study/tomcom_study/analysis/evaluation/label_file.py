"""labels.csv as a file. tomcom changes only its own cells, and the rest stays as it was saved.

A row is found by its `id`, which no spreadsheet takes for a number or a date.
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.table import Sheet, number, read_sheet
from tomcom_ros.files.writing import write_file
from tomcom_study.analysis.rendering.csv_files import FORMULA, csv_bytes

LABELS = "labels.csv"
NO_ERROR = "no error"
COLUMNS = ("id", "run", "step", "action", "loss", "believed", "automatic", "cause", "sequence")
NEEDED = ("id", "automatic", "cause", "sequence")
IN_STUDY = "in_study"  # a further column where the rows are copies of a study's
_ID = re.compile(r"error_(\w+)_(\d+)")
# Names that a spreadsheet would save as a number, a date or a truth value.
_NO_TEXT = re.compile(
    r"[\W\d]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W?\d", re.I
)


def plain(cause: str) -> str:
    """A cause in normal form: without regard to case, spaces, underscores or a leading quote."""
    return " ".join(cause.lstrip("'").casefold().replace("_", " ").split())


def distinct(keys: Iterable[str]) -> Iterator[str]:
    """The keys, with a number added to each repeat, as identical runs have the same key."""
    alike = Counter[str]()
    for key in keys:
        alike[key] += 1
        yield key if alike[key] == 1 else f"{key}x{alike[key]}"


def tag(cause: str, sequence: int) -> str:
    return f"{cause} #{sequence}"


@dataclass(frozen=True)
class Entry:
    """One error's automatic label, as a `tag`, and its cause and sequence as corrected."""

    automatic: str
    cause: str
    sequence: int
    in_study: str = ""  # the tag that the study's own file had when this was copied
    place: str = field(default="", compare=False)

    @property
    def automatic_cause(self) -> str:
        return self.automatic.rpartition(" #")[0]

    @property
    def automatic_sequence(self) -> int:
        return int(self.automatic.rpartition(" #")[2])

    @property
    def new_cause(self) -> bool:
        return plain(self.cause) != plain(self.automatic_cause)

    @property
    def new_sequence(self) -> bool:
        return self.sequence != self.automatic_sequence

    @property
    def is_correction(self) -> bool:
        return self.new_cause or self.new_sequence

    @property
    def is_edited(self) -> bool:
        """Of a copy of a study's row: whether it has changed since it was copied."""
        return not self.says(self.in_study or self.automatic)

    def says(self, other: str) -> bool:
        """Whether its cause and sequence are those of this tag."""
        return plain(tag(self.cause, self.sequence)) == plain(other)


@dataclass
class _Line:
    cells: list[str]
    key: str = ""  # of its run
    step: int = 0
    entry: Entry | None = None  # a remark has none
    current: bool = False  # it stands for an error of the runs at hand


class LabelFile:
    """A run is known by its `key`, or in a study's own file by its `trial`.

    The key changes when a cut recording is repaired, and the trial's folder does not.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        sheet = read_sheet(path, NEEDED) if path.exists() else Sheet([], [*COLUMNS], iter([]), ",")
        self._titles, self._header, self._delimiter = sheet.titles, sheet.header, sheet.delimiter
        self._columns = {name.lower(): i for i, name in enumerate(sheet.header)}
        self._lines = [self._line(f"{path}, line {n}", cells) for n, cells in sheet.rows]
        self._runs: dict[str, list[_Line]] = defaultdict(list)
        seen: dict[tuple[str, int], Entry] = {}
        for line in self._lines:
            if line.entry:
                self._runs[line.key].append(line)
                if seen.setdefault((line.key, line.step), line.entry) != line.entry:
                    twice = f"{self._cell(line.cells, 'id')} stands twice, with different labels"
                    raise InputError(f"{line.entry.place}: {twice}. Remove one.")
        self._saved = self._text() if path.exists() else None

    @property
    def keys(self) -> list[str]:
        return list(self._runs)

    def entries(self, key: str, trial: str = "") -> dict[int, Entry]:
        """By step."""
        return {line.step: line.entry for line in self._of(key, trial) if line.entry}

    def put(
        self, key: str, trial: str, rows: Mapping[int, tuple[Entry, Mapping[str, str]]]
    ) -> None:
        """For each step of a run: its entry, and the cells that describe the error."""
        lines = defaultdict(list)
        for line in self._of(key, trial):
            lines[line.step].append(line)
        for step, (entry, about) in rows.items():
            if entry.in_study:
                self._add_column(IN_STUDY)
            if step not in lines:
                lines[step].append(_Line([""] * len(self._header), key, step))
                self._lines += lines[step]
                self._runs[key] += lines[step]
            for line in lines[step]:
                for name, cell in _changes(line.entry, f"error_{key}_{step}", entry, about):
                    if name in self._columns:
                        line.cells[self._columns[name]] = "'" * cell.startswith(FORMULA) + cell
                line.entry, line.current = entry, True

    def prune(self) -> int:
        """Drop unedited rows of other runs. Returns how many corrections those runs have."""
        own = {self._columns.get(name) for name in (*COLUMNS, IN_STUDY)}
        others = [line for line in self._lines if not line.current]
        corrected = [line for line in others if line.entry and line.entry.is_correction]
        runs = {line.key for line in corrected}
        self._lines = [
            line
            for line in self._lines
            if line.current
            or line.key in runs
            or any(cell for i, cell in enumerate(line.cells) if i not in own)
            or (not line.entry and any(line.cells))
        ]
        return len(corrected)

    def save(self) -> None:
        if (text := self._text()) != self._saved:
            write_file(self.path, csv_bytes(text))
            self._saved = text

    def _of(self, key: str, trial: str) -> list[_Line]:
        def in_trial(line: _Line) -> bool:
            return self._cell(line.cells, "run").endswith(f"/{trial}")

        if not trial:
            return self._runs[key]
        return [line for line in self._lines if line.entry and (line.key == key or in_trial(line))]

    def _cell(self, cells: list[str], name: str) -> str:
        return cells[self._columns[name]] if name in self._columns else ""

    def _add_column(self, name: str) -> None:
        if name not in self._columns:
            self._columns[name] = len(self._header)
            self._header.append(name)
            for line in self._lines:
                line.cells.append("")

    def _line(self, place: str, cells: list[str]) -> _Line:
        name, automatic, cause, sequence = (self._cell(cells, each) for each in NEEDED)
        found = _ID.fullmatch(name.lower())
        if not (found or automatic or cause):
            return _Line(cells)
        if not found:
            raise InputError(
                f"{place}: '{name}' is no id of an error. Restore the id, or remove the row."
            )
        automatic = " ".join(automatic.lstrip("'").split())
        if not re.fullmatch(r".+ #\d{1,6}", automatic):
            raise InputError(f"{place}: 'automatic' was changed. Restore it, or remove the row.")
        if not cause:
            raise InputError(f"{place}: the cause is missing. Fill it in.")
        if not sequence and plain(cause) == NO_ERROR:
            sequence = automatic.rpartition("#")[2]
        value = number(sequence)
        if value is None or not value.is_integer() or not 0 < value < 10**6:
            raise InputError(f"{place}: '{sequence}' is no sequence. Write a number, such as 3.")
        entry = Entry(automatic, cause, int(value), self._cell(cells, IN_STUDY).lstrip("'"), place)
        return _Line(cells, found[1], int(found[2]), entry)

    def _text(self) -> str:
        rows = [*self._titles, self._header, *(line.cells for line in self._lines)]
        rows = [cells for cells in rows if any(cells)]
        # Calc's import dialog also splits at these, unless they are quoted.
        splits = any(re.search("[;\t]", cell) for cells in rows for cell in cells)
        csv.writer(
            text := StringIO(),
            delimiter=self._delimiter,
            quoting=csv.QUOTE_ALL if splits else csv.QUOTE_MINIMAL,
        ).writerows(rows)
        return text.getvalue()


def holds_labels(path: Path) -> bool:
    """Whether a CSV is such a file, or a copy of one."""
    with suppress(InputError):
        read_sheet(path, NEEDED)
        return True
    return False


def _changes(
    old: Entry | None, name: str, new: Entry, about: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """The cells to write. The researcher's spelling is kept where the meaning is the same."""
    yield from {"id": name, "run": about["run"], IN_STUDY: new.in_study}.items()
    if not old or old.automatic != new.automatic:
        yield from {**about, "automatic": new.automatic}.items()
    if not old or plain(old.cause) != plain(new.cause):
        yield "cause", "'" * bool(_NO_TEXT.match(new.cause)) + new.cause
    if not old or old.sequence != new.sequence:
        yield "sequence", str(new.sequence)
