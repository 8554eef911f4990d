"""The figures of an evaluation, each from one of its tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tomcom_study.analysis.evaluation.agreement import MATCHES, WINDOWS
from tomcom_study.analysis.evaluation.calibration import (
    HINDSIGHT,
    NEXT_ERROR,
    NEXT_PRESS,
    REFERENCES,
    TRUE_BELIEF,
)
from tomcom_study.analysis.evaluation.roc import COUNTS
from tomcom_study.analysis.evaluation.tables import LONGEST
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

# Each policy's setting, and the values that show their interval.
CURVES = {
    "tomcom": ("hint cost", (2.5, 1.5, 0.5)),
    "threshold": ("θ", (0.4, 0.9, 0.99)),
    "deviation": ("k", (1, 3, 5)),
}
# One for each of those values. Where they coincide, the smaller lies in the larger.
MARKS: tuple[dict[str, Any], ...] = (
    {"ms": 10, "fillstyle": "none"},
    {"ms": 7, "fillstyle": "left"},
    {"ms": 4.5, "fillstyle": "full"},
)
FPR = "needless messages per 100 optimal actions (FPR)"
AXES = {
    TRUE_BELIEF: ("False belief, against her true belief", "share that she had wrong"),
    HINDSIGHT: ("False belief, against hindsight", "chance in hindsight"),
    NEXT_PRESS: ("Each lit button, against her press", "share that she pressed"),
    NEXT_ERROR: ("An error, against her press", "share that were errors"),
}


@styled()
def conditions(table: pd.DataFrame) -> Figure:
    columns = {"errors_per_100": "errors per 100 actions", "hints_per_100": "hints per 100 actions"}
    if table["gain"].notna().any():
        columns["gain"] = "net reward per run,\nover no hints"
    else:
        columns["reward"] = "net reward per run"
    names = [wrapped(name, 1.7) for name in table["condition"]]
    figure, axes = panels(3, height=1.05 + (0.13 + height(names)) * len(table))
    for plot, (name, label) in zip(axes, columns.items(), strict=True):
        for i in range(len(table)):
            row = table.iloc[[i]]
            plot.errorbar(row[name].astype(float), [i], xerr=whiskers(row, name), ms=5, **series(i))
        plot.axvline(0, color=GREY, linewidth=0.6)
        plot.set_yticks(range(len(table)), names if plot is axes[0] else [""] * len(table))
        plot.set(xlabel=label, ylim=(len(table) - 0.5, -0.5))
    return figure


@styled()
def sequence_lengths(table: pd.DataFrame, order: Sequence[str]) -> Figure:
    figure, (plot,) = panels(1, width=5.2, height=2.2)
    present = [name for name in order if name in set(table["condition"])]
    width = 0.8 / len(present)
    for i, name in enumerate(present):
        rows = table[table["condition"] == name]
        plot.bar(
            rows["length"] + width * (i - (len(present) - 1) / 2),
            rows["share"],
            width * 0.92,
            yerr=whiskers(rows, "share"),
            color=series(order.index(name))["color"],
            error_kw={"linewidth": 0.6, "ecolor": "#222"},
            label=f"{name} ({rows['sequences'].sum()})",
        )
    plot.set_xticks(range(1, LONGEST + 1), [*map(str, range(1, LONGEST)), f"{LONGEST} or more"])
    plot.set(xlabel="errors in the sequence", ylabel="share of sequences (%)")
    plot.grid(axis="x", visible=False)
    in_percent(plot.yaxis)
    legend_below(figure, *plot.get_legend_handles_labels(), title="condition (sequences)")
    return figure


@styled()
def roc(table: pd.DataFrame) -> Figure:
    figure, axes = panels(2, height=3.4)
    widest = max(0.02, np.nan_to_num(table[["fpr", "fpr_high"]].to_numpy(float)).max())
    for plot, counting in zip(axes, COUNTS, strict=True):
        for i, (policy, (setting, marked)) in enumerate(CURVES.items(), start=1):
            rows = table[(table["counting"] == counting) & (table["policy"] == policy)]
            colour = series(i)["color"]
            plot.plot(rows["fpr"], rows["tpr"], ".-", ms=2.5, color=colour, clip_on=False)
            # Named in the legend, since labels at the points collide wherever the curves meet.
            for value, mark in zip(marked, MARKS, strict=True):
                one = rows[rows["setting"] == value]
                at, label = (one["fpr"], one["tpr"]), f"{policy}: {setting} = {value}"
                bars = whiskers(one, "tpr"), whiskers(one, "fpr")
                plot.errorbar(*at, *bars, fmt="none", lw=0.6, color=colour)
                plot.plot(*at, label=label, ls="", clip_on=False, zorder=3, **series(i), **mark)
        # Linear up to 1%, where the best settings lie, and logarithmic above.
        plot.set_xscale("symlog", linthresh=0.01, linscale=0.6)
        ticks = [0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]
        plot.set_xticks(ticks, [f"{100 * tick:g}" for tick in ticks])
        plot.set(xlim=(0, widest * 1.6), ylim=(0, 1), xlabel=FPR)
        plot.set_title(f"{counting.capitalize()} count", pad=9)
        in_percent(plot.yaxis)
    axes[0].set_ylabel("errors prevented (TPR, %)")
    entries = axes[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=3, labelspacing=0.7)
    return figure


@styled()
def agreement(table: pd.DataFrame) -> Figure:
    figure, axes = panels(2, height=2.3, width=5.8)
    for plot, match in zip(axes, MATCHES, strict=True):
        rows = table[table["match"] == match]
        for i, name, label in ((1, "agreement", "planner"), (0, "chance_level", "by chance")):
            plot.plot(rows["window"], rows[name], label=label, clip_on=False, **series(i))
            low, high = (rows[name + end].to_numpy(float) for end in ("_low", "_high"))
            plot.fill_between(rows["window"], low, high, color=series(i)["color"], alpha=0.15, lw=0)
        plot.set(ylim=(0, 1), xticks=WINDOWS, xlabel="window (± presses)", title=match.capitalize())
        in_percent(plot.yaxis)
    axes[0].set_ylabel("wizard's hints matched (%)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


@styled()
def calibration(table: pd.DataFrame) -> Figure:
    present = [each for each in REFERENCES if each in set(table["reference"])]
    figure, axes = panels(len(present), height=2.55, width=2.33 * len(present))
    for plot, reference in zip(axes, present, strict=True):
        rows, colour = table[table["reference"] == reference], series(1)["color"]
        plot.plot([0, 1], [0, 1], "--", color=GREY, linewidth=0.7)
        at = rows["predicted"], rows["observed"]
        plot.errorbar(*at, whiskers(rows, "observed"), fmt="none", color=colour, linewidth=0.7)
        plot.scatter(*at, 3 + 4 * np.log10(rows["count"]) ** 2, colour, clip_on=False, zorder=3)
        title, measured = AXES[reference]
        plot.set(xlim=(0, 1), ylim=(0, 1), xlabel="predicted chance", ylabel=measured)
        plot.set_title(title, size=7.5, pad=8)
    return figure
