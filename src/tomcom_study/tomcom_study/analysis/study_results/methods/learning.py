"""The table and the report's section on a learned table."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from tomcom_study.analysis.evaluation.tables import Tables
from tomcom_study.analysis.rendering.page import Part, Plot, Section, Table
from tomcom_study.analysis.rendering.style import legend_below, panels, series, styled, whiskers
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.methods.measures import (
    Measure,
    compared,
    means,
    measure_parts,
    placed,
    pooled,
)
from tomcom_study.analysis.study_results.methods.reading import Methods, Rule

MEASURES = {
    "seconds_per_trial": Measure("seconds per trial", "seconds", ".0f"),
    "hints_per_trial": Measure("hints per trial", "hints", ".1f"),
    "speaking_states": Measure("states in which it speaks", "speaking", ".1f"),
}
ABOUT = (
    "After van Zoelen and colleagues (2020), who measured the time of each game, the messages, and "
    "the states in which the agent had learnt to speak. A trial whose time ran out counts with its "
    "time limit. The table is taken as it stood at the end of each trial."
)


def tables(study: Collected, trials: Mapping[str, Methods]) -> Tables:
    rows = ((run, *row) for run, each in trials.items() for row in each.rules or ())
    rules = placed(study, rows, list(Rule._fields))
    return {"learned_rules": rules, "measures": pooled(study, _trials(study, rules), MEASURES)}


def _trials(study: Collected, rules: pd.DataFrame) -> pd.DataFrame:
    runs = study.tables["runs"]
    speaking = rules.groupby("run")["speaks"].sum()
    return runs[runs["counted"]].assign(speaking=lambda rows: rows["run"].map(speaking))


def section(study: Collected) -> Section:
    rules = study.tables["learned_rules"]
    parts: list[Part] = [ABOUT]
    if len(trials := compared(study, _trials(study, rules))):
        parts.append(Plot("learning", _by_trial(trials), "Means over people, with 95% intervals."))
    parts += measure_parts(study, MEASURES)
    rules = compared(study, rules[rules["counted"]])
    hers = rules.groupby(["participant", "condition"])["trial"]
    first, last = (rules[rules["trial"] == hers.transform(end)] for end in ("min", "max"))
    before, after = (
        rows.groupby(["cell", "state"], observed=True)[column].sum()
        for rows, column in ((first, "spoke_before"), (last, "speaks"))
    )
    counts = pd.concat([before, after], axis=1).fillna(0).astype(int)
    if rows := counts[counts.any(axis=1)].reset_index().to_numpy().tolist():
        caption = "For how many people the table speaks, before her first trial and after her last."
        parts.append(Table(caption, ["Condition", "State", "Before", "After"], rows, words=2))
    return Section("Learning when to speak", parts)


@styled()
def _by_trial(trials: pd.DataFrame) -> Figure:
    figure, axes = panels(len(MEASURES), height=2.2)
    cells = list(trials["cell"].unique())
    for plot, measure in zip(axes, MEASURES.values(), strict=True):
        table = means(trials, ["cell", "trial"], measure.column).sort_values("trial")
        for i, cell in enumerate(cells):
            if len(own := table[table["cell"] == cell]):
                x = own["trial"] + (i - (len(cells) - 1) / 2) * 0.2 / len(cells)
                plot.errorbar(x, own["mean"], whiskers(own, "mean"), ms=4, **series(i))
        plot.set(xlabel="trial", ylabel=measure.label, xlim=(0.6, trials["trial"].max() + 0.4))
        top = max(1, plot.get_ylim()[1])
        plot.set_ylim(-0.04 * top, top)
        plot.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    legend_below(figure, [Line2D([], [], **series(i)) for i in range(len(cells))], cells)
    return figure
