"""Which of the methods a study uses, with their tables and their sections of the report."""

import pandas as pd

from tomcom_planner.policies.learning.task_table import LEARNED
from tomcom_study.analysis.evaluation.corrections import KEPT
from tomcom_study.analysis.evaluation.tables import Tables
from tomcom_study.analysis.rendering.page import Section
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.methods import (
    learning,
    offers,
    reaches,
    scene_report,
    scenes,
)
from tomcom_study.analysis.study_results.methods.reading import read_methods
from tomcom_study.analysis.study_results.trials import trial_job
from tomcom_study.analysis.sweep import sweep

_OF_TASKS = (
    *("actions", "hints", "error_sequences", "corrections", "conditions", "sequence_lengths"),
    *("roc", "agreement", "calibration", "unlisted_beliefs", "outcomes", "power", "sentences"),
)
_SECTIONS = {
    "scenes": scene_report.section,
    "offers": offers.section,
    "reaches": reaches.section,
    "learned_rules": learning.section,
}


def method_tables(study: Collected, cores: int | None = None) -> Tables:
    """Nothing for a study that uses none of them."""
    if study.form.watching:
        return scenes.tables(study)
    sessions = study.folder.sessions
    settings = [s.study.parameters(name) for s in sessions for name in s.study.form.conditions]
    uses = {
        offers.tables: any(each.offers for each in settings),
        reaches.tables: any(each.legible for each in settings),
        learning.tables: any((p.policy, p.speaker) == (LEARNED, "policy") for p in settings),
    }
    if not any(uses.values()):
        return {}
    trials = {f"{s.pseudonym}/{trial.stage.id}": trial for s in sessions for trial in s.trials}
    jobs, kept = (
        list(map(trial_job, trials.values())),
        [t.path.parent / KEPT for t in trials.values()],
    )
    read = dict(
        zip(trials, sweep(read_methods, jobs, kept, title="Methods", cores=cores), strict=True)
    )
    made = [make(study, read) for make, used in uses.items() if used]
    measures = pd.concat([each["measures"] for each in made], ignore_index=True)
    return {name: table for each in made for name, table in each.items()} | {"measures": measures}


def exported(study: Collected) -> Tables:
    """A study of FetchFruit has no presses, hints or gaze, and so nothing about them."""
    if not study.form.watching:
        return study.tables
    tables = {name: table for name, table in study.tables.items() if name not in _OF_TASKS}
    people = tables["participants"].drop(columns=["gaze_width", "mouse"])
    return tables | {"runs": tables["runs"].dropna(axis=1, how="all"), "participants": people}


def method_sections(study: Collected) -> list[Section]:
    return [section(study) for table, section in _SECTIONS.items() if table in study.tables]
