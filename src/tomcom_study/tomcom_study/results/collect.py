"""From a study's folder to tidy tables of what happened."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from math import nan
from pathlib import Path

import pandas as pd

from tomcom_ros.errors import InputError
from tomcom_ros.records import WIZARD
from tomcom_study.evaluation.analysis import analyse
from tomcom_study.evaluation.labels import labelled_errors
from tomcom_study.evaluation.pipeline import KEPT, LABELS
from tomcom_study.evaluation.runs import PastRun
from tomcom_study.evaluation.tables import Tables, make_tables
from tomcom_study.protocol.form import NO_HINTS, StudyForm
from tomcom_study.results.trials import Quality, TrialData, read_trial, trial_job
from tomcom_study.store.clock import CRASH, FINISHED, TIME_UP
from tomcom_study.store.folder import StudyFolder
from tomcom_study.store.session import Session, Trial
from tomcom_study.sweep import sweep

_TRIAL = ["run", "participant", "condition", "period", "order", "trial", "status"]
_PAUSES = ["pauses", "pause_seconds", "crashes"]
_PERSON = ["participant", "slot", "order", "status", "amendment", "video", "gaze_width"]
_TRIAL_COUNTS = ["trials", "planned_trials", "practice_trials"]
_ANSWER = ["participant", "order", "period", "condition", "questionnaire", "item", "value", "text"]
_FAILED = ("calibration", None)


@dataclass(frozen=True)
class Collected:
    folder: StudyFolder
    form: StudyForm  # as last amended
    conditions: list[str]  # one without hints first
    tables: Tables
    problems: dict[str, str]  # of the trials that could not be read


def collect(path: Path, cores: int | None = None, cluster: str | None = None) -> Collected:
    folder = StudyFolder(path)
    if not (sessions := folder.sessions):
        raise InputError(f"{path}: nobody has taken part yet. Run `tomcom study run` first.")
    trials = [(session, trial) for session in sessions for trial in session.trials]
    jobs, kept = [trial_job(t) for _, t in trials], [s.path / KEPT for s, _ in trials]
    data = sweep(read_trial, jobs, kept, title="Reading", cores=cores)
    read = [(*pair, each) for pair, each in zip(trials, data, strict=True)]
    runs = [_in_study(each.run, s, t, folder.simulated) for s, t, each in read if each.run]
    kept = [folder.session_path(run.participant) / KEPT for run in runs]
    analyses = sweep(analyse, runs, kept, title="Analysing", cores=cores, cluster=cluster)
    errors = []
    for session in sessions:
        if hers := [each for each in analyses if each.participant == session.pseudonym]:
            errors += labelled_errors(hers, session.path / LABELS)

    forms = [session.study.form for session in sessions]
    hints = {name: each.hints for form in forms for name, each in form.conditions.items()}
    conditions = sorted(hints, key=lambda name: hints[name] != NO_HINTS)
    tables = make_tables(analyses, errors)
    tables["conditions"] = tables["conditions"].sort_values(
        "condition", key=lambda names: names.map(conditions.index)
    )
    columns = [*_TRIAL, *(field.name for field in fields(Quality)), *_PAUSES]
    about = pd.DataFrame([_trial(*each) for each in read], columns=columns)
    every = about.merge(tables["runs"].drop(columns=["participant", "condition"]), "left", "run")
    tables["runs"] = every.assign(counted=every["counted"].eq(True))
    for name in ("actions", "hints", "error_sequences"):
        tables[name].insert(3, "period", tables[name]["run"].map(about.set_index("run")["period"]))
    people = [_person(session, tables["runs"]) for session in sessions]
    tables |= {
        "participants": pd.DataFrame(people, columns=_PERSON + _TRIAL_COUNTS),
        "answers": pd.DataFrame([a for s in sessions for a in _answers(s)], columns=_ANSWER),
        "items": _items([*forms, folder.study.form]),
        "notes": _notes(sessions),
    }
    problems = {_name(s, t): each.problem for s, t, each in read if each.problem}
    return Collected(folder, folder.study.form, conditions, tables, problems)


def _name(session: Session, trial: Trial) -> str:
    return f"{session.pseudonym}/{trial.stage.id}"


def _order(session: Session) -> str:
    return " > ".join(session.order)


def _in_study(run: PastRun, session: Session, trial: Trial, simulated: bool) -> PastRun:
    counted = not trial.practice and trial.status in (FINISHED, TIME_UP)
    return replace(
        run,
        name=_name(session, trial),
        participant=session.pseudonym,
        condition=trial.stage.condition,
        unassisted=trial.hints == NO_HINTS and not run.hints,
        wizard=trial.hints == WIZARD,
        counted=counted,
        simulated=simulated,
    )


def _trial(session: Session, trial: Trial, data: TrialData) -> Sequence[object]:
    stage, gaps = trial.stage, trial.clock.gaps()
    return [
        *(_name(session, trial), session.pseudonym, stage.condition, stage.period),
        *(_order(session), stage.number, trial.status, *asdict(data.quality).values()),
        *(len(gaps), sum(gap.seconds for gap in gaps), sum(gap.reason == CRASH for gap in gaps)),
    ]


def _person(session: Session, runs: pd.DataFrame) -> Sequence[object]:
    hers, consent = runs[runs["participant"] == session.pseudonym], session.consent
    planned = len(session.order) * session.study.form.trials.repeat
    return [
        *(session.pseudonym, consent.slot, _order(session), session.status, consent.amendment),
        *(consent.video, session.gaze_width or nan),
        *(int(hers["counted"].sum()), planned, int((hers["period"] == 0).sum())),
    ]


def _answers(session: Session) -> Iterator[Sequence[object]]:
    for answer in session.answers:
        stage, value = answer.stage, answer.value
        given = (nan, value) if isinstance(value, str) else (float(value), "")
        where = stage.period, stage.condition, stage.name, answer.item
        yield session.pseudonym, _order(session), *where, *given


def _items(forms: Sequence[StudyForm]) -> pd.DataFrame:
    """An item that an amendment reworded has a row for each wording."""
    rows = [
        (name, i.id, i.scale, i.text, "; ".join(f"{a} ({n:g})" for n, a in i.choices.items()))
        for form in forms
        for name, questionnaire in form.questionnaires.items()
        for i in questionnaire.items
    ]
    columns = ["questionnaire", "item", "scale", "text", "coding"]
    return pd.DataFrame(list(dict.fromkeys(rows)), columns=columns)


def _notes(sessions: Sequence[Session]) -> pd.DataFrame:
    rows = [
        (session.pseudonym, event.kind, event.stage, event.text)
        for session in sessions
        for event in session.events
        if event.kind in ("note", "skipped", "ended") or (event.kind, event.value) == _FAILED
    ]
    return pd.DataFrame(rows, columns=["participant", "kind", "stage", "text"])
