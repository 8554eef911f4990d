"""The simulated person at a bench of stand-ins. All that she does passes through the drivers."""

from collections.abc import Mapping
from math import isnan
from pathlib import Path

from tomcom_ros.core import topics
from tomcom_ros.core.records import HUMAN, RobotStatus
from tomcom_sim.node import GAZE_SECONDS, PersonNode
from tomcom_sim.people.interface import Look
from tomcom_sim.people.person import Person
from tomcom_sim.stand_ins.bench import Bench
from tomcom_sim.stand_ins.ur_bench import BUTTON_ROW, pressed_button
from tomcom_tasks.model.offers import answer_lights
from tomcom_tasks.screen.buttons import lights


class BenchNode(PersonNode):
    """Also closes the contact of the button on which the arm's tool stands."""

    def __init__(
        self, folder: Path, participant: str, bench: Bench, taught: Mapping[str, str] | None = None
    ) -> None:
        """`taught` are the false rules that a study has planted in her."""
        super().__init__(folder, participant)
        if taught and isinstance(self._person, Person):
            self._person.hold(taught)
        self._bench = bench
        self._reached_for = ""
        self._held: tuple[str, int] | None = None
        self._looking: tuple[float, float, str] | None = None
        self.listen(topics.ROBOT_STATUS, self._on_arm)

    def _on_arm(self, status: RobotStatus) -> None:
        # Her eye stays on that board between reaches, and so is there when the next begins.
        self._reached_for = status.board if status.phase else self._reached_for
        held = pressed_button(status.position)
        if held != self._held:
            for button, method in ((self._held, "up"), (held, "down")):
                if button is not None:
                    self._bench.boards[button[0]].call(method, button=button[1])
            self._held = held

    def look(self, look: Look) -> None:
        if isnan(look.x):
            self._bench.tracker.call("blink", seconds=GAZE_SECONDS)
            return
        at = (look.x, look.y, "")
        if self._reached_for and look.y > BUTTON_ROW:
            at = (0.5, 0.5, self._reached_for)
        if at != self._looking:
            self._looking = at
            self._bench.tracker.call("look", x=at[0], y=at[1], board=at[2])

    def press(self, action: str) -> None:
        hers = (*lights(self.task, self.task.actions_of(HUMAN)), *answer_lights(self.task))
        light = next(light for light in hers if light.action == action)
        board = self._bench.boards[light.board]
        if (light.board, light.button) != self._held and not board.call("pending"):
            board.call("tap", button=light.button)
