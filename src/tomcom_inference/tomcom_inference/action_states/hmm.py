"""The hidden Markov model of one action: six states, and four features that each state emits."""

from dataclasses import dataclass

import numpy as np

from tomcom_tasks.model.arrays import Floats, Ints
from tomcom_tasks.pomdp.solver import draw

STATES = ("not_ready", "ready", "in_progress", "help_needed", "aborted", "done")
NOT_READY, READY, IN_PROGRESS, HELP_NEEDED, ABORTED, DONE = range(len(STATES))
FEATURES = {
    "preconditions": ("unmet", "met"),
    "reaction": ("disapproves", "neutral", "approves"),
    "activity": ("unrelated", "idle", "related"),
    "effects": ("absent", "visible"),
}
PRECONDITIONS, REACTION, ACTIVITY, EFFECTS = range(len(FEATURES))
LOWEST = np.array([0, -1, -1, 0])  # the number of each feature's first value
SIZES = tuple(len(values) for values in FEATURES.values())
FLOOR = 1e-9  # of a feature's chance, so that no observation is impossible


@dataclass(frozen=True, eq=False)
class Hmm:
    """`features` is [..., feature], with the values numbered as in the paper, from `LOWEST`."""

    start: Floats  # [state]: at the first observation
    transitions: Floats  # [state, next state]
    emissions: tuple[Floats, ...]  # for each feature, [state, value]

    def likelihood(self, features: Ints) -> Floats:
        """[..., state]: p(features | state). They are independent given the state."""
        values = features - LOWEST
        chances = [np.maximum(e.T[values[..., f]], FLOOR) for f, e in enumerate(self.emissions)]
        return np.asarray(np.prod(chances, axis=0))

    def update(self, before: Floats | None, features: Ints) -> Floats:
        """[..., state]: p(state | features so far). `before` is the last result, or None."""
        predicted = self.start if before is None else before @ self.transitions
        joint = predicted * self.likelihood(features)
        return np.asarray(joint / joint.sum(axis=-1, keepdims=True))

    def filtered(self, features: Ints) -> Floats:
        """[time, ..., state]: p(state at t | features up to t)."""
        chances: list[Floats] = []
        for now in features:
            chances.append(self.update(chances[-1] if chances else None, now))
        return np.array(chances)

    def sample(self, length: int, count: int, random: np.random.Generator) -> tuple[Ints, Ints]:
        """States [time, sequence], and their features."""
        path = [draw(np.tile(self.start, (count, 1)), random)]
        while len(path) < length:
            path.append(draw(self.transitions[path[-1]], random))
        states = np.array(path)
        values = [draw(emission[states], random) for emission in self.emissions]
        return states, np.stack(values, axis=-1) + LOWEST
