"""The part of a report that discloses each corrected label, and what the corrections change."""

from math import isnan, nan
from typing import Any

from tomcom_study.analysis.evaluation.label_file import LABELS, NO_ERROR, tag
from tomcom_study.analysis.evaluation.tables import Tables
from tomcom_study.analysis.rendering.numbers import records, rounded
from tomcom_study.analysis.rendering.page import Flagged, Part, Section, Table

TITLE = "Corrected labels"


def about_corrections(tables: Tables) -> list[Part]:
    """For the head of the report."""
    if (table := tables["corrections"]).empty:
        return []
    removed = (table["cause"] == NO_ERROR).sum()
    return [
        Flagged(
            f"Corrected in {LABELS}: {len(table)}, of which {removed} to '{NO_ERROR}'. "
            f"The results rest on these corrections, and '{TITLE}' lists each."
        )
    ]


def corrections(tables: Tables) -> Section:
    if (table := tables["corrections"]).empty:
        return Section(TITLE, [f"Corrected in {LABELS}: 0."])
    counted, rows = table[table["counted"]], []
    for row in records(tables["conditions"]):
        own = counted[counted["condition"] == row["condition"]]
        removed = int((own["cause"] == NO_ERROR).sum())
        errors = (row["errors"] + removed, row["errors"])
        rates = [100 * each / row["actions"] if row["actions"] else nan for each in errors]
        rows.append(
            [row["condition"], len(own), removed, *errors, *(rounded(r, ".1f") for r in rates)]
        )
    header = ["Condition", "Corrected", f"To '{NO_ERROR}'", "Errors before", "Errors after"]
    return Section(
        TITLE,
        [
            "The researcher changed these labels. That bears on errors, sequences and the ROC. "
            "Reward and calibration follow the task's own rules, and stay as they were.",
            Table(
                "What the corrections change, in the runs that count.",
                [*header, "Per 100 before", "Per 100 after"],
                rows,
            ),
            Table(
                "Each correction. A number after # is the sequence.",
                ["Run", "Condition", "Step", "Action", "Automatic", "Corrected to"],
                [_correction(row) for row in records(table)],
                words=6,
            ),
        ],
    )


def _correction(row: Any) -> list[object]:
    alone = row["sequence"] is None or isnan(row["sequence"])
    return [
        row["run"] + " (does not count)" * (not row["counted"]),
        *(row["condition"], row["step"], row["action"]),
        tag(row["automatic_cause"], row["automatic_sequence"]),
        row["cause"] if alone else tag(row["cause"], int(row["sequence"])),
    ]
