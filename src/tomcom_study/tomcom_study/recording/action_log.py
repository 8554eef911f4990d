"""A CSV of `time,actor,action`, as people and spreadsheets save it."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import ceil
from pathlib import Path

import numpy as np

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Press, Step
from tomcom_ros.files.table import decimal_marks, number, read_table
from tomcom_tasks import Task, World

COLUMNS = ("time", "actor", "action")
# The usual time from one press to the next is within these, if the times are seconds.
FASTEST_SECONDS, SLOWEST_IDLE_TICKS = 0.001, 30


def read_action_log(path: Path, task: Task, seed: int) -> Iterator[Step]:
    """The steps that the rows lead to, stamped from the first row on."""
    world = World(task, seed)
    spellings = {action.name.casefold(): action.name for action in task.actions}
    spellings |= {action.name: action.name for action in task.actions}
    marks = decimal_marks(time for _, (time, *_) in read_table(path, COLUMNS)) or ",."
    first = last = 0.0
    for line, (time, actor, action) in read_table(path, COLUMNS):
        try:
            seconds = _seconds(time, marks)
            if not world.step:
                first = last = seconds
            if seconds < last:
                raise InputError(f"The time goes back from {last:g}. Sort the rows by time.")
            last = seconds
            press = Press(
                stamp=round((seconds - first) * NANOSECONDS),
                actor=actor.lower(),
                action=spellings.get(action) or spellings.get(action.casefold(), action),
            )
            yield world.press(press)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not world.step:
        raise InputError(f"{path}, line 2: there is no action. Add a row such as 1.5,human,left.")


def check_unit(path: Path, steps: Iterable[Step], idle_seconds: float) -> None:
    """Refuse times in another unit. Pauses that are a thousand times too long would draw hints."""
    gaps = array("d", (b.stamp - a.stamp for a, b in pairwise(steps) if b.stamp > a.stamp))
    if len(gaps) < 2:
        return
    usual = float(np.quantile(gaps, 0.5, method="lower")) / NANOSECONDS
    slowest = SLOWEST_IDLE_TICKS * max(idle_seconds, Parameters().idle_seconds)
    if not FASTEST_SECONDS <= usual <= slowest:
        cure = "Write seconds, and not days."
        if usual > slowest:
            cure = (
                "If the times are milliseconds, divide them by 1000. If the task is that slow, "
                f"add --set idle_seconds={ceil(usual / SLOWEST_IDLE_TICKS)}."
            )
        raise InputError(f"{path}: its presses would usually be {usual:g} seconds apart. {cure}")


def _seconds(text: str, marks: str) -> float:
    seconds = number(text, marks)
    if seconds is None or abs(seconds) > 4e9:
        cure = "" if seconds is None else " Divide milliseconds by 1000."
        raise InputError(f"'{text}' is no time. Write seconds, such as 12.5.{cure}")
    return seconds
