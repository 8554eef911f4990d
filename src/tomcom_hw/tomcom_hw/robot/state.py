"""The arm's state as a stream that reconnects by itself. It only reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from math import hypot
from threading import Event, Thread
from time import monotonic

from tomcom_hw.robot.link import START_SECONDS, LinkError, WorkerProcess

JOINTS = (
    "shoulder_pan_joint",
    "shoulder_lift_joint",
    "elbow_joint",
    "wrist_1_joint",
    "wrist_2_joint",
    "wrist_3_joint",
)
SAFETY_MODES = {
    1: "normal",
    2: "reduced",
    3: "protective_stop",
    4: "recovery",
    5: "safeguard_stop",
    6: "system_emergency_stop",
    7: "robot_emergency_stop",
    8: "violation",
    9: "fault",
}
CURES = {
    "protective_stop": "Remove its cause, then confirm. C207A0 on the pendant is the watchdog.",
    "safeguard_stop": "Clear the safeguard, then confirm.",
    "system_emergency_stop": "Release the button, start the arm on the pendant, then confirm.",
    "robot_emergency_stop": "Release the button, start the arm on the pendant, then confirm.",
}
ROBOT_RUNNING = 7
PROGRAM_STOPPED, PROGRAM_PLAYING = 1, 2
SILENCE_SECONDS = 1.0
RETRY_SECONDS = 1.0
STILL_SPEED = 0.002
# No angle, position or speed of a UR5 comes near this, in SI units.
PLAUSIBLE = 100.0


def safety_name(mode: int) -> str:
    return SAFETY_MODES.get(mode, f"mode_{mode}")


@dataclass(frozen=True)
class ArmState:
    seen: float  # on the monotonic clock
    joints: Sequence[float]
    joint_speeds: Sequence[float]
    pose: Sequence[float]
    velocity: Sequence[float]
    safety_mode: int
    robot_mode: int
    program: int
    speed_scaling: float  # by the pendant's slider and the safety limits, from 0 to 1
    payload: Sequence[float]  # kilograms, and x, y, z of its centre

    @property
    def safety(self) -> str:
        return safety_name(self.safety_mode)

    @property
    def still(self) -> bool:
        return hypot(*self.velocity[:3]) < STILL_SPEED and hypot(*self.velocity[3:]) < 0.02

    @property
    def stopped(self) -> bool:
        """Whether the safety system has stopped the arm."""
        return self.safety not in ("normal", "reduced")

    @property
    def trouble(self) -> str:
        """Why the controller would not move the arm, with the cure."""
        if self.stopped:
            cure = CURES.get(self.safety, "Follow the pendant's message, then confirm.")
            return f"The arm reports: {self.safety.replace('_', ' ')}. {cure}"
        if self.robot_mode != ROBOT_RUNNING:
            return "The arm is off or braked. Start it on the pendant, then confirm."
        return ""

    @property
    def plausible(self) -> bool:
        vectors = (self.joints, self.joint_speeds, self.pose, self.velocity)
        numbers = [*chain(*vectors, self.payload), self.speed_scaling]
        return all(len(v) == 6 for v in vectors) and all(abs(x) < PLAUSIBLE for x in numbers)


class StateStream:
    """`latest` is None, and `problem` says why, while the controller's time does not advance.

    `listener` gets each sample, and None when they cease, in the stream's own thread.
    """

    def __init__(
        self, address: str, listener: Callable[[ArmState | None], None] = lambda _: None
    ) -> None:
        self.latest: ArmState | None = None
        self.problem = f"No state from the arm at {address} yet."
        self.failures = 0
        self._address = address
        self._listener = listener
        self._worker: WorkerProcess | None = None
        self._closing = Event()
        self._thread = Thread(target=self._run, name="arm state", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if worker := self._worker:
            worker.kill()
        self._thread.join()

    def wait(self, seconds: float) -> ArmState | None:
        """The next sample, or None if an attempt to connect fails first."""
        began, failures = monotonic(), self.failures
        while monotonic() < began + seconds and self.failures == failures:
            if (state := self.latest) and state.seen > began:
                return state
            self._closing.wait(0.01)
        return None

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._read()
            except LinkError as error:
                self.problem = f"No state from the arm at {self._address}: {error}."
            finally:
                self.latest = None
                self.failures += 1
                self._listener(None)
                if self._worker:
                    self._worker.close()
            self._closing.wait(RETRY_SECONDS)

    def _read(self) -> None:
        self._worker = worker = WorkerProcess("state", self._address)
        seconds = START_SECONDS
        while not self._closing.is_set():
            state = ArmState(*worker.receive(seconds))
            if not state.plausible:
                raise LinkError("it sends impossible values")
            self.latest, seconds = state, SILENCE_SECONDS
            self._listener(state)
