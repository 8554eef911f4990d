"""The grid family: a walk to a goal, past doors that may be shut."""

from tomcom_ros.files.document import validate
from tomcom_tasks.families.grid.floor import HEADINGS, Cell, Floor, Grid, Pose, pose_name, turned
from tomcom_tasks.format.form import Data
from tomcom_tasks.model.task import Solver, Task
from tomcom_tasks.solvers import general as solver

COMPASS = {"up": "N", "down": "S", "left": "W", "right": "E"}
SIDES = {"ahead": 0, "right": 1, "left": -1}


class GridTask(Task):
    screen = "grid"
    allows_checks = False  # as published, any detour is an error

    def sketch(self) -> str:
        return "\n".join(self.view["rows"])


def expand(data: Data) -> tuple[Data, Solver]:
    return _Expansion(validate(Grid, data)).form(), solver.solve


def _beside(pose: Pose, heading: str) -> Cell:
    return pose[0] + HEADINGS[heading][0], pose[1] + HEADINGS[heading][1]


class _Expansion(Floor):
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
                "rows": self.rows,
                "goals": {name: goal.cell for name, goal in grid.goals.items()},
                "doors": {name: door.cell for name, door in grid.doors.items()},
                "goals_seen_from": {name: goal.seen_from for name, goal in grid.goals.items()},
                "doors_seen_from": {name: door.seen_from for name, door in grid.doors.items()},
            },
        }

    def _at(self, cells: list[Cell]) -> list[str]:
        wanted = set(cells)
        return [pose_name(pose) for pose in self.poses if pose[:2] in wanted]

    def _aspects(self) -> Data:
        grid = self.grid
        pose: Data = {"values": [pose_name(p) for p in self.poses], "start": grid.start}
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
            before, after = pose_name(pose), pose_name((*cell, pose[2]))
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
            turn = {
                pose_name(p): pose_name((p[0], p[1], turned(p[2], SIDES[side]))) for p in self.poses
            }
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
        cells = {pose_name(p): _beside(p, turned(p[2], SIDES[side])) for p in self.poses}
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
