"""The ANOVA of a within-subjects, between-subjects or mixed design.

Groups are compared on each person's mean, by Welch's test. Condition, its interaction with the
group, and period are tested within people, each adjusted for the others (type III), with the
Greenhouse-Geisser correction. Order is tested between people, and stands for carry-over.
"""

import warnings
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.oneway import anova_generic, confint_noncentrality

from tomcom_study.analysis.study_results.sample_size import (
    ALPHA,
    CONDITION,
    GROUP,
    INTERACTION,
    sphericity,
)
from tomcom_tasks.model.arrays import Floats

PERIOD, ORDER, PERSON = "period", "order", "participant"
PLAIN, WELCH, CORRECTED = "ANOVA", "Welch", "Greenhouse-Geisser"
LARGEST_NONCENTRALITY = 1e4  # where SciPy ends its search


class Effect(NamedTuple):
    effect: str
    participants: int
    df: float = nan  # corrected; not a number where the data cannot tell
    df_error: float = nan
    f: float = nan
    p: float = nan
    partial_eta_squared: float = nan
    partial_eta_squared_low: float = nan
    partial_eta_squared_high: float = nan
    test: str = ""
    epsilon: float = nan
    p_uncorrected: float = nan


def anova(cells: pd.DataFrame, *, between: bool, within: bool) -> dict[str, Effect]:
    """`cells` has participant, group, order, period, condition and value, once a person and period.

    Within people it uses all who have two values, and between people those who have every one.
    """
    cells = cells[cells["value"].notna()]
    people, effects = person_means(cells), {}
    if between:
        effects[GROUP] = _welch(people)
    if within:
        rows = cells[cells.groupby(PERSON)["value"].transform("size") > 1]
        terms = {name: coded(rows[name]) for name in (PERSON, CONDITION, PERIOD)}
        groups, conditions = coded(rows[GROUP]), terms[CONDITION]
        terms[INTERACTION] = np.hstack(
            [groups * each[:, None] for each in conditions.T] or [groups]
        )
        for name in (CONDITION, *[INTERACTION] * between, PERIOD):
            effects[name] = _test(rows, name, terms, PERIOD if name == PERIOD else CONDITION)
        effects[ORDER] = _test(people, ORDER, {key: coded(people[key]) for key in (GROUP, ORDER)})
    return effects


def person_means(cells: pd.DataFrame) -> pd.DataFrame:
    """Of those who have a value in every condition."""
    counts = cells.groupby(PERSON)["value"].transform("size")
    whole = cells[counts == cells[CONDITION].nunique()]
    return whole.groupby([PERSON, GROUP, ORDER], as_index=False)[["value"]].mean()


def coded(factor: "pd.Series[Any]") -> Floats:
    """[row, level but the last]: sum-to-zero coding, by which each level weighs the same."""
    dummies: Floats = pd.get_dummies(factor).to_numpy(float)
    return dummies[:, :-1] - dummies[:, -1:]


def fit(values: Floats, *terms: Floats) -> Any:
    """Least squares, with the intercept first."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # confounded factors show in the degrees of freedom
        return OLS(values, np.column_stack([np.ones(len(values)), *terms])).fit()


def rounding(values: Floats) -> float:
    """A sum of squares up to this is no variance."""
    return 1e-20 * (1 + float((values**2).sum()))


def _test(rows: pd.DataFrame, name: str, terms: dict[str, Floats], repeated: str = "") -> Effect:
    """`repeated` names the factor within people, if there is one."""
    people, values, df = rows[PERSON].nunique(), rows["value"].to_numpy(float), terms[name].shape[1]
    if not df:
        return Effect(name, people)
    full = fit(values, *terms.values())
    without = fit(values, *(columns for key, columns in terms.items() if key != name))
    confounded = without.df_resid - full.df_resid != df
    if confounded or not full.df_resid or without.ssr <= rounding(values):
        return Effect(name, people)
    if full.ssr <= rounding(values):  # a perfect effect
        return Effect(name, people, df, full.df_resid, inf, 0.0, 1.0, test=PLAIN)
    f, uncorrected, _ = map(float, full.compare_f_test(without))
    corrected = bool(repeated) and rows[repeated].nunique() > 2
    epsilon = _epsilon(rows.assign(value=full.resid), repeated) if corrected else 1.0
    f, dfs = max(0.0, f), (epsilon * df, epsilon * full.df_resid)
    effect = Effect(
        name, people, *dfs, f, float(stats.f.sf(f, *dfs)), *_eta_squared(f, *dfs), PLAIN
    )
    if not corrected:
        return effect
    return effect._replace(test=CORRECTED, epsilon=epsilon, p_uncorrected=uncorrected)


def _epsilon(residuals: pd.DataFrame, factor: str) -> float:
    """From those who have every value. Without them it is the least that it can be."""
    wide = residuals.pivot_table("value", PERSON, factor).dropna().to_numpy(float)
    df = wide.shape[1] - 1
    return float(sphericity(wide, df)) if (wide**2).sum() > rounding(wide) else 1 / df


def _welch(people: pd.DataFrame) -> Effect:
    """It needs the variance of each group. Where they do not tell those, they are pooled."""
    plain = _test(people, GROUP, {GROUP: coded(people[GROUP])})
    groups = people.groupby(GROUP)["value"].agg(["mean", "var", "size"])
    means, variances, sizes = groups.to_numpy(float).T
    least = rounding(people["value"].to_numpy(float))
    if not np.isfinite(plain.f) or sizes.min() < 2 or (variances <= least).sum() > 1:
        return plain
    floored = np.maximum(variances, 1e-12 * variances.max())
    welch = anova_generic(means, floored, sizes, use_var="unequal")
    f, p, df_error = map(float, (welch.statistic, welch.pvalue, welch.df[1]))
    return plain._replace(f=f, p=p, df_error=df_error, test=WELCH)


def noncentrality(f: float, df: float, df_error: float) -> tuple[float, float]:
    """The 95% interval of the noncentrality behind an observed F.

    There is none where F is so small that it would be rare even without an effect.
    """
    if stats.f.cdf(f, df, df_error) <= ALPHA / 2:
        return nan, nan
    low, high = np.nan_to_num(confint_noncentrality(min(f, 1e6), (df, df_error), ALPHA))
    return float(low), float(high) if high < LARGEST_NONCENTRALITY else inf


def _eta_squared(f: float, df: float, df_error: float) -> tuple[float, float, float]:
    count = df + df_error + 1
    low, high = (1 - count / (count + each) for each in noncentrality(f, df, df_error))
    return f * df / (f * df + df_error), low, high
