"""How well chances of the second child foretell her first moves, and the errors among them."""

from collections.abc import Sequence

import numpy as np
from _arrays import Bools, Floats
from scipy.stats import mannwhitneyu

from trees.data import Trial

FALSE_ALARMS = 0.1


def errors(trials: Sequence[Trial]) -> Bools:
    return np.array([each.gap < 0 if each.second else each.gap > 0 for each in trials])


def risk(gap: int | Floats, chances: Floats) -> Floats:
    """The chance of the worse branch, which is 0 where both are equally good."""
    return np.asarray((gap < 0) * chances + (gap > 0) * (1 - chances))


def nats(trials: Sequence[Trial], chances: Floats) -> Floats:
    """[..., trial]: the surprise at her move."""
    return np.asarray(-np.log(np.where([each.second for each in trials], chances, 1 - chances)))


def error_auc(trials: Sequence[Trial], chances: Floats) -> float:
    risks, wrong = risk(np.array([each.gap for each in trials]), chances), errors(trials)
    pairs = wrong.sum() * (~wrong).sum()
    return float(mannwhitneyu(risks[wrong], risks[~wrong]).statistic / pairs)


def picks(trials: Sequence[Trial], candidates: Floats) -> dict[str, int]:
    """For each participant, the row of `candidates[candidate, trial]` that fits the others best."""
    people, surprises = np.array([each.participant for each in trials]), nats(trials, candidates)
    return {who: int(surprises[:, people != who].sum(axis=1).argmin()) for who in people.tolist()}


def warned(trials: Sequence[Trial], early: Floats, ever: Floats) -> float:
    """The share of errors with an early alarm, where `FALSE_ALARMS` of right moves ever draw one.

    `early` and `ever` are each trial's highest risk, well before her move and at any time.
    """
    wrong = errors(trials)
    right = np.sort(ever[~wrong])
    limit = right[-1 - int(FALSE_ALARMS * len(right))]
    return float((early[wrong] > limit).mean())
