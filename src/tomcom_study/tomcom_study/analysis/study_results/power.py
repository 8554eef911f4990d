"""The power that follows from a rehearsal's effects, and the report's section on it."""

from collections.abc import Sequence
from math import isinf, isnan
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from tomcom_study.analysis.rendering.numbers import records, with_interval
from tomcom_study.analysis.rendering.page import Plot, Section, Table
from tomcom_study.analysis.study_results import figures
from tomcom_study.analysis.study_results.anova import LARGEST_NONCENTRALITY, Effect, noncentrality
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.sample_size import ALPHA, CONDITION, GROUP, INTERACTION
from tomcom_study.analysis.study_results.statistics import OUTCOMES
from tomcom_study.session.protocol.order import block_size

MOST_PEOPLE = 60  # in a group, for whom the power is given, unless the rehearsal had more
UNFELT = (
    "The {} differ in nothing that simulated people notice, so the rehearsal gives no power for "
    "them. Use 'tomcom study plan --effect D' with a size that you expect."
)


def power(
    effect: Effect, people: Sequence[int], groups: int = 1
) -> list[tuple[int, float, float, float]]:
    """For each number of people: the power at the unbiased effect size, and at its 95% limits."""
    df, df_error, f = effect.df, effect.df_error, effect.f
    spent = groups + (effect.effect != GROUP)  # on the groups' means, and on the periods
    if isnan(f) or df_error <= 2 or effect.participants <= spent:
        return []
    counts = np.array([n for n in people if n > spent])
    if isinf(f):
        return [(n, 1.0, 1.0, 1.0) for n in counts.tolist()]
    errors = df_error * (counts - spent) / (effect.participants - spent)
    estimate = max(0.0, df * (f * (df_error - 2) / df_error - 1))
    sizes = np.outer([estimate, *noncentrality(f, df, df_error)], counts / effect.participants)
    sizes = sizes.clip(1e-9, LARGEST_NONCENTRALITY)
    chances = stats.ncf.sf(stats.f.isf(ALPHA, df, errors), df, errors, sizes)
    return list(zip(counts.tolist(), *np.asarray(chances).tolist(), strict=True))


def simulated_effects(study: Collected) -> list[str]:
    """Those of the design that simulated people can show. Any other would be noise.

    They read no instructions, and without an arm that moves, no reach matters to them.
    """
    form, reaches = study.form, study.tables.get("reaches")
    if form.watching:
        return []
    unfelt = set() if reaches is not None and reaches["duration"].notna().any() else {"legible"}
    limited = [each for each in (form.plants, form.probes) if each]
    met = [
        [
            (
                own.parameters(name).model_dump_json(exclude=unfelt),
                *(each.holds_in(group, name) for each in limited),
            )
            for name in form.conditions
        ]
        for group, own in study.folder.study.by_group.items()
    ]
    between, within = any(row != met[0] for row in met), any(len(set(row)) > 1 for row in met)
    return [GROUP] * between + [CONDITION] * within + [INTERACTION] * (between and within)


def power_table(study: Collected) -> pd.DataFrame:
    groups, effects = len(study.groups) or 1, study.tables["effects"]
    people = range(4, max(MOST_PEOPLE * groups, len(study.tables["participants"])) + 1)
    rows = [
        (row["outcome"], row["effect"], *each)
        for row in records(effects[effects["effect"].isin(simulated_effects(study))])
        if row["outcome"] in OUTCOMES
        for each in power(Effect(*(row[name] for name in Effect._fields)), people, groups)
    ]
    columns = ["outcome", "effect", "participants", "power", "power_low", "power_high"]
    return pd.DataFrame(rows, columns=columns)


def power_summary(study: Collected) -> dict[str, dict[str, Any]]:
    """For each outcome: the power with the rehearsal's people, and how many would be enough.

    That number fills whole blocks, as the power's formula assumes. In a mixed design, a key names
    the effect after the outcome.
    """
    summary, people = {}, len(study.tables["participants"])
    block = block_size(study.groups, study.conditions)
    mixed = bool(study.groups) and len(study.conditions) > 1
    for (name, effect), rows in study.tables["power"].groupby(["outcome", "effect"], sort=False):
        enough = rows[rows["power"] >= figures.ENOUGH_POWER]["participants"]
        enough = enough[enough % block == 0]
        for row in records(rows[rows["participants"] == people]):
            needed = int(enough.min()) if len(enough) else None
            known = {key: None if pd.isna(value) else value for key, value in row.items()}
            summary[f"{name}, {effect}" if mixed else str(name)] = known | {"needed": needed}
    return summary


def power_section(study: Collected) -> Section:
    design = [GROUP] * bool(study.groups) + [CONDITION] * (len(study.conditions) > 1)
    alike = " and ".join(f"{name}s" for name in design if name not in simulated_effects(study))
    unfelt = [UNFELT.format(alike)] * bool(alike)
    if not (summary := power_summary(study)):
        lack = "This needs two groups or conditions, an outcome that varies, and enough people."
        return Section("Power", unfelt or [lack])
    table = study.tables["power"]
    beyond = f"over {table['participants'].max()}"
    rows = [
        [
            OUTCOMES[r["outcome"]],
            r["effect"],
            with_interval(r, "power", ".0%"),
            r["needed"] or beyond,
        ]
        for r in summary.values()
    ]
    people, enough = len(study.tables["participants"]), f"{figures.ENOUGH_POWER:.0%}"
    return Section(
        "Power",
        [
            f"The chance of an effect with p < {ALPHA}, if real people were like the "
            "simulated ones. Real people differ more, so plan for more than this. Bands and "
            "brackets follow from the 95% interval of the effect's size; a larger rehearsal "
            "narrows them.",
            *unfelt,
            Plot("power", figures.power(table), "Power by the number of participants in all."),
            Table(
                "From the noncentral F distribution.",
                ["Outcome", "Effect", f"Power with {people}", f"People for {enough}"],
                rows,
                words=2,
            ),
        ],
    )
