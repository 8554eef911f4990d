"""What a walker in a grid can know from her own senses. Her map shows no more than this."""

from dataclasses import dataclass

import numpy as np

from tomcom_ros.core.records import Step
from tomcom_tasks.families.grid.floor import HEADINGS, turned
from tomcom_tasks.model.task import Task


@dataclass(frozen=True)
class Sight:
    poses: list[str]  # where she may be
    doors: dict[str, str]  # "open" or "closed", for those that she has seen
    goals: dict[str, bool]  # whether it is the true one, for those that she has seen
    around: list[bool]  # whether the cells to her left, ahead and right are free, if she turns


class GridSight:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._pose = [aspect.name for aspect in task.aspects].index("pose")
        self._doors: dict[str, str] = {}
        self._goals: dict[str, bool] = {}
        # One state for each start that she cannot rule out, with the truth first.
        starts = [task.start[self._pose], *np.flatnonzero(task.aspects[self._pose].prior)]
        self._states = np.repeat(task.start[None], len(starts), axis=0)
        self._states[:, self._pose] = starts
        self.sight = self._sense()

    def step(self, step: Step) -> None:
        action = self._task.action_number(step.actor, step.action)
        self._states = self._task.step(self._states, action)[0]
        self.sight = self._sense()

    def _sense(self) -> Sight:
        task, view = self._task, self._task.view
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
        return Sight(poses, dict(self._doors), dict(self._goals), self._around(truth))

    def _around(self, truth: dict[str, str]) -> list[bool]:
        x, y, *heading = truth["pose"].split()
        if not heading:
            return []
        view = self._task.view
        free = {
            (column, row)
            for row, cells in enumerate(reversed(view["rows"]))
            for column, cell in enumerate(cells)
            if cell == "."
        } - {tuple(cell) for name, cell in view["doors"].items() if truth[name] == "closed"}
        sides = [HEADINGS[turned(heading[0], turn)] for turn in (-1, 0, 1)]
        return [(int(x) + dx, int(y) + dy) in free for dx, dy in sides]
