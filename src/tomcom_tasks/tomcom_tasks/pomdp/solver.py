"""Point-based value iteration along simulated runs."""

import time
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from tomcom_tasks.model.arrays import Floats, Ints
from tomcom_tasks.pomdp.backups import Backups, sparse_if_faster
from tomcom_tasks.pomdp.model import Pomdp
from tomcom_tasks.solvers.cache import cached

RUNS = 16  # simulated side by side in each round
RESUMED = 4  # of those, started from a visited belief, to reach beliefs far from the start
REVISITED = 4  # visited beliefs that join each step's backups, to propagate values to the start
REPEATING = 2  # of the resumed runs: they repeat a random action
REDRAW = 0.4  # chance at each step that such a run draws a new action
MAX_DEPTH = 60
BATCH = 64  # beliefs whose action vectors are made at once
EXPLORATION = 0.1  # chance of a random action
PRECISION = 1e-7  # a smaller gain, as a share of the values' size, makes no new vector
PATIENCE = 20  # rounds without a gain, after which it has converged
MAX_POINTS = 5000  # visited beliefs that are kept, to prune the vectors that are best at none


@dataclass(frozen=True, eq=False)
class Solution:
    """Each vector holds what one plan earns from each state."""

    vectors: Floats  # [vector, state]
    actions: Ints  # [vector]: with which its plan begins
    beliefs: Floats  # [vector, state]: one at which it is the best
    value: float  # at the start belief; never above the optimum
    upper: float  # the same for someone who sees the state after one action; never below it
    rounds: int
    converged: bool  # further runs found nothing better

    def values(self, beliefs: Floats) -> Floats:
        """A lower bound on the value of each belief, which lies along the last axis."""
        return np.asarray((beliefs @ self.vectors.T).max(axis=-1))

    def action(self, belief: Floats) -> int:
        return int(self.actions[(self.vectors @ belief).argmax()])


def solve_pomdp(
    pomdp: Pomdp, *, rounds: int | None = 100, seconds: float = np.inf, starts: Floats | None = None
) -> Solution:
    """Improve until nothing is gained, or `rounds` or `seconds` are used up.

    Without `seconds` the result is always the same. Values are best at the beliefs that can be
    reached from the start, or from the rows of `starts`.
    """
    deadline = time.monotonic() + seconds
    # More threads would sum in an unforeseen order.
    with threadpool_limits(1, "blas"):
        search = _ValueIteration(pomdp, pomdp.start[None] if starts is None else starts)
        idle = done = 0
        while idle < PATIENCE and done != rounds and time.monotonic() < deadline:
            idle = 0 if search.improve(deadline) else idle + 1
            done += 1
        return search.solution(done, converged=idle == PATIENCE)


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
    return cached("plans2", key, build).reshape(*shape, -1)


def draw(chances: Floats, random: np.random.Generator) -> Ints:
    """One index from each distribution along the last axis."""
    sums = chances.cumsum(axis=-1)
    limits = random.random((*sums.shape[:-1], 1)) * sums[..., -1:]
    return np.asarray((sums <= limits).sum(axis=-1))


