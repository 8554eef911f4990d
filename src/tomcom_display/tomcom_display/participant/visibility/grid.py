"""The grid: her map shows what `GridSight` says she has sensed, and what she is told."""

from tomcom_display.participant.visibility.cards import Values, Visibility, named
from tomcom_display.participant.visibility.grid_sight import GridSight
from tomcom_ros.core.records import Step, TaskState
from tomcom_tasks.model.task import Task

MAP = ("rows", "goals", "doors")


class GridVisibility(Visibility):
    def __init__(self, task: Task, *, play: bool) -> None:
        super().__init__(task, play=play)
        self.view = {**self.view, **{key: task.view[key] for key in MAP}}
        self.senses, self.open = [], []
        self.marked = ["goal"]
        self._grid = GridSight(task)

    def step(self, step: Step, *, past: bool) -> None:
        self._grid.step(step)

    def subjects(self) -> dict[str, object]:
        return {"sight": self._grid.sight}

    def extras(self, state: TaskState) -> dict[str, object]:
        return {}

    def lasting(self, told: Values, then: TaskState, now: TaskState) -> Values:
        """Only her own steps move her, so the mark can follow them."""
        values = named(now)
        return {name: values[name] for name in told}
