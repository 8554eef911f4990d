"""The ANOVA, contrasts, power and correlation, against worked examples and plain oracles."""

import subprocess
import sys
from itertools import permutations
from math import isnan
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tomcom_study.analysis.study_results.anova import Effect, anova
from tomcom_study.analysis.study_results.contrasts import contrasts
from tomcom_study.analysis.study_results.power import power
from tomcom_study.analysis.study_results.reliability import reliability
from tomcom_study.analysis.study_results.sample_size import Assumption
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

# The examples of R's manual, whose expected results are from R 4.5.3 with car 3.1.5.
# ?SSD and ?anova.mlm, after Maxwell and Delaney: ten people's reaction times in six conditions.
REACTIONS = 60 * np.transpose(
    [
        [7, 7, 8, 7, 9, 6, 8, 8, 9, 8],
        [7, 8, 8, 9, 11, 7, 8, 10, 10, 7],
        [8, 8, 9, 9, 9, 6, 10, 11, 9, 9],
        [8, 6, 11, 8, 8, 6, 9, 9, 8, 9],
        [10, 8, 13, 13, 11, 8, 12, 12, 12, 11],
        [13, 10, 13, 15, 12, 9, 14, 15, 13, 13],
    ]
)
# ?oneway.test: the data set `sleep`, taken as two groups.
SLEEP = {
    "x": np.c_[[0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]],
    "y": np.c_[[1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]],
}
# ?car::Anova, after O'Brien and Kaiser (1985): each person's mean in three phases, by treatment.
PHASES = {
    "control": [[2, 3, 3], [4, 3, 4], [6, 5, 7], [5, 3, 4], [4, 6, 4]],
    "A": [[8, 9, 9], [5, 8, 9], [3, 5, 6], [4, 4, 5]],
    "B": [[4, 7, 8], [3, 5, 6], [6, 9, 8], [6, 6, 8], [2, 5, 6], [3, 7, 7], [5, 7, 8]],
}


def cells(groups, group=""):
    """From each order to its people's values by period."""
    rows = [
        (f"{group}{order}{person}", group, str(order), period, condition, value)
        for order, people in groups.items()
        for person, values in enumerate(people)
        for period, (condition, value) in enumerate(zip(order, values, strict=False), 1)
    ]
    columns = ["participant", "group", "order", "period", "condition", "value"]
    return pd.DataFrame(rows, columns=columns)


def without_periods(groups):
    """From each group to its people's values by condition."""
    tables = [cells({"abcdef": people}, group) for group, people in groups.items()]
    return pd.concat(tables, ignore_index=True).assign(period=1)


def analysed(table, conditions):
    groups = [name for name in table["group"].unique() if name]
    effects = anova(table, between=bool(groups), within=len(conditions) > 1)
    return SimpleNamespace(effects=effects, contrasts=contrasts(table, groups, conditions))


def test_sphericity_and_holm_as_in_the_manual_of_r():
    result = analysed(without_periods({"": REACTIONS}), "abcdef")
    effect = result.effects["condition"]
    assert (effect.f, effect.epsilon) == pytest.approx((38.02793, 0.4855), abs=5e-5)
    assert (effect.p, effect.p_uncorrected) == pytest.approx((2.53199e-8, 4.47106e-15), 1e-5, 0)
    holm = [0.1839, 0.04047, 0.733, 7.09e-4, 1.147e-4, 0.9922, 0.9922, 0.01132, 9.079e-4, 0.5618]
    holm += [2.763e-3, 2.064e-5, 1.522e-4, 5.332e-5, 2.763e-3]
    assert [each.p_holm for each in result.contrasts] == pytest.approx(holm, rel=5e-4)
    first = result.contrasts[0]
    assert (first.difference_low, first.difference_high) == pytest.approx((3.670954, 92.329046))
    assert (first.d, first.d_low, first.d_high) == pytest.approx((0.7746, 0.04566, 1.4717), 1e-4)


def test_two_groups_as_in_the_manual_of_r():
    result = analysed(without_periods(SLEEP), "a")
    (effect,), (pair,) = result.effects.values(), result.contrasts
    assert (effect.f, effect.df_error, effect.p) == pytest.approx((3.4626, 17.7765, 0.07939), 1e-4)
    assert (pair.t, pair.df, pair.p_holm) == pytest.approx((1.86081, 17.7765, 0.079394), 1e-5)
    assert (pair.difference_low, pair.difference_high) == pytest.approx((-0.2054832, 3.3654832))
    assert (pair.d, pair.d_low, pair.d_high) == pytest.approx((0.83218, -0.09545, 1.73882), 1e-4)


