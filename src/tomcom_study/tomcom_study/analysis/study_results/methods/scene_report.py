"""The report's section on FetchFruit."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tomcom_study.analysis.rendering.numbers import MISSING, records, with_interval
from tomcom_study.analysis.rendering.page import Flagged, Part, Plot, Section, Table
from tomcom_study.analysis.rendering.style import WIDTH, in_percent, legend_below, series, styled
from tomcom_study.analysis.rendering.typesetting import wrapped
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.effects import about_tests
from tomcom_study.analysis.study_results.methods.measures import compared, means, measure_parts
from tomcom_study.analysis.study_results.methods.scenes import MEASURES

TITLE = "Which fruit is it for?"
ABOUT = (
    "FetchFruit, after Fukuchi and colleagues (2022). Times count from the moment at which the "
    "actor sets off. The shares are of the time that the scene's shortest motion takes. If her "
    "last answer is not right, the time until right is set to the end of the scene's longest "
    "motion. As in the paper, the means and tests leave out the fillers, and the scenes in which "
    "she sees neither fruit."
)
SIMULATED = (
    "The observers are simulated: each takes the actor to head straight for its goal. What they "
    "make of a motion says nothing about people."
)
SEES = {"both": "both fruits", "target": "the target", "other": "the other", "neither": "neither"}
MOST_COLUMNS = 5


def section(study: Collected) -> Section:
    shown = study.tables["scenes"]
    shown = shown[shown["counted"] & ~shown["filler"].astype(bool)]
    parts: list[Part] = [ABOUT, *[Flagged(SIMULATED)] * study.folder.simulated]
    cut = shown["interrupted"].astype(bool)
    if cut.any():
        whom = ", ".join(shown[cut]["participant"].unique())
        text = "Showings that were interrupted, and so were left out and queued again"
        parts.append(Flagged(f"{text}: {cut.sum()}, of {whom}."))
    if (whole := compared(study, shown[~cut])).empty:
        return Section(TITLE, [*parts, "No scene that counts has been watched to its end."])
    sees = dict(zip(whole["scene"], whole["sees"].map(SEES), strict=True))
    names = [name for name in dict.fromkeys([*study.form.scenes, *sees]) if name in sees]
    curves = compared(study, study.tables["scene_curves"])
    caption = "The share of people whose answer is right, and wrong, with 95% intervals."
    for number, first in enumerate(range(0, len(names), MOST_COLUMNS), start=1):
        some = {name: sees[name] for name in names[first : first + MOST_COLUMNS]}
        parts.append(Plot(f"scenes_{number}", _over_time(curves, some), caption))
    parts += [_by_scene(whole, names), about_tests(study), *measure_parts(study, MEASURES)]
    return Section(TITLE, parts)


def _by_scene(rows: pd.DataFrame, names: list[str]) -> Table:
    found = {
        (row["scene"], row["cell"], name): with_interval(row, "mean", each.form)
        for name, each in MEASURES.items()
        for row in records(means(rows, ["scene", "cell"], each.column))
    }
    cells = [
        [scene * (i == 0), cell, *(found.get((scene, cell, name), MISSING) for name in MEASURES)]
        for scene in names
        for i, cell in enumerate(rows["cell"].unique())
    ]
    header = ["Scene", "Motion", "Time right", "Time wrong", "Right after (s)", "Ended right"]
    return Table("Each scene: means over people, with 95% intervals.", header, cells, words=2)


@styled()
def _over_time(curves: pd.DataFrame, sees: dict[str, str]) -> Figure:
    figure = Figure((min(WIDTH, 2 + 1.5 * len(sees)), 3.3), layout="constrained")
    grid = figure.subplots(2, len(sees), sharex="col", sharey=True, squeeze=False)
    cells = list(curves["cell"].unique())
    # Ever thinner, so that equal curves all show.
    lines = [
        {"color": series(i)["color"], "linewidth": 2.4 - 1.5 * i / max(1, len(cells) - 1)}
        for i in range(len(cells))
    ]
    for plots, (scene, seen) in zip(grid.T, sees.items(), strict=True):
        plots[0].set_title(f"{wrapped(scene, 1.2)}\nsees {seen}")
        plots[1].set_xlabel("seconds")
        for plot, share in zip(plots, ("right", "wrong"), strict=True):
            for cell, line in zip(cells, lines, strict=True):
                own = curves[(curves["scene"] == scene) & (curves["cell"] == cell)]
                x, *y = own[["seconds", share, f"{share}_low", f"{share}_high"]].to_numpy(float).T
                plot.plot(x, y[0], **line)
                plot.fill_between(x, y[1], y[2], fc=line["color"], alpha=0.15)
            plot.set_ylim(-0.03, 1.03)
    for plot, share in zip(grid[:, 0], ("right", "wrong"), strict=True):
        plot.set_ylabel(f"{share} (%)")
        in_percent(plot.yaxis)
    legend_below(figure, [Line2D([], [], **line) for line in lines], cells)
    return figure
