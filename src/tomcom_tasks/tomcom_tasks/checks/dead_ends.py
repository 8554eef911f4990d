"""Dead ends among more states than can be listed, found with decision diagrams."""

from typing import NamedTuple

import numpy as np

from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.task import Task
from tomcom_tasks.solvers.diagram.moves import TooLargeError
from tomcom_tasks.solvers.diagram.space import DiagramSpace

WORK = 60e6  # edges; two seconds or so


class Search(NamedTuple):
    """`complete` without a `dead_end` proves that there is none."""

    complete: bool
    path: tuple[int, ...] = ()  # the fewest actions that may lead there
    dead_end: States | None = None


def find_dead_end(task: Task) -> Search:
    """It follows presses alone. It gives up on a task with `events`, or if diagrams get large."""
    if task.event_limit:
        return Search(complete=False)
    try:
        space = DiagramSpace(task, WORK)
        space.restrict(every_setting=False)
        playing = space.complement(space.goal)
        dead = space.add(space.complement(space.reach(space.goal, playing)), space.domain)
        if space.reader(space.reach(dead, playing))(task.start[None])[0] == -np.inf:
            return Search(complete=not task.clock)
        space.work = WORK
        nearness = space.reader(space.reach(dead, playing, reward=-1.0))
    except TooLargeError:
        return Search(complete=False)
    state, path = task.start, []
    while nearness(state[None])[0] < 0:
        if (transitions := task.transitions(state[None], np.zeros(1, np.bool_))) is None:
            return Search(complete=False)
        nearest = int(nearness(transitions.after).argmax())
        state = transitions.after[nearest]
        path.append(int(transitions.actions[nearest]))
    return Search(True, tuple(path), state)