def test_a_mixed_design_with_unequal_groups_as_in_the_manual_of_car():
    result = analysed(without_periods(PHASES), "abc")
    expected = {
        "group": (3.23949, 2, 6.5283, 0.10538),
        "condition": (19.29395, 2 * 0.87071, 26 * 0.87071, 2.37528e-5),
        "interaction": (5.43038, 4 * 0.87071, 26 * 0.87071, 4.30133e-3),
    }
    for name, numbers in expected.items():
        effect = result.effects[name]
        assert (effect.f, effect.df, effect.df_error, effect.p) == pytest.approx(numbers, 1e-4)
    sizes = [result.effects[name].partial_eta_squared for name in ("group", "interaction")]
    assert sizes == pytest.approx([933.75 / (933.75 + 2082.91667), 385 / (385 + 460.83333)])
    assert len(result.contrasts) == 3 * 4 + 3 * 4  # each pair overall, and in each other level
    (simple,) = (each for each in result.contrasts if each[:4] == ("condition", "B", "c", "a"))
    assert simple.p == pytest.approx(stats.ttest_rel(*np.transpose(PHASES["B"])[::2]).pvalue)


def test_the_interval_of_an_effect_size_ends_where_the_observed_f_becomes_rare():
    effect = analysed(without_periods(PHASES), "abc").effects["interaction"]
    ends = np.array([effect.partial_eta_squared_low, effect.partial_eta_squared_high])
    sizes = (effect.df + effect.df_error + 1) * ends / (1 - ends)
    tails = stats.ncf.sf(effect.f, effect.df, effect.df_error, sizes)
    assert tails == pytest.approx([0.025, 0.975], abs=1e-4)


def test_levels_that_are_almost_alike_get_no_interval_rather_than_one_of_no_width():
    effect = anova(
        cells({"ab": [[1, 3], [3, 1]], "ba": [[5, 7], [7, 5.001]]}), between=False, within=True
    )
    condition = effect["condition"]
    assert condition.p > 0.975
    assert np.isnan([condition.partial_eta_squared_low, condition.partial_eta_squared_high]).all()


def test_the_reliability_of_shrout_and_fleiss_s_ratings_with_one_item_reversed():
    """Alpha is their ICC(3,k). R's psych gives 0.91 [0.676, 0.99] for these data."""
    given = [[9, 6, 8, 7, 10, 6], [2, 1, 4, 1, 5, 2], [5, 3, 6, 2, 6, 4], [8, 2, 8, 6, 9, 7]]
    given[1] = [11 - each for each in given[1]]
    rows = [
        (person, "main", item, value)
        for item, values in zip("abcd", given, strict=True)
        for person, value in enumerate(values)
    ]
    rows.append((6, "main", "a", 1))  # she left the others open
    form = SimpleNamespace(
        formulas={"all": Formula({"a": 1, "b": -1, "c": 1, "d": 1}), "one": Formula({"a": 1})},
        scores={},
        conditions=["main"],
    )
    answers = pd.DataFrame(rows, columns=["participant", "condition", "item", "value"])
    (found,) = reliability(form, answers).to_numpy().tolist()
    assert found[:4] == ["all", "main", 4, 6]
    assert [round(found[4], 2), round(found[5], 3), round(found[6], 2)] == [0.91, 0.676, 0.99]


def test_practice_is_no_effect_of_a_mixed_design_with_unequal_orders_and_missing_values():
    random = np.random.default_rng(0)
    table = pd.concat(
        cells({order: random.normal(size=(1 + i % 3, 3)) for i, order in enumerate(orders)}, group)
        for group, orders in (("x", permutations("abc")), ("y", permutations("cab")))
    ).iloc[1:-1]
    plain = analysed(table, "abc")
    practised = analysed(table.assign(value=table["value"] + table["period"] ** 2), "abc")
    assert [each.participants for each in plain.effects.values()] == [22, 24, 24, 24, 22]
    for name in ("group", "condition", "interaction"):
        assert practised.effects[name].p == pytest.approx(plain.effects[name].p)
    paired = [[c.p for c in r.contrasts if c.factor == "condition"] for r in (plain, practised)]
    assert paired[0] == pytest.approx(paired[1])
    assert practised.effects["period"].p < 1e-6


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize(
    ("groups", "test", "equal"),
    [
        ({"x": [0, 0, 0], "y": [1, 4, 2, 6]}, "Welch", False),
        ({"x": [1], "y": [2, 3, 5]}, "ANOVA", True),
    ],
)
def test_a_group_without_variance_or_of_one_person_is_still_compared(groups, test, equal):
    result = analysed(without_periods({name: np.c_[each] for name, each in groups.items()}), "a")
    p = stats.ttest_ind(*groups.values(), equal_var=equal).pvalue
    assert result.effects["group"].test == test
    assert (result.effects["group"].p, result.contrasts[0].p) == pytest.approx((p, p))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(12))
