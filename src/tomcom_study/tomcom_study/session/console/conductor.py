"""What happens next in a study. The journals decide; this holds nothing that a crash could lose."""

import shutil
import time
import uuid
from collections.abc import Callable
from typing import Any, Literal

from tomcom_ros.core.errors import InputError
from tomcom_study.lsl.markers import TrialMarkers
from tomcom_study.lsl.stream import MarkerStream
from tomcom_study.session.console.asking import Asking, ProbeReader
from tomcom_study.session.console.calibration import Calibration
from tomcom_study.session.console.rig import Rig
from tomcom_study.session.console.wire import Command, Setup
from tomcom_study.session.protocol.items import Answer
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.clock import ARM_STOP, CRASH, DISK_FULL, OPERATOR, TrialClock
from tomcom_study.session.store.entries import Event, Withdrawal, journal
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.planning import check_unchanged
from tomcom_study.session.store.session import Session
from tomcom_study.session.store.teaching import owes_debriefing

RESERVE_BYTES = 20_000_000  # a trial pauses while its recording can still be closed


class Conductor:
    def __init__(
        self, folder: StudyFolder, setup: Setup, rig: Rig, calibrate: Callable[[], Calibration]
    ) -> None:
        self.folder, self.setup, self.rig, self._calibrate = folder, setup, rig, calibrate
        self.study = folder.study
        # Here, since the rig ends between participants and at each check of the eye tracker.
        self.stream = MarkerStream() if setup.lsl else None
        self.plan = str(folder.history[0].stamp)  # tells this study's P01 from another's
        self.calibration: Calibration | None = None
        self.invitation = ""  # while the consent form is up; nothing of her is on the disk yet
        self.declined = False  # by the last one who was invited
        self.write_error = ""  # why the last write failed
        self.free_bytes = RESERVE_BYTES
        self.screens = self.relays = 0  # participant's pages, and those that show the open trial
        self._outage = CRASH
        self._resting_since: float | None = None
        self._withdrawals = journal(folder.path, Withdrawal)
        self._tidied = ""  # the `key` at which `_between_sessions` last ran
        self.session: Session | None = None
        self._read_roster()
        own = (each for each in self.roster if each.belongs_to(played=setup.played))
        self.session = next((each for each in own if each.stage or owes_debriefing(each)), None)
        self._probes = ProbeReader()
        self._held = bool(self.asking)  # by a pause, after which no trial goes on by itself
        stage = self.stage
        if self.session and stage and stage.kind == "trial":
            rig.died = TrialClock(self.session.trial_path(stage)).running

    def _read_roster(self) -> None:
        """Her journal has one writer, so the present session is never read a second time."""
        present = {self.session.pseudonym: self.session} if self.session else {}
        self.roster = [present.get(each.pseudonym, each) for each in self.folder.sessions]
        if self.session not in self.roster:
            self.session = None
        self.free_slots = self.folder.free_slots(played=self.setup.played)
        self.upcoming = self.folder.next_pseudonym()
        self.slots = self.folder.settings.slots

    @property
    def stage(self) -> Stage | None:
        return self.session.stage if self.session else None

    @property
    def asking(self) -> Asking | None:
        """The probe in which the present trial stands."""
        return self._probes.read(self.session)

    @property
    def thaws(self) -> bool:
        """Whether a trial will go on by itself after its probe."""
        return not (self._held or self.rig.died)

    @property
    def key(self) -> str:
        """Identifies the present stage. A request with another key is a double click, or stale."""
        if self.session is None:
            return self.invitation or self.upcoming
        return f"{self.session.pseudonym}/{self.stage.id if self.stage else 'over'}"

    @property
    def just_over(self) -> Stage | None:
        """The trial that has just ended, which can be skipped until the next stage begins."""
        next_started = self.trial_open and self.rig.status.started
        if self.session is None or self.session.end or next_started:
            return None
        closed = self.session.closed
        behind = [each for each in self.session.stages if each.id in closed]
        if behind and behind[-1].kind == "trial" and closed[behind[-1].id].kind == "done":
            return behind[-1]
        return None

    def person(self, pseudonym: str) -> Session:
        self._notice_changes()
        for session in self.roster:
            if session.pseudonym == pseudonym:
                return session
        raise InputError("That person is not in the study, so nothing was saved.")

    @property
    def trial_open(self) -> bool:
        return self.stage is not None and self.rig.status.stage == self.stage.id

    @property
    def running(self) -> bool:
        return self.trial_open and self.rig.status.running

    @property
    def disk_full(self) -> bool:
        return self.free_bytes < RESERVE_BYTES

    @property
    def obstacle(self) -> str:
        """Why the trial cannot start or go on now."""
        if self.disk_full:
            return "The disk is full."
        if self.calibration:
            return "The eye tracker is being checked."
        if (asking := self.asking) and not asking.over:
            return asking.progress(motion=self.setup.motion)
        if not self.trial_open:
            return "Getting the trial ready…"
        if not (self.screens and self.relays):
            return "Waiting for the participant's screen."
        if self.setup.motion and not self.rig.status.arm_ready:
            return "The arm is not confirmed."
        return ""

    def tick(self) -> None:
        try:
            self.free_bytes = shutil.disk_usage(self.folder.path).free
            self.rig.poll()
            self._watch_calibration()
            self._advance()
            self._steer_rig()
            self._notice_changes()
            if self.stage is None and self._tidied != self.key:
                self._between_sessions()
        except OSError as error:
            self.write_error = error.strerror or str(error)
        if self.stream:
            self._send_markers(self.stream)

    def _send_markers(self, stream: MarkerStream) -> None:
        """A trial is followed from its start on, before which the rig may make its folder anew."""
        session, stage = self.session, self.stage
        path = session.trial_path(stage) if session and stage else None
        if stream.trial and stream.trial.folder != path:
            stream.follow(None)
        if path and not stream.trial and self.trial_open and self.rig.status.started:
            stream.follow(TrialMarkers(path, self.rig.status.stage))
        stream.poll()

    def _notice_changes(self) -> None:
        """Withdrawals and exclusions, which commands make while the console is open."""
        withdrawn = bool(self._withdrawals.read_new())
        if withdrawn or sum(each.read_rulings() for each in self.roster):
            self._read_roster()

    def _between_sessions(self) -> None:
        self.stop_calibration()  # its result would go to nobody, or to the next person
        self._read_roster()
        self._tidied = self.key

    def _watch_calibration(self) -> None:
        if self.calibration and (result := self.calibration.result()):
            self.record("calibration", value=result[0], text=result[1])
            self.stop_calibration()

    def _advance(self) -> None:
        session, stage = self.session, self.stage
        if session and stage and stage.kind == "calibration" and not self.setup.tracker:
            self.record("done", text="no eye tracker")
        elif session and stage and self.rig.status.ended == stage.id:
            session.finish_trial(stage)
            self.write_error, self._resting_since = "", None if self._held else time.monotonic()
        elif self.thaws and (asking := self.asking) and asking.over:
            self._held = bool(self.obstacle)
            if self.thaws:
                self.go()
        elif stage and stage.rest and self._resting_since is not None:
            if self.rig.died or (self.rig.status.started and self.trial_open):
                self._resting_since = None
            elif time.monotonic() - self._resting_since >= stage.rest and not self.obstacle:
                self.go()

    @property
    def resting(self) -> bool:
        """Whether the next trial will start by itself."""
        return bool(self.stage and self.stage.rest and self._resting_since is not None)

    def _steer_rig(self) -> None:
        session, stage, rig = self.session, self.stage, self.rig
        if session is None or stage is None or self.calibration:
            rig.stop()
            return
        if self.running and self.disk_full:
            self.pause(DISK_FULL)
        elif self.running and self.setup.motion and not rig.status.arm_ready:
            self.pause(ARM_STOP)
        if self.disk_full:
            self._outage = DISK_FULL  # also if a failed write ends the rig only once there is room
        elif not rig.alive:
            rig.start(session.path)
        else:
            rig.open(stage.id if stage.kind == "trial" else "", self._outage)

    def record(
        self,
        kind: Literal["answer", "calibration", "done"],
        item: str = "",
        value: Answer = None,
        text: str = "",
    ) -> None:
        """Returns once it is on the disk."""
        if self.session is None:
            raise InputError("Nothing is recorded before consent.")
        self._add(self.session, self.stage, kind=kind, item=item, value=value, text=text)

    def record_apart(self, name: str, kind: str, **fields: Any) -> None:
        """For a probe or the debriefing, which are no stages."""
        assert self.session is not None
        self.session.add(Event(stamp=time.time_ns(), stage=name, **{"kind": kind, **fields}))
        self.write_error = ""

    def _add(self, session: Session, stage: Stage | None, **fields: Any) -> None:
        session.add(Event(stamp=time.time_ns(), stage=stage.id if stage else "", **fields))
        self.write_error = ""

    def invite(self) -> None:
        if self.session and owes_debriefing(self.session):
            raise InputError("She has not confirmed her debriefing.")
        self._read_roster()
        if not self.free_slots:
            raise InputError("Every slot is taken. Amend the plan to add people.")
        check_unchanged(self.folder)  # the console may have been open for days, or resumed
        self.session, self.invitation, self.declined = None, uuid.uuid4().hex, False

    def admit(self, *, video: bool, on_paper: bool) -> None:
        video = video and bool(self.study.form.consent.video)
        self.session = self.folder.admit(
            time.time_ns(), video=video, on_paper=on_paper, played=self.setup.played
        )
        self.invitation, self.write_error, self.rig.died = "", "", False
        self._read_roster()

    def go(self) -> None:
        if self.obstacle:
            raise InputError(self.obstacle)
        self.rig.died, self._outage, self._resting_since = False, CRASH, None
        self._held = False
        probe = asking.probe.number if (asking := self.asking) else 0
        self.rig.send(Command(kind="go", stage=self.rig.status.stage, text=str(probe)))

    def pause(self, reason: str = OPERATOR) -> None:
        self._resting_since, self._held = None, True
        self.rig.send(Command(kind="pause", text=reason))

    def skip(self, stage: Stage, reason: str) -> None:
        self._leave("skipped", stage, reason)

    def end(self, reason: str) -> None:
        """A trial that has already come to its end is not cut short by this."""
        session, stage = self.session, self.stage
        if session and stage and stage.kind == "trial" and session.trial(stage).clock.ending:
            session.finish_trial(stage)
        if self.stage:
            self._leave("ended", self.stage, reason)

    def _leave(self, kind: Literal["skipped", "ended"], stage: Stage, reason: str) -> None:
        assert self.session is not None
        self.pause()
        self.stop_calibration()
        self._add(self.session, stage, kind=kind, text=reason)
        self.rig.died = False

    def note(self, session: Session, text: str, note_id: str) -> None:
        """A page may send a note again if the response was lost. It is saved only once."""
        if not (note_id and any((e.item, e.text) == (note_id, text) for e in session.notes)):
            self._add(session, session.stage, kind="note", item=note_id, text=text)

    def restart(self) -> None:
        """The pause comes first, so that the report does not count a crash."""
        self.pause()
        self.rig.restart()

    def calibrate(self) -> None:
        if self.calibration is None:
            self.pause()
            self.rig.stop()
            self.calibration = self._calibrate()

    def stop_calibration(self) -> None:
        if self.calibration:
            self.calibration.close()
        self.calibration = None

    def close(self) -> None:
        self.pause()
        self.stop_calibration()
        self.rig.close()
        if self.stream:
            self.stream.close()
