"""A user's filter behind a guard. Where it fails, the posterior says so."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from tomcom_inference.filters import FilterMaker
from tomcom_inference.filters.checks import checked, uninformed
from tomcom_inference.filters.interface import Observation, Posterior
from tomcom_inference.human.model import HumanModel
from tomcom_ros.plugins.guard import Guard
from tomcom_tasks.model.arrays import States


class GuardedFilter:
    """After a hang or an exit, a new filter is given all observations but those that ended one."""

    def __init__(self, name: str, make: FilterMaker, model: HumanModel, start: States) -> None:
        self._task = model.task
        # Solved and compiled here, so that the filter's time limit need not allow for it.
        model.chances(model.terms(start[None]), start)
        self._past: list[Observation] = []
        begin = partial(_start, make, model, start, self._past)
        seconds = model.parameters.plugin_seconds
        self._guard = Guard(f"The filter '{name}'", self._task.text, begin, seconds)

    def update(self, seen: Observation) -> Posterior:
        losses = self._guard.losses
        posterior = self._guard.call(seen, counts=not seen.glance)
        if self._guard.losses == losses:
            self._past.append(seen)
        return posterior or uninformed(self._task, seen.after, self._guard.failure)


def _start(
    make: FilterMaker, model: HumanModel, start: States, past: list[Observation]
) -> Callable[[Observation], Posterior]:
    own = make(model, start)
    for seen in past:
        with suppress(Exception, SystemExit):  # as it did the first time
            own.update(seen)
    return lambda seen: checked(own.update(seen), model.task)
