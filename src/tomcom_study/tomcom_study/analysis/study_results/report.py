"""A study's report, and its export as tidy CSV files with their dictionary."""

import json
from pathlib import Path
from typing import Any

from tomcom_study.analysis.evaluation import sections
from tomcom_study.analysis.evaluation.disclosure import about_corrections, corrections
from tomcom_study.analysis.evaluation.intervals import FEW
from tomcom_study.analysis.evaluation.unlisted_section import unlisted_beliefs
from tomcom_study.analysis.rendering.csv_files import write_tables
from tomcom_study.analysis.rendering.page import Flagged, Part, Section, write_page
from tomcom_study.analysis.study_results.collect import Collected, collect
from tomcom_study.analysis.study_results.effects import (
    about_prices,
    effects_section,
)
from tomcom_study.analysis.study_results.files import EXPORT
from tomcom_study.analysis.study_results.methods.results import (
    exported,
    method_sections,
    method_tables,
)
from tomcom_study.analysis.study_results.mind_reading.section import mind_sections, mind_summary
from tomcom_study.analysis.study_results.mind_reading.tables import mind_tables
from tomcom_study.analysis.study_results.power import power_section, power_summary, power_table
from tomcom_study.analysis.study_results.quality import quality_section, trials_section
from tomcom_study.analysis.study_results.questionnaires import questionnaire_section
from tomcom_study.analysis.study_results.statistics import statistics
from tomcom_study.session.protocol.order import describe


def export_study(
    folder: Path, *, cores: int | None = None, cluster: str | None = None
) -> Collected:
    """Write DIR/export. The result has the same tables, as data frames."""
    study = collect(folder, cores, cluster)
    study.tables.update(method_tables(study, cores))
    study.tables.update(mind_tables(study, cores, cluster))
    study.tables.update(statistics(study))
    if study.folder.simulated:
        study.tables["power"] = power_table(study)
    write_tables(exported(study), folder / EXPORT, study.folder.simulated)
    return study


def write_report(
    folder: Path, *, cores: int | None = None, cluster: str | None = None
) -> dict[str, Any]:
    """Write DIR/report.html, its figures and the export behind it. Returns a summary for JSON."""
    study = export_study(folder, cores=cores, cluster=cluster)
    form, simulated = study.form, study.folder.simulated
    tables = {name: study.labelled(table) for name, table in study.tables.items()}
    counted = tables["runs"][tables["runs"]["counted"]]
    people = study.people
    task = form.task if form.watching else study.folder.study.task.name
    about: list[Part] = [
        f"{form.description} Task: {task}. {describe([*form.groups], [*form.conditions])} "
        f"Participants: {people} of "
        f"{len(study.folder.settings.orders)} planned{_by_group(study)}. "
        f"Trials that count: {len(counted)}. "
        f"The numbers behind this page are in {EXPORT}/.",
        *sections.about_intervals(people),
        *_about_small_groups(study),
        *about_corrections(tables),
    ]
    parts = [quality_section(study), *mind_sections(study), *method_sections(study)]
    if counted["actions"].sum():
        parts += [
            Section("Totals", [*sections.errors(tables), *about_prices(study)]),
            corrections(tables),
            effects_section(study),
            sections.sequences(tables, true_labels=False),
            unlisted_beliefs(tables),
            sections.agreement(tables, "a program" if simulated else ""),
            sections.roc(tables, true_labels=False),
            sections.calibration(tables),
        ]
    parts.append(questionnaire_section(study))
    if simulated and not form.watching:  # the power is that of errors, times and rewards
        parts.append(power_section(study))
    path = write_page(
        folder, f"Study {form.name}", about, [*parts, trials_section(study)], simulated
    )
    return {
        "report": str(path),
        "simulated": simulated,
        "participants": people,
        "trials": len(counted),
        "corrections": len(tables["corrections"]),
        "left_out": study.problems,
        **mind_summary(study),
        "effects": json.loads(tables["effects"].to_json(orient="records")),
        **({"power": power_summary(study)} if simulated else {}),
    }


def _by_group(study: Collected) -> str:
    groups = study.tables["participants"].query("counted")["group"]
    sizes = ", ".join(f"{(groups == name).sum()} in {name}" for name in study.groups)
    return f" ({sizes})" if sizes else ""


def _about_small_groups(study: Collected) -> list[Part]:
    """A group's intervals resample its own people alone."""
    sizes = study.tables["participants"].query("counted")["group"].value_counts()
    if study.people < FEW or sizes.min() >= FEW:
        return []
    return [Flagged(f"With only {sizes.min()} people in a group, its intervals are too narrow.")]
