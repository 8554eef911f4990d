"""What the driver must still know after kill -9: what each tag means, and presses under way."""

import json
import sqlite3
from binascii import crc32
from collections.abc import Mapping
from pathlib import Path

from tomcom_ros.core.records import Press

FILE = "buttons.sqlite"

# In WAL mode, NORMAL outlives the process without making a press wait for the disk.
_SET_UP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS meanings (tag INTEGER PRIMARY KEY, meaning TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS presses (
    source TEXT, sequence INTEGER, stamp INTEGER, actor TEXT, action TEXT, answered INTEGER,
    PRIMARY KEY (source, sequence)
);
"""


class Memory:
    """Works from copies in RAM. If the file fails, it goes on without and sets `trouble`."""

    def __init__(self, path: Path) -> None:
        self.trouble = ""
        self._path = path
        self._file: sqlite3.Connection | None = None
        self._meanings: dict[int, str] = {}
        self._presses: dict[tuple[str, int], Press] = {}  # not yet answered
        self._answered: dict[str, int] = {}  # the last sequence number of each source
        try:
            self._file = sqlite3.connect(
                path, timeout=0.2, isolation_level=None, check_same_thread=False
            )
            self._file.executescript(_SET_UP)
            self._meanings = dict(self._file.execute("SELECT * FROM meanings"))
            rows = self._file.execute("SELECT * FROM presses ORDER BY stamp").fetchall()
        except sqlite3.Error as error:
            self._fail(error)
            return
        for source, sequence, stamp, actor, action, answered in rows:
            if answered:
                self._answered[source] = sequence
            else:
                self._presses[source, sequence] = Press(
                    stamp=stamp, source=source, sequence=sequence, actor=actor, action=action
                )

    def tag(self, meaning: Mapping[str, str]) -> int:
        """The number for a button's action by actor.

        It comes from the content, so a tag from a lost file is unknown instead of misread.
        """
        text = json.dumps(meaning, sort_keys=True)
        tag = crc32(text.encode())
        while not tag or self._meanings.get(tag, text) != text:
            tag = (tag + 1) % 2**32
        if tag not in self._meanings:
            self._meanings[tag] = text
            self._write("INSERT OR REPLACE INTO meanings VALUES (?, ?)", tag, text)
        return tag

    def meaning(self, tag: int) -> dict[str, str] | None:
        return json.loads(self._meanings[tag]) if tag in self._meanings else None

    @property
    def waiting(self) -> list[Press]:
        return list(self._presses.values())

    def is_waiting(self, source: str, sequence: int) -> bool:
        return (source, sequence) in self._presses

    def is_answered(self, source: str, sequence: int) -> bool:
        """Only the last one can be repeated. With `<=`, one wrong number would drop all later."""
        return sequence == self._answered.get(source)

    def keep(self, press: Press) -> None:
        self._presses[press.source, press.sequence] = press
        row = press.source, press.sequence, press.stamp, press.actor, press.action
        self._write("INSERT OR REPLACE INTO presses VALUES (?, ?, ?, ?, ?, 0)", *row)

    def answer(self, source: str, sequence: int) -> Press | None:
        """Mark a press as answered. Returns it if it was waiting."""
        self._answered[source] = sequence
        if press := self._presses.pop((source, sequence), None):
            key = source, sequence
            self._write("UPDATE presses SET answered = 1 WHERE source = ? AND sequence = ?", *key)
            self._write("DELETE FROM presses WHERE source = ? AND sequence != ? AND answered", *key)
        return press

    def _write(self, statement: str, *values: object) -> None:
        try:
            if self._file:
                self._file.execute(statement, values)
        except sqlite3.Error as error:
            self._fail(error)

    def _fail(self, error: sqlite3.Error) -> None:
        self.trouble = (
            f"{self._path}: {error}, so a press may be lost if this node restarts. "
            "Make the lab folder writable, delete that file and restart the node."
        )
        self.close()

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None
