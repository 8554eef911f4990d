"""The look of every figure: a journal's text width, and colours for the colour-blind too."""

import logging
import warnings
from collections.abc import Sequence
from functools import partial
from io import BytesIO
from math import ceil
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.ticker import PercentFormatter

from tomcom_study.analysis.rendering.typesetting import fonts_for, height, length, wrapped

WIDTH = 7.0  # inches
GREY = "#6b6b6b"
COLOURS = (GREY, "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")
MARKERS = "Dos^vPX"
STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.grid": True,
    "axes.axisbelow": True,
    "figure.constrained_layout.w_pad": 0.08,  # inches, for a viewer whose font is a little wider
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "svg.fonttype": "none",  # text stays text, which any browser sets in any script
    "svg.hashsalt": "tomcom",
    "text.parse_math": False,  # a user's $ is text
}
styled = partial(mpl.rc_context, STYLE)


def panels(columns: int, height: float = 2.6, width: float = WIDTH) -> tuple[Figure, list[Axes]]:
    figure = Figure((width, height), layout="constrained")
    return figure, list(figure.subplots(1, columns, squeeze=False)[0])


def series(i: int) -> dict[str, Any]:
    """The colour and marker of the i-th series of a plot."""
    return {"color": COLOURS[i % len(COLOURS)], "marker": MARKERS[i % len(MARKERS)]}


def legend_below(
    figure: Figure, keys: Sequence[Artist], names: Sequence[str], title: str | None = None
) -> None:
    """In as many columns as fit. The figure grows by the legend's height."""
    room, key = figure.get_figwidth() - 0.2, 0.62  # inches; the second is a key with its gaps
    names = [wrapped(name, room / 2 - key) for name in names]
    widest = key + length(names)
    rows = ceil(len(names) / max(1, int(room / widest)))
    figure.legend(
        keys, names, loc="outside lower center", ncols=ceil(len(names) / rows), title=title
    )
    figure.set_figheight(figure.get_figheight() + (rows + bool(title)) * (height(names) + 0.05))


def whiskers(table: pd.DataFrame, name: str) -> Any:
    """The `yerr` or `xerr` of a column with its interval."""
    value, low, high = (table[name + end].to_numpy(float) for end in ("", "_low", "_high"))
    return np.maximum(0, np.nan_to_num([value - low, high - value]))


def in_percent(axis: Any) -> None:
    axis.set_major_formatter(PercentFormatter(1.0, symbol=""))


@styled()
def rendered(
    figure: Figure, simulated: bool, kinds: Sequence[str] = ("svg", "pdf")
) -> dict[str, bytes]:
    """The figure as a file of each kind. Only an SVG can do without a font for its letters.

    The mark of a simulation is inside the figure, so that it stays on it in a talk or a paper.
    """
    if simulated:
        figure.suptitle("Simulated people", x=0.995, ha="right", color="#b3401d", size=7.5)
    texts = figure.findobj(Text)
    families, lacking, outlined = fonts_for("".join(text.get_text() for text in texts))
    for text in texts:
        text.set_fontfamily([*families, "sans-serif"])
    if lacking and set(kinds) - {"svg"}:
        logging.getLogger(__name__).warning(
            "No installed font has '%s', so a figure is written as SVG only. Install a font for "
            "these letters, such as fonts-noto-cjk, and run this again.",
            lacking[:8],
        )
    files = {}
    for kind in ["svg"] if lacking else kinds:
        undated = {"CreationDate" if kind == "pdf" else "Date": None}
        for text in texts:  # with any path effect, letters are drawn as shapes
            as_shapes = kind == "pdf" and not outlined.isdisjoint(text.get_text())
            text.set_path_effects([Normal()] if as_shapes else [])
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(data := BytesIO(), format=kind, metadata=undated, dpi=300)
        figure.set_layout_engine("none")  # once is enough, and it is the slow part
        files[kind] = data.getvalue()
    return files
