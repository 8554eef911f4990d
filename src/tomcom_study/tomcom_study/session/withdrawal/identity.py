"""How one person's data is known wherever it lies: by her pseudonym, and by her recordings."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import HUMAN, Evidence
from tomcom_ros.core.topics import R, Topic
from tomcom_study.analysis.evaluation.analysis import run_key
from tomcom_study.analysis.evaluation.runs import read_run
from tomcom_study.recording.reader import Recording
from tomcom_study.session.store.entries import Consented, journal

OPENING = 200  # evidence within which her first press is looked for
_PSEUDONYM = re.compile(r"(?<![A-Za-z0-9])[Pp]\d{2,}(?![A-Za-z0-9])")
_LABEL_ID = re.compile(r"error_([0-9a-f]{8})", re.I)


def pseudonyms_in(text: str) -> set[str]:
    return {each.upper() for each in _PSEUDONYM.findall(text)}


def owners(name: str) -> set[str]:
    """Who a file's name or a cell belongs to: P02, P02_photos and a/P02/b, but not without_P02."""
    parts = re.split(r"[/\\]", name.strip())
    return {who for part in parts if _PSEUDONYM.match(part) for who in pseudonyms_in(part)}


class Identity:
    """Made from her folder, so that must go last. Without it, only her pseudonym is known."""

    def __init__(self, session: Path) -> None:
        self.pseudonym = session.name
        self.consent = next(iter(entries_of(journal(session, Consented))), None)
        self._stamps: set[int] = set()
        self._openings: set[Evidence] = set()
        self._keys: set[str] = set()
        for trial in (each.parent for each in session.glob("*/journal")):
            evidence = _journalled(trial, topics.EVIDENCE)
            # Any evidence may be the first in a part of a split bag.
            self._stamps |= {each.stamp for each in (*_journalled(trial, topics.RUN), *evidence)}
            self._openings.update(_first_press(evidence))
            self.learn_key(trial)

    def learn_key(self, recording: Path) -> None:
        """labels.csv names a run by a key, which differs between a cut copy and a whole one."""
        with suppress(InputError):
            self._keys.add(run_key(read_run(Recording(recording))))

    def has_session(self, folder: Path) -> bool:
        return self.consent in entries_of(journal(folder, Consented))

    def has_run(self, folder: Path) -> bool:
        """Whether the run whose journals are in this folder is hers."""
        return bool(self._has(partial(_journalled, folder)))

    def has_bag(self, file: Path) -> bool | None:
        """None if the file does not tell whose it is."""
        with suppress(InputError):
            return self._has(Recording(file).read)
        return None

    def _has(self, read: Callable[[Topic[Any]], Iterable[Any]]) -> bool | None:
        """A copy has her stamps. A replay has new ones and no steps, but her gaze and timing.

        Two people may begin alike, so a run with steps of its own is judged by its stamps alone.
        """
        opening = list(islice(read(topics.EVIDENCE), OPENING))
        if not (stamps := {each.stamp for each in (*read(topics.RUN), *opening[:1])}):
            return None
        if not self._stamps.isdisjoint(stamps):
            return True
        alike = not self._openings.isdisjoint(_first_press(opening))
        return alike and next(iter(read(topics.STEPS)), None) is None

    def has_row(self, cells: Iterable[str]) -> bool:
        """A remark that mentions her does not make a row hers."""
        names = [cell.strip() for cell in cells if len(cell.rpartition("/")[2].split()) == 1]
        if any((key := _LABEL_ID.match(name)) and key[1].lower() in self._keys for name in names):
            return True
        return {who for name in names for who in owners(name)} == {self.pseudonym}

    def is_named_in(self, text: str) -> bool:
        keys = {each.lower() for each in _LABEL_ID.findall(text)}
        return self.pseudonym in pseudonyms_in(text) or not self._keys.isdisjoint(keys)


def _first_press(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Her first press with gaze or blind time, without its stamp. It fingerprints a replay."""
    presses = (e for e in evidence if e.actor == HUMAN and (e.blind or any(e.attention)))
    return [replace(each, stamp=0) for each in islice(presses, 1)]


def _journalled(folder: Path, topic: Topic[R]) -> list[R]:
    return entries_of(Journal(folder, topic))


def entries_of(file: Journal[R]) -> list[R]:
    """Empty if the journal is damaged, which must not hold up a withdrawal."""
    with suppress(InputError):
        return file.read_new()
    return []
