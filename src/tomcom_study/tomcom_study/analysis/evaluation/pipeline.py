"""From runs or a simulation to the tables, and from those to an evaluation's folder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.files.writing import write_file
from tomcom_study.analysis.evaluation.analysis import Analysis, analyse
from tomcom_study.analysis.evaluation.corrections import KEPT
from tomcom_study.analysis.evaluation.label_file import LABELS
from tomcom_study.analysis.evaluation.labels import labelled_errors
from tomcom_study.analysis.evaluation.runs import PastRun, check_not_mixed
from tomcom_study.analysis.evaluation.simulated import episode_jobs, play
from tomcom_study.analysis.evaluation.tables import Tables, make_tables
from tomcom_study.analysis.rendering.csv_files import write_tables
from tomcom_study.analysis.sweep import sweep
from tomcom_tasks import Task, parse_task


@dataclass(frozen=True)
class Evaluation:
    folder: Path
    about: str
    tables: Tables
    simulated: bool
    true_labels: bool
    lacks: Sequence[str] = ()  # on each run whose recording lacks something


def evaluate_runs(
    runs: Sequence[PastRun], folder: Path, *, cores: int | None = None, cluster: str | None = None
) -> Evaluation:
    """`folder` keeps the labels and what is slow to compute."""
    check_not_mixed(runs)
    _claim(folder)
    analyses = sweep(analyse, runs, folder / KEPT, title="Analysing", cores=cores, cluster=cluster)
    tasks = ", ".join(dict.fromkeys(parse_task(run.task).name for run in runs))
    settings, *others = {_settings(run.task, run.parameters) for run in runs}
    settings = "Settings: each run's own." if others else settings
    counted = [run.participant for run in runs if run.counted]
    about = f"Task: {tasks}. Runs: {len(counted)}. Participants: {len(set(counted))}. {settings}"
    lacks = [
        f"{run.name}{'' if run.counted else ' does not count'}: {' '.join(run.lacks)}"
        for run in runs
        if run.lacks
    ]
    return replace(_evaluation(analyses, folder, about), lacks=lacks)


def evaluate_simulation(
    task: Task,
    parameters: Parameters,
    participant: str,
    episodes: int,
    folder: Path,
    *,
    cores: int | None = None,
    cluster: str | None = None,
) -> Evaluation:
    """The same episodes under each built-in policy, and under that of `parameters`."""
    _claim(folder)
    jobs = episode_jobs(task, parameters, participant, episodes)
    analyses = sweep(play, jobs, folder / KEPT, title="Simulating", cores=cores, cluster=cluster)
    about = (
        f"Task: {task.name}. Simulated person: {participant}, seed {parameters.seed}. Paired "
        f"episodes per policy: {episodes}, each a participant. {_settings(task.text, parameters)}"
    )
    return _evaluation(analyses, folder, about)


def write_evaluation(evaluation: Evaluation) -> Path:
    """The tables as CSV files, the figures, and the report, whose path it returns."""
    # Imported here, so that the workers of a sweep do not load matplotlib.
    from tomcom_study.analysis.evaluation.sections import evaluation_sections
    from tomcom_study.analysis.rendering.page import Flagged, Part, write_page

    folder, tables = evaluation.folder, evaluation.tables
    write_tables(tables, folder / "tables", evaluation.simulated)
    about, sections = evaluation_sections(tables, evaluation.true_labels)
    head: list[Part] = [evaluation.about, *map(Flagged, evaluation.lacks), *about]
    return write_page(folder, "Evaluation", head, sections, evaluation.simulated)


def _claim(folder: Path) -> None:
    """Mark the folder as an evaluation's, unless that would replace files of something else."""
    if not (folder / KEPT).is_dir():
        for name in ("report.html", "tables", "figures"):
            if (folder / name).exists():
                raise InputError(f"{folder}: its {name} is of no evaluation. Choose a new folder.")
    write_file(folder / KEPT / "README", b"Kept results. Deleting them only costs time.\n")


def _settings(task: str, parameters: Parameters) -> str:
    usual = parse_task(task).parameters.by_key()
    changed = [
        f"{key} from a file" if "\n" in str(value) else f"{key}={value}"
        for key, value in parameters.by_key().items()
        if key not in ("seed", "policy", "speaker") and value != usual.get(key)
    ]
    return f"Settings: the task's{', with ' * bool(changed)}{', '.join(changed)}."


def _evaluation(runs: Sequence[Analysis], folder: Path, about: str) -> Evaluation:
    tables = make_tables(runs, labelled_errors(runs, folder / LABELS))
    return Evaluation(folder, about, tables, runs[0].simulated, runs[0].true_labels is not None)
