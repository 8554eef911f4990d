"""The minimum gap and the repeat limit. The gate enforces them, and the assistant foresees them."""

from collections import Counter, deque

from tomcom_ros.conversion import NANOSECONDS
from tomcom_ros.parameters import Parameters
from tomcom_tasks.task import Task


class Limits:
    """Repeats are counted by aspect, so that a flash and an explanation share one allowance."""

    def __init__(self, task: Task, parameters: Parameters) -> None:
        self._gap, self._repeats = parameters.hint_gap, parameters.hint_repeats
        self._about = {h.name: [task.aspects[j].name for j in h.aspects] for h in task.hints}
        self._told: Counter[tuple[str, ...]] = Counter()
        self._times: deque[int] = deque(maxlen=2)  # only the last hint can be taken back

    def _subjects(self, name: str, action: str) -> list[tuple[str, ...]]:
        return [(aspect,) for aspect in self._about.get(name, ())] or [(name, action)]

    def count(self, name: str, action: str, now: int) -> None:
        self._told.update(self._subjects(name, action))
        self._times.append(now)

    def discount(self, name: str, action: str) -> None:
        """Take back the last hint that was counted."""
        self._told.subtract(self._subjects(name, action))
        self._times.pop()

    def refusal(self, name: str, action: str, now: int) -> str:
        """Why this hint may not be given now, or ""."""
        if 0 < self._repeats <= min(self._told[each] for each in self._subjects(name, action)):
            return f"She has had '{action or name}' as often as hint_repeats allows."
        if self._times and 0 <= (ago := (now - self._times[-1]) / NANOSECONDS) < self._gap:
            return f"The last hint came {ago:.1f} s ago, and hint_gap is {self._gap:g} s."
        return ""
