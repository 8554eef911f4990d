"""What a hint policy is given, and what it gives back."""

from collections.abc import Callable
from typing import Protocol

from tomcom_inference import Situation
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import SILENCE, Decision, Option

SILENT_OPTION = Option(name=SILENCE, value=0.0)


def silence(reason: str) -> Decision:
    return Decision(options=(SILENT_OPTION,), reason=reason)


class HintPolicy(Protocol):
    """Built with no arguments, and asked once after each evidence until the task is over.

    It fills in the decision's `hint` (empty for silence), `options` and `reason`. The same
    situations must give the same decisions, or replay will not be exact.
    """

    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        """The hint is one of `task.hints` by name, and the first option is named "silence"."""


PolicyMaker = Callable[[], HintPolicy]
