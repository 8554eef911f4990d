"""The report's section on the effects of group, condition, period and order."""

from collections.abc import Mapping
from math import inf, isnan
from typing import Any

import pandas as pd

from tomcom_study.analysis.rendering.numbers import (
    MISSING,
    p_value,
    records,
    rounded,
    with_interval,
)
from tomcom_study.analysis.rendering.page import Flagged, Part, Plot, Section, Table
from tomcom_study.analysis.study_results import figures
from tomcom_study.analysis.study_results.anova import PLAIN
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.sample_size import GROUP
from tomcom_study.analysis.study_results.statistics import CELL, OUTCOMES, cells
from tomcom_study.session.protocol.form import NO_HINTS

BETWEEN = "Groups are compared by Welch's ANOVA, which allows unequal sizes and variances."
WITHIN = (
    "Condition and period are tested within people by a repeated-measures ANOVA, each adjusted for "
    "the other; period is the effect of practice or fatigue. Order is tested between the people "
    "who have every value, and stands for carry-over."
)
MIXED = (
    "The group's test takes the mean of each person who has every value. The interaction of group "
    "and condition is tested within people, with sums of squares of type III."
)
TWO = "With two conditions, period is the same test as the condition by order interaction."
MORE = "The df and p within people have the Greenhouse-Geisser correction for sphericity, ε."
PERFECT = (
    "F or t is infinite where an effect leaves no variance, as when everyone differs by the same "
    "amount. The test's assumptions then fail, so report the difference rather than its p."
)


def effects_section(study: Collected) -> Section:
    title, runs = "Errors, sequence lengths and durations", study.tables["runs"]
    if study.groups:
        figure = figures.by_cell(cells(runs), study.cells, study.groups)
        caption = "Means over people. Each grey dot is a person."
    elif len(study.conditions) > 1:
        figure = figures.outcomes(cells(runs), "period", study.conditions)
        caption = "Means over people, by period and condition. Each thin line is a person."
    else:
        figure = figures.outcomes(cells(runs, [*CELL, "trial"]), "trial", study.conditions)
        caption = "Means over people in each trial. Each thin line is a person."
    plot, tests = Plot("outcomes", figure, caption), tests_of(study, OUTCOMES)
    means = means_of(study, "Means over people, with 95% intervals.", OUTCOMES)
    return Section(title, [about_tests(study), plot, means, *tests, *about_prices(study)])


def means_of(study: Collected, caption: str, outcomes: Mapping[str, str]) -> Table:
    """The values that are tested, in each group and condition."""
    means = study.labelled(study.tables["means"])
    means = means[means["outcome"].isin(list(outcomes))]
    rows = [
        [row["condition"], row["participants"], with_interval(row, "mean"), rounded(row["sd"])]
        for row in records(means)
    ]
    return _table(caption, [study.compares, "People", "Mean", "SD"], rows, means, outcomes)


def about_tests(study: Collected) -> str:
    between, levels = bool(study.groups), len(study.conditions)
    if not between and levels == 1:
        return "With one condition there is no effect to test."
    method = [BETWEEN] * between
    if levels > 1:
        method += [*[MIXED] * between, WITHIN, TWO if levels == 2 else MORE]
    return (
        f"{' '.join(method)} Holm's correction covers the contrasts of one outcome; nothing is "
        f"corrected for the number of outcomes. A {MISSING} means that the data cannot tell, as "
        "with too few people."
    )


