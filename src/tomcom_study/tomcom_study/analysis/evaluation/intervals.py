"""95% bootstrap intervals over participants, since one person's presses are not independent."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import nan

import numpy as np
import pandas as pd

from tomcom_tasks.model.arrays import Floats

RESAMPLES = 2000
FEW = 10  # participants, below which resampling gives intervals that are too narrow


@lru_cache(maxsize=8)
def resamples(people: int) -> Floats:
    """[resample, participant]: how often she is drawn."""
    draws = np.random.default_rng(0).multinomial(people, np.full(people, 1 / people), RESAMPLES)
    return draws.astype(np.float64)


def ratio(numerator: Floats, denominator: Floats) -> tuple[float, float, float]:
    """The ratio of two sums over participants, and its percentile interval."""
    if not denominator.sum():
        return nan, nan, nan
    value = float(numerator.sum() / denominator.sum())
    if np.count_nonzero(denominator) < 2:
        return value, nan, nan
    tops, bottoms = resamples(len(numerator)) @ numerator, resamples(len(numerator)) @ denominator
    low, high = np.quantile(tops[bottoms > 0] / bottoms[bottoms > 0], [0.025, 0.975])
    return value, float(low), float(high)


def ratios(
    rows: pd.DataFrame,
    keys: Sequence[str],
    wanted: Mapping[str, tuple[str, str]],
    totals: Sequence[str] = (),
) -> pd.DataFrame:
    """For each group: its `totals`, and each wanted ratio as NAME, NAME_low and NAME_high."""
    summed = list(dict.fromkeys([*totals, *(name for pair in wanted.values() for name in pair)]))
    table = []
    for key, group in rows.groupby(list(keys), sort=False):
        sums = group.groupby("participant")[summed].sum()
        row: list[object] = [*key, len(sums), *(sums[name].sum() for name in totals)]
        for numerator, denominator in wanted.values():
            row += ratio(sums[numerator].to_numpy(float), sums[denominator].to_numpy(float))
        table.append(row)
    names = [name + end for name in wanted for end in ("", "_low", "_high")]
    return pd.DataFrame(table, columns=[*keys, "participants", *totals, *names])
