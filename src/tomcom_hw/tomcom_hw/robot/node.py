"""The UR5's node: state on topics, the action `robot/press` and services to confirm and stop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_srvs.srv import Trigger

from tomcom_hw.lab import default_lab
from tomcom_hw.robot.arm import Arm, Code, Job
from tomcom_hw.robot.official_node import OfficialDriver
from tomcom_hw.robot.paths import quaternion
from tomcom_hw.robot.settings import RobotSettings, check_driver, read_robot, store_setup
from tomcom_hw.robot.state import ArmState
from tomcom_hw.robot.topics_node import StateTopics
from tomcom_msgs.action import PressButton
from tomcom_ros.core import topics
from tomcom_ros.core.records import RobotProposal, RobotStatus
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.process import run_alone

HEALTH_SECONDS = 0.2
POLL_SECONDS = 0.02


class ArmNode(BaseNode):
    def __init__(self, lab: Path | None = None, motion: bool = False) -> None:
        super().__init__("ur5")
        lab = Path(self.option("lab", str(lab or default_lab()), "The folder with robot.yaml."))
        motion = self.option("motion", motion, "Allow motion. Otherwise, state is only read.")
        settings = read_robot(lab)
        check_driver(lab, settings, motion)
        self._topics = StateTopics(self, settings)
        self._official = settings.official_driver
        if self._official:
            self.details.update(official_driver=self._official, motion=False)
            OfficialDriver(self, self._official, self._topics)
        else:
            self.details.update(address=settings.address, motion=motion)
            self._connect(lab, settings, motion)

    def _connect(self, lab: Path, settings: RobotSettings, motion: bool) -> None:
        self._send_proposal = self.sender(topics.ROBOT_PROPOSAL)
        self._proposal: str | None = None
        self._announcing = Lock()

        # A confirmation takes seconds, and the events executor cannot await a service's callback.
        # So the callback returns the job, and the response is sent once that has ended.
        service: Any = self.create_service(Trigger, "robot/confirm", self._confirm)
        self._respond, service.send_response = service.send_response, self._respond_later
        self.create_service(Trigger, "robot/stop", self._stop)
        self._server = ActionServer(
            self,
            PressButton,
            "robot/press",
            self._press,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        self._waiting: list[tuple[Job, Callable[[], None], Callable[[], None]]] = []
        self._poller = self.create_timer(POLL_SECONDS, self._poll)
        self.create_timer(HEALTH_SECONDS, self._check)
        self.arm = Arm(settings, motion, self._publish, partial(store_setup, lab, settings))
        self.arm.start()
        self._check()

    def close(self) -> None:
        if not self._official:
            self.arm.close()

    def _check(self) -> None:
        state = self.arm.stream.latest
        self.details.update(safety=state.safety if state else "unknown", ready=not self.arm.reason)
        self.complain(self.arm.problem)
        self._announce()

    def _announce(self) -> None:
        """With each sample, and by the timer too, as a lost link brings no sample."""
        with self._announcing:
            if (proposal := self.arm.proposal) != self._proposal:
                self._proposal = proposal
                self._send_proposal(RobotProposal(stamp=self.now(), text=proposal))
                if proposal:  # under `ros2 launch`, the log is the operator's terminal
                    self.warn(f"If you confirm: {proposal}")

    def _publish(self, state: ArmState) -> None:
        reach, reason = self.arm.reach, self.arm.reason
        status = RobotStatus(
            stamp=max(0, self.now() - int((monotonic() - state.seen) * 1e9)),
            position=tuple(state.pose[:3]),
            orientation=quaternion(state.pose),
            safety=state.safety,
            ready=not reason,
            reason=reason,
            phase=reach.phase,
            board=reach.board,
            button=reach.button,
        )
        try:
            self._announce()
            self._topics.send_status(status)
            self._topics.send_joints(status.stamp, state.joints, state.joint_speeds)
        except Exception:
            # Ctrl-C during start-up ends ROS without a `close`.
            if self.context.ok():
                raise

    def _confirm(self, *_: Any) -> Any:
        return self.arm.confirm()

    def _stop(self, *_: Any) -> Any:
        self.arm.stop("A node called robot/stop.")
        return Trigger.Response(success=True, message="The arm waits for a confirmation.")

    def _respond_later(self, job: Job, header: Any) -> None:
        def respond() -> None:
            outcome = job.outcome.result()
            success = outcome.code is Code.DONE
            self._respond(Trigger.Response(success=success, message=outcome.message), header)

        self._after(job, respond)

    async def _press(self, goal: Any) -> Any:
        job = self.arm.press(goal.request.board, goal.request.button, tuple(goal.request.via))
        told = ""

        def attend() -> None:
            nonlocal told
            if goal.is_cancel_requested:
                job.cancel.set()
            if (phase := self.arm.reach.phase) not in ("", told):
                told = phase
                goal.publish_feedback(PressButton.Feedback(phase=phase))

        if not job.outcome.done():
            finished: Any = Future(executor=self.executor)
            self._after(job, lambda: finished.set_result(None), attend)
            await finished
        outcome = job.outcome.result()
        if outcome.code is Code.DONE:
            goal.succeed()
        elif outcome.code is Code.CANCELLED:
            goal.canceled()
        else:
            goal.abort()
        return PressButton.Result(code=int(outcome.code), message=outcome.message)

    def _after(
        self, job: Job, finish: Callable[[], None], attend: Callable[[], None] = lambda: None
    ) -> None:
        """Wait through a timer, so that only the executor's thread touches goals and futures."""
        self._waiting.append((job, finish, attend))
        self._poller.reset()

    def _poll(self) -> None:
        for entry in list(self._waiting):
            job, finish, attend = entry
            if job.outcome.done():
                self._waiting.remove(entry)
                finish()
            else:
                attend()
        if not self._waiting:
            self._poller.cancel()


def main() -> None:
    run_alone(ArmNode)


if __name__ == "__main__":
    main()
