"""A Sally-Anne game: its rules as a task file, games played by chance, and the exact posterior.

All marbles begin in the first of four boxes. In each round the robot moves one, which she may fail
to notice. Then she names a box, and wins a point for each marble in it without being told. She
chooses by a softmax with lapses over the points that she expects. Waiting is worth one less than
her best box. The observer wants, after each step, the chance that she believes each marble to be
in each box. Her choice depends on all marbles at once, so the posterior is no product.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from math import exp
from random import Random

import numpy as np

from tomcom_ros.core.records import HUMAN, ROBOT, Press
from tomcom_tasks.model.arrays import Floats

BOXES, ROUNDS = 4, 40
PERSON = {"notice": 0.7, "rationality": 1.5, "lapse": 0.02}

Places = tuple[int, ...]  # the box of each marble
Game = list[tuple[int, int, int]]  # for each round: the marble, its new box, and the box named


def task_text(marbles: int) -> str:
    boxes = [f"box_{box}" for box in range(BOXES)]
    names = [f"marble_{marble}" for marble in range(marbles)]
    actions: dict[str, object] = {
        f"name_{box}": {
            "set": {"round": {"map": {n: n + 1 for n in range(ROUNDS)}}},
            "cases": [
                {"when": {name: box for name, yes in zip(names, inside, strict=True) if yes}}
                | {"reward": sum(inside)}
                for inside in sorted(product((1, 0), repeat=marbles), key=sum, reverse=True)
            ],
        }
        for box in boxes
    }
    # A move costs more than it could ever win, so she does not count on the robot's help.
    for name, box in product(names, boxes):
        actions[f"{name}_to_{box}"] = {"who": ROBOT, "set": {name: box}, "reward": -2 * ROUNDS}
    aspects = {name: {"values": boxes} for name in names}
    plain_person = {"rationality_spread": 1, "inattentive": 0, "dawdle": 0}
    return json.dumps(
        {
            "format": 1,
            "name": "marbles",
            "aspects": aspects | {"round": {"values": list(range(ROUNDS + 1)), "known": True}},
            "actions": actions,
            "goal": {"round": ROUNDS},
            "parameters": PERSON | plain_person,
        }
    )


def presses(game: Game) -> Iterator[Press]:
    for marble, box, named in game:
        yield Press(actor=ROBOT, action=f"marble_{marble}_to_box_{box}")
        yield Press(actor=HUMAN, action=f"name_box_{named}")


def play(marbles: int, seed: int) -> Game:
    random, game = Random(seed), []
    truth = belief = (0,) * marbles
    for _ in range(ROUNDS):
        marble = random.randrange(marbles)
        box = random.choice([box for box in range(BOXES) if box != truth[marble]])
        truth = _put(truth, marble, box)
        if random.random() < PERSON["notice"]:
            belief = _put(belief, marble, box)
        (named,) = random.choices(range(BOXES), _chances(belief)[:BOXES])
        game.append((marble, box, named))
    return game


def exact_posteriors(marbles: int, game: Game) -> Floats:
    """[step, marble and box], from every belief that she may have, in double precision."""
    weights: dict[Places, float] = {(0,) * marbles: 1.0}
    posteriors = []
    for marble, box, named in game:
        moved: dict[Places, float] = defaultdict(float)
        for belief, weight in weights.items():
            moved[_put(belief, marble, box)] += PERSON["notice"] * weight
            moved[belief] += (1 - PERSON["notice"]) * weight
        weights = {belief: weight * _chances(belief)[named] for belief, weight in moved.items()}
        posteriors += [_marginals(moved), _marginals(weights)]
    return np.array(posteriors)


def _put(places: Places, marble: int, box: int) -> Places:
    return (*places[:marble], box, *places[marble + 1 :])


def _chances(belief: Places) -> list[float]:
    """Of naming each box, and of waiting."""
    points = [belief.count(box) for box in range(BOXES)]
    odds = [exp(PERSON["rationality"] * each) for each in (*points, max(points) - 1)]
    return [(1 - PERSON["lapse"]) * each / sum(odds) + PERSON["lapse"] / len(odds) for each in odds]


def _marginals(weights: dict[Places, float]) -> Floats:
    in_box = np.array(list(weights))[:, :, None] == np.arange(BOXES)
    return np.asarray(np.average(in_box, axis=0, weights=list(weights.values())).ravel())
