"""The markers node: it draws the situation for rviz.

It shares the processor with the planner. So it reads its topics only when it is due to draw,
mostly sends what changed, and the recorder alone gets one drawing a second.
"""

from math import inf
from pathlib import Path
from time import monotonic
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from visualization_msgs.msg import MarkerArray

from tomcom_display.drawing.arm import joint_angles
from tomcom_display.drawing.boards import Boards
from tomcom_display.drawing.marker_messages import MarkerMessages
from tomcom_display.drawing.picture import Picture, Snapshot
from tomcom_hw.robot import settings
from tomcom_hw.robot.kinematics import MODELS
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.records import NEXT_ACTION, ROBOT, Hint, ReachPlan, Run
from tomcom_ros.core.topics import R, Topic
from tomcom_ros.node.base import BaseNode, steady_clock
from tomcom_ros.node.messages import message_class, qos
from tomcom_ros.node.polled import Latest, Polled
from tomcom_ros.node.process import run_alone
from tomcom_tasks.format.loading import parse_task
from tomcom_tasks.model.task import Task

TOPIC = "markers"
QOS = QoSProfile(depth=100)
JOINTS_QOS = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
RECORDER_SECONDS = 1.0
# A bag that is played from the middle has the whole picture after this long.
WHOLE_SECONDS = 10.0
# rviz forgets all markers when it is reset, and tells nobody.
REFRESH_SECONDS = 2.0
STALE_GAZE_SECONDS = 0.5


