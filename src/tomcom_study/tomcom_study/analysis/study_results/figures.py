"""The figures that only a study has."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from tomcom_study.analysis.evaluation.intervals import ratios
from tomcom_study.analysis.rendering.style import (
    GREY,
    in_percent,
    legend_below,
    panels,
    series,
    styled,
    whiskers,
)
from tomcom_study.analysis.rendering.typesetting import height, wrapped
from tomcom_study.analysis.study_results.statistics import OUTCOMES, Correlation
from tomcom_study.session.protocol.form import Item

ENOUGH_POWER = 0.8


@styled()
def outcomes(cells: pd.DataFrame, along: str, conditions: Sequence[str]) -> Figure:
    present = {name: label for name, label in OUTCOMES.items() if cells[name].notna().any()}
    figure, axes = panels(len(present), height=2.4)
    for plot, (name, label) in zip(axes, present.items(), strict=True):
        rows = cells[cells[name].notna()].assign(one=1).sort_values(along)
        shift = rows["condition"].map(conditions.index) - (len(conditions) - 1) / 2
        rows["x"] = rows[along] + shift * 0.3 / len(conditions)
        for _, hers in rows.groupby("participant"):
            plot.plot(hers["x"], hers[name], ".-", color="#cfcfcf", linewidth=0.5, ms=2)
        means = ratios(rows, ["condition", "x"], {"mean": (name, "one")})
        for i, condition in enumerate(conditions):
            if len(own := means[means["condition"] == condition]):
                plot.errorbar(
                    own["x"], own["mean"], whiskers(own, "mean"), ls="", ms=4, **series(i)
                )
        plot.set(xlabel=along, ylabel=label, xlim=(0.6, cells[along].max() + 0.4))
        plot.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    keys = [Line2D([], [], ls="", **series(i)) for i in range(len(conditions))]
    legend_below(figure, keys, conditions)
    return figure


@styled()
def by_cell(
    cells: pd.DataFrame, labels: Mapping[tuple[str, str], str], groups: Sequence[str]
) -> Figure:
    """A row for each group and condition in `labels`. Lines join a person's conditions."""
    present = {name: label for name, label in OUTCOMES.items() if cells[name].notna().any()}
    names = [wrapped(name, 1.4) for name in labels.values()]
    figure, axes = panels(len(present), height=0.9 + (0.3 + height(names)) * len(names))
    places = [
        list(labels).index(pair) for pair in zip(cells["group"], cells["condition"], strict=True)
    ]
    # Each person lies a little apart, so that equal values do not hide each other.
    apart = 0.12 + 0.25 * cells.groupby("group")["participant"].rank("dense", pct=True)
    cells = cells.assign(one=1, y=places, apart=apart).sort_values("y")
    for plot, (name, label) in zip(axes, present.items(), strict=True):
        rows = cells[cells[name].notna()]
        for _, hers in rows.groupby("participant"):
            plot.plot(hers[name], hers["y"] + hers["apart"], ".-", c="#c4c4c4", lw=0.4, ms=3)
        means = ratios(rows, ["group", "y"], {"mean": (name, "one")})
        for i, group in enumerate(groups):
            if len(own := means[means["group"] == group]):
                plot.errorbar(own["mean"], own["y"], xerr=whiskers(own, "mean"), ms=4, **series(i))
        plot.set_yticks(range(len(names)), names if plot is axes[0] else [""] * len(names))
        plot.set(xlabel=label, ylim=(len(names) - 0.4, -0.4))
    return figure


@styled()
def likert(items: Sequence[Item], answers: pd.DataFrame, conditions: Sequence[str]) -> Figure:
    """The items share one scale. Its middle is drawn at 0, so that its sides can be compared."""
    given = answers[answers["item"].isin([item.id for item in items])]
    groups = [name for name in conditions if name in set(given["condition"])]
    step, choices = len(groups) + 0.6, items[0].choices
    words = [wrapped(f"{item.id}: {item.text}", 2.4, 7) for item in items]
    names = {name: wrapped(name, 1.5, 6.5) for name in groups}
    per_item = max(height(words, 7) + 0.06, height(names.values(), 6.5) * 1.1 * step)
    figure, (plot,) = panels(1, height=0.9 + per_item * len(items))
    colours = colormaps["RdBu"](np.linspace(0.12, 0.88, len(choices)))
    sides = np.sign(np.arange(len(choices)) - (len(choices) - 1) / 2)
    colours[sides == 0] = (0.85, 0.85, 0.85, 1)
    rows = [
        (i * step + g, item, name) for i, item in enumerate(items) for g, name in enumerate(groups)
    ]
    at, shares = [row[0] for row in rows], np.zeros((len(rows), len(choices)))
    for r, (_, item, name) in enumerate(rows):
        values = given[(given["item"] == item.id) & (given["condition"] == name)]["value"]
        shares[r] = [(values == choice).sum() / max(1, len(values)) for choice in choices]
        plot.text(
            1.02, at[r], f"{names[name]} n = {len(values)}", size=6.5, va="center", color=GREY
        )
    left = -shares @ ((1 - sides) / 2)
    bars = []
    for share, colour in zip(shares.T, colours, strict=True):
        bars.append(plot.barh(at, share, 0.86, left, color=colour).patches[0])
        left = left + share
    plot.set_yticks(step * np.arange(len(items)) + (len(groups) - 1) / 2, words, size=7)
    plot.set_xticks([-1, -0.5, 0, 0.5, 1], ["100", "50", "0", "50", "100"])
    plot.set(xlim=(-1, 1), ylim=(at[-1] + 0.8, -0.8), xlabel="share of answers (%)")
    plot.axvline(0, color="#333", linewidth=0.6)
    plot.grid(axis="y", visible=False)
    legend_below(figure, bars, list(choices.values()))
    return figure


@styled()
def correlation(result: Correlation, names: tuple[str, str]) -> Figure:
    x, y = wrapped(names[0], 2.4), wrapped(names[1], 1.9)
    figure, (plot,) = panels(1, width=3.25 + height([y]), height=2.45 + height([x]))
    points = result.points
    stacked = points.round(9).value_counts().reset_index()
    plot.scatter(stacked["first"], stacked["second"], 20 * stacked["count"], series(1)["color"])
    ends = np.array([points["first"].min(), points["first"].max()])
    plot.plot(ends, np.polyval(np.polyfit(points["first"], points["second"], 1), ends), color=GREY)
    plot.set(xlabel=x, ylabel=y)
    return figure


@styled()
def power(table: pd.DataFrame) -> Figure:
    present = [name for name in OUTCOMES if name in set(table["outcome"])]
    figure, axes = panels(len(present), height=2.1, width=max(3, 1.75 * len(present)))
    colours = {effect: series(i)["color"] for i, effect in enumerate(table["effect"].unique(), 1)}
    for plot, name in zip(axes, present, strict=True):
        for effect, rows in table[table["outcome"] == name].groupby("effect"):
            people, colour = rows["participants"], colours[effect]
            plot.plot(people, rows["power"], color=colour, clip_on=False)
            band = rows["power_low"], rows["power_high"]
            plot.fill_between(people, *band, fc=colour, alpha=0.15 / len(colours))
        plot.axhline(ENOUGH_POWER, color=GREY, linestyle="--", linewidth=0.7)
        plot.set(ylim=(0, 1), xlabel="participants", title=OUTCOMES[name])
        in_percent(plot.yaxis)
    axes[0].set_ylabel("power (%)")
    if len(colours) > 1:
        legend_below(figure, [Line2D([], [], color=c) for c in colours.values()], list(colours))
    return figure
