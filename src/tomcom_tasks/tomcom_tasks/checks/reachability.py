"""The states that a run can reach, and the best way through them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tomcom_ros.core.records import HUMAN, ROBOT, Press, Step
from tomcom_tasks.model.arrays import Bools, Ints, States
from tomcom_tasks.model.rules import apply, match_all
from tomcom_tasks.model.task import Action, Task
from tomcom_tasks.model.world import World

MOST_STATES = 50_000
BATCH = 1000
EVENT = -1  # in place of an action's number


@dataclass(frozen=True)
class Reach:
    """States in the order of their distance from the start. The first `opened` have their moves."""

    task: Task
    states: States
    moves: Ints  # rows of state, action, next state; the first move into a state is on a short way
    opened: int

    @property
    def complete(self) -> bool:
        return self.opened == len(self.states)

    @cached_property
    def stuck(self) -> Bools:
        """[state]: it is certain that no way leads from there to the goal."""
        alive = self.task.done(self.states)
        alive[self.opened :] = True
        sources: list[list[int]] = [[] for _ in alive]
        for before, _, after in self.moves.tolist():
            sources[after].append(before)
        queue = np.flatnonzero(alive).tolist()
        for state in queue:
            for before in sources[state]:
                if not alive[before]:
                    alive[before] = True
                    queue.append(before)
        return ~alive

    def way_to(self, state: int) -> list[int]:
        """The actions of a shortest way there."""
        reached, first = np.unique(self.moves[:, 2], return_index=True)
        way = []
        while state:
            state, action, _ = self.moves[first[np.searchsorted(reached, state)]].tolist()
            way.append(action)
        return way[::-1]


def explore(task: Task, most: int = MOST_STATES) -> Reach:
    """Breadth first over both partners' presses and every draw of the events."""
    found = [(task.start.tobytes(), 0)]  # a state, and the events so far
    numbers = {found[0]: 0}
    moves: list[tuple[int, int, int]] = []
    opened = 0
    while opened < len(found) <= most:
        batch = found[opened : opened + BATCH]
        events = np.array([count for _, count in batch])
        rows, actions, after = _moves(task, _states(task, batch), events < task.event_limit)
        for row, action, state in zip(rows.tolist(), actions.tolist(), after, strict=True):
            key = state.tobytes(), batch[row][1] + (action == EVENT)
            if key not in numbers:
                numbers[key] = len(found)
                found.append(key)
            moves.append((opened + row, action, numbers[key]))
        opened += len(batch)
    return Reach(task, _states(task, found), np.array(moves, np.int64).reshape(-1, 3), opened)


def _states(task: Task, found: list[tuple[bytes, int]]) -> States:
    joined = bytearray().join(state for state, _ in found)
    return np.frombuffer(joined, np.int16).reshape(len(found), len(task.aspects))


def _moves(task: Task, states: States, eventful: Bools) -> tuple[Ints, Ints, States]:
    """As in `World`, events come before any press, and even before the end."""
    events = np.where(eventful[:, None], match_all(task.event_rules, states), -1)
    presses = match_all(task.action_rules, states)
    presses[(events >= 0).any(axis=1) | task.done(states)] = -1
    if task.wait is not None:
        presses[:, task.wait] = -1
    (rows, actions), (others, kinds) = np.nonzero(presses >= 0), np.nonzero(events >= 0)
    pressed = apply(task.action_rules, states, rows.copy(), presses[rows, actions])
    happened = apply(task.event_rules, states, others.copy(), events[others, kinds])
    return (
        np.concatenate([rows, others]),
        np.concatenate([actions, np.full(len(others), EVENT)]),
        np.concatenate([pressed, happened]),
    )


def best_presses(task: Task, state: States) -> list[Action]:
    actors = [actor for actor in (HUMAN, ROBOT) if task.actions_of(actor)]
    best = [a for actor in actors for a in task.best_actions(state, actor)]
    return [task.actions[a] for a in best if a != task.wait]


def best_run(task: Task, seed: int, most: int) -> list[Step]:
    """Up to `most` steps of partners who know everything."""
    world, steps = World(task, seed), list[Step]()
    while not world.done and len(steps) < most:
        if not (presses := best_presses(task, world.state)):
            break
        steps.append(world.press(Press(actor=presses[0].actor, action=presses[0].name)))
    return steps
