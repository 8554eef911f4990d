"""Learning the matrices from features alone, by expectation maximisation (Baum-Welch).

Nobody labels the states. They keep their meaning because the model at the start is also the prior.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from tomcom_inference.action_states.features import Features
from tomcom_inference.action_states.hmm import LOWEST, Hmm
from tomcom_tasks.model.arrays import Floats, Ints

PRIOR_WEIGHT = 50.0  # each row of the first model counts as this many observations
MAX_ROUNDS = 200
PRECISION = 1e-5  # a round that moves no chance by more is the last


def stretches(runs: Iterable[Sequence[Features]]) -> list[Ints]:
    """Each action's features while it was due and at the next evidence, batched by length.

    Other times are left out. They are nearly all `unrelated`, which would swamp the state `ready`.
    """
    batches = defaultdict(list)
    for run in runs:
        features = np.array([each.values for each in run])
        for action in range(features.shape[1]):
            first = 0
            for due, group in groupby(action in each.due for each in run):
                end = first + len(list(group))
                if due:
                    stretch = features[first : end + 1, action]
                    batches[len(stretch)].append(stretch)
                first = end
    return [np.stack(batch, axis=1) for batch in batches.values()]


def log_likelihood(hmm: Hmm, batches: Sequence[Ints]) -> float:
    """Each batch is features [time, sequence, feature]."""
    total = 0.0
    for features in batches:
        filtered = hmm.filtered(features)
        start = np.broadcast_to(hmm.start, filtered[:1].shape)
        predicted = np.concatenate([start, filtered[:-1] @ hmm.transitions])
        total += float(np.log((predicted * hmm.likelihood(features)).sum(axis=-1)).sum())
    return total


def expected_counts(hmm: Hmm, features: Ints) -> list[Floats]:
    """The E step: a batch's expected counts for the start, transitions and each emission."""
    filtered = hmm.filtered(features)
    smoothed, transitions = filtered.copy(), np.zeros_like(hmm.transitions)
    for t in reversed(range(len(features) - 1)):
        predicted = filtered[t] @ hmm.transitions
        ratio = smoothed[t + 1] / np.where(predicted > 0, predicted, 1.0)
        transitions += hmm.transitions * (filtered[t].T @ ratio)
        smoothed[t] = filtered[t] * (ratio @ hmm.transitions.T)
    values = features - LOWEST
    emitted = [
        np.einsum("tas,tav->sv", smoothed, np.eye(emission.shape[1])[values[..., f]])
        for f, emission in enumerate(hmm.emissions)
    ]
    return [smoothed[0].sum(axis=0), transitions, *emitted]


def learn(prior: Hmm, batches: Sequence[Ints]) -> Hmm:
    hmm = prior
    for _ in range(MAX_ROUNDS):
        counts = [PRIOR_WEIGHT * table for table in _tables(prior)]
        for features in batches:
            counts = [a + b for a, b in zip(counts, expected_counts(hmm, features), strict=True)]
        tables = [count / count.sum(axis=-1, keepdims=True) for count in counts]
        change = max(abs(a - b).max() for a, b in zip(tables, _tables(hmm), strict=True))
        hmm = Hmm(tables[0], tables[1], tuple(tables[2:]))
        if change < PRECISION:
            break
    return hmm


def _tables(hmm: Hmm) -> list[Floats]:
    return [hmm.start, hmm.transitions, *hmm.emissions]
