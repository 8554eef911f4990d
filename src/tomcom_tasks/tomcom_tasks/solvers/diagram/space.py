"""Value iteration on diagrams."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import count, islice

import numpy as np

from tomcom_tasks.model.task import Task, Values
from tomcom_tasks.solvers.circles import refuse_circle
from tomcom_tasks.solvers.diagram.algebra import Algebra, Diagram, TooLargeError
from tomcom_tasks.solvers.diagram.kernels import look_up
from tomcom_tasks.solvers.diagram.moves import Move, Tests, simplified, tests_of, unpack
from tomcom_tasks.solvers.diagram.order import order_aspects
from tomcom_tasks.solvers.diagram.retries import retries

MOST_MOVES = 10_000
ROUNDS = 64  # in a row, of the moves that change the same aspects


class DiagramSpace(Algebra):
    """All states of a task, as a `bellman.Space`. Raises `TooLargeError` after `work` edges."""

    def __init__(self, task: Task, work: float) -> None:
        self._task = task
        sizes = np.diff(task.offsets).tolist()
        rules, events = task.action_rules, task.event_rules
        moves = simplified(_few(unpack(rules, range(len(rules.result)), sizes)), sizes)
        self._events = _few(unpack(events, events.first_case[task.planned_events], sizes))
        self.moves = [*moves, *self._events]
        super().__init__(sizes, order_aspects(self.moves, sizes, task.start.tolist()), work)
        moves.sort(key=self._depth)
        self._actions, self._retries = moves, retries(moves, sizes)
        self.has_chance = any(len(move.outcomes) > 1 for move in moves)
        goals = range(len(task.goal_rule.result))
        self.goal = self._any(tests_of(task.goal_rule, case, sizes) for case in goals)
        self.eventful = self._any(move.tests for move in self._events)
        self.latest = self.goal  # shows where the diagrams grow, if they get too large

    def reader(self, f: Diagram) -> Values:
        return partial(look_up, self.edges(f), 0, -np.inf)

    def lowest(self, f: Diagram) -> float:
        return f.lowest if f.highest > -np.inf else np.inf

    def exceeds(self, f: Diagram, g: Diagram) -> bool:
        return self.maximum(g, f) is not g

    def improve(self, values: Diagram, active: Diagram) -> Diagram:
        moves = [*self._retries, *self._actions]
        backups = [(m, partial(self._returns, m, self._guard(m, active))) for m in moves]

        def check(before: Diagram, after: Diagram, sweeps: int) -> None:
            state = self.best_state(self.add(before, after, share=-1.0), self._task.start)
            refuse_circle(self._task, state, self.reader(after), self.reader(active), 100 * sweeps)

        return self._fixed_point(values, backups, check)

    def reach(self, seeds: Diagram, active: Diagram, within: Diagram | None = None) -> Diagram:
        if not self.exceeds(active, seeds):
            return seeds
        backups = []
        for move in self._actions:
            guard = self._guard(replace(move, reward=0.0), active)
            if within is not None and len(move.outcomes) > 1:
                for _, changes in move.outcomes:
                    guard = self.add(within, guard, changes)
            for _, changes in move.outcomes:
                backups.append((move, partial(self.add, g=guard, changes=changes)))
        return self._fixed_point(seeds, backups)

    def after_event(self, values: Diagram) -> Diagram:
        # Parts of the states, each with the events that fit there.
        parts: list[tuple[Diagram, list[Move]]] = [(self.eventful, [])]
        for event in self._events:
            fits = self.where(event.tests)
            others = self.complement(fits)
            cut = [
                (self.add(part, side), fitting + more)
                for part, fitting in parts
                for side, more in ((fits, [event]), (others, []))
            ]
            parts = [(part, fitting) for part, fitting in cut if part.highest > -np.inf]
        mean = self.constant(-np.inf)
        for part, fitting in parts:
            draw = tuple((1 / len(fitting), event.outcomes[0][1]) for event in fitting)
            mean = self.maximum(mean, self._returns(Move({}, draw, 0.0), part, values))
        return mean

    def _any(self, conditions: Iterable[Tests]) -> Diagram:
        return reduce(self.maximum, map(self.where, conditions), self.constant(-np.inf))

    def _depth(self, move: Move) -> int:
        return max((self.level[aspect] for aspect in move.writes), default=0)

    def _guard(self, move: Move, active: Diagram) -> Diagram:
        """The move's reward where it can be made."""
        guard = self.add(self.where(move.tests), self.constant(move.reward))
        for changes in ((), *move.passes):
            guard = self.add(active, guard, changes)
        return guard

    def _returns(self, move: Move, guard: Diagram, values: Diagram) -> Diagram:
        for chance, changes in move.outcomes:
            guard = self.add(values, guard, changes, chance)
        return guard

    def _fixed_point(
        self,
        values: Diagram,
        backups: Sequence[tuple[Move, Callable[[Diagram], Diagram]]],
        check: Callable[[Diagram, Diagram, int], None] | None = None,
    ) -> Diagram:
        """Raise the values by one backup at a time, until none raises them.

        A sweep from the last step to the first plans all doing, and one back plans all undoing.
        So the diagrams on the way hold whole plans, and are not much larger than the result.
        """
        groups = defaultdict(list)
        for i, (move, _) in enumerate(backups):
            groups[self._depth(move), tuple(sorted(move.writes))].append(i)
        keys, version, tried = sorted(groups), 0, [-1] * len(backups)
        for sweeps in count(1):
            before = values
            keys.reverse()
            for key in keys:
                for _ in range(ROUNDS):
                    if all(tried[i] == version for i in groups[key]):
                        break
                    for i in groups[key]:
                        if tried[i] < version:
                            tried[i], raised = version, self.maximum(values, backups[i][1](values))
                            version += raised is not values
                            values = self.latest = raised
            if values is before:
                break
            if check and sweeps > 1 and sweeps.bit_count() == 1:
                check(before, values, sweeps)
        return values


def _few(moves: Iterable[Move]) -> list[Move]:
    if len(listed := list(islice(moves, MOST_MOVES + 1))) > MOST_MOVES:
        raise TooLargeError
    return listed
