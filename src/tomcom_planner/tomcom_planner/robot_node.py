"""The robot node: it chooses the robot's own task moves, and has them pressed."""

from pathlib import Path

from tomcom_planner.motion.arm_node import Arm
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import ROBOT, Attempt, Decision, Pause, Step
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.process import LOW_PRIORITY, run_alone
from tomcom_ros.node.run import RunNode
from tomcom_tasks import World, parse_task
from tomcom_tasks.screen.buttons import lights

TICK_SECONDS = 0.05


class RobotNode(RunNode):
    """With `arm`, a move counts when a board reports the arm's press.

    Without, the node sends the press itself after `robot_seconds`.
    """

    def __init__(self, folder: Path | None = None, *, arm: bool = False) -> None:
        super().__init__("robot", folder)
        self._task = task = parse_task(self.run.task)
        self._world = World(task, self.settings.seed)  # only to count the events that plans foresee
        self._state = self._world.state
        self._move = self._world.plans.robot_move(self._state, self.settings.seed, 0)
        self._began, self._began_after = self.now(), 0
        self._step = self._attempted = 0  # it rests while the latter waits for its outcome
        self._asked = (0, "")  # after which step she had accepted which move
        self._reaching_for: int | None = None
        if self.option("arm", arm, "Press the buttons with the arm."):
            self._arm = Arm(self)
            self._act = self._reach
        else:
            self._presses = PressSender(self)
            self._act = self._press
        self._timer = self.create_timer(TICK_SECONDS, self._tick)
        self.follow(topics.STEPS, lambda step: step.step, 1, self._on_step)
        self.follow_attempts(self._on_attempt)
        if self.settings.offers:
            self.follow(
                topics.DECISIONS, lambda decision: decision.number, 0, self._on_decision, skips=True
            )

    def _tick(self) -> None:
        if self._move is None or self._attempted > self._step:
            self._timer.cancel()  # or waiting for her would keep the processor awake
        else:
            self._act()

    def _plan(self, move: str | None) -> None:
        self._move = move
        if move and self._timer.is_canceled():
            self._timer.reset()

    def _choose(self) -> str | None:
        step, move = self._asked
        if move and step == self._step:
            return move
        return self._world.plans.robot_move(self._state, self.settings.seed, self._step)

    def _on_decision(self, decision: Decision) -> None:
        before, self._asked = self._asked, (decision.step, decision.takeover)
        if decision.takeover and decision.step == self._step and self._asked != before:
            if self._move is None:
                self._began, self._began_after = self.now(), self._step
            self._plan(decision.takeover)

    def _on_step(self, step: Step) -> None:
        task = self._task
        self._state, self._step = task.encode(step.state), step.step
        if len(task.planned_events):
            self._world.retake(step)
        # Her press may change the best move, but does not send the robot back to its start.
        if self._move is None or step.actor == ROBOT:
            self._began, self._began_after = self.now(), step.step
        self._plan(self._choose())
        if self._reaching_for is None:
            return
        if step.actor == ROBOT:
            self._reaching_for = None
            self._arm.pressed()
        elif not task.robot_goes_on(self._state, self._reaching_for):
            self._reaching_for = None
            self._arm.cancel()

    def _on_attempt(self, attempt: Attempt) -> None:
        self._attempted = attempt.step
        if attempt.step > self._step and self._reaching_for is not None:
            self._reaching_for = None
            if attempt.actor == ROBOT:
                self._arm.pressed()
            else:
                self._arm.cancel()

    def on_pause(self, pause: Pause) -> None:
        if not pause.paused:
            # A move that the task refused during the pause is due again.
            self._began = self.now()
            self._plan(self._choose())
        elif self._reaching_for is not None:
            self._reaching_for = None
            self._arm.cancel()

    def _due(self, move: str, usual: float) -> bool:
        seconds = self._task.robot_seconds(move, self.settings.seed, self._began_after, usual)
        return not self.paused and abs(self.now() - self._began) >= seconds * NANOSECONDS

    def _press(self) -> None:
        move = self._move
        if move and self._due(move, self.settings.robot_seconds) and not self._presses.busy:
            self._presses.press(ROBOT, move)
            self._move = None

    def _reach(self) -> None:
        if self._move is not None and self._due(self._move, 0.0) and self._arm.free():
            task, offered = self._task, self._task.offered(self._state[None])[0]
            self._reaching_for = task.action_number(ROBOT, self._move)
            (light,) = lights(task, [self._reaching_for])
            self._arm.press(light, lights(task, (a for a in task.actions_of(ROBOT) if offered[a])))


def main() -> None:
    run_alone(RobotNode, LOW_PRIORITY)


if __name__ == "__main__":
    main()
