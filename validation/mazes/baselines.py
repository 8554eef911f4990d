"""Two predictors without beliefs, each a softmax over the open neighbours with one weight.

The weight is the best one for the very trials that are scored, which favours the baselines.
"""

from collections.abc import Sequence

import numpy as np
from _arrays import Floats
from _distances import distances
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from mazes.data import Cell, Maze, Trial, neighbours

MOST_WEIGHT = 20.0


def baselines(mazes: dict[str, Maze], trials: Sequence[Trial]) -> tuple[float, float]:
    """Nats per move of "knows everything" and of "rarely turns back"."""
    to_goal = {name: _steps_to_goal(mazes[name]) for name in {trial.task for trial in trials}}
    far, back, blocked, taken = [], [], [], []
    for trial in trials:
        maze, path = mazes[trial.task], trial.path
        for i in range(len(path) - 1):
            options = neighbours(path[i])
            far.append([to_goal[trial.task].get(cell, 0) for cell in options])
            back.append([i > 0 and cell == path[i - 1] for cell in options])
            blocked.append([not maze.is_floor(cell) for cell in options])
            taken.append(options.index(path[i + 1]))

    def best(costs: Floats) -> float:
        def nats(weight: float) -> float:
            logs = log_softmax(np.where(walls, -np.inf, -weight * costs), axis=1)
            return float(-logs[rows, moves].mean())

        return float(minimize_scalar(nats, bounds=(0, MOST_WEIGHT), method="bounded").fun)

    walls, rows, moves = np.array(blocked), np.arange(len(taken)), np.array(taken)
    return best(np.array(far, np.float64)), best(np.array(back, np.float64))


def _steps_to_goal(maze: Maze) -> dict[Cell, int]:
    return distances(maze.goal, lambda cell: filter(maze.is_floor, neighbours(cell)))
