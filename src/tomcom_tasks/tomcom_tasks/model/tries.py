"""Which of her beliefs the outcome of a press can refute, as when a search finds nothing."""

from functools import lru_cache

import numpy as np

from tomcom_tasks.model.arrays import Bools, Ints, States
from tomcom_tasks.model.gambles import expected_outcomes, shown
from tomcom_tasks.model.rules import effects, tested
from tomcom_tasks.model.task import Task


@lru_cache(maxsize=4096)
def tried(task: Task, action: int) -> Ints:
    """The hidden aspects that the action does not change, but on which a known outcome depends.

    A changing aspect that a region or a sense shows is left out: she learns it by perception.
    """
    rules = task.action_rules
    targets, sources = effects(rules, action, action + 1)
    if not task.known[targets].any():
        return np.empty(0, np.int64)
    unseen = np.zeros(len(task.aspects), np.bool_)
    unseen[[*rules.effect_target, *task.set_by_world]] = True
    unseen &= ~shown(task)
    read = np.union1d(tested(rules, action), sources[task.known[targets]])
    kept = np.setdiff1d(read, targets).astype(np.int64)
    return np.asarray(kept[((task.fixed | unseen) & ~task.known)[kept]])


def refuted(task: Task, action: int, before: States, after: States, beliefs: States) -> Bools:
    """[belief]: whether its values of the `tried` aspects rule out the outcome that she saw.

    An outcome that she held to be unlikely refutes nothing.
    """
    aspects = tried(task, action)
    states = np.tile(before, (1 + len(beliefs), 1))
    states[1:, aspects] = beliefs[:, aspects]
    rows, _, outcomes, offered = expected_outcomes(task, states, action, after)
    seen = task.known & (outcomes[0] == after)  # an event may have overwritten the rest
    offered[rows[(outcomes == after)[:, seen].all(axis=1)]] = False
    return offered[1:]


def refuted_values(task: Task, action: int, before: States, after: States, aspect: int) -> Bools:
    """[value]: `refuted`, if she believes this value and has all else right."""
    beliefs = np.tile(before, (len(task.aspects[aspect].values), 1))
    beliefs[:, aspect] = np.arange(len(beliefs))
    return refuted(task, action, before, after, beliefs)
