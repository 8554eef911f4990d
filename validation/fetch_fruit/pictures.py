"""The scenarios from above and from the observer's view, and the observers' scores."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from _arrays import Floats
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fetch_fruit.judgement import Trio
from tomcom_sim.fetch_fruit.actor import GENERATORS
from tomcom_sim.fetch_fruit.camera import HALF_WIDTH, film, project
from tomcom_sim.fetch_fruit.room import EYE, SIDE, START
from tomcom_study.analysis.rendering.style import COLOURS, panels, styled

# Ever thinner, so that equal paths all show.
LINES: list[dict[str, Any]] = [
    {"color": COLOURS[i], "linewidth": w} for i, w in ((0, 4.0), (2, 2.2), (1, 0.9))
]
FRUITS = {"apple": "#d62828", "pear": "#8db600"}
FLOOR, WALL, VIEW = "#f4efe6", "#dde3ea", "#fff3bf"
DPI = 130


@styled()
def draw_scenarios(scenarios: Mapping[str, Trio], path: Path) -> None:
    figure = Figure((9, 4.4), layout="constrained")
    rows = figure.subplots(2, len(scenarios), height_ratios=(3, 2))
    for (name, trio), above, ahead in zip(scenarios.items(), *rows, strict=True):
        above.set_title(name)
        _from_above(above, trio)
        _from_the_observer(ahead, trio)
    rows[0][0].set_ylabel("from above")
    rows[1][0].set_ylabel("the observer's view")
    figure.legend(*rows[0][0].get_legend_handles_labels(), loc="outside lower center", ncols=8)
    figure.savefig(path, dpi=DPI)


def _from_above(axes: Axes, trio: Trio) -> None:
    edge = SIDE * HALF_WIDTH
    axes.fill([0, edge, -edge], [0, SIDE, SIDE], color=VIEW, label="in her view")
    for name, episode, line in zip(GENERATORS, trio, LINES, strict=True):
        axes.plot(*episode.poses[:, :2].T, label=name, **line)
    for (name, colour), fruit in zip(FRUITS.items(), trio[0].fruits, strict=True):
        axes.plot(*fruit, "o", color=colour, markersize=7, label=name)
    axes.plot(*START[:2], "kv", markersize=6, label="start")
    axes.plot(*EYE, "k^", markersize=6, fillstyle="none", clip_on=False, label="observer")
    axes.set(xlim=(-2.8, 3.6), ylim=(0, SIDE), xticks=[], yticks=[], aspect="equal")
    axes.spines[:].set_visible(True)


def _from_the_observer(axes: Axes, trio: Trio) -> None:
    axes.set_facecolor(FLOOR)
    axes.axhspan(project(np.array([0, SIDE]))[1], 0, color=WALL)
    for episode, line in zip(trio, LINES, strict=True):
        axes.plot(*project(episode.poses[:, :2]).T, **line)
    apple, pear, actor, _ = film(trio[0])[0]
    for colour, fruit in zip(FRUITS.values(), (apple, pear), strict=True):
        axes.plot(*fruit, "o", color=colour, markersize=11)
    axes.plot(*actor, "kv", markersize=6)
    axes.set(xlim=(-HALF_WIDTH, HALF_WIDTH), ylim=(-0.29, -0.07), xticks=[], yticks=[])
    axes.spines[:].set_visible(True)


@styled()
def draw_scores(groups: Mapping[str, Floats], path: Path) -> None:
    """Each group is [layout, motion, step]. Bands are 95% intervals of the mean."""
    figure, each = panels(len(groups), width=9)
    for axes, (title, scores) in zip(each, groups.items(), strict=True):
        steps, counts = np.arange(1, scores.shape[2] + 1), (~np.isnan(scores)).sum(axis=0)
        means, errors = np.nanmean(scores, axis=0), 1.96 * np.nanstd(scores, axis=0) / counts**0.5
        for name, mean, error, line in zip(GENERATORS, means, errors, LINES, strict=True):
            axes.plot(steps, mean, label=name, **line)
            axes.fill_between(steps, mean - error, mean + error, color=line["color"], alpha=0.15)
        axes.set(title=f"{title} ({len(scores)})", xlabel="step of 0.5 s")
    for axes in each:
        axes.set_ylim(min(other.dataLim.ymin for other in each) - 0.02, 1.02)
    each[0].set_ylabel("classifiers' chance of the true goal")
    each[0].legend(loc="lower right")
    figure.savefig(path, dpi=DPI)
