"""Which false rule is behind a fault that she has made and does not know of."""

from functools import lru_cache

import numpy as np

from tomcom_ros.core.records import HUMAN
from tomcom_tasks.model.arrays import Bools, Ints
from tomcom_tasks.model.task import Task


def root_causes(task: Task, aspects: Ints, wrong: Bools) -> Ints:
    """[i]: what to blame for `aspects[i]`, if she has the aspects `wrong[i]` wrong."""
    rules = decided_by(task)[aspects] & wrong
    return np.where(rules.any(axis=1), rules.argmax(axis=1), aspects)


@lru_cache(maxsize=16)
def decided_by(task: Task) -> Bools:
    """[aspect, fixed aspect]: her press sets the first by the second, and a hint tells both."""
    told, decided = np.zeros((2, len(task.aspects), len(task.aspects)), np.bool_)
    for hint in task.hints:
        told[np.ix_(hint.aspects, hint.aspects)] = True
    for action in task.actions_of(HUMAN):
        reads, writes = task.reads_and_writes(action)
        decided[np.ix_(list(writes), list(reads))] = True
    return np.asarray(told & decided & task.fixed)
