"""The grid family: a walk to a goal, past doors that may be shut.

Cells are [x, y] from the bottom left; north is +y.
"""

from collections.abc import Callable
from typing import Literal

from pydantic import Field

from tomcom_ros.document import MistakeError, Place, Section, validate
from tomcom_tasks import solver
from tomcom_tasks.cases import number, numbered
from tomcom_tasks.form import MAX_VALUES, MOST, Chance, Data
from tomcom_tasks.task import Task, Values

Cell = tuple[int, int]
Pose = tuple[int, int, str]  # the heading is empty where she does not turn
HEADINGS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
COMPASS = {"up": "N", "down": "S", "left": "W", "right": "E"}
SIDES = {"ahead": 0, "right": 1, "left": -1}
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


def expand(data: Data) -> tuple[Data, Callable[[Task], Values]]:
    return _Expansion(validate(Grid, data)).form(), solver.solve


def _name(pose: Pose) -> str:
    return " ".join(map(str, pose)).strip()


def _turned(heading: str, quarters: int) -> str:
    order = list(HEADINGS)
    return order[(order.index(heading) + quarters) % 4]


def _beside(pose: Pose, heading: str) -> Cell:
    return pose[0] + HEADINGS[heading][0], pose[1] + HEADINGS[heading][1]


class _Expansion:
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
        self.cells = {
            (x, y) for y, row in enumerate(self.rows[::-1]) for x, c in enumerate(row) if c == "."
        }
        self.poses = [(*cell, heading) for cell in sorted(self.cells) for heading in headings]
        self.door_at = {door.cell: name for name, door in grid.doors.items()}
        self._check()

    def _check(self) -> None:
        grid = self.grid
        poses = numbered(map(_name, self.poses))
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
        self._check_way(start[:2], grid.goals[grid.goal].cell)

    def _check_way(self, start: Cell, goal: Cell) -> None:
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

    def form(self) -> Data:
        grid = self.grid
        actions = self._turning() if self.turns else self._compass()
        arrived = [{"goal": n, "pose": self._at([g.cell])} for n, g in grid.goals.items()]
        if grid.must_exit:
            cases = [{"when": when} for when in arrived]
            actions["exit"] = {"cases": cases, "set": {"outside": "yes"}, "reward": 0, "key": "e"}
        return {
            "aspects": self._aspects(),
            "actions": actions,
            "goal": {"outside": "yes"} if grid.must_exit else arrived,
            "senses": self._senses(),
            "hints": self._hints(),
            "view": {
                "kind": "grid",
                "rows": self.rows,
                "goals": {name: goal.cell for name, goal in grid.goals.items()},
                "doors": {name: door.cell for name, door in grid.doors.items()},
                "goals_seen_from": {name: goal.seen_from for name, goal in grid.goals.items()},
                "doors_seen_from": {name: door.seen_from for name, door in grid.doors.items()},
            },
        }

    def _at(self, cells: list[Cell]) -> list[str]:
        wanted = set(cells)
        return [_name(pose) for pose in self.poses if pose[:2] in wanted]

    def _aspects(self) -> Data:
        grid = self.grid
        pose: Data = {"values": [_name(p) for p in self.poses], "start": grid.start}
        if grid.believed_start:
            prior = dict.fromkeys(grid.believed_start, 1 / len(set(grid.believed_start)))
            pose |= {"prior": prior, "concentration": 200}
        aspects: Data = {"pose": pose | {"known": not self.turns and not grid.believed_start}}
        for name, door in grid.doors.items():
            aspects[name] = {
                "values": ["open", "closed"],
                "start": "closed" if door.closed else "open",
                "prior": {"open": door.believed_open, "closed": 1 - door.believed_open},
                "concentration": grid.concentration,
            }
        aspects["goal"] = {
            "values": list(grid.goals),
            "start": grid.goal,
            "prior": grid.believed_goal or dict.fromkeys(grid.goals, 1 / len(grid.goals)),
            "concentration": grid.concentration,
            "drift": grid.goal_drift,
        }
        if grid.must_exit:
            aspects["outside"] = {"values": ["no", "yes"], "known": True}
        return aspects

    def _walk(self, heading: str | None) -> list[Data]:
        """The cases of a step to a free cell; without a heading, straight ahead."""
        goals = {goal.cell for goal in self.grid.goals.values()}
        cases, plain = [], {}
        for pose in self.poses:
            cell = _beside(pose, heading or pose[2])
            if cell not in self.cells:
                continue
            before, after = _name(pose), _name((*cell, pose[2]))
            when = {"pose": before} | ({self.door_at[cell]: "open"} if cell in self.door_at else {})
            if cell in goals and not self.grid.must_exit:
                cases += [
                    {"when": when | {"goal": name}, "set": {"pose": after}, "reward": 0}
                    for name, goal in self.grid.goals.items()
                    if goal.cell == cell
                ]
            if cell in self.door_at:
                cases.append({"when": when, "set": {"pose": after}})
            else:
                plain[before] = after
        return [*cases, {"when": {"pose": list(plain)}, "set": {"pose": {"map": plain}}}]

    def _compass(self) -> Data:
        return {
            name: {"cases": self._walk(heading), "key": f"Arrow{name.capitalize()}"}
            for name, heading in COMPASS.items()
        }

    def _turning(self) -> Data:
        # A blocked step is still offered, and leaves her where she is.
        actions: Data = {"forward": {"cases": [*self._walk(None), {}], "key": "ArrowUp"}}
        for side in ("right", "left"):
            turn = {_name(p): _name((p[0], p[1], _turned(p[2], SIDES[side]))) for p in self.poses}
            actions[side] = {"set": {"pose": {"map": turn}}, "key": f"Arrow{side.capitalize()}"}
        return actions

    def _senses(self) -> Data:
        grid = self.grid
        senses: Data = {side: self._blocked(side) for side in SIDES} if self.turns else {}
        for name, door in grid.doors.items():
            if poses := self._at(door.seen_from):
                senses[f"door {name}"] = [{"pose": poses, name: "closed"}]
        for name, goal in grid.goals.items():
            if poses := self._at(goal.seen_from):
                senses[f"goal {name}"] = [{"pose": poses, "goal": name}]
        return {
            name: {
                "readings": [{"when": when, "reading": "yes"} for when in conditions],
                "reliability": grid.sight,
            }
            for name, conditions in senses.items()
        }

    def _blocked(self, side: str) -> list[Data]:
        cells = {_name(p): _beside(p, _turned(p[2], SIDES[side])) for p in self.poses}
        walls = [pose for pose, cell in cells.items() if cell not in self.cells]
        doors = [
            {"pose": pose, self.door_at[cell]: "closed"}
            for pose, cell in cells.items()
            if cell in self.door_at
        ]
        return [{"pose": walls}, *doors]

    def _hints(self) -> Data:
        grid = self.grid
        hints: Data = {}
        if self.turns or grid.believed_start:
            hints["pose"] = {"about": "pose", "text": "You are here"}
        if len(grid.doors) == 1:
            hints["door"] = {"about": list(grid.doors)}
        elif grid.doors:
            hints["map"] = {"about": list(grid.doors), "text": "This is the whole map"}
        if len(grid.goals) > 1:
            hints["goal"] = {"about": "goal"}
        return {n: hint | {"reliability": grid.hint_reliability} for n, hint in hints.items()}
