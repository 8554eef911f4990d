"""The states that a run can reach, and an optimal run."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from tomcom_ros.core.records import HUMAN, ROBOT, Press, Step
from tomcom_tasks.model.arrays import Bools, Ints, States
from tomcom_tasks.model.parts import Action
from tomcom_tasks.model.rules import apply, match_all, tested
from tomcom_tasks.model.task import EVENT, Task
from tomcom_tasks.model.world import World

MOST_STATES = 50_000
BATCH = 1000
CLOCK = EVENT - 1  # in place of an action's number: an event of the clock

# A state, the events so far, and how often each event of the clock has fired.
_Found = tuple[bytes, int, tuple[int, ...]]


@dataclass(frozen=True)
class StateGraph:
    """States in the order of their distance from the start. The first `opened` have their moves."""

    task: Task
    states: States
    moves: Ints  # rows of state, action, next state; a state's first is on a shortest path to it
    opened: int

    @property
    def complete(self) -> bool:
        return self.opened == len(self.states)

    @cached_property
    def stuck(self) -> Bools:
        """[state]: it is certain that no path leads from there to the goal without the clock."""
        alive = self.task.done(self.states)
        alive[self.opened :] = True
        sources: list[list[int]] = [[] for _ in alive]
        for before, _, after in self.moves[self.moves[:, 1] != CLOCK].tolist():
            sources[after].append(before)
        queue = np.flatnonzero(alive).tolist()
        for state in queue:
            for before in sources[state]:
                if not alive[before]:
                    alive[before] = True
                    queue.append(before)
        return ~alive

    def path_to(self, state: int) -> list[int]:
        """The actions of a shortest path there."""
        reached, first = np.unique(self.moves[:, 2], return_index=True)
        path = []
        while state:
            state, action, _ = self.moves[first[np.searchsorted(reached, state)]].tolist()
            path.append(action)
        return path[::-1]


def explore(task: Task, most: int = MOST_STATES) -> StateGraph | None:
    """Breadth first over the task's `transitions`; None if it cannot list them."""
    found: list[_Found] = [(task.start.tobytes(), 0, (0,) * len(task.clock))]
    numbers = {found[0]: 0}
    moves: list[tuple[int, int, int]] = []
    opened = 0
    while opened < len(found) <= most:
        batch = found[opened : opened + BATCH]
        events = np.array([count for _, count, _ in batch])
        transitions = task.transitions(_states(task, batch), events < task.event_limit)
        if transitions is None:
            return None
        rows, actions, after = transitions
        leads = [
            (row, action, (state.tobytes(), batch[row][1] + (action == EVENT), batch[row][2]))
            for row, action, state in zip(rows.tolist(), actions.tolist(), after, strict=True)
        ]
        for row, action, key in chain(leads, _by_clock(task, batch, rows[actions == EVENT])):
            if key not in numbers:
                numbers[key] = len(found)
                found.append(key)
            moves.append((opened + row, action, numbers[key]))
        opened += len(batch)
    return StateGraph(task, _states(task, found), np.array(moves, np.int64).reshape(-1, 3), opened)


def _by_clock(task: Task, batch: list[_Found], busy: Ints) -> Iterator[tuple[int, int, _Found]]:
    """Each event of the clock may come between any two presses. Other events come first in `busy`.

    Only those without a condition have a certain time, and so come before all that are later.
    """
    if not task.clock:
        return
    rules, states = task.clock_rules, _states(task, batch)
    cases = match_all(rules, states)
    cases[busy] = cases[task.done(states)] = -1
    times = [max(event.at, event.after) for event in task.clock]
    certain = [i for i in range(len(times)) if not len(tested(rules, i))]
    rows, events = (each.copy() for each in np.nonzero(cases >= 0))
    after = apply(rules, states, rows, rules.likeliest[cases[rows, events]])
    for row, i, state in zip(rows.tolist(), events.tolist(), after, strict=True):
        _, count, fired = batch[row]
        early = any(times[other] < times[i] and not fired[other] for other in certain)
        if fired[i] < task.clock[i].limit and not early:
            yield row, CLOCK, (state.tobytes(), count, (*fired[:i], fired[i] + 1, *fired[i + 1 :]))


def _states(task: Task, found: list[_Found]) -> States:
    joined = bytearray().join(state for state, *_ in found)
    return np.frombuffer(joined, np.int16).reshape(len(found), len(task.aspects))


def best_presses(task: Task, state: States) -> list[Action]:
    actors = [actor for actor in (HUMAN, ROBOT) if task.actions_of(actor)]
    best = [a for actor in actors for a in task.best_actions(state, actor)]
    return [task.actions[a] for a in best if a != task.wait]


def best_run(task: Task, seed: int, most: int) -> list[Step]:
    """Up to `most` steps of partners who know everything."""
    world, steps = World(task, seed), list[Step]()
    while not world.done and len(steps) < most:
        if not (presses := best_presses(world.plans, world.state)):
            break
        steps.append(world.press(Press(actor=presses[0].actor, action=presses[0].name)))
    return steps
