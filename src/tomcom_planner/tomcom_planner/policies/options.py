"""The planner's options: the hints that matter now, and the lasting beliefs that they can mend."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tomcom_inference import Situation
from tomcom_tasks.model.arrays import Bools, Ints
from tomcom_tasks.model.task import HintDefinition, Task

SMALL_CELLS = 100_000  # hints times aspects, up to which many sets of options are worth keeping


@dataclass(frozen=True)
class Options:
    """Option 0 is silence, and option m is `hints[m - 1]`."""

    hints: tuple[HintDefinition, ...]
    numbers: Ints  # of `hints` in the task
    about: Bools  # [option, aspect]
    telling: Ints  # [option]; hints about the same aspects share one
    tells: Bools  # [telling, aspect]
    # A false belief about a fixed aspect lasts, so it will cost something beyond the horizon.
    debts: Bools  # [debt, aspect]: fixed aspects that no hint tells apart
    mends: Bools  # [telling, debt]


def options(situation: Situation) -> Options:
    task = situation.task
    small = len(task.hints) * len(task.aspects) <= SMALL_CELLS
    return (_recent if small else _latest)(task, situation.matters.tobytes())


def _options(task: Task, relevance: bytes) -> Options:
    matters = np.frombuffer(relevance, np.bool_)
    numbers = [i for i, hint in enumerate(task.hints) if matters[hint.aspects].any()]
    about = np.zeros((1 + len(numbers), len(task.aspects)), np.bool_)
    for m, i in enumerate(numbers, start=1):
        about[m, task.hints[i].aspects] = True
    tells, telling = _distinct_rows(about)
    lasting = np.flatnonzero(tells.any(axis=0) & task.fixed)
    mended_by, debt = _distinct_rows(tells[:, lasting].T)
    debts = np.zeros((len(mended_by), len(task.aspects)), np.bool_)
    debts[debt, lasting] = True
    return Options(
        hints=tuple(task.hints[i] for i in numbers),
        numbers=np.array(numbers, np.int64),
        about=about,
        telling=telling,
        tells=tells,
        debts=debts,
        mends=np.ascontiguousarray(mended_by.T),
    )


_recent, _latest = lru_cache(maxsize=256)(_options), lru_cache(maxsize=1)(_options)


def _distinct_rows(rows: Bools) -> tuple[Bools, Ints]:
    """As `np.unique` along the first axis with its inverse, but quick on wide rows."""
    keys = np.array([row.tobytes() for row in rows], object)
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.ascontiguousarray(rows[firsts]), inverse.astype(np.int64)
