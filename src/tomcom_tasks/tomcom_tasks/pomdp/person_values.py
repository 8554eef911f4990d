"""Her action values from the solver, which sees further than a search of two actions."""

from functools import lru_cache
from math import prod

import numpy as np

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import ROBOT
from tomcom_tasks.model.arrays import Floats, States
from tomcom_tasks.model.task import Task, Values
from tomcom_tasks.pomdp.model import MAX_ENTRIES, Pomdp
from tomcom_tasks.pomdp.solver import action_vectors

MAX_STATES = 1000
DISCOUNT = 0.99  # tasks have none, but the solver needs one
ROUNDS = 30
STARTS = 200
CERTAIN = 0.3  # chance that a start belief is certain of an aspect, rightly or wrongly
FLOOR = 0.02  # spread over an aspect's possible values, so that plans cover each of them
_CURE = "Set person_values to search."


@lru_cache(maxsize=4)
def solved_values(task: Task) -> Values:
    """Gives [state, action, plan]. An action's value is that of its best plan under her belief."""
    return task.plan_values() or _of_rules(task)


def _of_rules(task: Task) -> Values:
    """Tabulate a small task as the POMDP that she faces, and solve that."""
    sizes = np.diff(task.offsets).tolist()
    if task.actions_of(ROBOT) or task.event_limit:
        raise InputError(f"{task.name}: the solver foresees no robot and no events. {_CURE}")
    if prod(sizes) > MAX_STATES:
        raise InputError(f"{task.name}: the solver takes at most {MAX_STATES:,} states. {_CURE}")
    states = np.array(list(np.ndindex(*sizes)), np.int16)
    strides = prod(sizes) // np.cumprod(sizes)
    actions, done = np.arange(len(task.actions)), task.done(states)
    _, rewards, _ = task.steps(states, actions)
    observations = _observations(task, states)
    if len(actions) * max(observations.size, len(states) ** 2) > MAX_ENTRIES:
        raise InputError(f"{task.name}: the solver cannot hold so many actions and senses. {_CURE}")
    transitions = np.zeros((len(actions), len(states), len(states)))
    for action, own in enumerate(transitions):
        rows, chances, after, _ = task.outcomes(states, action)
        np.add.at(own, (rows, np.where(done[rows], rows, after @ strides)), chances)
    starts = _starts(task, states)
    pomdp = Pomdp(
        transitions=transitions,
        observations=np.broadcast_to(observations, (len(actions), *observations.shape)),
        rewards=rewards * ~done,
        discount=DISCOUNT,
        start=starts.mean(axis=0),
    )
    table = action_vectors(pomdp, starts, ROUNDS)
    return lambda some: np.asarray(table[some @ strides])


def _observations(task: Task, states: States) -> Floats:
    """[state, observation]: she observes the known aspects, and what each sense reads."""
    _, known = np.unique(states * task.known, axis=0, return_inverse=True)
    chances = np.eye(known.max() + 1)[known.ravel()]
    for sense, readings in zip(task.senses, task.readings(states).T, strict=True):
        if chances.size * sense.readings > MAX_ENTRIES:
            raise InputError(f"{task.name}: the solver cannot hold so many senses. {_CURE}")
        wrong = (1 - sense.reliability) / (sense.readings - 1)
        own = np.where(np.eye(sense.readings)[readings], sense.reliability, wrong)
        chances = (chances[:, :, None] * own[:, None]).reshape(len(states), -1)
    return chances


def _starts(task: Task, states: States) -> Floats:
    """[belief, state]: beliefs with which she may begin."""
    random, beliefs = np.random.default_rng(0), np.ones((STARTS, len(states)))
    for j, aspect in enumerate(task.aspects):
        size = len(aspect.values)
        drawn = random.standard_gamma(aspect.concentration * aspect.prior, (STARTS, size))
        drawn += 1e-12 * aspect.prior
        drawn /= drawn.sum(axis=1, keepdims=True)
        certain = random.random(STARTS) < CERTAIN
        drawn[certain] = np.eye(size)[random.choice(size, certain.sum(), p=aspect.prior)]
        floor = FLOOR / size * (aspect.prior > 0)
        beliefs *= (drawn + floor)[:, states[:, j]]
    return np.asarray(beliefs / beliefs.sum(axis=1, keepdims=True))
