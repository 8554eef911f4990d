"""Which of her beliefs the outcome of a press can refute, as when a search finds nothing."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from tomcom_tasks.model.arrays import Bools, Ints, States
from tomcom_tasks.model.gambles import expected_outcomes, gambles, shown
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


@lru_cache(maxsize=4096)
def can_refute(task: Task, action: int) -> bool:
    """False if all its outcomes do the same to the known aspects, whatever she believes."""
    rules, known = task.action_rules, task.known.tolist()
    if not len(tried(task, action)):
        return False
    first, last = rules.first_outcome[rules.first_case[action : action + 2]]
    targets, sources = rules.effect_target, rules.effect_source
    looks = {
        frozenset(
            (targets.item(e), sources.item(e), rules.effect_table[e].tobytes())
            for e in range(begin, end)
            if known[targets.item(e)]
        )
        for begin, end in pairwise(rules.first_effect[first : last + 1].tolist())
    }
    reveals = any(not known[source] for look in looks for _, source, _ in look)
    return bool(len(looks) > 1 or reveals or gambles(task)[action])


def refuted(task: Task, action: int, before: States, after: States, beliefs: States) -> Bools:
    """[belief]: whether its values of the `tried` aspects rule out the outcome that she saw.

    An outcome that she held to be unlikely refutes nothing.
    """
    aspects = tried(task, action)
    states = before[None].repeat(1 + len(beliefs), axis=0)
    states[1:, aspects] = beliefs[:, aspects]
    rows, _, outcomes, offered = expected_outcomes(task, states, action, after)
    seen = task.known & (outcomes[0] == after)  # an event may have overwritten the rest
    offered[rows[(outcomes == after)[:, seen].all(axis=1)]] = False
    return offered[1:]


def refuted_values(task: Task, action: int, before: States, after: States, aspect: int) -> Bools:
    """[value]: `refuted`, if she believes this value and has all else right."""
    beliefs = before[None].repeat(len(task.aspects[aspect].values), axis=0)
    beliefs[:, aspect] = np.arange(len(beliefs))
    return refuted(task, action, before, after, beliefs)
