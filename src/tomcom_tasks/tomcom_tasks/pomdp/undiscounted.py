"""Values without a discount. They exist for plans that reach an end, where nothing more is earned.

Arrays are as in `Pomdp`; a policy holds the chance of each action, by [action, state].
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy  # its parts load on first use, so tasks of other kinds start without them

from tomcom_tasks.model.arrays import Bools, Floats

MAX_STEPS = 1e9  # to an end by random actions; beyond that, rounding would spoil the values
PRECISION = 1e-9


class Totals(NamedTuple):
    """[state]: the ends, and the sum of all rewards until one."""

    ends: Bools
    random: Floats  # by random actions, which is a plan that needs no observation
    informed: Floats  # by the best actions, for someone who sees the state


def totals(transitions: Floats, rewards: Floats, names: Sequence[str]) -> Totals:
    """Raises `ValueError`, which names a state, unless they exist."""
    policy = np.full(rewards.shape, 1 / len(rewards))
    moves = transitions.mean(axis=0)
    going = _reaching(moves, np.asarray(rewards.any(axis=0)))
    for state in np.flatnonzero(~_reaching(moves, ~going))[:1]:
        raise ValueError(
            f"a discount of 1 needs an end, where no reward or cost can follow, "
            f"and none can be reached from the state '{names[state]}'."
        )
    steps = _summed(moves, np.ones(len(moves)), going)
    for state in np.flatnonzero(going & ~((steps > 0) & (steps < MAX_STEPS)))[:1]:
        raise ValueError(f"for a discount of 1, the end is too far from '{names[state]}'.")
    random = values = _summed(moves, rewards.mean(axis=0), going)
    while True:  # policy iteration
        q = rewards + transitions @ values
        better = q.max(axis=0) > values + PRECISION * abs(values).max()
        if not (better := better & (policy[q.argmax(axis=0), np.arange(len(values))] < 1)).any():
            return Totals(~going, random, values)
        policy[:, better] = np.eye(len(rewards))[:, q.argmax(axis=0)[better]]
        moves = np.einsum("as,ast->st", policy, transitions)
        # Only a gain changes the policy, so it stops ending only where a cycle earns reward.
        for state in np.flatnonzero(~_reaching(moves, ~going))[:1]:
            raise ValueError(
                f"with a discount of 1, reward can be earned for ever from '{names[state]}'."
            )
        values = _summed(moves, (policy * rewards).sum(axis=0), going)


def _reaching(moves: Floats, targets: Bools) -> Bools:
    """[state]: some way leads from there to a target."""
    if not targets.any():
        return targets
    backwards = scipy.sparse.csr_matrix(moves.T > 0)
    steps = scipy.sparse.csgraph.dijkstra(backwards, indices=np.flatnonzero(targets), min_only=True)
    return np.isfinite(steps)


def _summed(moves: Floats, rewards: Floats, going: Bools) -> Floats:
    """[state]: the expected sum of rewards before an end; NaN if rounding has hidden the end."""
    sums = np.zeros(len(moves))
    try:
        system = np.eye(int(going.sum())) - moves[np.ix_(going, going)]
        sums[going] = np.linalg.solve(system, rewards[going])
    except np.linalg.LinAlgError:
        sums[going] = np.nan
    return sums
