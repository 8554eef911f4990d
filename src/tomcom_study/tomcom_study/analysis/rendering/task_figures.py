"""A task's summary as figures for a paper."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import CARETDOWN
from matplotlib.patches import FancyArrowPatch, Patch, PathPatch, Rectangle
from matplotlib.path import Path

from tomcom_display.summary import step_graph
from tomcom_display.summary.page import TaskSummary
from tomcom_study.analysis.rendering.style import COLOURS, GREY, WIDTH, legend_below, panels, styled
from tomcom_study.analysis.rendering.typesetting import ems, height, length, wrapped

TALLEST = 9.0  # inches
MOST_NAMES = 70  # along one side of the matrix; more could not be read
ACTORS = {
    "human": ("person", "#dce9fb"),
    "robot": ("robot", "#e4e6ea"),
    "both": ("either", "#d5efdf"),
}
STATES = {
    "start": ("start", COLOURS[1], "o"),
    "goal": ("goal", COLOURS[3], "s"),
    "stuck": ("dead end", COLOURS[6], "X"),
    "": ("other state", "white", "o"),
}


def task_figures(summary: TaskSummary) -> dict[str, Figure]:
    """By name: the steps if it has any, the states if they are few, and what actions touch."""
    figures = {"steps": _steps(summary.steps)} if summary.steps else {}
    if graph := summary.graph():
        figures["states"] = _states(graph)
    return figures | {"actions": _actions(summary)}


@styled()
def _steps(graph: step_graph.StepGraph) -> Figure:
    """A large graph makes the figure larger than a page, rather than its type too small."""
    inch = min(WIDTH / graph.width, TALLEST / graph.height)  # of one unit of the drawing
    inch = min(max(inch, 5 / 72 / step_graph.FONT), 8 / 72 / step_graph.FONT)
    size, wide = 72 * inch * step_graph.FONT, step_graph.BOX
    figure, (plot,) = panels(1, inch * graph.height + 0.1, max(3.4, inch * graph.width + 0.2))
    for arrow in graph.arrows:
        path = Path(arrow, [Path.MOVETO, *[Path.CURVE4] * (len(arrow) - 1)])
        plot.add_patch(PathPatch(path, fill=False, color=GREY, lw=0.7))
        plot.plot(*arrow[-1], marker=CARETDOWN, color=GREY, ms=size / 2)
    for step, x, y, tall, lines, notes in graph.boxes:
        corner, colour = (x - wide / 2, y - tall / 2), ACTORS[step.who][1]
        plot.add_patch(Rectangle(corner, wide, tall, fc=colour, ec=GREY, lw=0.6))
        top = y - step_graph.LINE * (len(lines + notes) - 1) / 2
        for i, line in enumerate(lines + notes):
            small = min(size * (1 if i < len(lines) else 0.85), 72 * inch * wide / ems(line))
            plot.text(x, top + i * step_graph.LINE, line, size=small, ha="center", va="center")
    plot.set(xlim=(0, graph.width), ylim=(graph.height, 0), aspect="equal")
    plot.set_axis_off()
    used = [ACTORS[who] for who in ACTORS if any(box.step.who == who for box in graph.boxes)]
    keys = [Patch(fc=colour, ec=GREY, lw=0.6) for _, colour in used]
    legend_below(figure, keys, [name for name, _ in used])
    return figure


@styled()
def _states(graph: dict[str, Any]) -> Figure:
    """Time runs down the page, so that the best run's actions can be read beside it."""
    nodes, best = graph["nodes"], [edge for edge in graph["edges"] if edge["best"]]
    depth, across = (len({node[axis] for node in nodes}) for axis in "xy")
    size = 7 if depth < 40 else 5
    names = [wrapped(edge["title"], 2.2, size) for edge in best]
    tall = min(TALLEST, 0.4 + depth * (0.22 + height(names, size)))
    figure, (plot,) = panels(1, height=tall, width=min(WIDTH, 3.8 + 0.25 * across))
    for edge in sorted(graph["edges"], key=lambda edge: edge["best"]):
        ends = [(edge[end]["y"], edge[end]["x"]) for end in "ab"]
        colour, width = (COLOURS[1], 1.4) if edge["best"] else ("#b5b5b5", 0.6)
        shape: dict[str, Any] = {
            "arrowstyle": "-|>",
            "connectionstyle": "arc3,rad=0.15",
            "mutation_scale": 7,
        }
        arrow = FancyArrowPatch(*ends, shrinkA=4, shrinkB=4, color=colour, lw=width, **shape)
        plot.add_patch(arrow)
    for kind, (label, colour, marker) in STATES.items():
        if own := [(node["y"], node["x"]) for node in nodes if node["kind"] == kind]:
            at = zip(*own, strict=True)
            plot.plot(*at, marker, ms=6, mfc=colour, mec=GREY, mew=0.7, label=label, clip_on=False)
    beside: dict[float, list[str]] = {}
    for edge, name in zip(best, names, strict=True):
        beside.setdefault((edge["a"]["x"] + edge["b"]["x"]) / 2, []).append(name)
    plot.set_yticks(list(beside), ["; ".join(each) for each in beside.values()], size=size)
    plot.tick_params(length=0, labelcolor=COLOURS[1])
    plot.set(xticks=[], xlim=(0, graph["height"]), ylim=(graph["width"], 0), frame_on=False)
    plot.grid(visible=False)
    keys, labels = plot.get_legend_handles_labels()
    legend_below(figure, [*keys, Line2D([], [], color=COLOURS[1])], [*labels, "a best run"])
    return figure


@styled()
def _actions(summary: TaskSummary) -> Figure:
    actions = summary.actions
    rows = [wrapped(name + " (robot)" * (who == "robot"), 2.2, 6.5) for name, who, *_ in actions]
    columns = [wrapped(aspect.name, 1.7, 6.5) for aspect in summary.task.aspects]
    width = 0.4 + length(rows, 6.5) + (height(columns, 6.5) + 0.07) * len(columns)
    tall = min(TALLEST, 0.4 + length(columns, 6.5) + (height(rows, 6.5) + 0.02) * len(rows))
    figure, (plot,) = panels(1, height=tall, width=min(WIDTH, max(3.4, width)))
    _, _, reads, writes = zip(*actions, strict=True)
    marks = {"changes": (writes, "s", "#fbd9a0", 7.5), "depends on": (reads, "o", "black", 2.5)}
    for label, (touched, marker, colour, size) in marks.items():
        cells = [(j, i) for i, aspects in enumerate(touched) for j in aspects]
        x, y = ([cell[axis] for cell in cells] for axis in (0, 1))
        plot.plot(x, y, marker, color=colour, ms=size, label=label)
    plot.xaxis.tick_top()
    if len(columns) <= MOST_NAMES:
        plot.set_xticks(range(len(columns)), columns, rotation=90, size=6.5)
    else:
        plot.set_xlabel("number of the aspect")
    if len(rows) <= MOST_NAMES:
        plot.set_yticks(range(len(rows)), rows, size=6.5)
    else:
        plot.set_ylabel("number of the action")
    plot.tick_params(length=0)
    plot.set(xlim=(-0.6, len(columns) - 0.4), ylim=(len(rows) - 0.4, -0.6), frame_on=False)
    legend_below(figure, *plot.get_legend_handles_labels())
    return figure
