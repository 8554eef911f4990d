"""A CSV of `time,actor,action` and perhaps `outcome`, as people and spreadsheets save it."""

from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from math import ceil, inf
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import WORLD, Press, Step
from tomcom_ros.files.table import decimal_marks, number, read_table
from tomcom_tasks import Task, World
from tomcom_tasks.model.schedule import Schedule

COLUMNS = ("time", "actor", "action")
# The usual time from one press to the next is within these, if the times are seconds.
FASTEST_SECONDS, SLOWEST_IDLE_TICKS = 0.001, 30
LATEST_FIRST_PRESS = 3600  # seconds; later times are of some other clock than the run's


class Row(NamedTuple):
    line: int
    seconds: float
    actor: str  # in lower case
    action: str
    outcome: str = ""


def read_rows(path: Path, *, outcomes: bool = False) -> Iterator[Row]:
    """At least one, in the order of their times. With `outcomes`, a column of that name counts."""
    marks = decimal_marks(time for _, (time, *_) in read_table(path, COLUMNS)) or ",."
    last = -inf
    for line, (time, actor, *rest) in read_table(path, COLUMNS, ["outcome"] * outcomes):
        with _at_line(path, line):
            if (seconds := _seconds(time, marks)) < last:
                raise InputError(f"The time goes back from {last:g}. Sort the rows by time.")
        last = seconds
        yield Row(line, seconds, actor.lower(), *rest)
    if last == -inf:
        raise InputError(f"{path}, line 2: there is no action. Add a row such as 1.5,human,left.")


def read_action_log(
    path: Path,
    task: Task,
    seed: int,
    *,
    clock: bool = True,
    reported: bool = False,
    outcomes: dict[int, str] | None = None,
) -> Iterator[Step]:
    """The steps that the rows lead to, stamped from the first row on.

    With `clock`, the task's events by the clock come between them, unless the log has rows for its
    own. Times then count from 0. With `reported`, no outcome that a lab decides may be left out.
    `outcomes` is given the name of each step's outcome.
    """
    world, first = World(task, seed), 0.0
    names = [(each.actor, each.name) for i, each in enumerate(task.actions) if i != task.wait]
    names += [(WORLD, each.name) for each in task.clock]
    spellings = {(actor, name.casefold()): name for actor, name in names}
    spellings |= {(actor, name): name for actor, name in names}
    timed = _is_timed(path, task, clock)
    schedule = Schedule(world, running=timed)
    for line, seconds, actor, action, outcome in read_rows(path, outcomes=bool(task.outcome_names)):
        with _at_line(path, line):
            if not world.step:
                first = _start_of_run(seconds) if timed else seconds
            spelt = spellings.get((actor, action)) or spellings.get((actor, action.casefold()))
            stamp = round((seconds - first) * NANOSECONDS)
            press = Press(stamp=stamp, actor=actor, action=spelt or action)
            yield from schedule.fire_until(stamp)
            if reported and not outcome and (attempt := world.attempt(press)):
                raise InputError(
                    f"The lab decides how '{press.action}' turns out. Write one of "
                    f"{', '.join(attempt.outcomes)} in a column 'outcome', "
                    "or draw it with --set outcomes=seed."
                )
            step = world.press(press, outcome=outcome)
        schedule.update(stamp)
        if world.outcome and outcomes is not None:
            outcomes[step.step] = world.outcome
        yield step


def time_origin(path: Path, task: Task, *, clock: bool) -> float:
    """The time in the log that `read_action_log` stamps with 0."""
    return 0.0 if _is_timed(path, task, clock) else next(read_rows(path)).seconds


def _is_timed(path: Path, task: Task, clock: bool) -> bool:
    return clock and bool(task.clock) and all(row.actor != WORLD for row in read_rows(path))


@contextmanager
def _at_line(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def _start_of_run(first_press: float) -> float:
    if not 0 <= first_press <= LATEST_FIRST_PRESS:
        raise InputError(
            f"The first press would come {first_press:g} seconds into the run, and the task has a "
            "clock. Count the times from the start of the run, or give each event a row with the "
            f"actor {WORLD}."
        )
    return 0.0


def check_unit(path: Path, steps: Iterable[Step], idle_seconds: float) -> None:
    """Refuse times in another unit. Pauses that are a thousand times too long would draw hints."""
    presses = (step for step in steps if step.actor != WORLD)
    gaps = array("d", (b.stamp - a.stamp for a, b in pairwise(presses) if b.stamp > a.stamp))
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
