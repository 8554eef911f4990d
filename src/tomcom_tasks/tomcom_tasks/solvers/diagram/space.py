"""Value iteration on diagrams."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import count

import numpy as np

from tomcom_tasks.model.task import Task, Values
from tomcom_tasks.solvers.circles import refuse_circle
from tomcom_tasks.solvers.diagram.algebra import Algebra, Diagram
from tomcom_tasks.solvers.diagram.invariants import implications
from tomcom_tasks.solvers.diagram.kernels import look_up
from tomcom_tasks.solvers.diagram.moves import Move, Tests, simplified, tests_of, unpack
from tomcom_tasks.solvers.diagram.order import goal_first, order_aspects
from tomcom_tasks.solvers.diagram.retries import retries

MOST_EDGES = 3_000_000  # of a graph in the making, at about 100 bytes each
ROUNDS = 64  # in a row, of the moves that change the same aspects
FEW_ROUNDS = 4  # many more may mean a circle that earns


class DiagramSpace(Algebra):
    """All states of a task, as a `bellman.Space`."""

    def __init__(
        self, task: Task, work: float, room: int = MOST_EDGES, backwards: bool = False
    ) -> None:
        self._task, sizes = task, np.diff(task.offsets).tolist()
        rules, events = task.action_rules, task.event_rules
        moves = simplified(unpack(rules, range(len(rules.result)), sizes), sizes)
        self._events = list(unpack(events, events.first_case[task.planned_events], sizes))
        self.moves = [*moves, *self._events]
        goals = [tests_of(task.goal_rule, c, sizes) for c in range(len(task.goal_rule.result))]
        arrange = partial(order_aspects, self.moves, sizes, task.start.tolist())
        self._stage = {aspect: i for i, aspect in enumerate(arrange(backwards=False))}
        order = arrange(backwards=True) if backwards else list(self._stage)
        super().__init__(sizes, goal_first(order, goals, sizes), work, room)
        moves.sort(key=self._depth)
        self._actions, self._retries = moves, retries(moves, sizes)
        self.has_chance = any(len(move.outcomes) > 1 for move in moves)
        self.goal = self._any(goals)
        self.eventful = self._any(move.tests for move in self._events)
        self.domain = self.constant(0.0)  # the states that get a value
        # If the diagrams get too large, these show where they grew and how often values rose.
        self.latest, self.progress = self.goal, 0

    def restrict(self, every_setting: bool) -> None:
        """Leave out states that no run reaches, with the true fixed aspects or with any."""
        task, sizes = self._task, np.diff(self._task.offsets).tolist()
        moves = list(self._actions)
        for rules in (task.event_rules, task.clock_rules):
            moves += unpack(rules, range(len(rules.result)), sizes)
        starts = [
            range(size) if every_setting and fixed else [value]
            for size, fixed, value in zip(sizes, task.fixed, task.start.tolist(), strict=True)
        ]
        for aspect, value, tests in implications(moves, sizes, starts):
            holds = self.complement(self.where({aspect: frozenset([value])}))
            if tests is not None:
                holds = self.maximum(holds, self.where(tests))
            self.domain = self.add(self.domain, holds)
        self.goal = self.add(self.goal, self.domain)
        self.eventful = self.add(self.eventful, self.domain)

    def reader(self, f: Diagram) -> Values:
        return partial(look_up, self.edges(f), 0, -np.inf)

    def lowest(self, f: Diagram) -> float:
        return f.lowest if f.highest > -np.inf else np.inf

    def exceeds(self, f: Diagram, g: Diagram) -> bool:
        return self.maximum(g, f) is not g

    def improve(self, values: Diagram, active: Diagram) -> Diagram:
        moves, active = [*self._retries, *self._actions], self.add(active, self.domain)
        backups = [(m, partial(self._returns, m, self._guard(m, active))) for m in moves]

        calls = count(1)

        def check(before: Diagram, after: Diagram) -> None:
            """Ever more rarely, and ever more widely."""
            if after is not before and (call := next(calls)).bit_count() == 1:
                state = self.best_state(self.add(before, after, share=-1.0), self._task.start)
                most = 100 * call
                refuse_circle(self._task, state, self.reader(after), self.reader(active), most)

        return self._fixed_point(values, backups, check)

    def reach(
        self, seeds: Diagram, active: Diagram, within: Diagram | None = None, reward: float = 0.0
    ) -> Diagram:
        """With a `reward` for each action, it gives the return of the luckiest way there."""
        if not self.exceeds(active := self.add(active, self.domain), seeds):
            return seeds
        backups = []
        for move in self._actions:
            guard = self._guard(replace(move, reward=reward), active)
            if within is not None and len(move.outcomes) > 1:
                for _, changes in move.outcomes:
                    guard = self.add(within, guard, changes)
            for _, changes in move.outcomes:
                backups.append((move, partial(self.add, g=guard, changes=changes)))
        return self._fixed_point(seeds, backups)

    def after_event(self, values: Diagram) -> Diagram:
        """It adds up how far each event falls short of the best, and divides by their number."""
        never = self.constant(-np.inf)
        fits = [self.where(event.tests) for event in self._events]
        afters = [self._returns(e, f, values) for e, f in zip(self._events, fits, strict=True)]
        best, total = reduce(self.maximum, afters, never), self.constant(0.0)
        by_number = [self.eventful]  # [k]: the states in which k of the events so far fit
        for fitting, after in zip(fits, afters, strict=True):
            others = self.complement(fitting)
            total = self.add(total, self.maximum(others, self.add(best, after, share=-1.0)))
            by_number = [
                self.maximum(self.add(same, others), self.add(fewer, fitting))
                for same, fewer in zip([*by_number, never], [never, *by_number], strict=True)
            ]
            if by_number[1:] and by_number[-1].highest == -np.inf:
                by_number.pop()
        means = (
            self.add(total, self.add(best, states), share=1 / k)
            for k, states in enumerate(by_number[1:], start=1)
        )
        return reduce(self.maximum, means, never)

    def _any(self, conditions: Iterable[Tests]) -> Diagram:
        return reduce(self.maximum, map(self.where, conditions), self.constant(-np.inf))

    def _depth(self, move: Move) -> int:
        return max((self._stage[aspect] for aspect in move.writes), default=0)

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
        check: Callable[[Diagram, Diagram], None] = lambda before, after: None,
    ) -> Diagram:
        """Raise the values by one backup at a time, until none raises them.

        A sweep from the last step to the first plans all doing, and one back plans all undoing.
        So the diagrams on the way hold whole plans, and are not much larger than the result.
        """
        groups = defaultdict(list)
        for i, (move, _) in enumerate(backups):
            groups[self._depth(move), tuple(sorted(move.writes))].append(i)
        keys, tried = sorted(groups), [-1] * len(backups)  # the progress at each one's last try
        while min(tried, default=self.progress) < self.progress:
            before = values
            keys.reverse()
            for group in map(groups.__getitem__, keys):
                for rounds in range(1, ROUNDS + 1):
                    # Retries rest in later rounds, as the search for circles knows single actions.
                    due = [i for i in group if rounds <= FEW_ROUNDS or not backups[i][0].passes]
                    if not (due := [i for i in due if tried[i] < self.progress]):
                        break
                    earlier = values
                    group.reverse()
                    for i in due:
                        tried[i] = self.progress
                        self.latest = self.maximum(values, backups[i][1](values))
                        self.progress += self.latest is not values
                        values = self.latest
                    if rounds == 4 * FEW_ROUNDS:
                        check(earlier, values)
            check(before, values)
        return values
