"""Tables, and how each is set so that it fits the width of A4."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tomcom_study.analysis.rendering.typesetting import ems

# In units of a printed table's font size, as report.html sets it.
PAGE, PADDING, LONG_WORD = 62.0, 0.9, 8.0
BOLD = 1.15


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    words: int = 1  # columns of text, before those of numbers
    tight: bool = False  # in print, an interval stands below its value


def text_of(cell: object) -> str:
    return str(getattr(cell, "text", cell))


def is_long(cell: object) -> bool:
    """Whether it has a word that may break anywhere."""
    return _widest_word(text_of(cell)) > LONG_WORD


def is_hyphenated(cell: object) -> bool:
    """Whether it is one short word, such as a trial's name, that a browser would break."""
    text = text_of(cell)
    return "-" in text and len(text.split()) == 1 and not is_long(cell)


def fitted(table: Table) -> Iterator[Table]:
    """The table, or pieces of it that each repeat its columns of text."""
    if sum(_widths(table)) <= PAGE:
        yield table
        return
    table = replace(table, tight=True)
    widths, labels = _widths(table), list(range(min(table.words, len(table.header))))
    pieces = [labels.copy()]
    for j in range(table.words, len(widths)):
        if pieces[-1] != labels and sum(widths[each] for each in pieces[-1]) + widths[j] > PAGE:
            pieces.append(labels.copy())
        pieces[-1].append(j)
    for number, piece in enumerate(pieces):
        yield replace(
            table,
            caption="The table before, continued." if number else table.caption,
            header=[table.header[j] for j in piece],
            rows=[[row[j] for j in piece] for row in table.rows],
        )


def _widest_word(text: str) -> float:
    return max(map(ems, text.split()), default=0)


def _widths(table: Table) -> list[float]:
    """The least width that each column needs."""

    def width(cell: object, j: int) -> float:
        text = text_of(cell)
        if j < table.words:
            # Prose needs more room than its longest word.
            return max(min(_widest_word(text), LONG_WORD), min(ems(text) / 4, 1.4 * LONG_WORD))
        return max(map(ems, re.split(r" (?=\[)", text) if table.tight else [text]))

    return [
        PADDING
        + max(
            [min(BOLD * _widest_word(name), BOLD * LONG_WORD)]
            + [width(row[j], j) for row in table.rows]
        )
        for j, name in enumerate(table.header)
    ]
