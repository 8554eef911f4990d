"""Parameter changes on their way into the evidence.

The planner node journals each before it accepts it. The evidence node copies them from there, so
none is lost while either is down.
"""

from dataclasses import dataclass
from pathlib import Path

from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import Stamped
from tomcom_ros.core.topics import Topic


@dataclass(frozen=True, kw_only=True)
class Change(Stamped):
    key: str
    value: str


def change_journal(folder: Path) -> Journal[Change]:
    return Journal(folder, Topic("changes", Change))
