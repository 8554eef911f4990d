"""The grid: her map shows no more than her own senses and the hints have told her."""

import numpy as np

from tomcom_display.participant.visibility.cards import Values, Visibility, named
from tomcom_ros.core.records import Step, TaskState
from tomcom_tasks.families.grid.floor import HEADINGS, floor_cells, turned
from tomcom_tasks.model.task import Task

MAP = ("rows", "goals", "doors")


class GridVisibility(Visibility):
    def __init__(self, task: Task, *, play: bool) -> None:
        super().__init__(task, play=play)
        self.view = {**self.view, **{key: task.view[key] for key in MAP}}
        self.senses, self.open = [], []
        self.marked = ["goal"]
        self._pose = [aspect.name for aspect in task.aspects].index("pose")
        self._doors: dict[str, str] = {}  # "open" or "closed", for those that she has seen
        self._goals: dict[str, bool] = {}  # whether it is the true one, for those that she has seen
        # One state for each start that she cannot rule out, with the truth first.
        starts = [task.start[self._pose], *np.flatnonzero(task.aspects[self._pose].prior)]
        self._states = np.repeat(task.start[None], len(starts), axis=0)
        self._states[:, self._pose] = starts
        self._sight = self._sense()

    def step(self, step: Step, *, past: bool) -> None:
        action = self.task.action_number(step.actor, step.action)
        self._states = self.task.step(self._states, action)[0]
        self._sight = self._sense()

    def subjects(self) -> dict[str, object]:
        return {"sight": self._sight}

    def extras(self, state: TaskState) -> dict[str, object]:
        return {}

    def lasting(self, told: Values, then: TaskState, now: TaskState) -> Values:
        """Only her own steps move her, so the mark can follow them."""
        values = named(now)
        return {name: values[name] for name in told}

    def _sense(self) -> dict[str, object]:
        """Her `poses` are those that she cannot tell apart."""
        task, view = self.task, self.task.view
        if len(self._states) > 1:
            percepts = np.hstack([task.readings(self._states), task.offered(self._states)])
            self._states = self._states[(percepts == percepts[0]).all(axis=1)]
        poses = sorted({task.aspects[self._pose].values[i] for i in self._states[:, self._pose]})
        truth = task.by_name(task.decode(self._states[0]))
        # While she is lost, a mark on the map would tell her where she is.
        if len(poses) == 1:
            x, y, *heading = poses[0].split()
            here = (int(x), int(y))
            sides = [HEADINGS[h] for h in HEADINGS if turned(h, 2) not in heading]
            near = {here, *((here[0] + dx, here[1] + dy) for dx, dy in sides)}
            for name, cell in view["doors"].items():
                if tuple(cell) in near or here in view["doors_seen_from"][name]:
                    self._doors[name] = truth[name]
            for name, cell in view["goals"].items():
                if tuple(cell) == here or here in view["goals_seen_from"][name]:
                    self._goals[name] = name == truth["goal"]
        seen = {"doors": dict(self._doors), "goals": dict(self._goals)}
        return {"poses": poses, **seen, "around": self._around(truth)}

    def _around(self, truth: dict[str, str]) -> list[bool]:
        """Whether the cells to her left, ahead and right are free, if she turns."""
        x, y, *heading = truth["pose"].split()
        if not heading:
            return []
        view = self.task.view
        shut = {tuple(cell) for name, cell in view["doors"].items() if truth[name] == "closed"}
        free = floor_cells(view["rows"]) - shut
        sides = [HEADINGS[turned(heading[0], turn)] for turn in (-1, 0, 1)]
        return [(int(x) + dx, int(y) + dy) in free for dx, dy in sides]
