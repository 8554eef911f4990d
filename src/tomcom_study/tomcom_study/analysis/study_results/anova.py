"""The mixed ANOVA of a crossover study, and the power that follows from one.

Condition and period are tested within people, each adjusted for the other, and order between
people. With two conditions, period is the condition x order interaction and order is carry-over.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, isinf, isnan, nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.optimize import brentq
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.anova import anova_lm

ALPHA = 0.05
CONDITION, PERIOD, ORDER = EFFECTS = ("condition", "period", "order")


class Effect(NamedTuple):
    effect: str
    participants: int
    df: float = nan  # not a number where the data cannot tell
    df_error: float = nan
    f: float = nan
    p: float = nan
    partial_eta_squared: float = nan


class Contrast(NamedTuple):
    condition: str
    against: str
    difference: float
    difference_low: float
    difference_high: float
    p: float


@dataclass(frozen=True)
class Crossover:
    effects: dict[str, Effect]
    contrasts: list[Contrast]


def crossover(cells: pd.DataFrame, conditions: Sequence[str]) -> Crossover:
    """`cells` has participant, order, period, condition and value, once per person and period.

    Within people it uses all who have two values, and between people those who have every one.
    Contrasts are against the first of `conditions`.
    """
    cells = cells[cells["value"].notna()]
    levels = [name for name in conditions if name in set(cells[CONDITION])]
    counts = cells.groupby("participant")["value"].transform("size")
    within, whole = cells[counts > 1], cells[counts == len(levels)]
    people = whole.groupby(["participant", ORDER], as_index=False)[["value"]].mean()
    factors = ["participant", PERIOD, CONDITION]
    effects = {
        CONDITION: _test(within, CONDITION, factors),
        PERIOD: _test(within, PERIOD, factors),
        ORDER: _test(people, ORDER, [ORDER]),
    }
    if effects[CONDITION].df != len(levels) - 1:
        return Crossover(effects, [])
    fit = _fit(within.assign(condition=pd.Categorical(within[CONDITION], levels)), factors)
    rows = np.column_stack([fit.params, fit.conf_int(ALPHA), fit.pvalues])[1 - len(levels) :]
    if isinf(effects[CONDITION].f):  # without noise, all that is left of an interval is rounding
        rows = np.array([[d, d, d, 0.0 if d else nan] for d in rows[:, 0].round(9) + 0.0])
    pairs = zip(levels[1:], rows.tolist(), strict=True)
    return Crossover(effects, [Contrast(name, levels[0], *row) for name, row in pairs])


def _fit(cells: pd.DataFrame, factors: Sequence[str]) -> Any:
    dummies = (pd.get_dummies(cells[name], drop_first=True).to_numpy(float) for name in factors)
    design = np.column_stack([np.ones(len(cells)), *dummies])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # confounded factors show in the degrees of freedom
        return OLS(cells["value"].to_numpy(float), design).fit()


def _test(cells: pd.DataFrame, effect: str, factors: Sequence[str]) -> Effect:
    people = cells["participant"].nunique()
    if cells[effect].nunique() < 2:
        return Effect(effect, people)
    full, without = _fit(cells, factors), _fit(cells, [each for each in factors if each != effect])
    rounding = 1e-20 * (1 + (cells["value"] ** 2).sum())
    if not full.df_resid or full.df_resid == without.df_resid or without.ssr <= rounding:
        return Effect(effect, people)
    if full.ssr <= rounding:  # a perfect effect
        return Effect(
            effect, people, without.df_resid - full.df_resid, full.df_resid, inf, 0.0, 1.0
        )
    row = anova_lm(without, full).iloc[1]
    explained = max(0.0, row["ss_diff"])
    df, df_error, f, p = map(float, row[["df_diff", "df_resid", "F", "Pr(>F)"]])
    return Effect(effect, people, df, df_error, max(0.0, f), p, explained / (explained + full.ssr))


def power(effect: Effect, people: Sequence[int]) -> list[tuple[int, float, float, float]]:
    """For each number of people: the power at the unbiased effect size, and at its 95% limits."""
    df, df_error, f = effect.df, effect.df_error, effect.f
    if isnan(f) or df_error <= 2:
        return []
    if isinf(f):
        return [(n, 1.0, 1.0, 1.0) for n in people]

    def noncentrality(tail: float) -> float:
        """The noncentrality under which the observed F is exceeded with this chance."""
        if stats.f.sf(f, df, df_error) >= tail:
            return 0.0
        top = 100 + 50 * df * f
        return float(brentq(lambda size: stats.ncf.sf(f, df, df_error, size) - tail, 1e-9, top))

    def power_at(size: float, n: int) -> float:
        errors = df * (n - 2)
        limit = stats.f.isf(ALPHA, df, errors)
        return float(stats.ncf.sf(limit, df, errors, max(1e-9, size * n / effect.participants)))

    size = max(0.0, df * (f * (df_error - 2) / df_error - 1))
    low, high = noncentrality(ALPHA / 2), noncentrality(1 - ALPHA / 2)
    return [(n, power_at(size, n), power_at(low, n), power_at(high, n)) for n in people]
