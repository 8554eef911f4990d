"""What the methods share: a measure's value for each person and period, its means and its tests."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from tomcom_study.analysis.evaluation.intervals import ratios
from tomcom_study.analysis.rendering.numbers import MISSING, records, with_interval
from tomcom_study.analysis.rendering.page import Part, Table
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.effects import tests_of
from tomcom_study.analysis.study_results.statistics import CELL

_PLACE = ["run", "participant", "group", "condition", "period", "trial", "counted"]


@dataclass(frozen=True)
class Measure:
    """The mean of a column over her rows in one period."""

    label: str
    column: str
    form: str = ".2f"


Measures = Mapping[str, Measure]


def placed(study: Collected, rows: Iterable[Sequence[object]], columns: list[str]) -> pd.DataFrame:
    """A table of rows that begin with their trial's name, with that trial's place in the study."""
    table = pd.DataFrame(list(rows), columns=["run", *columns]).astype({"run": object})
    return study.tables["runs"][_PLACE].astype({"run": object}).merge(table, on="run")


def pooled(study: Collected, rows: pd.DataFrame, measures: Measures) -> pd.DataFrame:
    """The rows of `measures.csv`, from those `rows` whose trials count."""
    runs = study.tables["runs"]
    values = pd.DataFrame({name: rows[m.column].astype(float) for name, m in measures.items()})
    values = runs[runs["counted"]][["run", *CELL]].merge(values.assign(run=rows["run"]), on="run")
    means = values.groupby(CELL, as_index=False, sort=False)[list(measures)].mean()
    return means.melt(CELL, var_name="measure").dropna(subset="value")


def compared(study: Collected, rows: pd.DataFrame) -> pd.DataFrame:
    """With the column `cell`, which names what the design compares, and in the order of those."""
    names = study.cells
    cells = [names[pair] for pair in zip(rows["group"], rows["condition"], strict=True)]
    rows = rows.assign(cell=pd.Categorical(cells, list(names.values())))
    return rows.sort_values("cell", kind="stable")


def means(rows: pd.DataFrame, keys: list[str], column: str) -> pd.DataFrame:
    """`mean` with its interval, for each of the `keys` that occur."""
    rows = rows[rows[column].notna()].astype({column: float} | dict.fromkeys(keys, object))
    return ratios(rows.assign(one=1), keys, {"mean": (column, "one")})


def measure_parts(study: Collected, measures: Measures) -> list[Part]:
    labels = {f"measure {name}": each.label for name, each in measures.items()}
    return [_means_table(study, measures), *tests_of(study, labels)]


def _means_table(study: Collected, measures: Measures) -> Table:
    values = study.tables["means"]
    values = compared(study, values[values["outcome"].isin([f"measure {m}" for m in measures])])
    found = {(r["outcome"], r["cell"]): r for r in records(values)}
    cells = list(values["cell"].unique())
    rows = [
        [
            each.label,
            *(
                with_interval(row, "mean", each.form)
                if (row := found.get((f"measure {name}", cell)))
                else MISSING
                for cell in cells
            ),
        ]
        for name, each in measures.items()
    ]
    return Table("Means over people, with 95% intervals.", ["Measure", *cells], rows)
