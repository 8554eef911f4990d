"""Past hints, for the participant to read again."""

from collections.abc import Callable

from tomcom_ros.core.records import EVERYTHING, Hint
from tomcom_tasks.model.task import Task


class HintLog:
    """Keeps explanations only: a flash is meant to be brief, and a next action goes out of date."""

    def __init__(self, task: Task, length: int, post: Callable[[list[str]], None]) -> None:
        self._kept = {hint.name for hint in task.hints if hint.style != "flash"} | {EVERYTHING}
        self._length, self._post = length, post
        self._texts: dict[str, str] = {}

    def add(self, hint: Hint) -> None:
        """A repeated hint takes the place of the earlier one, whose words may no longer hold."""
        if self._length and hint.name in self._kept and hint.text:
            self._texts.pop(hint.name, None)
            self._texts[hint.name] = hint.text
            self._post(list(reversed(self._texts.values()))[: self._length])
