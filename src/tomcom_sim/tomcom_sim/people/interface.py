"""What a simulated person must do."""

from typing import NamedTuple, Protocol

from tomcom_ros.core.records import Hint, Step
from tomcom_tasks.model.arrays import States


class Look(NamedTuple):
    """A fixation as the tracker reports it: in shares of the screen from its top left, or NaN."""

    x: float
    y: float
    seconds: float


class Participant(Protocol):
    """Built as `Participant(task, start, random)`. In each turn she looks, and then acts.

    Draw random numbers from `random` alone, or episodes will not be paired across policies.
    She may also have `unknown`, a mask of the aspects of which her `belief` is only a guess.
    """

    @property
    def belief(self) -> States:
        """The state that she takes for true. Only error labels and the oracle policy read it."""

    def watch(self, step: Step) -> None:
        """A step happened: hers, the robot's or the clock's. She may well miss what it changed."""

    def read(self, hint: Hint) -> None:
        """A hint appeared on the screen, or with the channel "voice", she has heard it."""

    def look(self, seconds: float) -> list[Look]:
        """Her fixations during one turn."""

    def act(self) -> str | None:
        """The name of the offered action that she presses, or None to wait."""
