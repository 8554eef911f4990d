"""Which table a run uses: that of the parameter learned_table, or one that comes with tomcom."""

from functools import lru_cache
from pathlib import Path

from tomcom_planner.policies.learning.features import FEATURES
from tomcom_planner.policies.learning.learner import Table
from tomcom_planner.policies.learning.table_file import parse_table
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.files.text import read_text
from tomcom_tasks.model.task import Task

LEARNED = "learned"
_BUNDLED = Path(__file__).with_name("bundled")
_SOURCE = "The file of learned_table"
_CURE = (
    "Run `tomcom train --task TASK --out learned.yaml` with this task's name or file, "
    "and add `--set learned_table=learned.yaml`."
)


def new_table(task: Task, hint_cost: float) -> Table:
    if not task.hints:
        raise InputError(f"{task.name} has no hints, so there is nothing to learn. Declare some.")
    return Table(task.name, tuple(FEATURES), hint_cost, tuple(hint.name for hint in task.hints))


def table_for(task: Task, parameters: Parameters) -> Table:
    """A copy of the run's table. Raises `InputError` if it was learnt for another task."""
    table = _parsed(parameters.learned_table or _bundled(task))
    if table.task != task.name:
        raise InputError(f"{_SOURCE} was learnt for {table.task}, not for {task.name}. {_CURE}")
    if name := _mismatched_hint(table, task):
        raise InputError(
            f"{_SOURCE} was learnt for another version of {task.name}: only one of the two has "
            f"the hint '{name}'. {_CURE}"
        )
    return table.copy()


def with_table(task: Task, parameters: Parameters) -> Parameters:
    """With the bundled table in learned_table, so that a recording replays after it changes."""
    if parameters.policy != LEARNED or parameters.learned_table:
        return parameters
    return parameters.changed({"learned_table": _bundled(task)})


@lru_cache(maxsize=8)
def _bundled(task: Task) -> str:
    for text in map(read_text, sorted(_BUNDLED.glob("*.yaml"))):
        if _parsed(text).task == task.name and not _mismatched_hint(_parsed(text), task):
            return text
    raise InputError(f"The policy '{LEARNED}' has no table for {task.name}. {_CURE}")


def _mismatched_hint(table: Table, task: Task) -> str:
    return min({hint.name for hint in task.hints} ^ set(table.hints), default="")


@lru_cache(maxsize=8)
def _parsed(text: str) -> Table:
    return parse_table(text, _SOURCE, FEATURES)
