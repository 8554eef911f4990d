"""Which filter runs on a task."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tomcom_inference.filters import FILTERS, FilterMaker
from tomcom_inference.filters.chance.bayesian import BayesianBank
from tomcom_inference.filters.chance.memory import MemoryBank
from tomcom_inference.filters.guarded import GuardedFilter
from tomcom_inference.filters.interface import BeliefFilter
from tomcom_ros.core.errors import InputError
from tomcom_ros.plugins.registry import find_plugin
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.task import Task

# By `Task.filter_set`, then by the parameter `filter`. Every set has the default, "bank".
FILTER_SETS: dict[str, Mapping[str, Callable[[Any, States], BeliefFilter]]] = {
    "rules": FILTERS,
    "pomdp": {"bank": lambda model, _: BayesianBank(model, model.task)},
    "sequence": {"bank": lambda model, start: MemoryBank(model, model.task, start)},
}


def find_filter(task: Task, name: str) -> FilterMaker:
    """Raises `InputError` for an unknown name, or a built-in filter that cannot follow the task."""
    make = find_plugin("filter", name, FILTERS)
    if name.lower() not in FILTERS:
        return partial(GuardedFilter, name, make)
    if own := FILTER_SETS[task.filter_set].get(name.lower()):
        return own
    raise InputError(f"The {name} filter cannot follow the task {task.name}. Set filter to bank.")
