"""Control of the arm from one confirmation to the next stop, over one link and one program."""

from collections.abc import Callable
from contextlib import suppress
from time import monotonic, sleep
from typing import Any

from tomcom_hw.robot import paths
from tomcom_hw.robot.bends import LAG_SECONDS, Trajectory, poses_of
from tomcom_hw.robot.controller import differences
from tomcom_hw.robot.joints import Model
from tomcom_hw.robot.link import START_SECONDS, Dashboard, LinkError, WorkerProcess, ask_dashboard
from tomcom_hw.robot.proposal import Proposal
from tomcom_hw.robot.settings import FILE, RobotSettings
from tomcom_hw.robot.state import PROGRAM_PLAYING, PROGRAM_STOPPED, ArmState, StateStream

CALL_SECONDS = 1.0
SETTLE_SECONDS = 3.0
STALL_SECONDS = 2.0
POLL_SECONDS = 0.008
KICKS_PER_WATCHDOG = 5
# A moving arm is stopped once its latest state is older than this many watchdog periods.
STALE_WATCHDOGS = 1.5
ARRIVED_METRES, ARRIVED_RADIANS = 0.0005, 0.01
STOP_DECELERATION = 2.5
SERVO_GAIN = 300


class StoppedError(Exception):
    """The arm must not move again until the operator confirms."""


