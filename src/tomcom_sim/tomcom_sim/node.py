"""The simulated participant's node: she looks, reads hints and presses buttons in real time."""

from abc import ABC, abstractmethod
from math import isnan
from pathlib import Path

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import HUMAN, ScreenGaze, Step
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.process import LOW_PRIORITY, run_alone
from tomcom_ros.node.run import RunNode
from tomcom_sim.people.interface import Look
from tomcom_sim.people.person import FIXATION_SECONDS
from tomcom_sim.people.registry import make_participant
from tomcom_tasks import World, parse_task

GAZE_SECONDS = 1 / 60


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
        self.listen(topics.HINTS_SHOWN, self._person.read)
        self.follow(topics.STEPS, lambda step: step.step, 1, self._on_step)
        self.create_timer(GAZE_SECONDS, self._gaze)
        self.create_timer(self.settings.person_seconds, self._act)

    @abstractmethod
    def look(self, look: Look) -> None:
        """Called at the rate of a tracker with her present fixation."""

    @abstractmethod
    def press(self, action: str) -> None: ...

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
    """She publishes her gaze and her presses herself."""

    def __init__(self, folder: Path | None = None, participant: str = "mistaken") -> None:
        super().__init__(folder, participant)
        self._presses = PressSender(self)
        self._send_gaze = self.sender(topics.GAZE)

    def look(self, look: Look) -> None:
        seen = ScreenGaze(stamp=self.now(), x=look.x, y=look.y)
        lost = ScreenGaze(stamp=seen.stamp, known=False, confidence=0.0)
        self._send_gaze(lost if isnan(look.x) else seen)

    def press(self, action: str) -> None:
        if not self._presses.busy:
            self._presses.press(HUMAN, action)


def main() -> None:
    run_alone(ParticipantNode, LOW_PRIORITY)


if __name__ == "__main__":
    main()
