"""A scenario as a task file, and its walk as that task's actions.

An action is a whole leg of a walk: to a place from which the far spot shows, or to a meal. The
task says what each costs and brings. What she makes of that is left to tomcom's human model.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from trucks.data import Cell, Layout, Scenario

RATINGS = range(1, 8)
# These three are the authors'.
PER_RATING = 20
DISCOUNT = 0.99
RATIONALITY = 2.5

TRUCKS = ("K", "L", "M")
CONTENTS = ("L", "M", "none")
EAT_NEAR, EAT_FAR, PAUSE = "eat near", "eat far", "pause"
PLAIN_VIEW = 0.5
PARAMETERS = {
    "rationality": RATIONALITY,
    "filter": "particle",
    "particles": 10_000,
    "precision": 1e9,  # her beliefs and likings do not wander
    "states": 2000,  # all of them
    "hypotheses": 2000,
    "unlisted": 0,
    "heed_outcome": 0,  # raters are asked what she believed before she looked
}

Data = dict[str, Any]


@dataclass(frozen=True)
class Student:
    """What an observer assumes of her beforehand."""

    neutral: int  # the rating of a truck whose meal is worth no more than none
    concentration: float  # of her beliefs; at 3 all are equally likely, and below it firm ones more
    effort: float  # the cost of a step, and of eating


def legs(layout: Layout, scenario: Scenario) -> list[str]:
    cell, paused = _first_sight(layout, scenario)
    actions = [_look(cell), *[PAUSE] * paused] if cell else []
    if scenario.eats:
        actions.append(EAT_NEAR if scenario.path[-1] == layout.near_spot else EAT_FAR)
    return actions


def _first_sight(layout: Layout, scenario: Scenario) -> tuple[Cell | None, bool]:
    """Where she saw the far spot, and whether she paused there. A poor view needs the pause."""
    for cell, following in pairwise([*scenario.path, None]):
        if cell and layout.view(cell) >= (1e-9 if cell == following else PLAIN_VIEW):
            return cell, cell == following
    return None, False


def task_text(layout: Layout, scenario: Scenario, student: Student) -> str:
    start = scenario.path[0]
    steps = layout.distances(start)
    plain = frozenset(cell for cell in steps if layout.view(cell) >= PLAIN_VIEW)
    # She could look from where she did, or from wherever else the far spot comes into view.
    hers = {cell} if (cell := _first_sight(layout, scenario)[0]) else set()
    lookouts = sorted(hers | plain & layout.distances(start, plain).keys())
    # Each place has its cell, and the time at which she is there.
    places = {"start": (start, 0)}
    actions: Data = {}
    for cell in lookouts:
        places |= {_name(cell): (cell, steps[cell]), _paused(cell): (cell, steps[cell] + 1)}
        actions[_look(cell)] = {
            "when": {"place": "start"},
            "set": {"place": _name(cell), "seen": {"from": "far"}},
            "reward": -student.effort * _discounted(0, steps[cell]),
        }
    pauses = {_name(cell): _paused(cell) for cell in lookouts}
    near, far = layout.distances(layout.near_spot), layout.distances(layout.far_spot)
    near_meals = _meals(student, places, near, "K", {})
    far_meals = [c for name in "LM" for c in _meals(student, places, far, name, {"seen": name})]
    actions |= {
        PAUSE: {"when": {"place": list(pauses)}, "set": {"place": {"map": pauses}}, "reward": 0},
        EAT_NEAR: {"cases": near_meals, "set": {"place": "gone"}},
        EAT_FAR: {"cases": far_meals, "set": {"place": "gone"}},
        "go hungry": {"set": {"place": "gone"}, "reward": 0},
    }
    task = {
        "format": 1,
        "name": "food trucks",
        "aspects": {
            "place": {"values": [*places, "gone"], "known": True},
            # A look sets `seen`, so that `far` keeps what she expected before it.
            "seen": {"values": ["nothing yet", *CONTENTS], "known": True},
            "far": _uniform_aspect(CONTENTS, student.concentration)
            | {"start": scenario.far_spot_holds},
            # She is sure of what she likes. The true values are never used.
            **{f"likes {truck}": _uniform_aspect(RATINGS, 0.001) for truck in TRUCKS},
        },
        "actions": actions,
        "goal": {"place": "gone"},
        "parameters": PARAMETERS,
    }
    return json.dumps(task)  # which is YAML too


def _meals(
    student: Student,
    places: dict[str, tuple[Cell, int]],
    steps: dict[Cell, int],
    truck: str,
    when: Data,
) -> list[Data]:
    return [
        {
            "when": {"place": place, f"likes {truck}": rating, **when},
            "reward": PER_RATING * (rating - student.neutral) * DISCOUNT ** (time + steps[cell])
            - student.effort * _discounted(time, steps[cell] + 1),
        }
        for place, (cell, time) in places.items()
        for rating in RATINGS
    ]


def _discounted(time: int, count: int) -> float:
    return sum(DISCOUNT ** (time + i) for i in range(count))


def _uniform_aspect(values: Sequence[object], concentration: float) -> Data:
    prior = dict.fromkeys(values, 1 / len(values))
    return {"values": list(values), "prior": prior, "concentration": concentration}


def _name(cell: Cell) -> str:
    return "{} {}".format(*cell)


def _paused(cell: Cell) -> str:
    return f"{_name(cell)}, a moment later"


def _look(cell: Cell) -> str:
    return f"look from {_name(cell)}"
