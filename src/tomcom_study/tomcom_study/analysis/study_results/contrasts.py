"""Each pair of conditions and of groups, with Cohen's d and Holm's correction."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import copysign, inf, isnan, nan, sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats
from statsmodels.stats.multitest import multipletests

from tomcom_study.analysis.study_results.anova import (
    PERIOD,
    PERSON,
    coded,
    fit,
    person_means,
    rounding,
)
from tomcom_study.analysis.study_results.sample_size import ALPHA, CONDITION, GROUP
from tomcom_tasks.model.arrays import Floats

LARGEST_T = 1e4  # beyond it, the search for an interval of d is slow and inexact

# Participants; the difference and its interval; t, df and p; d and its interval.
Numbers = tuple[float, ...]


class Contrast(NamedTuple):
    factor: str  # whose two levels are compared; `against` is one of them
    group: str  # "" for all groups
    condition: str  # "" for the mean over the conditions
    against: str
    participants: float
    difference: float
    difference_low: float = nan
    difference_high: float = nan
    t: float = nan
    df: float = nan
    p: float = nan
    d: float = nan
    d_low: float = nan
    d_high: float = nan
    p_holm: float = nan


def contrasts(
    cells: pd.DataFrame, groups: Sequence[str], conditions: Sequence[str]
) -> list[Contrast]:
    """`cells` are as for `anova`. A later level is set against an earlier one."""
    cells = cells[cells["value"].notna()]
    groups = [name for name in groups if name in set(cells[GROUP])]
    conditions = [name for name in conditions if name in set(cells[CONDITION])]
    found = [Contrast(*names, *n) for names, n in _pairs(cells, groups, conditions) if n]
    tested = [i for i, each in enumerate(found) if not isnan(each.p)]
    for i, p in zip(tested, _holm([found[i].p for i in tested]), strict=True):
        found[i] = found[i]._replace(p_holm=p)
    return found


def _holm(chances: list[float]) -> list[float]:
    return list(multipletests(chances, method="holm")[1]) if len(chances) > 1 else chances


def _pairs(
    cells: pd.DataFrame, groups: list[str], conditions: list[str]
) -> Iterator[tuple[tuple[str, str, str, str], Numbers]]:
    """Over everything, and in a mixed design also within each level of the other factor."""
    mixed = len(groups) > 1 and len(conditions) > 1
    for condition in ["", *conditions * mixed]:
        rows = cells[cells[CONDITION] == condition] if condition else person_means(cells)
        for against, name in combinations(groups, 2):
            one, other = (rows[rows[GROUP] == g]["value"].to_numpy(float) for g in (name, against))
            yield (GROUP, name, condition, against), _unpaired(one, other)
    for group in ["", *groups * mixed]:
        rows = cells[cells[GROUP] == group] if group else cells
        for against, name in combinations(conditions, 2):
            yield (CONDITION, group, name, against), _paired(rows, name, against)


def _unpaired(one: Floats, other: Floats) -> Numbers:
    """Welch's t test, or Student's if a group is one person. d uses the pooled deviation."""
    if not (len(one) and len(other)):
        return ()
    people, difference = len(one) + len(other), float(one.mean() - other.mean())
    squares = len(one) * one.var() + len(other) * other.var()
    if people == 2:
        return people, difference
    if squares <= rounding(np.append(one, other)):
        return _without_noise(people, difference, people - 2)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a group without variance, as one without errors
        test = stats.ttest_ind(one, other, equal_var=min(len(one), len(other)) == 1)
    d = difference / sqrt(squares / (people - 2))
    return (
        *(people, difference, *map(float, test.confidence_interval(1 - ALPHA))),
        *map(float, (test.statistic, test.df, test.pvalue)),
        *_with_interval(d, sqrt(1 / len(one) + 1 / len(other)), people - 2),
    )


def _paired(cells: pd.DataFrame, name: str, against: str) -> Numbers:
    """A t test on each person's difference, adjusted for her group and her two periods.

    It has an error term of its own, so it needs no sphericity. d is in deviations of that error.
    """
    one, other = (cells[cells[CONDITION] == each] for each in (name, against))
    pairs = one.merge(other, on=[PERSON, GROUP])
    if pairs.empty:
        return ()
    values, periods = (pairs["value_x"] - pairs["value_y"]).to_numpy(float), cells[PERIOD].unique()
    mine, others = (pairs[[PERIOD + end]].to_numpy() == periods for end in ("_x", "_y"))
    adjustments = np.hstack([coded(pairs[GROUP]), mine.astype(float) - others])
    result = fit(values, adjustments)
    if len(values) - result.df_resid == np.linalg.matrix_rank(adjustments):
        return ()  # the orders cannot tell the conditions from the periods
    people, difference, df = len(values), float(result.params[0]), float(result.df_resid)
    if not df:
        return people, difference
    if result.ssr <= rounding(values):
        return _without_noise(people, difference, df)
    deviation = sqrt(result.scale)
    return (
        *(people, difference, *result.conf_int(ALPHA)[0]),
        *(result.tvalues[0], df, result.pvalues[0]),
        *_with_interval(difference / deviation, result.bse[0] / deviation, df),
    )


def _without_noise(people: int, difference: float, df: float) -> Numbers:
    """All that would be left of an interval is rounding."""
    difference = round(difference, 9) + 0.0
    size, p = (copysign(inf, difference), 0.0) if difference else (nan, nan)
    return people, difference, difference, difference, size, df, p, size


def _with_interval(d: float, error: float, df: float) -> Numbers:
    """From the noncentral t distribution. `error` is the standard error of a d near 0."""
    if abs(t := d / error) > LARGEST_T:
        return (d,)
    return d, *(error * special.nctdtrinc(df, [1 - ALPHA / 2, ALPHA / 2], t)).tolist()