class Control:
    """One thread makes all calls but `watch` and `trip`. After an error, only `close` is left."""

    def __init__(self, settings: RobotSettings, stream: StateStream, proposal: Proposal) -> None:
        self.fault = ""
        self._settings, self._stream, self._proposal = settings, stream, proposal
        self._setup = proposal.controller.setup
        self._model = Model(proposal.controller.version[0], self._setup.tcp)
        self._worker: WorkerProcess | None = None
        self._dashboard: Dashboard | None = None
        self._unlocked = self._playing = False
        self._standing_at: paths.Vector | None = proposal.state.pose  # None during a move
        self._kicked = 0.0

    def watch(self, state: ArmState | None) -> None:
        """Sees every sample, so that even a stop that clears by itself is remembered."""
        if state is None:
            self.trip(self._stream.problem)
        elif self._unlocked and state.trouble:
            self.trip(state.trouble)
        elif self._playing and state.program != PROGRAM_PLAYING:
            self.trip("The controller's program was paused or stopped.")
        elif state.payload != self._proposal.state.payload:
            self.trip("The payload was changed.")
        elif (pose := self._standing_at) and not paths.same_pose(state.pose, pose):
            self.trip("The tool was moved, or its centre point was changed.")

    def trip(self, fault: str) -> None:
        """Stop the program and cut the link. The first fault is the one that is kept."""
        first, self.fault = not self.fault, self.fault or fault
        if worker := self._worker:
            # On a connection that is already open, so that a safeguard that resets by itself finds
            # no move to resume. ur_rtde cannot stop a paused one.
            if first and self._dashboard:
                self._dashboard.send("stop")
            # At once, before the library can connect again and repeat a command.
            worker.kill()

    def open(self) -> None:
        """Stop any program, clear a protective stop and start anew. Nothing moves."""
        state = self.state()
        if not self._proposal.holds(state):
            raise StoppedError("The arm has changed since its move was described. Confirm again.")
        self._unlocked = state.safety != "protective_stop"
        self._dashboard = Dashboard(self._settings.address)
        # Asking also waits for the greeting, so that a later stop need not. A CB3 has no such mode.
        if self._dashboard.ask("is in remote control") == "false":
            raise StoppedError("The arm is in local mode. Switch the pendant to remote control.")
        # First, so that no paused move is left to carry on.
        if state.program != PROGRAM_STOPPED:
            self._order("stop", "Stopped")
            self._await(lambda s: s.program == PROGRAM_STOPPED, "Its program did not stop.")
        if not self._unlocked:
            self._order("unlock protective stop", "Protective stop releasing")
            self._await(lambda s: not s.trouble, "The protective stop did not clear.")
            self._unlocked = True
        self._connect()
        self._await(lambda s: s.program == PROGRAM_PLAYING, "The control program did not start.")
        self._playing = True
        self._call("setWatchdog", 1 / self._settings.watchdog)
        self.check(self._proposal.way_back)

    def close(self) -> bool:
        """End the link and the program. False if the program may still be there."""
        stopped = True
        if self._worker:
            self.trip("The control link was closed.")
            self._worker.close()
            # The open connection may be what failed.
            stopped = stop_program(self._settings.address)
        if self._dashboard:
            self._dashboard.close()
        return stopped

    def check(self, moves: list[paths.Move]) -> None:
        """Raises `LimitError` unless the joints and the safety limits suit these moves."""
        self._check_tcp()
        state = self.keep_alive()
        for _ in self._model.follow(state.joints, poses_of(self._settings, state.pose, moves)):
            self.keep_alive()
        # Each question takes three of the controller's cycles. Its safety planes bound a convex
        # space, so on taught lines the ends will do.
        start, asked = state.pose, set()
        for move in moves:
            poses = list(Trajectory(self._settings, start, move).poses())
            for pose in [*([] if move.tried and not move.via else poses[::3]), move.target]:
                if tuple(pose) not in asked and not self._ask("isPoseWithinSafetyLimits", pose):
                    self.state()
                    raise paths.LimitError(
                        f"The controller's safety limits forbid {paths.place(pose)}. "
                        "Move the arm or the board, or review the limits on the pendant."
                    )
                asked.add(tuple(pose))
                self.keep_alive()
            start = move.target

    def _check_tcp(self) -> None:
        present = self._setup.model_copy(update={"tcp": tuple(self._call("getTCPOffset"))})
        if changed := differences(self._setup, present):
            raise StoppedError(f"The arm's setup was changed: {changed}.")

    def state(self) -> ArmState:
        state = self._stream.latest
        if self.fault or state is None:
            raise StoppedError(self.fault or self._stream.problem)
        return state

    def keep_alive(self) -> ArmState:
        """Kick the watchdog when due. It is kicked from here, so that a hung node stops the arm."""
        if monotonic() - self._kicked > self._settings.watchdog / KICKS_PER_WATCHDOG:
            self._kicked = monotonic()
            self._call("kickWatchdog")
        return self.state()

    def hold(self, seconds: float, cancelled: Callable[[], bool]) -> None:
        end = monotonic() + seconds
        while monotonic() < end and not cancelled():
            self._next_state()

    def move(self, move: paths.Move, cancelled: Callable[[], bool] = lambda: False) -> bool:
        """True on arrival; False if it was cancelled, once the arm stands still."""
        if move.phase == paths.PRESS:
            self._check_tcp()
        state = self._next_state()
        trajectory = Trajectory(self._settings, state.pose, move)
        if cancelled():
            return False
        self._standing_at = None
        # Either way the call returns at once, or the move could be neither cancelled nor watched.
        if move.via:
            arrived = self._supervise(move, trajectory, cancelled, self._servo(trajectory))
            # The tool comes to rest at the last setpoint. Only then does `servoStop` not block.
            self._settle()
            self._call("servoStop", STOP_DECELERATION)
        else:
            acceleration = self._settings.limits.acceleration
            self._call("moveL", list(move.target), move.speed, acceleration, True)
            if not (arrived := self._supervise(move, trajectory, cancelled, lambda _: None)):
                self._call("stopL", STOP_DECELERATION, True)
                self._settle()
        self._standing_at = self.state().pose
        return arrived

    def _supervise(
        self,
        move: paths.Move,
        trajectory: Trajectory,
        cancelled: Callable[[], bool],
        steer: Callable[[ArmState], None],
    ) -> bool:
        # The library's progress register stays "running" after a stop, so the pose decides.
        # There is no fixed time to arrive in, as the pendant's speed slider stretches it.
        nearest, deadline = float("inf"), 0.0
        while not cancelled():
            state = self._next_state()
            metres = paths.distance(state.pose, move.target)
            radians = paths.turn(state.pose, move.target)
            if metres < ARRIVED_METRES and radians < ARRIVED_RADIANS and state.still:
                return True
            if (
                left := trajectory.remaining(state.pose) + radians / 10
            ) < nearest - ARRIVED_METRES / 5:
                nearest, deadline = left, state.seen + STALL_SECONDS
            elif state.seen > deadline:
                raise StoppedError(f"The arm stalled {metres * 1000:.1f} mm from its target.")
            steer(state)
        return False

    def _servo(self, trajectory: Trajectory) -> Callable[[ArmState], None]:
        """A curve is sent pose by pose. For a whole path, ur_rtde would replace its program, and
        with it the watchdog and any stop that came meanwhile."""
        last = monotonic()

        def steer(state: ArmState) -> None:
            nonlocal last
            seconds, last = min(monotonic() - last, LAG_SECONDS), monotonic()
            pose = trajectory.setpoint(state.pose, seconds * min(state.speed_scaling, 1.0))
            self._call("servoL", pose, 0.0, 0.0, POLL_SECONDS, LAG_SECONDS, SERVO_GAIN)
            self._kicked = last  # any command kicks it

        return steer

    def _settle(self) -> None:
        sent = monotonic()
        # Samples from just after a move began would still show the arm at rest.
        while not ((state := self._next_state()).still and state.seen > sent + 0.05):
            if state.seen > sent + SETTLE_SECONDS:
                raise StoppedError("The arm did not stop when told to.")

    def _next_state(self) -> ArmState:
        sleep(POLL_SECONDS)
        state = self.keep_alive()
        if monotonic() - state.seen > STALE_WATCHDOGS * self._settings.watchdog:
            raise StoppedError("The arm's state ceased during a move.")
        paths.check_inside(self._settings, state.pose, "The tool", paths.SLACK)
        return state

    def _connect(self) -> None:
        self._worker = WorkerProcess("control", self._settings.address, self._settings.registers)
        self.state()
        try:
            self._worker.receive(START_SECONDS)
        except LinkError as error:
            # The library blames fieldbuses alone for registers that are in use.
            other = (
                f" Another program may control the arm: end it, or choose `registers` in {FILE}."
                if "in use" in str(error)
                else " Run: tomcom doctor"
            )
            raise StoppedError(
                self.fault or f"The control link did not start: {error}.{other}"
            ) from None

    def _ask(self, method: str, *arguments: object) -> Any:
        assert self._worker
        self.state()
        return self._worker.call(CALL_SECONDS, method, *arguments)

    def _call(self, method: str, *arguments: object) -> Any:
        if (answer := self._ask(method, *arguments)) is False:
            # The library gives no reason, but the state stream is about to.
            self._stream.wait(0.1)
            raise StoppedError(self.fault or f"The controller refused {method}.")
        return answer

    def _order(self, order: str, expected: str) -> None:
        assert self._dashboard
        if not (answer := self._dashboard.ask(order)).startswith(expected):
            raise StoppedError(f"The controller refused '{order}': {answer}")

    def _await(self, condition: Callable[[ArmState], bool], failure: str) -> None:
        end = monotonic() + SETTLE_SECONDS
        while not condition(self.state()):
            if monotonic() > end:
                raise StoppedError(failure)
            sleep(POLL_SECONDS)


def stop_program(address: str) -> bool:
    with suppress(LinkError):
        return ask_dashboard(address, "stop").startswith("Stopped")
    return False
