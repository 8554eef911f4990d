"""A trial's probes and her answers to them, as the journals have them.

The probes are in the trial's folder, and her answers in her own journal, which no node reads.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import PROBE_ASKED, PROBE_END, Probe
from tomcom_study.session.protocol.probes import DONT_KNOW
from tomcom_study.session.store.entries import Event

BELIEF, SURE = "belief", "sure"  # the two items of a question


def probe_id(trial: str, number: int) -> str:
    """In place of a stage in her journal. `skipped` under it closes all its questions."""
    return f"{trial}/probe-{number}"


@dataclass(frozen=True)
class Question:
    id: str  # in place of a stage in her journal
    probe: Probe  # in its phase "asked"
    index: int
    answer: str | None  # a value's name, or DONT_KNOW
    sure: float | None  # from 1, for the lowest step
    closed: Event | None  # `done` once she has confirmed her answer, or `skipped`

    @property
    def aspect(self) -> str:
        return self.probe.aspects[self.index]

    @property
    def confirmed(self) -> bool:
        return self.closed is not None and self.closed.kind == "done"


def read_probes(trial: Path) -> list[Probe]:
    return Journal(trial, topics.PROBES).read_new()


def open_probe(records: Sequence[Probe]) -> Probe | None:
    """The latest record of the probe in which the trial stands."""
    return records[-1] if records and records[-1].phase != PROBE_END else None


def questions(trial: str, probes: Iterable[Probe], events: Sequence[Event]) -> list[Question]:
    """All those of the probes that were asked, in order."""
    given = {(each.stage, each.item): each.value for each in events if each.kind == "answer"}
    closed = {each.stage: each for each in events if each.kind in ("done", "skipped")}
    found = []
    for probe in (each for each in probes if each.phase == PROBE_ASKED):
        whole = probe_id(trial, probe.number)
        for index in range(len(probe.aspects)):
            name = f"{whole}-{index + 1}"
            answer = given.get((name, BELIEF))
            sure = None if answer == DONT_KNOW else given.get((name, SURE))
            found.append(
                Question(
                    id=name,
                    probe=probe,
                    index=index,
                    answer=answer if isinstance(answer, str) else None,
                    sure=sure if isinstance(sure, int | float) else None,
                    closed=closed.get(name) or closed.get(whole),
                )
            )
    return found