def tests_of(study: Collected, outcomes: Mapping[str, str]) -> list[Part]:
    """The ANOVA and the contrasts of these outcomes, each of which is given with its label."""
    effects, contrasts = study.tables["effects"], study.tables["contrasts"]
    telling = {
        *effects[effects["p"].notna()]["outcome"],
        *contrasts[contrasts["p"].notna() | (contrasts["difference"] != 0)]["outcome"],
    }
    parts: list[Part] = []
    silent = set(effects["outcome"]) - telling
    if names := "; ".join(label for name, label in outcomes.items() if name in silent):
        parts.append(f"Not tested, as the values are too few or all alike: {names}.")
    shown = [name for name in outcomes if name in telling]
    effects, contrasts = (table[table["outcome"].isin(shown)] for table in (effects, contrasts))
    if effects.empty:
        return parts
    header = ["Effect", "People", "df", "F", "p", "Partial η²"]
    rows = [_effect(row) for row in records(effects)]
    if effects["epsilon"].notna().any():
        header.insert(2, "ε")
        for row, epsilon in zip(rows, effects["epsilon"], strict=True):
            row.insert(2, "" if isnan(epsilon) else rounded(epsilon))
    caption = "The ANOVA, with 95% intervals from the noncentral F distribution."
    if (effects["p"].between(0, 1, "right") & effects["partial_eta_squared_low"].isna()).any():
        caption += " Where F is too near 0 to have one, read the contrast's."
    parts.append(_table(caption, header, rows, effects, outcomes))
    perfect = {
        *effects[effects["f"] == inf]["outcome"],
        *contrasts[contrasts["t"].abs() == inf]["outcome"],
    }
    if names := "; ".join(outcomes[name] for name in shown if name in perfect):
        parts.append(Flagged(f"{PERFECT} This holds for: {names}."))
    if len(contrasts):
        caption = "Contrasts, with 95% intervals that are not corrected."
        if study.groups:
            caption += " Between groups: Welch's t, and Cohen's d in pooled deviations."
        if len(study.conditions) > 1:
            caption += (
                " Between conditions: a paired t adjusted for period, and d in deviations of the "
                "differences (dz)."
            )
        header = ["Contrast", "Difference", "t (df)", "p (Holm)", "d"]
        rows = [_contrast(row) for row in records(contrasts)]
        parts.append(_table(caption, header, rows, contrasts, outcomes))
    return parts


def _table(
    caption: str,
    header: list[str],
    rows: list[list[object]],
    source: pd.DataFrame,
    labels: Mapping[str, str],
) -> Table:
    """Each outcome is named in its first row."""
    names = source["outcome"].map(labels).mask(source["outcome"].duplicated(), "")
    named = [[name, *row] for name, row in zip(names, rows, strict=True)]
    return Table(caption, ["Outcome", *header], named, words=2)


def about_prices(study: Collected) -> list[Part]:
    """Each condition's hints are charged at its own `hint_cost`."""
    plans = {(each.consent.amendment, each.group): each for each in study.folder.sessions}
    prices = {
        (study.label(each.group, name), each.study.parameters(name).hint_cost)
        for each in plans.values()
        for name, condition in each.study.form.conditions.items()
        if condition.hints != NO_HINTS
    }
    if len({price for _, price in prices}) < 2:
        return []
    listed = ", ".join(f"{price:g} in {name}" for name, price in sorted(prices))
    return [
        Flagged(
            f"A hint is charged at {listed}. Net rewards at different prices differ even where "
            "people act alike, so do not report that difference as an effect."
        )
    ]


def _df(df: float) -> str:
    return f"{round(df, 2):g}"


def _effect(row: Any) -> list[object]:
    pooled = row["effect"] == GROUP and row["test"] == PLAIN
    return [
        row["effect"] + " (pooled variance)" * pooled,
        row["participants"],
        MISSING if isnan(row["df"]) else f"{_df(row['df'])}, {_df(row['df_error'])}",
        *(rounded(row["f"]), p_value(row["p"]), with_interval(row, "partial_eta_squared")),
    ]


def _contrast(row: Any) -> list[object]:
    within = row["condition" if row["factor"] == GROUP else GROUP]
    pair = f"{row[row['factor']]} \N{MINUS SIGN} {row['against']}"
    pair += f", in {within}" * bool(within)
    t = MISSING if isnan(row["t"]) else f"{rounded(row['t'])} ({_df(row['df'])})"
    return [
        pair,
        with_interval(row, "difference"),
        t,
        p_value(row["p_holm"]),
        with_interval(row, "d"),
    ]
