"""The solver's values in the form in which the human model uses them."""

from math import prod

import numpy as np

from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.pomdp.backups import Backups
from tomcom_tasks.pomdp.model import Pomdp
from tomcom_tasks.pomdp.solver import solve_pomdp
from tomcom_tasks.solvers.cache import cached

BATCH = 64


def action_vectors(pomdp: Pomdp, starts: Floats, rounds: int) -> Floats:
    """[state, action, plan]: each action followed by the solution. It is cached on disk."""
    shape = pomdp.rewards.T.shape

    def build() -> Floats:
        solution, backups = solve_pomdp(pomdp, rounds=rounds, starts=starts), Backups(pomdp)
        vectors, parts = np.ascontiguousarray(solution.vectors.T), []
        for first in range(0, len(solution.beliefs), BATCH):
            _, follow = backups.look_ahead(solution.beliefs[first : first + BATCH], vectors)
            plans = [backups.plans(a, follow[:, a], vectors) for a in range(shape[1])]
            parts.append(np.stack(plans, axis=1))
        table = np.concatenate(parts, axis=2)
        # A plan that is made anew at one belief may be far worse than the old one at others.
        table[:, solution.actions, np.arange(len(solution.actions))] = vectors
        return table.ravel()

    tables = (pomdp.transitions, pomdp.observations, pomdp.rewards, starts)
    key = f"{shape} {pomdp.discount} {rounds}".encode() + b"".join(t.tobytes() for t in tables)
    flat = cached("plans2", key, build)
    return np.asarray(flat.reshape(*shape, len(flat) // prod(shape)))