class MarkersNode(BaseNode):
    def __init__(self, lab: Path | None = None, model: str = "") -> None:
        super().__init__("markers")
        frame = self.option("frame", "base", "The frame of the arm's controller.")
        model = self.option("model", model, "ur5 (CB3) or ur5e; by default as robot.yaml says.")
        folder = self.option("lab", str(lab or ""), "A lab folder; robot.yaml places the boards.")
        rate = self.option("rate", 5, "Drawings per second while a viewer listens, from 1 to 30.")
        has_arm = folder and Path(folder, settings.FILE).exists()
        arm = settings.read_robot(Path(folder)) if has_arm else None
        model = model or (arm.model if arm else "ur5")
        if model not in MODELS:
            raise InputError(f"Parameter 'model' cannot be '{model}'. {suggest(model, MODELS)}")
        if not 1 <= rate <= 30:
            raise InputError(f"Parameter 'rate' cannot be {rate}. Choose from 1 to 30.")
        if not frame or frame.startswith("/"):
            raise InputError("Parameter 'frame' needs a name with no leading slash, such as base.")
        self._picture = Picture(MODELS[model], Boards(arm.taught() if arm else {}))

        self._run: Run | None = None
        self._task: Task | None = None
        self._angles: tuple[float, ...] | None = None
        self._heard: list[Latest[Any]] = []
        self._lights, self._gaze = self._hear(topics.LIGHTS), self._hear(topics.GAZE)
        self._evidence, self._belief = self._hear(topics.EVIDENCE), self._hear(topics.BELIEF)
        self._used_belief = self._hear(topics.USED_BELIEF)
        self._awareness = self._hear(topics.AWARENESS)
        self._action_states = self._hear(topics.ACTION_STATES)
        self._hint, self._answer = self._hear(topics.HINTS_SHOWN), self._hear(topics.ANSWERS)
        self._plan, self._status = self._hear(topics.REACH_PLANS), self._hear(topics.ROBOT_STATUS)
        self._joints = Polled(self, JointState, "joint_states", JOINTS_QOS)
        steps = topics.STEPS
        self._steps = Polled(self, message_class(steps), steps.name, qos(steps, sending=False))
        self._acted = 0
        self.listen(topics.RUN, self._on_run)

        self._publisher = self.create_publisher(MarkerArray, TOPIC, QOS)
        self._messages = MarkerMessages(frame)
        self._listeners: set[bytes] = set()
        self._rate, self._count = rate, 0
        self._cleared = self._refreshed = -inf
        self._time = 0
        self._messages.of(self._picture.update(Snapshot()))  # slow only the first time
        # Not on the ROS clock: an rviz that opens on a paused bag needs the picture too.
        self._timer = self.create_timer(1 / rate, self._tick, clock=steady_clock())

    def _hear(self, topic: Topic[R]) -> Latest[R]:
        self._heard.append(latest := Latest(self, topic))
        return latest

    def _on_run(self, run: Run) -> None:
        self._poll()
        if self._run is not None and run != self._run:
            # Topics come in any order, so some of these may already be of the new run.
            for latest in self._heard:
                latest.forget_before(run.stamp)
        self._run, self._acted = run, 0
        try:
            self._task = parse_task(run.task)
            self.complain("")
        except InputError as error:
            self._task = None
            self.complain(f"The run's task cannot be drawn. {error}")

    def _poll(self) -> None:
        for latest in self._heard:
            latest.poll()
        for data in self._steps.take():
            if (step := deserialize_message(data, message_class(topics.STEPS))).actor != ROBOT:
                self._acted = step.step
        # A gripper may share the topic. Its messages differ in length, and must not hide the arm's.
        for data in {len(data): data for data in self._joints.take()}.values():
            joints = deserialize_message(data, JointState)
            self._angles = joint_angles(joints.name, joints.position) or self._angles

    def _snapshot(self) -> Snapshot:
        return Snapshot(
            task=self._task,
            angles=self._angles,
            reach=self._current_reach(),
            lights=self._lights.get(),
            gaze=self._gaze.get() if self._gaze.younger_than(STALE_GAZE_SECONDS) else None,
            evidence=self._evidence.get(),
            belief=self._used_belief.get() or self._belief.get(),
            awareness=self._awareness.get(),
            action_states=self._action_states.get(),
            hint=self._current_hint(),
        )

    def _current_reach(self) -> ReachPlan | None:
        status = self._status.get()
        return self._plan.get() if status and status.phase else None

    def _current_hint(self) -> Hint | None:
        hint = self._hint.get()
        if hint is None or (hint.name == NEXT_ACTION and hint.step < self._acted):
            return None
        if (answer := self._answer.get()) and answer.offer == hint.id:
            return None
        return hint if self._hint.younger_than(hint.seconds) else None

    def _looped(self) -> bool:
        """Whether a bag's clock has gone back, at which rviz resets. Its future is forgotten."""
        before, self._time = self._time, self.now()
        if looped := self.simulated_time and self._time < before:
            self._acted = 0
            for latest in self._heard:
                latest.forget_after(self._time + NANOSECONDS)  # messages may outrun /clock
        return looped

    def _tick(self) -> None:
        self._poll()
        looped = self._looped()
        now, count = monotonic(), self._publisher.get_subscription_count()
        newcomer = self._greet(count)
        if not count:
            return
        changes, markers = self._picture.update(self._snapshot()), []
        if newcomer or looped or now - self._cleared >= WHOLE_SECONDS:
            changes, markers = self._picture.whole(), [self._messages.clearing()]
            self._cleared = self._refreshed = now
        elif self.details["watched"] and now - self._refreshed >= REFRESH_SECONDS:
            changes |= self._picture.whole()
            self._refreshed = now
        markers += self._messages.of(changes)
        if markers:
            self._publisher.publish(MarkerArray(markers=markers))

    def _greet(self, count: int) -> bool:
        """Draw as often as the listeners need. Gives whether one of them is new."""
        found = self.get_subscriptions_info_by_topic(self._publisher.topic_name)
        listeners = {bytes(one.endpoint_gid) for one in found}
        # The graph may know of a listener before the publisher has been matched with it.
        newcomer = count > self._count or bool(listeners - self._listeners)
        self._listeners, self._count = listeners, count
        watched = count > sum(one.node_name.endswith("recorder") for one in found)
        if watched != self.details.get("watched"):
            self.details["watched"] = watched
            seconds = 1 / self._rate if watched else RECORDER_SECONDS
            self._timer.timer_period_ns = round(seconds * NANOSECONDS)
            self._timer.reset()
        return newcomer


def main() -> None:
    run_alone(MarkersNode, niceness=19)  # drawing must hold up nothing


if __name__ == "__main__":
    main()
