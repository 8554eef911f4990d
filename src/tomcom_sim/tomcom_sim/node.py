"""The simulated participant's node: she looks, reads hints and presses buttons in real time."""

from abc import ABC, abstractmethod
from math import isnan
from pathlib import Path

from sensor_msgs.msg import JointState

from tomcom_hw.robot.kinematics import ELBOW_UP
from tomcom_hw.robot.state import JOINTS
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import HUMAN, VOICE, Hint, ScreenGaze, Step
from tomcom_ros.node.frames import Broadcaster
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.process import LOW_PRIORITY, run_alone
from tomcom_ros.node.run import RunNode
from tomcom_sim.people.ears import Ears
from tomcom_sim.people.interface import Look
from tomcom_sim.people.person import FIXATION_SECONDS
from tomcom_sim.people.registry import make_participant
from tomcom_sim.room import Room
from tomcom_tasks import World, parse_task

GAZE_SECONDS = 1 / 60
FRAME_SECONDS = 0.1


class PersonNode(RunNode, ABC):
    """Her mind and her timing. A subclass gives her eyes and hands."""

    def __init__(self, folder: Path | None, participant: str) -> None:
        super().__init__("participant", folder)
        participant = self.option("participant", participant, "Which simulated person.")
        self.task = task = parse_task(self.run.task)
        world = World(task, self.settings.seed)
        self._done = world.done
        self._person = make_participant(participant, task, world.state, self.settings.seed)
        self._looks: list[Look] = []
        self._look_began = self._acted_at = self.now()
        self.listen(topics.HINTS_SHOWN, self._on_shown)
        self.listen(topics.SPEECH, Ears(self._person, self.settings.seed).hear)
        self.follow(topics.STEPS, lambda step: step.step, 1, self._on_step)
        self.create_timer(GAZE_SECONDS, self._gaze)
        self.create_timer(self.settings.person_seconds, self._act)

    @abstractmethod
    def look(self, look: Look) -> None:
        """Called at the rate of a tracker with her present fixation."""

    @abstractmethod
    def press(self, action: str) -> None: ...

    def _on_shown(self, hint: Hint) -> None:
        if hint.channel != VOICE:
            self._person.read(hint)

    def _on_step(self, step: Step) -> None:
        self._person.watch(step)
        self._done = bool(self.task.done(self.task.encode(step.state)[None])[0])

    def _gaze(self) -> None:
        now = self.now()
        if not self._looks or abs(now - self._look_began) >= self._looks[0].seconds * NANOSECONDS:
            self._looks = self._looks[1:] or self._person.look(FIXATION_SECONDS)
            self._look_began = now
        if self._looks:
            self.look(self._looks[0])

    def _act(self) -> None:
        # After a stall the events executor makes up for every tick, and she would hammer a button.
        if abs(self.now() - self._acted_at) < self.settings.person_seconds / 2 * NANOSECONDS:
            return
        self._acted_at = self.now()
        self.catch_up()
        if not self._done and (action := self._person.act()):
            self.press(action)


class ParticipantNode(PersonNode):
    """She publishes her gaze and her presses herself, and the frames of her room."""

    def __init__(self, folder: Path | None = None, participant: str = "mistaken") -> None:
        super().__init__(folder, participant)
        self._presses = PressSender(self)
        self._send_gaze = self.sender(topics.GAZE)
        self._frames, self._room = Broadcaster(self, moving=True), Room()
        self._frames.fix(self._room.fixed)
        self._unframed: ScreenGaze | None = None
        if self._frames.available:
            self.create_timer(FRAME_SECONDS, self._send_frames)
        if self.option("resting_arm", False, "Publish joint_states, for a model of the arm."):
            self._joints = self.create_publisher(JointState, "joint_states", 10)
            self.create_timer(FRAME_SECONDS, self._send_joints)

    def _send_frames(self) -> None:
        if gaze := self._unframed:
            self._unframed = None
            self._frames.send(self._room.moving(gaze))

    def _send_joints(self) -> None:
        names = [self._frames.prefix + joint for joint in JOINTS]
        joints = JointState(name=names, position=[float(angle) for angle in ELBOW_UP])
        joints.header.stamp = self.get_clock().now().to_msg()
        self._joints.publish(joints)

    def look(self, look: Look) -> None:
        seen = ScreenGaze(stamp=self.now(), x=look.x, y=look.y)
        lost = ScreenGaze(stamp=seen.stamp, known=False, confidence=0.0)
        self._unframed = lost if isnan(look.x) else seen
        self._send_gaze(self._unframed)

    def press(self, action: str) -> None:
        if not self._presses.busy:
            self._presses.press(HUMAN, action)


def main() -> None:
    run_alone(ParticipantNode, LOW_PRIORITY)


if __name__ == "__main__":
    main()
