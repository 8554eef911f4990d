"""How her actions are related through the aspects that they read and change."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tomcom_ros.core.records import HUMAN
from tomcom_tasks.model.arrays import Bools
from tomcom_tasks.model.task import Task


class Relations(NamedTuple):
    """[action, other action]."""

    alike: Bools  # they change the same aspects, as the variants of one step do
    interferes: Bools  # the other changes something that the first reads


@lru_cache(maxsize=16)
def relations(task: Task) -> Relations:
    reads, writes = np.zeros((2, len(task.actions_of(HUMAN)), len(task.aspects)), np.float32)
    for action in task.actions_of(HUMAN):
        read, written = task.reads_and_writes(action)
        reads[action, list(read)] = writes[action, list(written)] = 1
    kinds = np.unique(writes, axis=0, return_inverse=True)[1].ravel()
    return Relations(kinds[:, None] == kinds, reads @ writes.T > 0)
