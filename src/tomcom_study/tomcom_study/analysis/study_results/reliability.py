"""How well the items of a scale agree: Cronbach's alpha, with Feldt's interval."""

from math import nan

import numpy as np
import pandas as pd
from scipy import stats

from tomcom_study.analysis.study_results.anova import rounding
from tomcom_study.analysis.study_results.sample_size import ALPHA
from tomcom_study.session.protocol.form import StudyForm
from tomcom_tasks.model.arrays import Floats


def cronbach(values: Floats) -> tuple[float, float, float]:
    """Alpha and its 95% interval, of values [person, item] in which no item is left to reverse."""
    people, items = values.shape
    if people < 3 or (total := values.sum(1).var()) <= rounding(values):
        return nan, nan, nan
    alpha = items / (items - 1) * (1 - values.var(0).sum() / total)
    ends = stats.f.isf([ALPHA / 2, 1 - ALPHA / 2], people - 1, (people - 1) * (items - 1))
    low, high = 1 - (1 - alpha) * np.asarray(ends)
    return float(alpha), float(low), float(high)


def reliability(form: StudyForm, answers: pd.DataFrame) -> pd.DataFrame:
    """Of each scale and subscale in each condition, since a person may count only once."""
    rows = []
    for name, (weights, _) in form.formulas.items():
        if name in form.scores or len(weights) < 2:
            continue
        given = answers[answers["item"].isin(list(weights))]
        for condition in ["", *form.conditions]:
            values = given[given["condition"] == condition].pivot_table(
                "value", "participant", "item"
            )
            values = values.reindex(columns=list(weights)).dropna()
            if len(values):
                signed = values.to_numpy(float) * np.sign(list(weights.values()))
                rows.append((name, condition, len(weights), len(values), *cronbach(signed)))
    columns = ["score", "condition", "items", "participants", "alpha", "alpha_low", "alpha_high"]
    return pd.DataFrame(rows, columns=columns)
