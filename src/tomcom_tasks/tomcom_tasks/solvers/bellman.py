"""What the optimal values are, with chance, events and dead ends, whatever holds them."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from math import prod
from typing import Protocol, TypeVar

from tomcom_tasks.model.task import Task

# The least that a state costs from which the goal cannot be reached, in wasted turns.
DEAD_END = 1000
# Plans look as many events ahead as `events.limit` allows, but within these bounds.
FEWEST_EVENTS, MOST_EVENTS, MOST_VALUES = 20, 1000, 4_000_000

F = TypeVar("F")


class Space(Protocol[F]):
    """Functions F of the state. A set of states is 0 inside and -inf outside."""

    goal: F
    eventful: F  # the states in which a planned event fits
    has_chance: bool

    def constant(self, value: float) -> F: ...

    def add(self, f: F, g: F) -> F: ...

    def maximum(self, f: F, g: F) -> F: ...

    def support(self, f: F) -> F:
        """The states where f is finite."""

    def complement(self, f: F) -> F:
        """The states where f is -inf."""

    def lowest(self, f: F) -> float:
        """The least finite value, or inf."""

    def exceeds(self, f: F, g: F) -> bool:
        """Whether f is somewhere above g, by more than a rounding error."""

    def improve(self, values: F, active: F) -> F:
        """Value iteration from below in the active states, until no action raises a value."""

    def reach(self, seeds: F, active: F, within: F | None = None) -> F:
        """The states that may lead to the seeds, by actions that surely stay `within`."""

    def after_event(self, values: F) -> F:
        """The mean value after one of the planned events that fit, or -inf if none does."""


def event_horizon(task: Task) -> int:
    """The most events that a plan foresees."""
    if not len(task.planned_events):
        return 0
    states = prod(len(aspect.values) for aspect in task.aspects)
    return min(task.event_limit, max(MOST_VALUES // states, FEWEST_EVENTS), MOST_EVENTS)


def optimal_values(
    space: Space[F],
    task: Task,
    optional: Callable[[F], AbstractContextManager[object]] = nullcontext,
) -> tuple[list[F], float]:
    """The values with 0, 1, ... events left until more change nothing, and a dead end's value.

    A state that is -inf is a dead end. Risks of dead ends are weighed inside `optional`, which gets
    the values without risks and may give up. Then only the goal's certain states are no dead ends.
    """
    risky = False

    def sure(ends: F, active: F) -> F:
        nonlocal risky
        values, some_risk = _sure_values(space, ends, active, task.turn_cost)
        risky |= some_risk
        return values

    def weighed(ends: F, active: F) -> F:
        alive = space.reach(space.support(ends), active)
        values = space.maximum(ends, space.constant(dead_end))
        return space.improve(values, space.add(active, alive))

    layers = _by_events(space, event_horizon(task), sure)
    dead_end = min(-DEAD_END * task.turn_cost, 2 * min(map(space.lowest, layers)))
    if risky or any(space.exceeds(space.eventful, space.support(each)) for each in layers[1:]):
        with optional(layers[-1]):
            layers = _by_events(space, event_horizon(task), weighed)
    return layers, dead_end


def _by_events(space: Space[F], horizon: int, solve: Callable[[F, F], F]) -> list[F]:
    """A state in which an event fits has the values of one event less, even at the goal."""
    layers = [solve(space.goal, space.complement(space.goal))]
    while len(layers) <= horizon:
        finished = space.add(space.goal, space.complement(space.eventful))
        ends = space.maximum(finished, space.after_event(layers[-1]))
        layers.append(solve(ends, space.complement(space.maximum(finished, space.eventful))))
        if not (space.exceeds(layers[-1], layers[-2]) or space.exceeds(layers[-2], layers[-1])):
            break
    return layers


def _sure_values(space: Space[F], ends: F, active: F, turn_cost: float) -> tuple[F, bool]:
    """The values of plans that surely end, and whether another state may end by luck."""
    values = space.improve(ends, active)
    if not space.has_chance:
        return values, False
    valued = space.support(values)
    safe = possible = space.reach(valued, active)
    if not space.exceeds(possible, valued):
        return values, False
    while space.exceeds(safe, smaller := space.reach(valued, space.add(active, safe), safe)):
        safe = smaller
    if space.exceeds(safe, valued):
        # No plan of bounded length surely ends there, so iteration needs a finite value to start
        # from. It is low enough if no state keeps it.
        start, floor = values, min(-DEAD_END * turn_cost, 2 * space.lowest(values))
        while start is values or space.lowest(values) < 0.999 * floor:
            floor *= 1 if start is values else 100
            lifted = space.maximum(start, space.add(safe, space.constant(floor)))
            values = space.improve(lifted, active)
    return values, space.exceeds(possible, safe)
