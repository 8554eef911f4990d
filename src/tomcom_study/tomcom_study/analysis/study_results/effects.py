"""The report's sections on the effects of condition, period and order, and on power."""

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
from tomcom_study.analysis.study_results.anova import ALPHA
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.statistics import CELL, OUTCOMES, cells
from tomcom_study.session.protocol.form import NO_HINTS
from tomcom_study.session.protocol.order import williams

METHOD = (
    "A mixed ANOVA (statsmodels) on one value per person and period. Condition and period are "
    "tested within people, each adjusted for the other; period is the effect of practice or "
    "fatigue. Order is tested between the people who have every value, and stands for carry-over. "
)
TWO = "With two conditions, period is the same test as the condition by order interaction. "
MORE = "With more than two conditions, the tests assume equal variances of all differences. "
PERFECT = (
    "F is infinite where an effect leaves no variance at all, as when everyone differs by the same "
    "amount. The test's assumptions then fail, so report the difference rather than its p."
)


def effects_section(study: Collected) -> Section:
    title, tables = "Errors, sequence lengths and durations", study.tables
    if len(study.conditions) == 1:
        each = cells(tables["runs"], [*CELL, "trial"])
        caption = "Means over people in each trial. Each thin line is a person."
        plot = Plot("outcomes", figures.outcomes(each, "trial", study.conditions), caption)
        return Section(title, ["With one condition there is no effect to test.", plot])
    parts: list[Part] = [
        f"{METHOD}{TWO if len(study.conditions) == 2 else MORE}The p values are not corrected "
        f"for their number. A {MISSING} means that the data cannot tell, as with too few people.",
        Plot(
            "outcomes",
            figures.outcomes(cells(tables["runs"]), "period", study.conditions),
            "Means over people, by period and condition. Each thin line is a person.",
        ),
        Table(
            "Condition, period and order, apart.",
            ["Outcome", "Effect", "People", "df", "F", "p", "Partial η²"],
            [_effect(row) for row in _of_outcomes(tables["effects"])],
            words=2,
        ),
    ]
    parts += about_prices(study)
    if perfect := ", ".join(tables["effects"][tables["effects"]["f"] == inf]["outcome"].unique()):
        parts.append(Flagged(f"{PERFECT} This holds for: {perfect}."))
    if rows := [_contrast(row) for row in _of_outcomes(tables["contrasts"])]:
        caption = "Differences between conditions, adjusted for period, with 95% t intervals."
        parts.append(Table(caption, ["Outcome", "Conditions", "Difference", "p"], rows, words=2))
    return Section(title, parts)


def about_prices(study: Collected) -> list[Part]:
    """Each condition's hints are charged at its own `hint_cost`."""
    plans = {(each.consent.amendment, each.group): each.study for each in study.folder.sessions}
    prices = {
        (name, plan.parameters(name).hint_cost)
        for plan in plans.values()
        for name, condition in plan.form.conditions.items()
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


def _of_outcomes(table: pd.DataFrame) -> list[Any]:
    return records(table[table["outcome"].isin(list(OUTCOMES))])


def _effect(row: Any) -> list[object]:
    return [
        OUTCOMES[row["outcome"]] if row["effect"] == "condition" else "",
        row["effect"],
        row["participants"],
        MISSING if isnan(row["df"]) else f"{row['df']:g}, {row['df_error']:g}",
        *(rounded(row["f"]), p_value(row["p"]), rounded(row["partial_eta_squared"])),
    ]


def _contrast(row: Any) -> list[object]:
    pair = f"{row['condition']} \N{MINUS SIGN} {row['against']}"
    return [OUTCOMES[row["outcome"]], pair, with_interval(row, "difference"), p_value(row["p"])]


def power_summary(study: Collected) -> dict[str, dict[str, Any]]:
    """For each outcome: the power with the rehearsal's people, and how many would be enough.

    That number fills whole blocks of orders, as the power's formula assumes.
    """
    summary, people = {}, len(study.tables["participants"])
    block = len(williams(study.conditions))
    for name, rows in study.tables["power"].groupby("outcome", sort=False):
        enough = rows[rows["power"] >= figures.ENOUGH_POWER]["participants"]
        enough = enough[enough % block == 0]
        for row in records(rows[rows["participants"] == people].drop(columns="outcome")):
            summary[str(name)] = row | {"needed": int(enough.min()) if len(enough) else None}
    return summary


def power_section(study: Collected) -> Section:
    if not (summary := power_summary(study)):
        return Section("Power", ["This needs two conditions or more, and at least five people."])
    table = study.tables["power"]
    beyond = f"over {table['participants'].max()}"
    rows = [
        [OUTCOMES[name], with_interval(row, "power", ".0%"), row["needed"] or beyond]
        for name, row in summary.items()
    ]
    people = len(study.tables["participants"])
    return Section(
        "Power",
        [
            f"The chance of a condition effect with p < {ALPHA}, if real people were like the "
            "simulated ones. Real people differ more, so plan for more than this. Bands and "
            "brackets follow from the 95% interval of the effect's size; a larger rehearsal "
            "narrows them.",
            Plot("power", figures.power(table), "Power by the number of participants."),
            Table(
                "From the noncentral F distribution.",
                ["Outcome", f"Power with {people}", f"People for {figures.ENOUGH_POWER:.0%}"],
                rows,
            ),
        ],
    )
