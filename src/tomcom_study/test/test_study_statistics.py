"""The mixed ANOVA, the power and the correlation, against worked examples and plain oracles."""

import subprocess
import sys
from itertools import permutations
from math import isnan
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tomcom_study.analysis.study_results.anova import Effect, crossover, power
from tomcom_study.analysis.study_results.statistics import correlate
from tomcom_study.session.protocol.items import Formula

# Dry nights in periods 1 and 2. Data and results are the worked example in I. Buchan's StatsDirect
# manual, "Crossover Tests" (statsdirect.com/help/analysis_of_variance/crossover.htm).
DRUG_FIRST = np.transpose(
    [
        [8, 14, 8, 9, 11, 3, 6, 0, 13, 10, 7, 13, 8, 7, 9, 10, 2],
        [5, 10, 0, 7, 6, 5, 0, 0, 12, 2, 5, 13, 10, 7, 0, 6, 2],
    ]
)
PLACEBO_FIRST = np.transpose(
    [[12, 6, 13, 8, 8, 4, 8, 2, 8, 9, 7, 7], [11, 8, 9, 8, 9, 8, 14, 4, 13, 7, 10, 6]]
)


def cells(groups):
    """From each order to its people's values by period."""
    rows = [
        (f"{order}{person}", str(order), period, condition, value)
        for order, people in groups.items()
        for person, values in enumerate(people)
        for period, (condition, value) in enumerate(zip(order, values, strict=False), 1)
    ]
    return pd.DataFrame(rows, columns=["participant", "order", "period", "condition", "value"])


def test_the_worked_example_of_the_statsdirect_manual():
    groups = {("drug", "placebo"): DRUG_FIRST, ("placebo", "drug"): PLACEBO_FIRST}
    result = crossover(cells(groups), ["placebo", "drug"])
    published = {
        "condition": (3.292539, 0.0028),
        "period": (1.271847, 0.2143),
        "order": (-1.299673, 0.2047),  # its "treatment-period interaction"
    }
    for name, (t, p) in published.items():
        effect = result.effects[name]
        assert (effect.participants, effect.df, effect.df_error) == (29, 1, 27)
        assert effect.f == pytest.approx(t**2, rel=1e-5)
        assert round(effect.p, 4) == p
    (contrast,) = result.contrasts
    interval = contrast.difference, contrast.difference_low, contrast.difference_high
    assert interval == pytest.approx((2.036765, 0.767502, 3.306027), abs=1e-6)


def test_three_conditions_agree_with_the_sums_of_squares_of_a_balanced_design():
    random = np.random.default_rng(0)
    table = cells({order: random.normal(size=(2, 3)) for order in permutations("abc")})
    table["value"] += table["period"] + (table["condition"] == "c")
    centred = table["value"] - table["value"].mean()
    squares = {
        name: (centred.groupby(table[name]).transform("mean") ** 2).sum()
        for name in ("participant", "period", "condition", "order")
    }
    within = (centred**2).sum() - sum(squares.values()) + squares["order"]
    between = squares["participant"] - squares["order"]
    effects = crossover(table, "abc").effects
    for name in ("condition", "period"):
        assert effects[name].f == pytest.approx((squares[name] / 2) / (within / 20))
    assert effects["order"].f == pytest.approx((squares["order"] / 5) / (between / 6))


def test_what_the_data_cannot_tell_is_left_open():
    one_order = crossover(cells({"ab": DRUG_FIRST}), "ab")
    constant = crossover(cells({"ab": np.ones((3, 2)), "ba": np.ones((3, 2))}), "ab")
    for result in (one_order, constant):
        assert all(isnan(effect.p) for effect in result.effects.values())
        assert result.contrasts == []


def test_a_perfect_effect_is_infinite_and_not_blank():
    result = crossover(cells({"ab": [[1, 3], [5, 7], [2, 4]], "ba": [[4, 2], [9, 7]]}), "ab")
    assert result.effects["condition"] == ("condition", 5, 1, 3, np.inf, 0, 1)
    assert isnan(result.effects["period"].f)
    assert result.contrasts == [("b", "a", 2, 2, 2, 0)]
    assert power(result.effects["condition"], [6]) == [(6, 1, 1, 1)]


def test_a_person_with_one_period_changes_nothing():
    whole = {"ab": [*DRUG_FIRST], "ba": PLACEBO_FIRST}
    more = whole | {"ab": [*DRUG_FIRST, [99]]}
    assert crossover(cells(more), "ab") == crossover(cells(whole), "ab")


def test_the_power_is_the_share_of_such_studies_that_find_the_effect():
    # Period differences of +-0.6 standard deviations, so 0.36 of noncentrality for each person.
    observed = Effect("condition", 100, 1, 98, (1 + 36) * 98 / 96)
    ((_, estimate, low, high),) = power(observed, [14])
    noise = np.random.default_rng(0).normal(size=(2, 7, 20_000))
    found = stats.ttest_ind(noise[0] + 0.6, noise[1] - 0.6).pvalue < 0.05
    assert estimate == pytest.approx(found.mean(), abs=0.01)
    assert low < estimate < high
    assert power(Effect("condition", 14, 1, 12, 0.01), [60])[0][1] == pytest.approx(0.05)


def test_a_correlation_has_one_point_for_each_person_who_answered_all_of_it():
    given = {"P1": (1, 2, 0), "P2": (2, 2, 2), "P3": (0, -2, 1), "P4": (-1, 0, 0), "P5": (2, 1)}
    rows = [(p, 1, *pair) for p, hers in given.items() for pair in zip("abc", hers, strict=False)]
    answers = pd.DataFrame(rows, columns=["participant", "period", "item", "value"])
    result = correlate(answers, Formula({"a": 1}), Formula({"b": -0.5, "c": -0.5}))
    assert result.r == pytest.approx(np.corrcoef([1, 2, 0, -1], [-1, -2, 0.5, 0])[0, 1])


def test_the_published_correlation_is_reproduced(shared_data):
    script = Path(__file__).parents[3] / "validation/questionnaire.py"
    done = subprocess.run([sys.executable, script, shared_data], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("r = 0.53")
