"""A plug-in's task family, guarded. If its values fail, the general solver takes over."""

from functools import partial

import numpy as np

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.document import MistakeError
from tomcom_ros.plugins.guard import Guard
from tomcom_ros.plugins.registry import ContractError, loading
from tomcom_tasks.families import Expand
from tomcom_tasks.format.form import Data
from tomcom_tasks.model.arrays import Floats, States
from tomcom_tasks.model.task import Solver, Task, Values
from tomcom_tasks.solvers import general as solver
from tomcom_tasks.solvers.bellman import DEAD_END


def expand_guarded(name: str, expand: Expand, keys: Data) -> tuple[Data, Solver]:
    title = f"The family '{name}'"
    with loading(title):
        match expand(keys):
            case (dict() as body, solve) if callable(solve):
                guarded = partial(_GuardedValues, title, solve)
                return body, solve if solve is solver.solve else guarded
        raise ContractError("something other than a task file's keys and a solver")


class _GuardedValues:
    """If the task is too large for the general solver, a failure leaves it without values."""

    def __init__(self, title: str, solve: Solver, task: Task) -> None:
        with loading(title):
            own = solve(task)
        self._task = task
        seconds = task.parameters.plugin_seconds
        self._guard = Guard(title, task.text, lambda: partial(_checked, own), seconds)
        self._fallback: Values | None = None
        self._dead_end = -DEAD_END * task.turn_cost
        self._dead_end = min(self._dead_end, 2 * float(self(task.start[None])[0]))
        if task.health.values_lost:
            raise InputError(self._guard.failure)

    def __call__(self, states: States) -> Floats:
        if self._fallback is None:
            if (values := self._guard.call(states)) is not None:
                return np.where(np.isneginf(values), self._dead_end, values)
            self._fallback = self._general_values()
        return self._fallback(states)

    def _general_values(self) -> Values:
        health, failure = self._task.health, self._guard.failure
        try:
            values = solver.solve(self._task)
        except MistakeError:
            health.values_lost = True
            health.failure = f"{failure} Hints, the robot's moves and the count of errors stop."
            return lambda states: np.zeros(len(states))
        health.failure = f"{failure} tomcom's own solver has taken over."
        return values


def _checked(own: Values, states: States) -> Floats:
    values = np.asarray(own(states))
    if values.shape != (len(states),) or values.dtype.kind not in "iuf":
        raise ContractError("something other than one number for each state")
    if not (values < np.inf).all():
        raise ContractError("NaN or plus infinity as a state's value")
    return values.astype(np.float64)
