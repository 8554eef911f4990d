"""A grid's task file: its floor, goals and doors.

Cells are [x, y] from the bottom left; north is +y.
"""

from typing import Literal

from pydantic import Field

from tomcom_ros.files.document import MistakeError, Place, Section
from tomcom_tasks.format.cases import number, numbered
from tomcom_tasks.format.form import MAX_VALUES, MOST, Chance

Cell = tuple[int, int]
Pose = tuple[int, int, str]  # the heading is empty where she does not turn
HEADINGS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
MAX_DOORS = 500


class Spot(Section):
    cell: Cell
    seen_from: list[Cell] = []


class Door(Spot):
    closed: bool = True
    believed_open: Chance = 0.5


class Grid(Section):
    map: str
    moves: Literal["turn", "compass"] = "turn"
    start: str
    believed_start: list[str] = []
    goals: dict[str, Spot] = Field(min_length=1)
    goal: str
    believed_goal: dict[str, Chance] = {}
    concentration: float | None = Field(default=None, gt=0, le=MOST)  # for doors and the goal
    goal_drift: Chance = 0.0
    must_exit: bool = False  # the task ends with the action `exit`, so she can walk past the goal
    doors: dict[str, Door] = Field(default={}, max_length=MAX_DOORS)
    sight: Chance = 0.9
    hint_reliability: Chance = 0.99


def pose_name(pose: Pose) -> str:
    return " ".join(map(str, pose)).strip()


def floor_cells(rows: list[str]) -> set[Cell]:
    return {(x, y) for y, row in enumerate(rows[::-1]) for x, c in enumerate(row) if c == "."}


def turned(heading: str, quarters: int) -> str:
    """After so many quarter turns to the right."""
    order = list(HEADINGS)
    return order[(order.index(heading) + quarters) % 4]


class Floor:
    """Where she can stand. Raises `MistakeError` if the file's keys do not fit the map."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.turns = grid.moves == "turn"
        self.rows = [row.strip() for row in grid.map.strip().splitlines()]
        if len({len(row) for row in self.rows}) != 1 or set("".join(self.rows)) - set(".#"):
            cure = "Write 'map: |' and below it rows of equal length, with '.' and '#' alone."
            raise MistakeError(("map",), cure)
        headings = list(HEADINGS) if self.turns else [""]
        if grid.map.count(".") * len(headings) > MAX_VALUES:
            raise MistakeError(("map",), f"This has over {MAX_VALUES:,} poses. Make it smaller.")
        self.cells = floor_cells(self.rows)
        self.poses = [(*cell, heading) for cell in sorted(self.cells) for heading in headings]
        self.door_at = {door.cell: name for name, door in grid.doors.items()}
        self._check()

    def _check(self) -> None:
        grid = self.grid
        poses = numbered(map(pose_name, self.poses))
        start = self.poses[number(grid.start, poses, "a pose on the floor", ("start",))]
        for i, pose in enumerate(grid.believed_start):
            number(pose, poses, "a pose on the floor", ("believed_start", i))
        number(grid.goal, numbered(grid.goals), "one of the goals", ("goal",))
        for name in grid.believed_goal:
            number(name, numbered(grid.goals), "one of the goals", ("believed_goal", name))
        if grid.believed_goal and abs(sum(grid.believed_goal.values()) - 1) > 0.01:
            raise MistakeError(("believed_goal",), "These chances do not sum to 1. Make them.")
        for kind, spots in (("goals", grid.goals), ("doors", grid.doors)):
            for name, spot in spots.items():
                place: Place = (kind, name)
                for cell in (spot.cell, *spot.seen_from):
                    if cell not in self.cells:
                        cure = "Choose a '.' on the map, as [x, y] from the bottom left."
                        raise MistakeError(place, f"The cell {list(cell)} is no floor. {cure}")
        for name, door in grid.doors.items():
            if name in ("pose", "goal", "outside") or self.door_at[door.cell] != name:
                raise MistakeError(("doors", name), "This name or cell is taken. Choose another.")
        self._check_path(start[:2], grid.goals[grid.goal].cell)

    def _check_path(self, start: Cell, goal: Cell) -> None:
        if start == goal and not self.grid.must_exit:
            raise MistakeError(("start",), "This is on the goal. Choose another cell.")
        free = self.cells - {door.cell for door in self.grid.doors.values() if door.closed}
        reached = [start]
        for x, y in reached:
            beside = free & {(x + dx, y + dy) for dx, dy in HEADINGS.values()}
            free -= beside
            reached += beside
        if goal not in reached:
            raise MistakeError(("goal",), "No way leads here from the start. Open one.")
