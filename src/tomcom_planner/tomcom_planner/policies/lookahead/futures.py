"""What her next action may lead to, in truth and in her mind."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tomcom_ros.core.records import HUMAN
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States
from tomcom_tasks.model.gambles import assumed, consequences, gambles
from tomcom_tasks.model.task import Task


class Branches(NamedTuple):
    """[branch]: one true outcome of one action. The robot is held still."""

    actions: Ints  # its place among those that were given
    chances: Floats  # of the outcome, given the action; 0 for a gamble's that ends the task
    after: States  # [branch, state]: the true state, and then each believed one
    possible: Bools  # [branch, state]: whether the action was offered in it


@lru_cache(maxsize=16)
def _her_gambles(task: Task) -> list[int]:
    return np.flatnonzero(gambles(task)[: len(task.actions_of(HUMAN))]).tolist()


def branches(task: Task, states: States, actions: Ints) -> Branches:
    """State 0 is the truth. She takes an outcome that she cannot see to be the likeliest."""
    after, _, possible = task.steps(states, actions)
    if not (_her_gambles(task) and (unsure := gambles(task)[actions]).any()):
        return Branches(np.arange(len(actions)), np.ones(len(actions)), after, possible)
    sure = np.flatnonzero(~unsure)
    parts = [Branches(sure, np.ones(len(sure)), after[sure], possible[sure])]
    for a in np.flatnonzero(unsure).tolist():
        _, chances, truths, _ = consequences(task, states[:1], int(actions[a]))
        after = np.array([assumed(task, states, int(actions[a]), truth)[0] for truth in truths])
        after[:, 0], places = truths, np.full(len(truths), a)
        parts.append(Branches(places, chances * ~task.done(truths), after, possible[places]))
    return Branches(*map(np.concatenate, zip(*parts, strict=True)))


def offers_and_ends(task: Task, truths: States) -> tuple[Bools, Floats]:
    """[action of hers, state]: whether it is offered, and the chance that it ends the task."""
    actions = np.arange(len(task.actions_of(HUMAN)))
    after, _, offered = task.steps(truths, actions)
    ends = task.done(after.reshape(-1, truths.shape[1])).reshape(offered.shape).astype(np.float64)
    for action in (each for each in _her_gambles(task) if offered[each].any()):
        rows, chances, reached, _ = consequences(task, truths, action)
        ends[action] = np.bincount(rows, chances * task.done(reached))
    return offered, ends
