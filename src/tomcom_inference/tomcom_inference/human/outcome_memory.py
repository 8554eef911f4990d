"""Which outcomes of her own presses are news to her."""

from dataclasses import dataclass, replace

from tomcom_inference.filters.interface import Observation
from tomcom_tasks.model.arrays import Bools, Ints, States
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.tries import refuted_values


@dataclass(frozen=True)
class OutcomeMemory:
    """The same outcome again teaches nothing, so one who persists in an error can get a hint."""

    task: Task
    heed: float  # the chance that she takes one
    had: frozenset[tuple[int, bytes]] = frozenset()

    def after(self, seen: Observation, aspects: Ints) -> tuple["OutcomeMemory", dict[int, Bools]]:
        """Also, if her press is news, the values that it refutes of each of these aspects."""
        if not self.heed:
            return self, {}
        press = seen.press, seen.before, seen.after
        false = {j: refuted_values(self.task, *press, j) for j in aspects.tolist()}
        parts: list[Ints | States | Bools] = [aspects, seen.before[aspects], *false.values()]
        lesson = seen.press, b"".join(part.tobytes() for part in parts)
        if not false or lesson in self.had:
            return self, {}
        return replace(self, had=self.had | {lesson}), false
