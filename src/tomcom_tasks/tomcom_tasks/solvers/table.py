"""Exact optimal values for any task whose changing aspects can be enumerated."""

from decimal import Decimal
from functools import lru_cache
from math import prod

import numpy as np

from tomcom_ros.files.document import MistakeError
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.task import Task, Values
from tomcom_tasks.solvers.cache import cached

MAX_STATES = 2_000_000
MAX_TRANSITIONS = 40_000_000  # states times actions, at 16 bytes each while solving
MAX_ON_DEMAND = 200_000  # transitions of a table that is solved while she waits
# The least that a state costs from which the goal cannot be reached, in wasted turns.
DEAD_END = 1000
SWEEPS = 32  # between two searches for a cycle


def solve(task: Task) -> Values:
    """One table over all states, or else one for each setting of the aspects no action changes."""
    sizes = np.diff(task.offsets).tolist()
    everything = list(range(len(sizes)))
    most = min(MAX_STATES, MAX_TRANSITIONS // len(task.actions))
    if prod(sizes) <= most:
        space = _StateSpace(task, everything)
        parts = (*task.action_rules, *task.goal_rule, task.offsets, np.array(task.turn_cost))
        key = b"|".join(part.tobytes() for part in parts)
        table = cached("values2", key, lambda: space.solve(task.start))
        return lambda states: np.asarray(table[space.index(states)])
    moving = sorted(set(task.action_rules.effect_target.tolist()))
    count = prod(sizes[j] for j in moving)
    if count > most:
        raise _too_large(task, "The aspects that actions change", moving, most)
    if count * len(task.actions) > MAX_ON_DEMAND:
        raise _too_large(task, "The aspects", everything, most)
    return _BySetting(task, moving)


def _too_large(task: Task, which: str, aspects: list[int], most: int) -> MistakeError:
    sizes = {task.aspects[j].name: len(task.aspects[j].values) for j in aspects}
    largest = sorted(sizes, key=lambda name: -sizes[name])[:3]
    return MistakeError(
        ("aspects",),
        f"The task is too large to solve. {which} have {Decimal(prod(sizes.values())):.2g} "
        f"combinations, and with {len(task.actions)} actions the limit is {most:,}. The largest "
        f"are {', '.join(f'{name} ({sizes[name]} values)' for name in largest)}. Drop values that "
        "never occur, count things that are done in order with one aspect, or split the task.",
    )


class _StateSpace:
    """Every combination of some aspects' values."""

    def __init__(self, task: Task, aspects: list[int]) -> None:
        self._task = task
        sizes = np.diff(task.offsets)
        self._aspects = [j for j in aspects if sizes[j] > 1]
        self._sizes = sizes[self._aspects]
        self.size = int(self._sizes.prod())
        self._strides = np.zeros(len(sizes), np.int64)
        self._strides[self._aspects] = self.size // np.cumprod(self._sizes)

    def index(self, states: States) -> Ints:
        return np.asarray(states @ self._strides)

    def solve(self, setting: States) -> Floats:
        """The value of each combination, with the other aspects as in `setting`."""
        task = self._task
        states = np.tile(setting, (self.size, 1))
        for j, size in zip(self._aspects, self._sizes, strict=True):
            states[:, j] = np.arange(self.size) // self._strides[j] % size
        successors = np.empty((self.size, len(task.actions)), np.int64)
        rewards = np.empty(successors.shape)
        for action in range(len(task.actions)):
            after, rewards[:, action], _ = task.step(states, action)
            successors[:, action] = self.index(after)
        done = task.done(states)
        values, best = np.where(done, 0.0, -np.inf), np.full(self.size, -1, np.int64)
        while not _iterate(values, best, successors, rewards, done):
            _refuse_cycles(task, best, successors)
        stuck = np.isinf(values)
        values[stuck] = min(-DEAD_END * task.turn_cost, 2 * values[~stuck].min(initial=0))
        return values


def _refuse_cycles(task: Task, best: Ints, successors: Ints) -> None:
    """Raises `MistakeError` if the best actions form a cycle, which must then earn reward."""
    states = np.arange(len(best))
    ends = np.where(best >= 0, successors[states, best], states)
    for _ in range(len(best).bit_length()):
        ends = ends[ends]
    if len(cycling := ends[best[ends] >= 0]):
        raise MistakeError(
            ("actions", task.actions[best[cycling[0]]].name),
            "This is part of a circle of actions that earns reward, so no plan is best. "
            "Make every circle cost something.",
        )


class _BySetting:
    """Solves each setting on demand: of a maze's 2^100 settings of walls, beliefs hold few."""

    def __init__(self, task: Task, moving: list[int]) -> None:
        self._moving = moving
        self._space = space = _StateSpace(task, moving)
        self._table = lru_cache(max(16, 10 * MAX_STATES // space.size // 8))(
            lambda setting: space.solve(np.frombuffer(setting, np.int16))
        )

    def __call__(self, states: States) -> Floats:
        settings = states.copy()
        settings[:, self._moving] = 0
        pairs = zip(settings, self._space.index(states), strict=True)
        return np.array([self._table(setting.tobytes())[i] for setting, i in pairs], np.float64)


@compiled
def _iterate(values: Floats, best: Ints, successors: Ints, rewards: Floats, done: Bools) -> bool:
    """Raise `values` towards the fixed point of the Bellman equation; True once they are there."""
    count = len(values)
    for sweep in range(SWEEPS):
        changed = False
        for i in range(count):
            # Sweeps alternate their direction, so that values travel both ways.
            state = i if sweep % 2 else count - 1 - i
            if not done[state]:
                for action in range(successors.shape[1]):
                    value = rewards[state, action] + values[successors[state, action]]
                    if value > values[state] + TIE:
                        values[state], best[state] = value, action
                        changed = True
        if not changed:
            return True
    return False
