"""A CSV of `time,actor,action`, as people and spreadsheets save it."""

from collections.abc import Iterator
from pathlib import Path

from tomcom_ros.conversion import NANOSECONDS
from tomcom_ros.errors import InputError
from tomcom_ros.records import Press, Step
from tomcom_ros.table import decimal_marks, number, read_table
from tomcom_tasks import Task, World

COLUMNS = ("time", "actor", "action")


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


def _seconds(text: str, marks: str) -> float:
    seconds = number(text, marks)
    if seconds is None or abs(seconds) > 4e9:
        raise InputError(f"'{text}' is no time. Write seconds, such as 12.5.")
    return seconds
