"""The sequential button task: a series of random graphs, whose edges are coloured buttons.

A graph has layers of two nodes, `a` and `b`. A node belongs to one partner, and has one edge or
two into the next layer. Its `exit` aspect names them: `robot red a blue b`.
"""

from itertools import permutations
from typing import Annotated

import numpy as np
from pydantic import Field

from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_ros.files.document import MistakeError, Section, validate
from tomcom_tasks.format.form import Chance, Data
from tomcom_tasks.model.parts import UNKNOWN
from tomcom_tasks.model.task import Solver

Seconds = Annotated[float, Field(ge=0, le=60)]
# In the order of the lights on a board.
COLOURS = ("red", "blue", "green", "yellow", "purple", "orange")
VIEWS = {"robot": "robot's move", "graph": "whole graph", "node": "where we are"}
LANES = "ab"


class Delays(Section):
    robot: Seconds = 0.0
    graph: Seconds = 0.5
    node: Seconds = 1.0


class Settings(Section):
    episodes: int = Field(default=20, ge=1, le=60)
    length: int = Field(default=5, ge=2, le=10)
    colours: int = Field(default=4, ge=2, le=len(COLOURS))
    forks: Chance = 0.5
    memory: int = Field(default=3, ge=1, le=10)
    preview: Seconds = 3.0
    delays: Delays = Delays()
    view_seconds: float = Field(default=2.0, gt=0, le=60)
    robot_seconds: tuple[Seconds, Seconds] = (2.0, 6.0)
    second_cost: float = Field(default=3.0, ge=0, le=1000)

    @property
    def nodes(self) -> list[str]:
        return ["start", *(f"{layer}{lane}" for layer in range(1, self.length) for lane in LANES)]

    @property
    def exits(self) -> dict[str, tuple[str, dict[str, str]]]:
        """What a node can be, by name: its owner, and the lane to which each colour leads."""
        colours = COLOURS[: self.colours]
        singles = [{colour: lane} for colour in colours for lane in LANES]
        forks = [dict(zip(pair, LANES, strict=True)) for pair in permutations(colours, 2)]
        return {
            " ".join([owner, *map(" ".join, edges.items())]): (owner, edges)
            for owner in (HUMAN, ROBOT)
            for edges in singles + forks
        }


def expand(data: Data) -> tuple[Data, Solver]:
    settings = validate(Settings, data)
    if settings.robot_seconds[0] > settings.robot_seconds[1]:
        raise MistakeError(("robot_seconds",), "Write the shorter time first.")
    colours = COLOURS[: settings.colours]
    running = {"phase": "run"}
    actions: Data = {}
    for i, colour in enumerate(colours):
        hers = {"when": running, "cases": _cases(settings, HUMAN, colour), "key": str(i + 1)}
        actions[colour] = hers | {"set": {"view": "none"}}
        robots = {"who": ROBOT, "cases": _cases(settings, ROBOT, colour), "label": colour}
        actions[f"robot_{colour}"] = hers | robots | {"set": {"view": "none"}}
    for (view, label), key in zip(VIEWS.items(), "qwe", strict=True):
        cases = [{"when": running, "set": {"view": view}}]
        actions[f"view_{view}"] = {"cases": cases, "label": label, "key": key, "reward": 0}
    # The first preview waits until she is there to see it.
    actions["view_graph"]["cases"].append({"when": {"phase": "ready"}, "set": {"phase": "preview"}})
    actions["go"] = {"who": ROBOT, "when": {"phase": "preview"}, "set": running, "reward": 0}
    about = ["node", "move", *(f"exit {node}" for node in settings.nodes)]
    form = {
        "aspects": _aspects(settings),
        "actions": actions,
        "goal": {"episode": "over"},
        "hints": {"map": {"about": about, "text": "This is where you are"}},
        "view": {"hide_score": True, "settings": settings.model_dump()},
        "parameters": {"policy": "none", "rationality": "1", "planner_depth": "1"},
    }
    # A pair who know everything make no error and need no time.
    return form, lambda _: lambda states: np.zeros(len(states))


def _aspects(settings: Settings) -> Data:
    colours, exits = COLOURS[: settings.colours], [UNKNOWN, *settings.exits]
    presses = [f"{owner} {colour}" for owner in (HUMAN, ROBOT) for colour in colours]
    return {
        "node": {"values": [UNKNOWN, *settings.nodes], "start": "start"},
        "move": {"values": [UNKNOWN, *colours, "none"], "start": "none", "label": "robot's move"},
        "episode": {"values": [*map(str, range(1, settings.episodes + 1)), "over"], "known": True},
        "phase": {"values": ["ready", "preview", "run"], "known": True},
        "view": {"values": ["none", *VIEWS], "known": True},
        "last": {"values": ["none", *presses], "known": True},
    } | {
        f"exit {node}": {"values": exits, "start": exits[1], "matters_when": {"node": node}}
        for node in settings.nodes
    }


def _cases(settings: Settings, owner: str, colour: str) -> list[Data]:
    """Along an edge of this colour; without one, the press is an error and changes nothing."""
    episodes = [*map(str, range(1, settings.episodes + 1)), "over"]
    following = {"map": dict(zip(episodes, [*episodes[1:], "over"], strict=True))}
    next_episode = {"node": "start", "episode": following, "phase": "preview", "last": "none"}
    cases = []
    for lane in LANES:
        fitting = [
            name
            for name, (whose, edges) in settings.exits.items()
            if whose == owner and edges.get(colour) == lane
        ]
        for i, node in enumerate(settings.nodes):
            layer = (i + 1) // 2 + 1
            on = {"node": f"{layer}{lane}", "last": f"{owner} {colour}"}
            when = {"node": node, f"exit {node}": fitting}
            cases.append(
                {"when": when, "set": on if layer < settings.length else next_episode, "reward": 0}
            )
    return [*cases, {"reward": -1}]
