"""Which filter runs on a task."""

from functools import partial

from tomcom_inference.filters import FILTERS, FilterMaker
from tomcom_inference.filters.chance.bayesian import BayesianBank
from tomcom_inference.filters.chance.memory import MemoryBank
from tomcom_inference.filters.guarded import GuardedFilter
from tomcom_ros.core.errors import InputError
from tomcom_ros.plugins.registry import find_plugin
from tomcom_tasks.families.buttons.task import SequenceTask
from tomcom_tasks.model.chance import ChanceTask
from tomcom_tasks.model.task import Task
from tomcom_tasks.pomdp.task import PomdpTask


def find_filter(task: Task, name: str) -> FilterMaker:
    """The built-in filters follow the rules alone, so a task with chance has a bank of its own."""
    make = find_plugin("filter", name, FILTERS)
    if name.lower() not in FILTERS:
        return partial(GuardedFilter, name, make)
    if not isinstance(task, ChanceTask):
        return make
    if name == "bank" and isinstance(task, PomdpTask):
        return lambda model, _: BayesianBank(model, task)
    if name == "bank" and isinstance(task, SequenceTask):
        return lambda model, start: MemoryBank(model, task, start)
    raise InputError(f"The {name} filter cannot follow the task {task.name}. Set filter to bank.")
