"""Read and check the data set. Cells are (x, y), with y to the north."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np
from _arrays import Floats
from _distances import distances
from outside import CURE, read_json, read_json_lines
from pydantic import BaseModel, Field, TypeAdapter

from tomcom_ros import InputError
from tomcom_ros.core.errors import suggest
from tomcom_ros.files.table import number, read_table

Cell = tuple[int, int]
BELIEFS = ("belief_L", "belief_M", "belief_none")
DESIRES = ("desire_K", "desire_L", "desire_M")
COLUMNS = (*BELIEFS, *DESIRES)
HEADS = ("scenario", *(name.lower() for name in COLUMNS))
MODELS = ("btom", "truebelief", "nocost", "motionheuristic")


class Layout(BaseModel):
    width: int
    height: int
    walls: set[Cell]
    near_spot: Cell
    far_spot: Cell
    p_see_far_spot: list[list[float]]

    def is_floor(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height and cell not in self.walls

    def view(self, cell: Cell) -> float:
        """The chance of seeing from here what the far spot holds."""
        return 1.0 if cell == self.far_spot else self.p_see_far_spot[cell[1]][cell[0]]

    def distances(self, start: Cell, ends: frozenset[Cell] = frozenset()) -> dict[Cell, int]:
        """Steps to each cell that can be reached without passing through one of `ends`."""

        def neighbours(here: Cell) -> list[Cell]:
            x, y = here
            beside = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
            return [] if here in ends else [cell for cell in beside if self.is_floor(cell)]

        return distances(start, neighbours)


class Scenario(BaseModel):
    scenario: int
    layout: str = Field(coerce_numbers_to_str=True)
    far_spot_holds: Literal["L", "M", "none"]
    excluded: bool = False
    type: str = ""  # the kind of walk; only cross-validation reads it
    path: list[Cell] = Field(min_length=1)
    actions: list[str]

    @property
    def eats(self) -> bool:
        return self.actions[-1:] == ["eat"]


@dataclass(frozen=True)
class DataSet:
    layouts: dict[str, Layout]
    scenarios: list[Scenario]


def read_data(folder: Path) -> DataSet:
    """The walks, and nothing of what people made of them. Raises `InputError`."""
    layouts = read_json(TypeAdapter(dict[str, Layout]), path := folder / "layouts.json")
    for name, layout in layouts.items():
        if [len(row) for row in layout.p_see_far_spot] != [layout.width] * layout.height:
            raise InputError(f"{path} ({name}): p_see_far_spot needs one number per cell. {CURE}")
        near = layout.near_spot
        if not layout.is_floor(near) or layout.far_spot not in layout.distances(near):
            raise InputError(f"{path} ({name}): no way leads from one spot to the other. {CURE}")
    scenarios = []
    for where, each in read_json_lines(TypeAdapter(Scenario), folder / "scenarios.jsonl"):
        if each.layout not in layouts:
            raise InputError(f"{where}: there is no such layout. {suggest(each.layout, layouts)}")
        _check_walk(each, layouts[each.layout], where)
        scenarios.append(each)
    return DataSet(layouts, scenarios)


def _check_walk(scenario: Scenario, layout: Layout, where: str) -> None:
    path, reachable = scenario.path, layout.distances(layout.near_spot)
    for before, after in pairwise([path[0], *path]):
        if after not in reachable or abs(after[0] - before[0]) + abs(after[1] - before[1]) > 1:
            raise InputError(f"{where}: no move leads from {list(before)} to {list(after)}. {CURE}")
    trucks = [layout.near_spot, *[layout.far_spot] * (scenario.far_spot_holds != "none")]
    if scenario.eats and path[-1] not in trucks:
        raise InputError(f"{where}: there is no truck to eat at on {list(path[-1])}. {CURE}")


def read_means(folder: Path, scenarios: Sequence[int]) -> Floats:
    """[scenario, column]: people's mean judgments."""
    path = folder / "human_means.csv"
    return _ratings(path, "people", list(read_table(path, HEADS)), scenarios)


def check_all_walked(folder: Path, data: DataSet) -> None:
    """A verdict is on every scenario that people rated, each taken once."""
    path, walks = folder / "human_means.csv", Counter(each.scenario for each in data.scenarios)
    for line, (cell,) in read_table(path, ["scenario"]):
        if (count := walks[int(number(cell) or 0)]) != 1:
            problem = f"scenarios.jsonl has {count} walks for scenario {cell}"
            raise InputError(f"{path}, line {line}: {problem}. {CURE}")


def read_published(folder: Path, scenarios: Sequence[int]) -> dict[str, Floats]:
    """The same, as each of the authors' models predicts them."""
    path = folder / "published_models.csv"
    rows = list(read_table(path, [*HEADS, "model"]))
    return {
        model: _ratings(path, model, [(n, c[:-1]) for n, c in rows if c[-1] == model], scenarios)
        for model in MODELS
    }


def _ratings(
    path: Path, whose: str, rows: Sequence[tuple[int, Sequence[str]]], scenarios: Sequence[int]
) -> Floats:
    ratings = {}
    for line, cells in rows:
        numbers = [value for cell in cells if (value := number(cell)) is not None]
        if len(numbers) < len(cells):
            raise InputError(f"{path}, line {line}: a cell is no number. {CURE}")
        ratings[int(numbers[0])] = numbers[1:]
    if missing := [each for each in scenarios if each not in ratings]:
        raise InputError(f"{path}: scenario {missing[0]} has no ratings by {whose}. {CURE}")
    return np.array([ratings[each] for each in scenarios])
