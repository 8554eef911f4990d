"""The actor: known kinematics, a softmax policy over the time to its goal, and its three motions.

A world is the actor's x, y, heading and speed, then the apple's x and y, then the pear's.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy.ndimage import map_coordinates
from scipy.special import softmax

from tomcom_inference import PublicSelf
from tomcom_planner.motions import (
    Thresholds,
    false_projective,
    original,
    public_self,
)
from tomcom_sim.fetch_fruit.room import FRUIT_HIGH, FRUIT_LOW, REACH, START, Episode, in_view
from tomcom_tasks.model.arrays import Bools, Floats

MotionGenerator = Callable[[PublicSelf, int, Floats, Thresholds], int]
GENERATORS: dict[str, MotionGenerator] = {
    "Original": original,
    "FalseProjective": false_projective,
    "PublicSelf": public_self,
}
THRESHOLDS = Thresholds(gain=0.1, odds=0.05)
RATIONALITY = 2.0  # per step of 0.5 s

PUSH, DRAG, TURN = 0.3, 0.6, np.radians(10)
TOP_SPEED = PUSH / (1 - DRAG)  # metres per step
# Each action's push and turn: accelerate, turn left, turn right.
ACTIONS = np.array([(PUSH, 0.0), (0.0, TURN), (0.0, -TURN)])
MOST_STEPS = 60

# The table of times is over the goal's distance and angle off the heading, and the speed.
CELL = np.array([0.1, np.pi / 72, TOP_SPEED / 10])
TABLE = (121, 73, 11)
PLACES = 0.5  # metres between the places where she may imagine a fruit


def moved(poses: Floats, actions: Floats) -> Floats:
    """[action, ..., :] from poses [..., :]."""
    push, turn = actions.T.reshape(2, -1, *[1] * (poses.ndim - 1))
    heading, speed = poses[..., 2] + turn, DRAG * poses[..., 3] + push
    x, y = poses[..., 0] + speed * np.cos(heading), poses[..., 1] + speed * np.sin(heading)
    return np.stack([x, y, heading, speed], axis=-1)


def _cells(poses: Floats, goals: Floats) -> Floats:
    x, y = goals[..., 0] - poses[..., 0], goals[..., 1] - poses[..., 1]
    off = np.abs((np.arctan2(y, x) - poses[..., 2] + np.pi) % (2 * np.pi) - np.pi)
    parts = np.broadcast_arrays(np.hypot(x, y), off, poses[..., 3])
    return np.stack([part / size for part, size in zip(parts, CELL, strict=True)])


def _look_up(times: Floats, cells: Floats) -> Floats:
    return np.asarray(map_coordinates(times, cells, order=1, mode="nearest"))


@cache
def _times() -> Floats:
    """Steps to the goal, by value iteration."""
    distance, off, speed = np.indices(TABLE) * CELL[:, None, None, None]
    poses = np.stack([-distance, 0 * distance, off, speed], axis=-1)
    cells, times = _cells(moved(poses, ACTIONS), np.zeros(2)), np.zeros(TABLE)
    for _ in range(MOST_STEPS):
        times = np.where(distance < REACH, 0.0, 1 + _look_up(times, cells).min(axis=0))
    return times


class Fetching:
    def policy(self, worlds: Floats, actions: Floats) -> Floats:
        poses = moved(worlds[:, None, :4], ACTIONS)
        times = _look_up(_times(), _cells(poses, worlds[:, 4:].reshape(-1, 2, 2)))
        rows = (actions[:, None] == ACTIONS).all(axis=2).argmax(axis=1)
        return np.asarray(softmax(-RATIONALITY * times, axis=0)[rows])

    def advance(self, worlds: Floats, actions: Floats) -> Floats:
        after = np.repeat(worlds[None], len(actions), axis=0)
        after[..., :4] = moved(worlds[:, :4], actions)
        return after


@dataclass(frozen=True)
class View:
    """A fruit's place is perceived exactly while it is in view. The actor's is the same in all."""

    covers: Callable[[Floats], Bools]

    def agreement(self, worlds: Floats) -> Floats:
        fruits = worlds[..., 4:].reshape(*worlds.shape[:-1], 2, 2)
        percepts = np.where(self.covers(fruits), fruits[..., 0] + 1j * fruits[..., 1], np.inf)
        apple, pear = (
            each[..., None] == each[..., None, :] for each in np.moveaxis(percepts, -1, 0)
        )
        return np.asarray(apple & pear, float)

    def sees_actor(self, worlds: Floats) -> Bools:
        return self.covers(worlds[..., :2])


OBSERVERS_VIEW = View(in_view)
ACTORS_VIEW = View(lambda points: np.ones(points.shape[:-1], np.bool_))


def initial_belief(fruits: Floats, alone: bool = False) -> PublicSelf:
    """The real world, then those that she cannot tell from it, with unseen fruit on a grid."""
    ranges = zip(FRUIT_LOW, FRUIT_HIGH, strict=True)
    grid = np.array(list(product(*(np.arange(a, b + 1e-9, PLACES) for a, b in ranges))))
    hidden = grid[~in_view(grid)]
    # Each goal's policy reads its own fruit alone, so two unseen ones need not vary separately.
    imagined = np.where(in_view(fruits)[:, None], fruits, hidden[:, None]).reshape(-1, 4)
    places = np.vstack([fruits.ravel(), np.unique(imagined, axis=0)])[: 1 if alone else None]
    worlds = np.hstack([np.tile(START, (len(places), 1)), places])
    # Only the actor needs the real world in the sample, so the observer gives it no weight.
    prior = np.append(1e-12, np.ones(len(worlds) - 1))
    minds = PublicSelf.begin(Fetching(), ACTORS_VIEW, OBSERVERS_VIEW, worlds, 2, prior=prior)
    return minds.perceiving(ACTORS_VIEW.agreement(worlds)[0])


def fetch(fruits: Floats, goal: int, generator: MotionGenerator) -> Episode:
    # The baselines weigh the real world alone, and are far quicker without the others.
    minds, poses = initial_belief(fruits, alone=generator is not public_self), [START]
    while np.linalg.norm(poses[-1][:2] - fruits[goal]) >= REACH:
        if len(poses) > MOST_STEPS:
            raise RuntimeError(f"{generator.__name__} misses fruit {goal} of {fruits.tolist()}.")
        minds = minds.after(ACTIONS[generator(minds, goal, ACTIONS, THRESHOLDS)])
        poses.append(minds.worlds[0, :4])
    return Episode(fruits, goal, np.array(poses))


def fetch_each_way(fruits: Floats, goal: int) -> list[Episode]:
    return [fetch(fruits, goal, generator) for generator in GENERATORS.values()]