class _ValueIteration:
    def __init__(self, pomdp: Pomdp, starts: Floats) -> None:
        self._pomdp, self._starts = pomdp, starts
        self._backups = backups = Backups(pomdp)
        self._random = np.random.default_rng(0)
        self._informed = backups.informed()
        self._vectors, self._actions = backups.lower_bound(), np.arange(len(pomdp.rewards))
        self._witnesses = np.tile(pomdp.start, (len(self._actions), 1))
        self._points = np.vstack([pomdp.start, starts])
        self._pruned_to = len(self._actions)
        self._depth = round(4 / max(1 - pomdp.discount, 4 / MAX_DEPTH))

    def improve(self, deadline: float) -> bool:
        """One round. Backing up from the runs' ends carries a reward to their start at once."""
        layers, gained = self._runs(), False
        for beliefs in reversed(layers):
            if time.monotonic() < deadline:
                gained |= self._back_up(np.vstack([beliefs, self._visited(REVISITED)]))
        kept = 1 + len(self._starts)
        points = np.vstack([self._points[:kept], *layers, self._points[kept:]])
        self._points = _distinct(points[:kept], points[kept:])[: kept + MAX_POINTS]
        if len(self._actions) > 1.2 * self._pruned_to:
            self._prune()
        return gained

    def _visited(self, count: int) -> Floats:
        return self._points[self._random.permutation(len(self._points))[:count]]

    def _runs(self) -> list[Floats]:
        """[step][run, state]. Half follow the current vectors, and half the QMDP policy."""
        pomdp, random = self._pomdp, self._random
        resumed = self._visited(RESUMED)
        fresh = self._starts[random.integers(len(self._starts), size=RUNS - len(resumed))]
        beliefs = np.vstack([fresh, resumed])
        states, by_state = draw(beliefs, random), np.arange(RUNS) % 2 == 0
        layers, repeated = [], random.integers(len(pomdp.rewards), size=REPEATING)
        for _ in range(self._depth):
            layers.append(_distinct(beliefs[:0], beliefs))
            actions = self._actions[(beliefs @ self._vectors).argmax(axis=1)]
            actions[by_state] = self._informed[states[by_state]].argmax(axis=1)
            exploring = random.random(RUNS) < EXPLORATION
            actions[exploring] = random.integers(len(pomdp.rewards), size=exploring.sum())
            changing = random.random(REPEATING) < REDRAW
            repeated[changing] = random.integers(len(pomdp.rewards), size=changing.sum())
            actions[-REPEATING:] = repeated
            states = draw(pomdp.transitions[actions, states], random)
            seen = draw(pomdp.observations[actions, states], random)
            joint = pomdp.observations[actions, :, seen]
            for action in set(actions.tolist()):
                taking = actions == action
                joint[taking] *= self._backups.predict(beliefs[taking], action)
            joint[np.arange(RUNS), states] += 1e-300  # against underflow
            beliefs = joint / joint.sum(axis=1, keepdims=True)
        return layers

    def _back_up(self, beliefs: Floats) -> bool:
        vectors = self._vectors
        values, follow = self._backups.look_ahead(beliefs, vectors)
        before = (beliefs @ vectors).max(axis=1)
        better = values.max(axis=1) > before + PRECISION * (abs(before) + abs(values).max(axis=1))
        best, columns = values.argmax(axis=1), [vectors]
        for action in sorted(set(best[better].tolist())):
            rows = np.flatnonzero(better & (best == action))
            columns.append(self._backups.plans(action, follow[rows, action], vectors))
            self._actions = np.append(self._actions, best[rows])
            self._witnesses = np.vstack([self._witnesses, beliefs[rows]])
        if better.any():
            self._vectors = np.hstack(columns)
        return bool(better.any())

    def _prune(self) -> None:
        """Keep the vectors that are best at some visited belief."""
        points = np.vstack([self._points, self._witnesses])
        parts = np.array_split(points, 1 + len(points) // 1000)
        best = np.concatenate(
            [(sparse_if_faster(part) @ self._vectors).argmax(axis=1) for part in parts]
        )
        kept, first = np.unique(best, return_index=True)
        self._vectors = np.ascontiguousarray(self._vectors[:, kept])
        self._actions, self._witnesses = self._actions[kept], points[first]
        self._pruned_to = len(kept)

    def solution(self, rounds: int, converged: bool) -> Solution:
        self._prune()
        start = self._pomdp.start
        return Solution(
            vectors=self._vectors.T.copy(),
            actions=self._actions,
            beliefs=self._witnesses,
            value=float((start @ self._vectors).max()),
            upper=float((start @ self._informed).max()),
            rounds=rounds,
            converged=converged,
        )


def _distinct(kept: Floats, beliefs: Floats) -> Floats:
    """`kept`, then the beliefs that differ from one another, in their order."""
    hashes = (beliefs @ np.cos(np.arange(beliefs.shape[1]) ** 2)).round(9)
    return np.vstack([kept, beliefs[np.sort(np.unique(hashes, return_index=True)[1])]])
