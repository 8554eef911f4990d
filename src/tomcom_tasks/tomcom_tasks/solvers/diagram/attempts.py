"""Solve a task as a diagram, in one order of its aspects after another, or say why it cannot be."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import partial
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tomcom_ros.files.document import MistakeError
from tomcom_tasks.model.task import Task, Values
from tomcom_tasks.solvers.bellman import optimal_values
from tomcom_tasks.solvers.diagram.algebra import Diagram
from tomcom_tasks.solvers.diagram.kernels import EDGE, look_up
from tomcom_tasks.solvers.diagram.moves import TooLargeError
from tomcom_tasks.solvers.diagram.order import dependencies
from tomcom_tasks.solvers.diagram.space import DiagramSpace

# The edges that an attempt may visit, at 20 to 80 million a second; and those of a brief one.
WORK, BRIEF_WORK = 120e6, 25e6
FEW_EDGES = 250_000  # of one diagram, while the orders are tried
NARROW = 4  # nodes a level, up to which a diagram's size is not to blame
NAMED = 6


def solve(task: Task, required: bool) -> NDArray[Any]:
    """A dead end's value and the number of diagrams, then where each begins, then their edges.

    If they get too large, that is a `MistakeError`; or unless `required`, their number is soon 0.
    """
    tried = []
    with suppress(TooLargeError):  # the rules alone may be too many
        for space in _attempts(task, required):
            with suppress(TooLargeError):
                weighing = partial(_weighing, task, space, required)
                return _packed(space, *optimal_values(space, task, weighing))
            tried.append(space)
    if required:
        raise _too_large(task, tried[-1] if tried else None)
    return np.zeros(1, EDGE)


def readers(packed: NDArray[Any]) -> list[Values]:
    """[events left]: the values that `solve` found."""
    dead_end, count, _ = packed[0].tolist()
    return [
        partial(look_up, packed, root, dead_end) for root in packed["first"][1:][:count].tolist()
    ]


def _attempts(task: Task, required: bool) -> Iterator[DiagramSpace]:
    """Each is only asked for if the one before has failed."""
    yield (forwards := DiagramSpace(task, WORK, FEW_EDGES))
    yield (backwards := DiagramSpace(task, BRIEF_WORK, FEW_EDGES, backwards=True))
    if not required:
        return
    further = max(forwards, backwards, key=lambda space: space.progress)
    if further is backwards or forwards.work > 0:
        yield DiagramSpace(task, WORK, backwards=further is backwards)
    # States that no run reaches can be far more tangled than the others. Without a value, they
    # count as dead ends.
    reachable = DiagramSpace(task, WORK)
    reachable.restrict(every_setting=True)
    if reachable.exceeds(reachable.constant(0.0), reachable.domain):
        yield reachable


@contextmanager
def _weighing(task: Task, space: DiagramSpace, required: bool, sure: Diagram) -> Iterator[None]:
    """Weighing risks may be given up if no table can do it and the goal is certain at the start."""
    if not required or space.reader(sure)(task.start[None])[0] == -np.inf:
        yield
    else:
        with suppress(TooLargeError):
            yield


def _packed(space: DiagramSpace, layers: list[Diagram], dead_end: float) -> NDArray[Any]:
    parts = [head := np.zeros(1 + len(layers), EDGE)]
    head[0] = dead_end, len(layers), 0
    for i, layer in enumerate(layers, start=1):
        head["first"][i] = start = sum(map(len, parts))
        parts.append(space.edges(layer, start))
    return np.concatenate(parts)


def _too_large(task: Task, space: DiagramSpace | None) -> MistakeError:
    sizes = np.diff(task.offsets).tolist()
    tangled = _tangled(space) if space else []
    culprits = sorted(tangled or range(len(sizes)), key=lambda j: -sizes[j])
    names = ", ".join(f"{task.aspects[j].name} ({sizes[j]} values)" for j in culprits[:NAMED])
    more = f" and {len(culprits) - NAMED} more" * (len(culprits) > NAMED)
    cure = ", write chance as 'outcomes' and not as events" * bool(len(task.planned_events))
    cause = "What is best depends on too many of them together" if tangled else "The largest are"
    return MistakeError(
        ("aspects",),
        f"The task is too large to solve. Its aspects have {Decimal(prod(sizes)):.2g} "
        f"combinations. {cause}: {names}{more}. Let fewer steps be open at a time, let an action "
        f"test or change fewer aspects, drop values that never occur{cure}, or split the task.",
    )


def _tangled(space: DiagramSpace) -> list[int]:
    """The aspects that moves tie together across the widest level of the latest diagram."""
    graph = space.latest.graph
    widest = np.bincount(graph.level, np.diff(graph.first, append=len(graph.child))).argmax()
    tied = [
        {j, k}
        for j, read in dependencies(space.moves).items()
        for k in read
        if (space.level[j] < widest) != (space.level[k] < widest)
    ]
    return sorted(set[int]().union(*tied)) if len(graph.level) > NARROW * len(space.order) else []
