"""What a session's journals say of its trials. The console and every statistic ask here."""

from dataclasses import dataclass
from pathlib import Path

from tomcom_study.session.protocol.form import PRACTICE
from tomcom_study.session.store.clock import FINISHED, TIME_UP, TrialClock
from tomcom_study.session.store.entries import Consented, Event, Ruling, journal

SKIPPED, ENDED, UNFINISHED = "skipped", "ended early", "unfinished"
EXCLUDED, PLAYED = "excluded", "played"


@dataclass(frozen=True)
class Standing:
    status: str  # finished, time up, skipped, ended early, excluded or unfinished
    reason: str  # the experimenter's, for a skip, an early end or an exclusion
    left_out: str  # why it is in no result: played, its status or practice; "" if it counts


class Ledger:
    """It reads her folder alone, so that a copy of that folder is judged the same."""

    def __init__(self, path: Path, consent: Consented) -> None:
        self.path, self.consent = path, consent
        self._events, self._rulings = journal(path, Event), journal(path, Ruling)
        self.events, self.rulings = self._events.read_new(), self._rulings.read_new()

    def add(self, event: Event) -> None:
        self._events.append(event, durable=True)
        self.events.append(event)

    def read_rulings(self) -> bool:
        """Read rulings that any process has added since. Returns whether there were any."""
        self.rulings += (new := self._rulings.read_new())
        return bool(new)

    def ruling(self, stage: str = "") -> Ruling | None:
        return next((each for each in reversed(self.rulings) if each.stage == stage), None)

    def exclusion(self, stage: str = "") -> Ruling | None:
        """The ruling that excludes this trial or her whole session, if any."""
        rulings = self.ruling(stage), self.ruling()
        return next((each for each in rulings if each and not each.counts), None)

    @property
    def closed(self) -> dict[str, Event]:
        """The stages that are behind her."""
        return {each.stage: each for each in self.events if each.kind in ("done", "skipped")}

    @property
    def end(self) -> Event | None:
        """The event that ended the session early, if any."""
        return next((each for each in self.events if each.kind == "ended"), None)

    @property
    def played(self) -> bool:
        """Whether it was a try-out, and nobody has ruled since that it was a real session."""
        real = any(each.counts and not each.stage for each in self.rulings)
        return bool(self.consent.played) and not real

    def belongs_to(self, *, played: bool) -> bool:
        """Whether a console with, or without, `--play` resumes it. Both resume an unmarked one."""
        return self.consent.played is None or self.played == played

    @property
    def left_out(self) -> str:
        """Why nothing of this session is in any result; "" if it counts."""
        return PLAYED if self.played else EXCLUDED if self.exclusion() else ""

    def standing(self, stage: str, clock: TrialClock) -> Standing:
        """What the experimenter decided holds, even if the clock ran out in that moment."""
        closed, end = self.closed.get(stage), self.end
        if closed and closed.kind == "skipped":
            status, reason = SKIPPED, closed.text
        elif end and not closed:
            status, reason = ENDED, end.text
        elif exclusion := self.exclusion(stage):
            status, reason = EXCLUDED, exclusion.reason
        else:
            status, reason = clock.ending or UNFINISHED, ""
        whole = status in (FINISHED, TIME_UP)
        practice = PRACTICE if stage.startswith(PRACTICE) else ""
        return Standing(status, reason, PLAYED if self.played else practice if whole else status)
