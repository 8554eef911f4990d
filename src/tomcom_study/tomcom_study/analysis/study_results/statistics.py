"""A study's questionnaire scores, correlations and tests, as tidy tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import nan

import numpy as np
import pandas as pd
from scipy import stats

from tomcom_study.analysis.evaluation.intervals import ratio
from tomcom_study.analysis.evaluation.tables import Tables
from tomcom_study.analysis.study_results.anova import Effect, anova
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.contrasts import Contrast, contrasts
from tomcom_study.analysis.study_results.reliability import reliability
from tomcom_study.session.protocol.form import StudyForm
from tomcom_study.session.protocol.items import Formula

OUTCOMES = {
    "errors_per_100": "errors per 100 actions",
    "sequence_length": "errors per sequence",
    "seconds_per_action": "seconds per action",
    "reward": "net reward per trial",
}
CELL = ["participant", "group", "order", "period", "condition"]
_DESCRIBED = ["group", "condition", "participants", "mean", "mean_low", "mean_high", "sd"]


@dataclass(frozen=True)
class Correlation:
    points: pd.DataFrame  # first and second, for each participant
    r: float = nan
    r_low: float = nan
    r_high: float = nan
    p: float = nan


def score(answers: pd.DataFrame, formula: Formula) -> pd.DataFrame:
    """The participant, period and value wherever all the items were answered.

    `answers` has participant, period, item and value. An answer in period 0 holds for every period.
    """
    rows, (weights, constant) = [], formula
    given = answers[answers["item"].isin(list(weights)) & answers["value"].notna()]
    for participant, hers in given.groupby("participant", sort=False):
        for period in sorted(set(hers["period"]) - {0}) or [0]:
            values = hers[hers["period"].isin([0, period])].set_index("item")["value"]
            if set(weights) <= set(values.index):
                total = sum(weight * values[item] for item, weight in weights.items())
                rows.append((participant, period, round(constant + total, 12)))
    return pd.DataFrame(rows, columns=["participant", "period", "value"]).astype({"value": float})


def correlate(answers: pd.DataFrame, first: Formula, second: Formula) -> Correlation:
    """Pearson's r of two scores. A person is one point: her mean over the periods."""
    means = [score(answers, w).groupby("participant")["value"].mean() for w in (first, second)]
    points = pd.concat(means, axis=1, keys=["first", "second"]).dropna()
    if len(points) < 3 or points.round(9).nunique().min() < 2:
        return Correlation(points)
    result = stats.pearsonr(points["first"], points["second"])
    low, high = result.confidence_interval(0.95)
    return Correlation(points, *map(float, (result.statistic, low, high, result.pvalue)))


def cells(runs: pd.DataFrame, keys: list[str] = CELL) -> pd.DataFrame:
    """The outcomes of each person in each period, pooled over its trials that count."""
    rows = runs[runs["counted"]]
    gaps = (rows["actions"] - 1).clip(lower=0)
    rows = rows.assign(trials=1, gaps=gaps, time=gaps * rows["seconds_per_action"])
    rows["unlabelled"] = rows["sequences"].isna()  # its errors have no known cause
    summed = ["actions", "errors", "sequences", "reward", "trials", "gaps", "time", "unlabelled"]
    sums = rows.astype(dict.fromkeys(summed, float)).groupby(keys, as_index=False)[summed].sum()
    return sums[keys].assign(
        errors_per_100=100 * sums["errors"] / sums["actions"],
        sequence_length=(sums["errors"] / sums["sequences"]).mask(sums["unlabelled"] > 0),
        seconds_per_action=sums["time"] / sums["gaps"],
        reward=sums["reward"] / sums["trials"],
    )


def correlations(form: StudyForm, answers: pd.DataFrame) -> dict[tuple[str, str], Correlation]:
    return {
        pair: correlate(answers, *(form.formulas.get(name, Formula({name: 1})) for name in pair))
        for pair in form.correlations
    }


def statistics(study: Collected) -> Tables:
    answers, pooled = study.tables["answers"], cells(study.tables["runs"])
    scores = _scores(study.form, answers)
    outcomes = {name: pooled.assign(value=pooled[name]) for name in OUTCOMES}
    if study.form.watching:  # she presses nothing
        outcomes = {}
    levels = dict.fromkeys(outcomes, (len(study.groups), len(study.conditions)))
    named = {"measure": study.tables.get("measures"), "score": scores, "item": answers}
    for key, table in named.items():
        if table is not None:
            for name, rows in table[table["value"].notna()].groupby(key, sort=False):
                outcomes[f"{key} {name}"] = rows
                levels[f"{key} {name}"] = rows["group"].nunique(), rows["condition"].nunique()
    effects, pairs, described = [], [], []
    for name, rows in outcomes.items():
        described += [(name, *each) for each in _describe(study, rows)]
        between, within = (count > 1 for count in levels[name])
        effects += [(name, *each) for each in anova(rows, between=between, within=within).values()]
        pairs += [(name, *each) for each in contrasts(rows, study.groups, study.conditions)]
    return {
        "outcomes": pooled,
        "scores": scores,
        "reliability": reliability(study.form, answers),
        "means": pd.DataFrame(described, columns=["outcome", *_DESCRIBED]),
        "effects": pd.DataFrame(effects, columns=["outcome", *Effect._fields]),
        "contrasts": pd.DataFrame(pairs, columns=["outcome", *Contrast._fields]),
        "correlations": pd.DataFrame(
            [
                (*pair, len(each.points), each.r, each.r_low, each.r_high, each.p)
                for pair, each in correlations(study.form, answers).items()
            ],
            columns=["first", "second", "participants", "r", "r_low", "r_high", "p"],
        ),
    }


def _describe(study: Collected, rows: pd.DataFrame) -> Iterator[tuple[object, ...]]:
    """For each group and condition that has a value, in the report's order."""
    found = dict(list(rows[rows["value"].notna()].groupby(["group", "condition"])["value"]))
    for cell in product(study.groups or [""], ["", *study.conditions]):
        if (values := found.get(cell)) is not None:
            mean = ratio(values.to_numpy(float), np.ones(len(values)))
            yield *cell, len(values), *mean, values.std()


def _scores(form: StudyForm, answers: pd.DataFrame) -> pd.DataFrame:
    where = {(row.participant, row.period): row for row in answers[CELL].itertuples(index=False)}
    rows = [
        (*where[participant, period], name, value)
        for name, formula in form.formulas.items()
        for participant, period, value in score(answers, formula).itertuples(index=False)
    ]
    return pd.DataFrame(rows, columns=[*CELL, "score", "value"])
