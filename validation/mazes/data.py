"""Read and check the data set's three files. Cells are (row, column) from the top left."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal

from outside import CURE, read_json, read_json_lines
from pydantic import BaseModel, Field, TypeAdapter

from tomcom_ros import InputError
from tomcom_ros.core.errors import suggest

Cell = tuple[int, int]
Condition = Literal["no_uncertainty", "destination_uncertainty", "path_uncertainty"]
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class Exit(BaseModel):
    cell: Cell
    colour: str = Field(pattern=r"^\w+$")


class Sight(BaseModel):
    colour_visible_from: dict[str, list[Cell]] = {}
    cells_visible_from: dict[str, list[Cell]] = {}


class Maze(BaseModel):
    condition: Condition
    grid: list[str]
    start: Cell
    goal: Cell
    exits: list[Exit]
    sight: Sight = Sight()

    def is_floor(self, cell: Cell) -> bool:
        row, column = cell
        inside = 0 <= row < len(self.grid) and 0 <= column < len(self.grid[row])
        return inside and self.grid[row][column] == "."


class Trial(BaseModel):
    participant: int
    task: str
    path: list[Cell]
    inputs: str = ""
    times_ms: list[float] = []

    @property
    def moves(self) -> list[str]:
        names = {step: name for name, step in MOVES.items()}
        return [names[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(self.path)]


@dataclass(frozen=True)
class DataSet:
    mazes: dict[str, Maze]
    trials: list[Trial]


def neighbours(cell: Cell) -> list[Cell]:
    """In the order of `MOVES`."""
    return [(cell[0] + rows, cell[1] + columns) for rows, columns in MOVES.values()]


def read_data(folder: Path) -> DataSet:
    """Raises `InputError` at the first thing that is missing or wrong."""
    mazes = _read_mazes(folder / "tasks.json", folder / "visibility.json")
    trials = []
    for where, trial in read_json_lines(TypeAdapter(Trial), folder / "trials.jsonl"):
        _check_trial(trial, mazes, where)
        trials.append(trial)
    return DataSet(mazes, trials)


def _read_mazes(tasks: Path, visibility: Path) -> dict[str, Maze]:
    mazes = read_json(TypeAdapter(dict[str, Maze]), tasks)
    sights = read_json(TypeAdapter(dict[str, Sight]), visibility)
    for name, maze in mazes.items():
        maze.sight = sight = sights.get(name, Sight())
        exits = [each.cell for each in maze.exits]
        if len(set(map(len, maze.grid))) != 1 or set("".join(maze.grid)) - set(".#"):
            raise InputError(f"{tasks} ({name}): the grid is no rectangle of '.' and '#'. {CURE}")
        if maze.goal not in exits or not all(map(maze.is_floor, [maze.start, *exits])):
            problem = "the start and the exits must be floor, and the goal one of the exits"
            raise InputError(f"{tasks} ({name}): {problem}. {CURE}")
        needed = {
            "destination_uncertainty": sight.colour_visible_from,
            "path_uncertainty": sight.cells_visible_from,
        }
        if not needed.get(maze.condition, True):
            raise InputError(f"{visibility}: what can be seen in {name} is missing. {CURE}")
    return mazes


def _check_trial(trial: Trial, mazes: dict[str, Maze], where: str) -> None:
    if trial.task not in mazes:
        raise InputError(f"{where}: there is no task '{trial.task}'. {suggest(trial.task, mazes)}")
    maze = mazes[trial.task]
    if trial.path and trial.path[0] != maze.start:
        raise InputError(f"{where}: the path must begin at {list(maze.start)}. {CURE}")
    for before, after in pairwise(trial.path):
        if after not in neighbours(before) or not maze.is_floor(after):
            raise InputError(f"{where}: no move leads from {list(before)} to {list(after)}. {CURE}")
