"""The rig of a FetchFruit study. It needs no nodes, and so lives in the console's process.

Her page plays each scene and times her keys. This keeps the trial's clock and its journals.
"""

import time
from pathlib import Path

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import Pause
from tomcom_sim.fetch_fruit.camera import EYE_HEIGHT, HALF_WIDTH
from tomcom_sim.fetch_fruit.room import SIDE, STEP_SECONDS
from tomcom_study.session.console.rig import SILENT_SECONDS, Rig
from tomcom_study.session.console.wire import SUSPENDED, Command, Status
from tomcom_study.session.protocol.scenes import AFTER_SECONDS, STILL_SECONDS
from tomcom_study.session.scenes.log import FRUITS, KEYS, UNSURE, Guess, SceneLog, Showing, Watched
from tomcom_study.session.store.clock import CRASH, FINISHED, READY, TIME_UP, TrialClock
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.session import Session

BEGIN, END, CUT = "begin", "end", "cut"
LATE_SECONDS = 3.0  # after a scene's end, when the page that began it is taken to be gone


class Screening:
    """One open trial."""

    def __init__(self, log: SceneLog, limit: float, outage: str) -> None:
        (log.path / "journal").mkdir(parents=True, exist_ok=True)
        self.log, self.clock, self._limit = log, TrialClock(log.path), limit
        self._playing: Showing | None = None
        self._due = 0.0  # when her page must have reported its end
        self._awake = time.monotonic(), time.time_ns()
        if self.clock.running:
            self.clock.mark(Pause(stamp=self.clock.last_alive(), paused=True, reason=outage))
        elif not self.clock.marks:
            self.clock.mark(Pause(stamp=time.time_ns(), paused=True, reason=READY))

    def go(self) -> None:
        if not (self.clock.running or self.clock.ending):
            self._awake = time.monotonic(), time.time_ns()
            self.clock.mark(Pause(stamp=time.time_ns(), paused=False))

    def pause(self, reason: str, stamp: int | None = None) -> None:
        self._playing = None
        if self.clock.running:
            self.clock.mark(Pause(stamp=stamp or time.time_ns(), paused=True, reason=reason))

    def tick(self) -> None:
        (before, stamp), self._awake = self._awake, (time.monotonic(), time.time_ns())
        uptime, now = self._awake
        if uptime - before > SILENT_SECONDS:
            self.pause(SUSPENDED, stamp)
        if uptime > self._due:
            self._playing = None
        if self.clock.running:
            self.clock.bridge(now)
            self.clock.beat(now)
            if self.log.upcoming() is None:
                self.pause(FINISHED)
            elif self._playing is None and self.clock.seconds(now) >= self._limit:
                self.pause(TIME_UP)

    def hear(self, number: str, what: str, seconds: object) -> None:
        """What her page reports of a showing. Returns once that is on the disk."""
        log, now = self.log, time.time_ns()
        begun = next((each for each in log.showings if str(each.number) == number), None)
        showing = log.upcoming(now) if self.clock.running and not self._playing else None
        if what == BEGIN and showing and str(showing.number) == number:
            log.begin(showing)
            length = STILL_SECONDS + log.seconds(showing) + AFTER_SECONDS
            self._playing, self._due = showing, time.monotonic() + length + LATE_SECONDS
        elif what in (END, CUT) and begun and begun == self._playing:
            if what == END:
                log.end(Watched(stamp=now, showing=begun.number))
            self._playing = None
        elif what in (*FRUITS, UNSURE) and begun and begun.number not in log.watched:
            last = log.seconds(begun) + AFTER_SECONDS
            if not (isinstance(seconds, float) and -STILL_SECONDS <= seconds <= last):
                raise InputError("That is no moment of this scene.")
            log.guess(Guess(stamp=now, showing=begun.number, seconds=seconds, answer=what))
        else:
            raise InputError("That scene is not on.")

    def view(self) -> dict[str, object]:
        """Her page is told nothing of a fruit that she cannot see, nor which is the target."""
        if self._playing or not (showing := self.log.upcoming()):
            return {"playing": self._playing and self._playing.number}
        places, poses = self.log.geometry(showing)
        fruits = zip(
            showing.fruits, places.tolist(), self.log.films[showing.scene].seen, strict=True
        )
        answers = FRUITS if showing.apple_key == KEYS[0] else FRUITS[::-1]
        film = {
            "number": showing.number,
            "fruits": sorted((name, *place) for name, place, seen in fruits if seen),
            "poses": poses.tolist(),
            "keys": dict(zip(KEYS, answers, strict=True)),
            "seconds": {"still": STILL_SECONDS, "step": STEP_SECONDS, "after": AFTER_SECONDS},
            "camera": {"height": EYE_HEIGHT, "half": float(HALF_WIDTH), "room": SIDE},
        }
        return {"playing": None, "next": film}


def screening_of(rig: Rig) -> Screening | None:
    return rig.screening if isinstance(rig, Projector) else None


class Projector(Rig):
    def __init__(self) -> None:
        super().__init__(())
        self.screening: Screening | None = None
        self._session: Session | None = None
        self._stage = ""

    @property
    def alive(self) -> bool:
        return self._session is not None

    def start(self, session: Path) -> None:
        self._session = StudyFolder(session.parents[1]).session(session.name)
        # At once, for an answer that her page has kept through a crash.
        if (stage := self._session.stage) and stage.kind == "trial":
            self.open(stage.id, CRASH)
        self._describe()

    def open(self, stage: str, outage: str) -> None:
        if self._session and stage != self._stage:
            screening = None
            if found := next((each for each in self._session.stages if each.id == stage), None):
                screening = Screening(SceneLog(self._session, found), found.seconds, outage)
            self.screening, self._stage = screening, stage
            self._describe()

    def poll(self) -> None:
        if self.screening:
            self.screening.tick()
            self._describe()

    def send(self, command: Command) -> None:
        if self.screening and command.kind == "go":
            self.screening.go()
        elif self.screening and command.kind == "pause":
            self.screening.pause(command.text)
        self._describe()

    def stop(self) -> None:
        self._session, self.screening, self._stage, self.status = None, None, "", Status()

    def _describe(self) -> None:
        self.status = status = Status(problems={"scenes": ""} if self.alive else {})
        if self.screening:
            clock = self.screening.clock
            status.stage, status.ended = self._stage, self._stage if clock.ending else ""
            status.started = any(not mark.paused for mark in clock.marks)
            status.running, status.reason = clock.running, clock.marks[-1].reason
            status.seconds = int(clock.seconds(time.time_ns()))
