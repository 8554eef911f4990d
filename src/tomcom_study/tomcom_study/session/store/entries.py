"""The lines of a study's journals. Each is on the disk before anybody is told of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import Stamped
from tomcom_ros.core.topics import R, Topic
from tomcom_study.session.protocol.form import Answer
from tomcom_study.session.protocol.order import Assignment, Order

FOLDER_FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Settings(Stamped):
    """The plan. Each further one is an amendment, and holds for those who consent after it."""

    format: int = FOLDER_FORMAT
    version: str  # of tomcom
    source: str  # the study file, to notice a change in it
    study: str  # its text
    task: str
    parameters: dict[str, str]  # of each condition in each group, as JSON
    seed: int
    orders: tuple[Order, ...]  # one for each slot
    simulated: bool = False
    reason: str = ""
    groups: tuple[str, ...] = ()  # one for each slot, if the study has any
    carries: bool = False  # if not, the study began when nothing carried unless its file says so

    @property
    def slots(self) -> list[Assignment]:
        return list(map(Assignment, self.groups or [""] * len(self.orders), self.orders))


@dataclass(frozen=True, kw_only=True)
class Consented(Stamped):
    slot: int  # from 1
    amendment: int  # 0 for the first settings
    video: bool
    on_paper: bool = False
    played: bool | None = None  # a try-out with `--play`; None if tomcom did not yet record that


@dataclass(frozen=True, kw_only=True)
class Event(Stamped):
    """`done` and `skipped` close a stage, and `ended` closes a session early."""

    kind: Literal["answer", "note", "calibration", "done", "skipped", "ended"]
    stage: str = ""
    item: str = ""  # the question, or the id by which a note that is sent twice is known
    value: Answer = None  # the answer, or a passed calibration's gaze width
    text: str = ""  # the note, the reason, or how a trial or a calibration went


@dataclass(frozen=True, kw_only=True)
class Ruling(Stamped):
    """Whether a trial, or without `stage` her whole session, counts. The latest one holds."""

    stage: str = ""
    counts: bool
    reason: str


@dataclass(frozen=True, kw_only=True)
class Withdrawal(Stamped):
    participant: str


def journal(folder: Path, kind: type[R]) -> Journal[R]:
    """The file is named after the class, so these classes' names are part of the format."""
    return Journal(folder, Topic(kind.__name__.lower(), kind))


def record(folder: Path, entry: Stamped) -> None:
    entries = journal(folder, type(entry))
    entries.read_new()
    entries.append(entry, durable=True)
