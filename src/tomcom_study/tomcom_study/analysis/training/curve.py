"""The learning curve, as a table and a figure."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from tomcom_ros.files.writing import write_file
from tomcom_study.analysis.evaluation.intervals import ratio
from tomcom_study.analysis.rendering.csv_files import write_csv
from tomcom_study.analysis.rendering.style import panels, rendered, series, styled, whiskers
from tomcom_study.analysis.training.learning import Progress

CURVE_POINTS = 10
_LABELS = {"gain": "reward over silence", "hints": "hints", "errors": "errors"}


def learning_curve(episodes: Sequence[Progress]) -> pd.DataFrame:
    """Means per episode over each tenth of the training, with 95% intervals."""
    rows = []
    for numbers in np.array_split(np.arange(len(episodes)), min(CURVE_POINTS, len(episodes))):
        part = [episodes[i] for i in numbers]
        row = {"episode": numbers[-1] + 1, "exploration": part[-1].exploration}
        samples = {
            "gain": [e.outcome.reward - e.unassisted.reward for e in part if e.unassisted],
            "hints": [e.outcome.hints for e in part],
            "errors": [e.outcome.errors for e in part],
        }
        for name, values in samples.items():
            mean = ratio(np.array(values, np.float64), np.ones(len(values)))
            row |= dict(zip((name, f"{name}_low", f"{name}_high"), mean, strict=True))
        rows.append(row)
    return pd.DataFrame(rows)


def curve_files(table_file: Path) -> list[Path]:
    return [table_file.with_name(f"{table_file.stem}_curve.{kind}") for kind in ("svg", "csv")]


@styled()
def write_curve(curve: pd.DataFrame, table_file: Path) -> Path:
    """Returns the figure's path."""
    figure, all_axes = panels(len(_LABELS), height=2.2)
    for axes, (name, label) in zip(all_axes, _LABELS.items(), strict=True):
        axes.axhline(0, color="black", linewidth=0.6)
        axes.errorbar(curve["episode"], curve[name], whiskers(curve, name), **series(1))
        axes.set(xlabel="episodes of training", ylabel=f"{label} per episode")
    picture, numbers = curve_files(table_file)
    write_file(picture, rendered(figure, simulated=True)["svg"])
    write_csv(curve.assign(simulated=True), numbers)
    return picture
