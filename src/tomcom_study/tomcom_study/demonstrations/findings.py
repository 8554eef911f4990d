"""What the demonstrations show of each step, once the graph is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np

from tomcom_ros.core.records import HUMAN
from tomcom_study.demonstrations.graph import Graph
from tomcom_study.demonstrations.orders import closure, reduction
from tomcom_study.demonstrations.reading import Demonstration
from tomcom_tasks.model.arrays import Bools


@dataclass(frozen=True)
class Ordering:
    """That one step must come before another. The counts are of demonstrations with both."""

    earlier: str
    later: str
    sure: float  # the posterior chance that the task demands it
    kept: int
    broken: int
    hers: int  # those in which the person, and not the robot, tried the later step first
    broken_by_her: int


@dataclass(frozen=True)
class LearnedStep:
    name: str
    who: str  # human, robot or both
    after: list[Ordering]
    perhaps_after: list[Ordering]  # more likely than not, and yet not in the graph
    rare: bool
    # Numbers of demonstrations. One that ended before the step opened did not skip it.
    done: int
    skipped: int
    repeated: int


def learned_steps(graph: Graph, demonstrations: Sequence[Demonstration]) -> list[LearnedStep]:
    """Each after those that it waits for."""
    numbers = {step: i for i, step in enumerate(graph.steps)}
    shape = len(demonstrations), len(numbers)
    first, tries, hers = np.zeros(shape, int), np.zeros(shape, int), np.zeros(shape, bool)
    for run, demonstration in enumerate(demonstrations):
        for time, (actor, step) in reversed(list(enumerate(demonstration))):
            first[run, numbers[step]], hers[run, numbers[step]] = time, actor == HUMAN
            tries[run, numbers[step]] += 1
    done, before = tries > 0, closure(graph.edges)
    skipped = ~done & ((done @ before.T) | ~(~done @ graph.edges))
    doubted = reduction(before | (graph.sure > 0.5)) & ~before & ~before.T
    pairs = {one for each in demonstrations for one in each}

    def orderings(edges: Bools, b: int) -> list[Ordering]:
        found = []
        for a in np.flatnonzero(edges[:, b]):
            both = done[:, a] & done[:, b]
            broken = both & (first[:, b] < first[:, a])
            counts = np.sum([both & ~broken, broken, both & hers[:, b], broken & hers[:, b]], 1)
            names = graph.steps[a], graph.steps[b]
            found.append(Ordering(*names, float(graph.sure[a, b]), *counts.tolist()))
        return found

    def learned(i: int) -> LearnedStep:
        actors = [actor for actor, step in pairs if step == graph.steps[i]]
        return LearnedStep(
            name=graph.steps[i],
            who=actors[0] if len(actors) == 1 else "both",
            after=orderings(graph.edges, i),
            perhaps_after=orderings(doubted, i),
            rare=bool(graph.rare[i]),
            done=int(done[:, i].sum()),
            skipped=int(skipped[:, i].sum()),
            repeated=int((tries[:, i] > 1).sum()),
        )

    parents = {i: np.flatnonzero(graph.edges[:, i]).tolist() for i in numbers.values()}
    return [learned(i) for i in TopologicalSorter(parents).static_order()]
