"""The arm without ROS: when it may move, and the steps of a press."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from threading import Event, Lock, Thread
from time import monotonic

from tomcom_hw.robot import bends, paths
from tomcom_hw.robot.confirmation import CALL_AGAIN, Confirmation
from tomcom_hw.robot.control import KICKS_PER_WATCHDOG, Control, StoppedError, stop_program
from tomcom_hw.robot.controller import differences, read_controller
from tomcom_hw.robot.link import LinkError
from tomcom_hw.robot.proposal import Proposal, propose
from tomcom_hw.robot.settings import RobotSettings, Setup
from tomcom_hw.robot.state import PROGRAM_STOPPED, RETRY_SECONDS, ArmState, StateStream
from tomcom_ros.core.errors import InputError

DISABLED = "Motion is not enabled. Start the node with motion:=true."
UNCONFIRMED = "The arm waits for the operator to call robot/confirm."
# An arm that is being moved by hand gets a new proposal only after so long.
QUIET_SECONDS = 0.5
EXPECTED = (StoppedError, paths.LimitError, LinkError, InputError)


class Code(IntEnum):
    """As in the result of `PressButton`."""

    DONE = 0
    CANCELLED = 1
    NOT_READY = 2
    REFUSED = 3
    FAILED = 4


@dataclass(frozen=True)
class Outcome:
    code: Code
    message: str = ""


@dataclass(frozen=True)
class Reach:
    phase: str = ""
    board: str = ""
    button: int = 0


@dataclass
class Job:
    """The press of a button or, without one, a confirmation."""

    target: tuple[str, int] | None = None
    via: paths.Vector = ()
    outcome: Future[Outcome] = field(default_factory=Future)
    cancel: Event = field(default_factory=Event)


class Arm:
    """No method but `close` blocks. `listener` gets each sample, in the stream's thread.

    `store` keeps the setup that the operator confirms for settings that have none.
    """

    def __init__(
        self,
        settings: RobotSettings,
        motion: bool,
        listener: Callable[[ArmState], None] = lambda _: None,
        store: Callable[[Setup], None] = lambda _: None,
    ) -> None:
        self.reach = Reach()
        self.stream = StateStream(settings.address, self._observe)
        self._settings = settings
        self._motion = motion
        self._listener = listener
        self._store = store
        self._control: Control | None = None
        self._proposal: Proposal | None = None
        self._confirmation = Confirmation()
        self._confirmed = self._closing = self._program_left = self._ever_stopped = False
        self._on_taught_line = False
        self._last_fault = self._obstacle = self._unfinished = ""
        self._next_stop = self._next_proposal = 0.0
        self._job: Job | None = None
        self._lock = Lock()
        self._wake = Event()
        self._thread = Thread(target=self._run, name="arm control", daemon=True)

    def start(self) -> None:
        self.stream.start()
        self._thread.start()

    def close(self) -> None:
        with self._lock:
            self._closing = True
        self.stop("The driver was shut down.")
        self._wake.set()
        self._thread.join()
        self.stream.close()

    @property
    def reason(self) -> str:
        """Why a press would not be carried out; empty if it would."""
        if not self._motion:
            return DISABLED
        state, control = self.stream.latest, self._control
        if state is None:
            return self.stream.problem
        if control and self._confirmed and not control.fault:
            return state.trouble
        fault = (control and control.fault) or self._last_fault
        waiting = f"{UNCONFIRMED} Last stop: {fault}" if fault else UNCONFIRMED
        return f"{state.trouble} {self._obstacle}".strip() or waiting

    @property
    def proposal(self) -> str:
        """What the arm would do if it were confirmed now; empty if it cannot be, or is."""
        proposal = self._proposal
        return proposal.text if proposal and self._control is None else ""

    @property
    def problem(self) -> str:
        """For the diagnostics. That motion is disabled is no problem."""
        if self._motion:
            return self.reason
        state = self.stream.latest
        return state.trouble if state else self.stream.problem

    def confirm(self) -> Job:
        """The operator's go-ahead. It holds until the next stop.

        Unless the arm has just started and is at rest, it takes two calls: see `Confirmation`.
        """
        if not self._motion:
            return _answered(Code.NOT_READY, DISABLED)
        if not self.reason:
            return _answered(Code.DONE, "The arm is ready.")
        return self._submit(Job())

    def stop(self, reason: str) -> None:
        """End any move, and take back the confirmation, also one that is half given."""
        with self._lock:
            self._ever_stopped = True
            self._confirmation.withdraw()
            if (job := self._job) and not job.target:
                job.cancel.set()
            if control := self._control:
                control.trip(reason)

    def press(self, board: str, button: int, via: paths.Vector = ()) -> Job:
        if reason := self.reason:
            return _answered(Code.NOT_READY, reason)
        return self._submit(Job((board, button), via))

    def _submit(self, job: Job) -> Job:
        with self._lock:
            if self._job or self._closing:
                return _answered(Code.REFUSED, "The arm is busy. Try again when it has finished.")
            self._job = job
        self._wake.set()
        return job

    def _observe(self, state: ArmState | None) -> None:
        if control := self._control:
            control.watch(state)
        if (proposal := self._proposal) and not proposal.holds(state):
            self._proposal, self._next_proposal = None, monotonic() + QUIET_SECONDS
        if state:
            self._ever_stopped |= state.stopped
            if state.program == PROGRAM_STOPPED:
                self._program_left = False
            self._listener(state)

    def _run(self) -> None:
        while not self._closing:
            self._wake.wait(self._settings.watchdog / KICKS_PER_WATCHDOG if self._motion else None)
            self._wake.clear()
            job = self._job
            try:
                outcome = self._work(job)
            except EXPECTED as error:
                outcome = Outcome(Code.FAILED, self._halt(_sentence(error)))
            except Exception as error:
                # Even a bug must stop the arm and answer the caller.
                outcome = Outcome(Code.FAILED, self._halt(f"The driver failed: {error!r}."))
            if job:
                if job.target and outcome.code is Code.FAILED:
                    self._unfinished = "button {1} of the board '{0}'".format(*job.target)
                self.reach, self._job = Reach(), None
                job.outcome.set_result(outcome)
        message = self._halt("The driver was shut down.")
        if self._job:
            self._job.outcome.set_result(Outcome(Code.FAILED, message))

    def _work(self, job: Job | None) -> Outcome:
        if job and job.target:
            return self._press(job, *job.target)
        if job:
            return self._confirm(job)
        if self._control:
            self._control.keep_alive()
        elif self._program_left and self.stream.latest and monotonic() > self._next_stop:
            self._program_left = not stop_program(self._settings.address)
            self._next_stop = monotonic() + RETRY_SECONDS
        elif self._motion and self._proposal is None and monotonic() > self._next_proposal:
            with suppress(*EXPECTED):  # `reason` tells of it
                self._propose()
        return Outcome(Code.DONE)

    def _propose(self) -> Proposal:
        """Ask the controller afresh. The earlier proposal stays if nothing has changed."""
        self._next_proposal = monotonic() + RETRY_SECONDS
        state = self.stream.latest
        if state is None or (state.trouble and state.safety != "protective_stop"):
            self._obstacle = ""
            raise StoppedError(state.trouble if state else self.stream.problem)
        if not state.still:
            raise StoppedError("The arm is still moving.")
        try:
            controller, proposal = read_controller(self._settings.address), self._proposal
            if proposal is None or differences(proposal.controller.setup, controller.setup):
                proposal = propose(self._settings, controller, state, self._unfinished)
        except EXPECTED as error:
            self._proposal, self._obstacle = None, _sentence(error)
            raise
        self._proposal, self._obstacle = proposal, ""
        return proposal

    def _halt(self, fault: str) -> str:
        """Give up control, and return the first reason for it."""
        if control := self._control:
            control.trip(fault)
            fault = control.fault
            if self._confirmed:
                self._last_fault, self._ever_stopped = fault, True
            self._confirmed, self._control = False, None
            if not control.close():
                self._program_left = True
        return fault

    def _confirm(self, job: Job) -> Outcome:
        if self._control:
            self._halt("")
        proposal = self._propose()
        routine = proposal.routine and not self._ever_stopped
        if not (routine or self._confirmation.given(proposal, monotonic())):
            return Outcome(Code.NOT_READY, f"{proposal.text} {CALL_AGAIN}")
        if self._settings.taught_with is None:
            setup = proposal.controller.setup
            self._store(setup)
            self._settings = self._settings.model_copy(update={"taught_with": setup})
        with self._lock:
            if job.cancel.is_set():
                raise StoppedError("The arm was told to stop during the confirmation.")
            self._control = Control(self._settings, self.stream, proposal)
        self._proposal = None
        self._control.open()
        self._confirmed, self._on_taught_line, self._unfinished = True, False, ""
        return Outcome(Code.DONE, f"The arm is ready. {proposal.motion}")

    def _press(self, job: Job, board: str, button: int) -> Outcome:
        if (control := self._control) is None:
            return Outcome(Code.NOT_READY, self.reason)
        try:
            start = control.state().pose
            moves = paths.plan_press(self._settings, start, board, button, self._on_taught_line)
            moves = bends.bend(self._settings, start, moves, job.via)
            control.check(moves)
        except paths.LimitError as error:
            return Outcome(Code.REFUSED, str(error))
        for move in moves:
            self.reach = Reach(move.phase, board, button)
            if move.phase == paths.RETRACT:
                # The button has been pressed, so nothing is left to cancel.
                control.move(move)
            elif not control.move(move, job.cancel.is_set):
                self._on_taught_line &= not move.via
                self.reach = Reach(paths.RETRACT, board, button)
                for lift in paths.back_off(self._settings, control.state().pose):
                    control.move(lift)
                return Outcome(Code.CANCELLED, f"Cancelled during the {move.phase}.")
            elif move.phase == paths.PRESS:
                self._on_taught_line = True
                control.hold(self._settings.dwell, job.cancel.is_set)
        return Outcome(Code.DONE)


def _sentence(error: Exception) -> str:
    if isinstance(error, LinkError):
        return f"A link failed: {error}. Run: tomcom doctor"
    return str(error)


def _answered(code: Code, message: str) -> Job:
    job = Job()
    job.outcome.set_result(Outcome(code, message))
    return job
