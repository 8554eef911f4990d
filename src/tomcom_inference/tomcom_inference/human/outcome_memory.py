"""The outcomes of her own presses that she has already seen."""

from dataclasses import dataclass, replace

from tomcom_inference.filters.interface import Observation
from tomcom_tasks.model.arrays import Bools, Ints, States
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.tries import refuted_values


@dataclass(frozen=True)
class OutcomeMemory:
    """She learns from an outcome only once, so a filter can still infer a persistent error."""

    task: Task
    heed: float  # the chance that she learns from a new outcome
    past: frozenset[tuple[int, bytes]] = frozenset()

    def after(self, seen: Observation, aspects: Ints) -> tuple["OutcomeMemory", dict[int, Bools]]:
        """The new memory and, for a new outcome, {aspect: [value] whether it is refuted}."""
        if not self.heed:
            return self, {}
        press = seen.press, seen.before, seen.after
        false = {j: refuted_values(self.task, *press, j) for j in aspects.tolist()}
        parts: list[Ints | States | Bools] = [aspects, seen.before[aspects], *false.values()]
        outcome = seen.press, b"".join(part.tobytes() for part in parts)
        if not false or outcome in self.past:
            return self, {}
        return replace(self, past=self.past | {outcome}), false
