"""A study as tidy CSV files, with their dictionary."""

from pathlib import Path

from tomcom_study.analysis.rendering.csv_files import write_tables
from tomcom_study.analysis.study_results.collect import Collected, collect
from tomcom_study.analysis.study_results.files import EXPORT
from tomcom_study.analysis.study_results.statistics import statistics


def export_study(
    folder: Path, *, cores: int | None = None, cluster: str | None = None
) -> Collected:
    """Write DIR/export. The result has the same tables, as data frames."""
    study = collect(folder, cores, cluster)
    study.tables.update(statistics(study))
    write_tables(study.tables, folder / EXPORT, study.folder.simulated)
    return study
