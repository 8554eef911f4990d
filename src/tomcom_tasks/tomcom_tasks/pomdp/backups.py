"""Bellman backups for a batch of beliefs at once.

A vector holds one plan's value in each state. A backup makes a longer plan from shorter ones, so
every vector is the value of a real plan, and none promises more than the optimum.
"""

from typing import Any

import numpy as np
import scipy  # its parts load on first use, so tasks of other kinds start without them

from tomcom_tasks.model.arrays import Floats, Ints
from tomcom_tasks.pomdp.model import Pomdp

SPARSE = 0.05  # with fewer entries than this share, sparse products are the faster ones
SMALL = 100  # unless there are fewer states than this
MAX_SWEEPS = 2000


def sparse_if_faster(matrix: Floats) -> Any:
    """The matrix in the form in which it multiplies fastest."""
    if matrix.shape[1] < SMALL or np.count_nonzero(matrix) > SPARSE * matrix.size:
        return matrix
    return scipy.sparse.csr_matrix(matrix)


class Backups:
    """Vectors are kept as columns: [state, vector]."""

    def __init__(self, pomdp: Pomdp) -> None:
        self.pomdp = pomdp
        self._forward = [
            sparse_if_faster(np.ascontiguousarray(each.T)) for each in pomdp.transitions
        ]
        self._backward = [sparse_if_faster(each) for each in pomdp.transitions]
        self._likelihoods = np.ascontiguousarray(pomdp.observations.transpose(0, 2, 1))
        self._possible = [np.nonzero(each) for each in pomdp.observations]

    def _backed_up(self, action: int, values: Floats) -> Floats:
        """Values of the next state, as values of taking this action first."""
        later = self._backward[action] @ values
        return np.asarray(self.pomdp.rewards[action, :, None] + self.pomdp.discount * later)

    def _q(self, values: Floats) -> Floats:
        return np.hstack([self._backed_up(a, values) for a in range(len(self.pomdp.rewards))])

    def lower_bound(self) -> Floats:
        """[state, action]: the blind-policy bound, the value of repeating one action for ever.

        Without a discount that may never end, so random actions follow the first.
        """
        pomdp, columns = self.pomdp, []
        if pomdp.totals:
            return self._q(pomdp.totals.random[:, None])
        for moves, rewards in zip(self._backward, pomdp.rewards, strict=True):
            if isinstance(moves, scipy.sparse.csr_matrix):
                system: Any = scipy.sparse.identity(len(rewards)) - pomdp.discount * moves
                columns.append(scipy.sparse.linalg.spsolve(system.tocsc(), rewards))
            else:
                system = np.eye(len(rewards)) - pomdp.discount * moves
                columns.append(np.linalg.solve(system, rewards))
        return np.column_stack(columns)

    def informed(self) -> Floats:
        """[state, action]: the QMDP values, for someone who sees the state; an upper bound."""
        pomdp = self.pomdp
        if pomdp.totals:
            return self._q(pomdp.totals.informed[:, None])
        values = np.full((len(pomdp.start), 1), pomdp.rewards.max() / (1 - pomdp.discount))
        for _ in range(MAX_SWEEPS):
            q = self._q(values)
            before, values = values, q.max(axis=1, keepdims=True)
            if abs(before - values).max() <= 1e-12 * abs(pomdp.rewards).max():
                break
        return q

    def predict(self, beliefs: Floats, action: int) -> Floats:
        return np.asarray((self._forward[action] @ beliefs.T).T)

    def look_ahead(self, beliefs: Floats, vectors: Floats) -> tuple[Floats, Ints]:
        """[belief, action] values, and the best vector by [belief, action, observation]."""
        pomdp = self.pomdp
        ahead = np.stack([self.predict(beliefs, a) for a in range(len(pomdp.rewards))])
        chances = ahead @ pomdp.observations
        a, b, o = np.nonzero(chances)
        scores = sparse_if_faster(ahead[a, b] * self._likelihoods[a, o]) @ vectors
        best = scores.argmax(axis=1)
        later = np.zeros(chances.shape)
        later[a, b, o] = scores[np.arange(len(best)), best]
        follow = np.full(chances.shape, -1)
        follow[a, b, o] = best
        if len(best) < follow.size:
            # An observation that is impossible at this belief may occur at others, so it is
            # followed by the vector that is best for the states that can cause it.
            fitting = (self._likelihoods.sum(axis=0) @ vectors).argmax(axis=1)
            follow = np.where(follow < 0, fitting, follow)
        values = beliefs @ pomdp.rewards.T + pomdp.discount * later.sum(axis=2).T
        return values, follow.transpose(1, 0, 2)

    def plans(self, action: int, follow: Ints, vectors: Floats) -> Floats:
        """[state, plan]: take the action, then go on with `follow[plan, observation]`."""
        states, seen = self._possible[action]
        parts = vectors[states[:, None], follow.T[seen]]
        parts *= self.pomdp.observations[action, states, seen, None]
        firsts = np.searchsorted(states, np.arange(len(vectors)))
        return self._backed_up(action, np.add.reduceat(parts, firsts))
