"""Questionnaire scores, and their correlation."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan

import pandas as pd
from scipy import stats

Weights = Mapping[str, float]  # of each item


@dataclass(frozen=True)
class Correlation:
    points: pd.DataFrame  # first and second, for each participant
    r: float = nan
    r_low: float = nan
    r_high: float = nan
    p: float = nan


def score(answers: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    """The participant, period and value wherever all the items were answered.

    `answers` has participant, period, item and value. An answer in period 0 holds for every period.
    """
    rows = []
    given = answers[answers["item"].isin(list(weights)) & answers["value"].notna()]
    for participant, hers in given.groupby("participant", sort=False):
        for period in sorted(set(hers["period"]) - {0}) or [0]:
            values = hers[hers["period"].isin([0, period])].set_index("item")["value"]
            if set(weights) <= set(values.index):
                rows.append((participant, period, sum(w * values[i] for i, w in weights.items())))
    return pd.DataFrame(rows, columns=["participant", "period", "value"]).astype({"value": float})


def correlate(answers: pd.DataFrame, first: Weights, second: Weights) -> Correlation:
    """Pearson's r of two scores. A person is one point: her mean over the periods."""
    means = [score(answers, w).groupby("participant")["value"].mean() for w in (first, second)]
    points = pd.concat(means, axis=1, keys=["first", "second"]).dropna()
    if len(points) < 3 or points.round(9).nunique().min() < 2:
        return Correlation(points)
    result = stats.pearsonr(points["first"], points["second"])
    low, high = result.confidence_interval(0.95)
    return Correlation(points, *map(float, (result.statistic, low, high, result.pvalue)))