def test_tiny_and_gappy_data_give_numbers_in_range_or_none(seed):
    random = np.random.default_rng(seed)
    table = pd.concat(
        cells({order: random.integers(2, size=(1, 3)) for order in ("abc", "bca", "cab")}, group)
        for group in "xyz"
    )
    result = analysed(table.sample(2 * seed + 1, random_state=seed), "abc")
    for each in result.effects.values():
        assert isnan(each.p) or (0 <= each.p <= 1 and each.df >= 1 - 1e-9)
    assert not any(each.p_holm < each.p or each.d_low > each.d_high for each in result.contrasts)


@pytest.mark.parametrize(
    ("groups", "conditions", "size", "needed"),
    [(2, 1, 0.5, 2 * 64), (2, 1, 0.8, 2 * 26), (3, 1, 0.5, 3 * 79), (1, 2, 0.5, 34)],
)
def test_the_people_needed_are_those_of_power_t_test_and_power_anova_test(
    groups, conditions, size, needed
):
    assumed = Assumption(groups, conditions, size, correlation=0.5)
    assert assumed.needed(assumed.effects[0], 0.8, range(groups, 10_000, groups)) == needed


@pytest.mark.long
def test_the_simulated_power_is_that_of_the_reports_own_tests_on_whole_data():
    random, assumed = np.random.default_rng(0), Assumption(2, 3, 0.7, correlation=0.5)
    orders = {order: np.zeros((2, 3)) for order in permutations("abc")}
    table = pd.concat([cells(orders, "x"), cells(orders, "y")], ignore_index=True)
    group = table["group"].map({"x": 0.5, "y": -0.5})
    condition = table["condition"].map({"a": 0.5, "b": -0.5, "c": 0})
    means = {"group": group, "condition": condition, "interaction": group * condition}
    for effect, mean in means.items():
        noise = random.normal(size=(400, 24, 1)) + random.normal(size=(400, 24, 3))
        studies = (table.assign(value=0.7 * mean + each.ravel() / 2**0.5) for each in noise)
        found = [anova(each, between=True, within=True)[effect].p < 0.05 for each in studies]
        assert np.mean(found) == pytest.approx(assumed.power(effect, 24), abs=0.06)


def test_the_worked_example_of_the_statsdirect_manual():
    groups = {("drug", "placebo"): DRUG_FIRST, ("placebo", "drug"): PLACEBO_FIRST}
    result = analysed(cells(groups), ["placebo", "drug"])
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
    effects = analysed(table, "abc").effects
    for name in ("condition", "period"):
        assert effects[name].f == pytest.approx((squares[name] / 2) / (within / 20))
    assert effects["order"].f == pytest.approx((squares["order"] / 5) / (between / 6))


def test_what_the_data_cannot_tell_is_left_open():
    one_order = analysed(cells({"ab": DRUG_FIRST}), "ab")
    constant = analysed(cells({"ab": np.ones((3, 2)), "ba": np.ones((3, 2))}), "ab")
    for result in (one_order, constant):
        assert all(isnan(each.p) for each in [*result.effects.values(), *result.contrasts])
    assert one_order.contrasts == []


def test_a_perfect_effect_is_infinite_and_not_blank():
    result = analysed(cells({"ab": [[1, 3], [5, 7], [2, 4]], "ba": [[4, 2], [9, 7]]}), "ab")
    assert result.effects["condition"][:7] == ("condition", 5, 1, 3, np.inf, 0, 1)
    assert isnan(result.effects["period"].f)
    assert result.contrasts[0][:11] == ("condition", "", "b", "a", 5, 2, 2, 2, np.inf, 3, 0)
    assert power(result.effects["condition"], [6]) == [(6, 1, 1, 1)]


def test_a_person_with_one_period_changes_nothing():
    whole = {"ab": [*DRUG_FIRST], "ba": PLACEBO_FIRST}
    more = whole | {"ab": [*DRUG_FIRST, [99]]}
    assert repr(analysed(cells(more), "ab")) == repr(analysed(cells(whole), "ab"))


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
