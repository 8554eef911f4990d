"""Which filter runs on a task."""

from functools import partial

from tomcom_inference.filters import FILTERS, FilterMaker
from tomcom_inference.filters.bayesian import BayesianBank
from tomcom_inference.filters.guarded import GuardedFilter
from tomcom_inference.filters.memory import MemoryBank
from tomcom_ros import plugins
from tomcom_ros.errors import InputError
from tomcom_tasks.chance import ChanceTask
from tomcom_tasks.families.sequence_task import SequenceTask
from tomcom_tasks.pomdp.task import PomdpTask
from tomcom_tasks.task import Task


def find_filter(task: Task, name: str) -> FilterMaker:
    """The built-in filters follow the rules alone, so a task with chance has a bank of its own."""
    make = plugins.find("filter", name, FILTERS)
    if name.lower() not in FILTERS:
        return partial(GuardedFilter, name, make)
    if not isinstance(task, ChanceTask):
        return make
    if name == "bank" and isinstance(task, PomdpTask):
        return lambda model, _: BayesianBank(model, task)
    if name == "bank" and isinstance(task, SequenceTask):
        return lambda model, start: MemoryBank(model, task, start)
    raise InputError(f"The {name} filter cannot follow the task {task.name}. Set filter to bank.")
