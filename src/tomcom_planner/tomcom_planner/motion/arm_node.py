"""The robot node's client of the action `robot/press`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rclpy.action import ActionClient
from std_srvs.srv import Trigger

from tomcom_msgs.action import PressButton
from tomcom_planner.motion.reach import WatchedBoard, plan_reach, straightened, usable
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import Light, ReachPlan, RobotLayout, RobotStatus
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.run import RunNode

STALE_SECONDS = 1.0  # of the arm's status
# An arm at rest with no result for this long has lost the goal, as after a restart of its node.
LOST_SECONDS = 3.0
# The pause after a reach that led to no step, so that a dead button is not pressed at once again.
RETRY_SECONDS = 2.0
# After so many such reaches in a row, the arm waits for the operator.
MOST_TRIES = 3
UNREPORTED = (
    "The arm pressed, but no board reported it. "
    "Check the board, or teach the button again with `tomcom calibrate robot`."
)


class Arm:
    """One reach at a time, and only while the arm says that it is ready."""

    def __init__(self, node: RunNode) -> None:
        self._node = node
        self._client = ActionClient(node, PressButton, "robot/press")
        self._stop = node.create_client(Trigger, "robot/stop")
        self._status: RobotStatus | None = None
        self._heard_at = self._moved_at = self._ended_at = 0
        self._reach = 0  # counts them, so that a late answer to an earlier one is ignored
        self._busy = self._cancelled = self._given_up = False
        self._unconfirmed = False  # the last reach is not yet a step, cancelled or a miss
        self._misses, self._failure = 0, ""
        self._goal: Any = None
        self._layout: RobotLayout | None = None
        self._plan: ReachPlan | None = None
        self._announce = node.sender(topics.REACH_PLANS)
        self._watched = WatchedBoard()
        node.listen(topics.ROBOT_STATUS, self._on_status)
        # The layout may date from before the run, and `RunNode.listen` drops such messages.
        BaseNode.listen(node, topics.ROBOT_LAYOUT, self._on_layout)
        # Also for straight reaches, or a study could not compare their clarity with bent ones.
        node.listen(topics.GAZE, self._watched.add)

    def free(self) -> bool:
        """Whether a press can start now."""
        status = self._status
        if status is None or self._since(self._heard_at) > STALE_SECONDS:
            return False
        if self._busy and self._since(self._moved_at) > LOST_SECONDS:
            self._end("The arm did not answer.")
        if self._busy or (self._unconfirmed and self._since(self._ended_at) < RETRY_SECONDS):
            return False
        if self._unconfirmed and status.ready:
            self._count_miss()
        if self._given_up:
            return False
        return status.ready and not status.phase and bool(self._client.server_is_ready())

    def press(self, light: Light, offered: Sequence[Light]) -> None:
        """`offered` are the robot's moves, any of which she might take for its goal."""
        self._send(light.board, light.button, self._planned(light, offered))

    def _count_miss(self) -> None:
        self._unconfirmed, self._misses = False, self._misses + 1
        problem = self._failure or UNREPORTED
        if self._misses >= MOST_TRIES:
            self._given_up = True
            problem = f"After {MOST_TRIES} tries, the arm waits for a new confirmation. {problem}"
            # That also pauses a study's trial. Another lab's driver may lack the service.
            if self._stop.service_is_ready():
                self._stop.call_async(Trigger.Request())
        self._node.complain(problem)

    def _reset_misses(self) -> None:
        self._unconfirmed, self._misses, self._given_up = False, 0, False
        self._node.complain("")

    def _planned(self, light: Light, offered: Sequence[Light]) -> ReachPlan | None:
        node, layout, status = self._node, self._layout, self._status
        if layout is None or status is None:
            node.details["reach"] = "Straight: there is no usable robot/layout."
            return None
        plan = plan_reach(
            layout,
            layout.rest or status.position,
            [(each.board, each.button) for each in (light, *offered)],
            self._watched.board(node.now()),
            node.settings,
        )
        return plan and replace(plan, action=light.action)

    def _send(self, board: str, button: int, plan: ReachPlan | None) -> None:
        goal, self._plan = PressButton.Goal(board=board, button=button), plan
        if plan:
            goal.via, self._node.details["reach"] = plan.via, plan.reason
            self._announce(replace(plan, stamp=self._node.now()))
        self._reach += 1
        self._busy, self._cancelled, self._unconfirmed, self._goal = True, False, True, None
        self._moved_at, reach = self._node.now(), self._reach
        sent = self._client.send_goal_async(goal)
        sent.add_done_callback(lambda done: self._on_accepted(reach, done.result()))

    def pressed(self) -> None:
        """The task has counted this reach's press."""
        self._reset_misses()

    def cancel(self) -> None:
        self._cancelled, self._unconfirmed = True, False
        if self._busy and self._goal is not None:
            self._goal.cancel_goal_async()

    def _since(self, stamp: int) -> float:
        return abs(self._node.now() - stamp) / NANOSECONDS

    def _on_layout(self, layout: RobotLayout) -> None:
        self._layout = layout if usable(layout) else None
        if self._layout is None:
            self._node.warn(
                "Ignoring robot/layout, so no reach will bend. "
                "Give each point as x, y, z, and a speed and an acceleration above 0."
            )

    def _on_status(self, status: RobotStatus) -> None:
        if status.ready and self._status and not self._status.ready:
            self._reset_misses()  # the operator has confirmed
        self._status, self._heard_at = status, self._node.now()
        if status.phase:
            self._moved_at = self._heard_at

    def _on_accepted(self, reach: int, goal: Any) -> None:
        if reach != self._reach:
            return
        if not goal.accepted:
            self._end("The arm refused to press.")
            return
        self._goal = goal
        if self._cancelled:
            self.cancel()
        goal.get_result_async().add_done_callback(
            lambda done: self._on_result(reach, done.result().result)
        )

    def _on_result(self, reach: int, result: Any) -> None:
        if reach != self._reach:
            return
        plan, refused = self._plan, result.code == PressButton.Result.REFUSED
        if plan and plan.via and refused and not self._cancelled:
            # The driver knows more limits than the layout tells.
            reason = f"Straight: the arm refused the bend. {result.message}"
            self._send(plan.goals[0].board, plan.goals[0].button, straightened(plan, reason))
        else:
            fine = result.code in (PressButton.Result.DONE, PressButton.Result.CANCELLED)
            self._end("" if fine else f"The arm could not press: {result.message}")

    def _end(self, problem: str) -> None:
        self._busy, self._ended_at, self._failure = False, self._node.now(), problem
        if problem:
            self._node.complain(problem)
