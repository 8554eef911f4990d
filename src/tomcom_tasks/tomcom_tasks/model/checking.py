"""What it costs her to go and find something out, and what she stands to lose if she does not.

`variants` are the true state, and then states that she cannot rule out.
"""

from functools import lru_cache
from itertools import permutations

import numpy as np

from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_tasks.model.arrays import TIE, Bools, Floats, States
from tomcom_tasks.model.rules import fitting, tested
from tomcom_tasks.model.task import Task

MOST_PRESSES = 5000  # that the search for a way tries, before it gives up
HORIZON = 60  # steps for which a wrong guess is followed
MOST_GUESSES = 20_000  # steps on a guess that are remembered


@lru_cache(maxsize=16)
def region_aspects(task: Task) -> Bools:
    """[region, aspect]: whether it shows it."""
    shows = np.zeros((len(task.regions), len(task.aspects)), np.bool_)
    for row, region in zip(shows, task.regions, strict=True):
        row[region.aspects] = True
    return shows


@lru_cache(maxsize=16)
def coverable(task: Task) -> Bools:
    """[region]: whether it has a `when`."""
    rules = task.region_rules
    return np.array([len(tested(rules, r)) > 0 for r in range(len(task.regions))], np.bool_)


def uncovered(task: Task, states: States) -> Bools:
    """[state, aspect]: whether a sense shows it there, or a region that is covered elsewhere."""
    shown = (fitting(task.region_rules, states) & coverable(task)) @ region_aspects(task)
    for sense, readings in zip(task.senses, task.readings(states).T, strict=True):
        shown[:, list(sense.shown)] |= readings[:, None] > 0
    return np.asarray(shown)


def told_apart(task: Task, truths: States, others: States, *, looking: bool = True) -> Bools:
    """[i]: whether in `truths[i]` she can tell that it is not `others[i]`.

    Known aspects and senses tell her by themselves, and regions only if she is `looking`.
    """
    seen = task.known
    if looking:
        seen = seen | fitting(task.region_rules, truths) @ region_aspects(task)
    told = ((truths != others) & seen).any(axis=1)
    if task.senses:
        told |= (task.readings(truths) != task.readings(others)).any(axis=1)
    return np.asarray(told)


def way_costs(task: Task, variants: States) -> Floats:
    """[action of hers]: the least loss of a shortest way to finding out that begins with it.

    It is infinite if none does. A press whose reward depends on the variant is a gamble, and no
    part of a way.
    """
    count, width = variants.shape
    costs = np.full(len(task.actions_of(HUMAN)), np.inf)
    presses = np.array([a for a in task.actions_of(HUMAN) if a != task.wait], np.int64)

    def found_out(ends: States) -> Bools:
        told = told_apart(task, np.repeat(ends[:, 0], count, axis=0), ends.reshape(-1, width))
        return np.asarray(told.reshape(-1, count).any(axis=1))

    ends, firsts, spent = variants[None], None, np.zeros(1)  # [way]
    if found_out(ends)[0]:
        return costs
    passed, tries = {variants[0].tobytes()}, 0
    while (tries := tries + len(ends) * len(presses)) <= MOST_PRESSES:
        after, rewards, offered = (
            each.reshape(len(presses), len(ends), count, *each.shape[2:])
            for each in task.steps(ends.reshape(-1, width), presses)
        )
        truths = np.ascontiguousarray(ends[:, 0])
        losses = task.value(truths)[:, None] - task.q_values(truths)
        safe = offered.all(axis=2) & (np.ptp(rewards, axis=2) <= TIE) & ~task.done(truths)
        places, ways = np.nonzero(safe)
        ends = after[places, ways].astype(np.int16)
        spent = spent[ways] + losses[ways, presses[places]]
        firsts = presses[places] if firsts is None else firsts[ways]
        if len(ends) and (there := found_out(ends)).any():
            np.minimum.at(costs, firsts[there], spent[there])
            break
        cheapest: dict[tuple[bytes, int], int] = {}
        for way in np.argsort(spent, kind="stable").tolist():
            if (end := ends[way, 0].tobytes()) not in passed:
                cheapest.setdefault((end, firsts[way]), way)
        if not (kept := list(cheapest.values())):
            break
        passed.update(end for end, _ in cheapest)
        ends, firsts, spent = ends[kept], firsts[kept], spent[kept]
    return costs


def guessing_losses(task: Task, variants: States) -> Floats:
    """[true variant, guessed variant]: what she loses by acting on the guess until she finds out.

    No event happens meanwhile, and each press has its likeliest outcome.
    """
    task, count = _without_events(task), len(variants)
    lost, remembered = np.zeros((count, count)), _steps_on_guesses(task)
    pairs = {
        (t, g): variants[t].tobytes() + variants[g].tobytes()
        for t, g in permutations(range(count), 2)
    }
    # The ways from neighbouring states soon join, so most steps have been worked out before.
    for _ in range(HORIZON):
        steps = {pair: step for pair in pairs.values() if (step := remembered.get(pair))}
        if new := [pair for pair in pairs.values() if pair not in steps]:
            steps.update(zip(new, _step_on_guesses(task, new), strict=True))
            if len(remembered) > MOST_GUESSES:
                remembered.clear()
            remembered.update(steps)
        for place, pair in pairs.items():
            lost[place] += steps[pair][0]
        if not (pairs := {place: then for place, now in pairs.items() if (then := steps[now][1])}):
            break
    return lost


@lru_cache(maxsize=16)
def _steps_on_guesses(task: Task) -> dict[bytes, tuple[float, bytes]]:
    return {}


def _step_on_guesses(task: Task, pairs: list[bytes]) -> list[tuple[float, bytes]]:
    """For each true state and guess, packed: the next step's loss and pair; none if it ends."""
    count, hers = len(pairs), len(task.actions_of(HUMAN))
    unpacked = np.frombuffer(b"".join(pairs), np.int16).reshape(count, 2, -1)
    both = np.concatenate([unpacked[:, 0], unpacked[:, 1]])
    truths, guesses = both[:count], both[count:]
    offered = task.offered(truths).copy()
    if task.wait is not None:
        offered[:, task.wait] = False
    q, done = task.q_values(both), task.done(both)
    losses = task.value(truths)[:, None] - np.hstack([q[:count], task.q_values(truths, ROBOT)])
    # The robot sees everything, and goes first if it has an optimal move.
    robot = np.where(losses[:, hers:] <= TIE, np.inf, -np.inf)
    appeal = np.where(offered, np.hstack([q[count:], robot]), -np.inf)
    going = (appeal.max(axis=1) > -np.inf) & ~done[:count] & ~done[count:]
    going &= (truths != guesses).any(axis=1) & ~told_apart(task, truths, guesses)
    actions, places = np.unique(appeal.argmax(axis=1), return_inverse=True)
    after = task.steps(both, actions)[0].astype(np.int16, copy=False)
    return [
        (losses.item(i, actions[a]), after[a, i::count].tobytes()) if goes else (0.0, b"")
        for i, (a, goes) in enumerate(zip(places.tolist(), going.tolist(), strict=True))
    ]


@lru_cache(maxsize=16)
def _without_events(task: Task) -> Task:
    return task.after_events(task.event_limit)
