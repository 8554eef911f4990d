"""For one set of cases: how the chances rank them, how true they are, and how soon they rose."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tomcom_study.analysis.rendering.style import (
    COLOURS,
    GREY,
    in_percent,
    legend_below,
    panels,
    styled,
    whiskers,
)
from tomcom_study.analysis.study_results.mind_reading.scores import (
    DIGITS,
    NO_GAZE,
    PRIOR,
    READERS,
    TOMCOM,
)

# Gaze often changes little, so that line lies on tomcom's, and must leave it visible.
LINES: dict[str, dict[str, Any]] = {
    TOMCOM: {"color": COLOURS[1], "linewidth": 2.4, "marker": "o", "markersize": 5},
    PRIOR: {"color": GREY, "linewidth": 1.2, "marker": "D"},
    NO_GAZE: {
        "color": COLOURS[2],
        "linewidth": 1.0,
        "linestyle": "--",
        "marker": "s",
        "markersize": 2.5,
    },
}


@styled()
def reading_figure(cases: pd.DataFrame, bins: pd.DataFrame, sought: str) -> Figure:
    """`sought` names the wrong cases."""
    figure, (ranking, calibration, time) = panels(3, 2.4)
    wrong = cases["wrong"].to_numpy(bool)
    end = cases[["seconds", *(f"{each}_detected" for each in READERS.values())]].max().max()
    for reader, column in READERS.items():
        line = {**LINES[reader], "marker": ""}
        chances = cases[f"{column}_wrong"].to_numpy(float).round(DIGITS)
        limits = [np.inf, *np.unique(chances)[::-1]]
        ranking.plot(*(_share_from(chances[each], limits) for each in (~wrong, wrong)), **line)
        own = bins[bins["reader"] == reader]
        marks = {**LINES[reader], "linestyle": "", "elinewidth": 0.8, "clip_on": False}
        errors = whiskers(own, "observed") if reader == TOMCOM else None
        calibration.errorbar(own["predicted"], own["observed"], errors, **marks)
        since = cases[f"{column}_detected"][wrong].dropna()
        found = np.arange(len(since) + 1) / wrong.sum()
        time.step([0, *np.sort(since), end], [*found, found[-1]], where="post", **line)
    _square(ranking, "Ranking", "False alarms (%)", f"{sought} found (%)")
    _square(calibration, "Calibration", "Inferred chance (%)", f"{sought} (%)")
    time.set(title="Detection", xlabel="Trial's clock (s)", ylabel=f"{sought} detected (%)")
    time.set(xlim=(0, None), ylim=(-0.02, 1.02))
    in_percent(time.yaxis)
    legend_below(figure, [Line2D([], [], **each) for each in LINES.values()], list(LINES))
    return figure


def _share_from(chances: np.ndarray, limits: list[float]) -> np.ndarray:
    """[limit]: the share of the chances that reach it."""
    return 1 - np.searchsorted(np.sort(chances), limits) / len(chances)


def _square(axes: Axes, title: str, across: str, up: str) -> None:
    axes.plot([0, 1], [0, 1], ":", color="#bbbbbb", linewidth=0.8, zorder=1)
    axes.set(title=title, xlabel=across, ylabel=up, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    in_percent(axes.xaxis)
    in_percent(axes.yaxis)
