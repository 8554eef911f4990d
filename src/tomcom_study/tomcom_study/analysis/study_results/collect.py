"""From a study's folder to tidy tables of what happened."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from itertools import pairwise, product
from math import nan
from pathlib import Path

import pandas as pd

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import WIZARD
from tomcom_study.analysis.evaluation.analysis import analyse
from tomcom_study.analysis.evaluation.corrections import KEPT
from tomcom_study.analysis.evaluation.label_file import LABELS
from tomcom_study.analysis.evaluation.labels import labelled_errors
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.analysis.evaluation.tables import Tables, make_tables
from tomcom_study.analysis.study_results.trials import Quality, TrialData, read_trial, trial_job
from tomcom_study.analysis.sweep import sweep
from tomcom_study.session.protocol.form import NO_HINTS, StudyForm
from tomcom_study.session.protocol.study import cell_name
from tomcom_study.session.store.clock import CRASH, PROBE
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.ledger import UNFINISHED
from tomcom_study.session.store.session import Response, Session, Trial

_TRIAL = ["run", "participant", "condition", "period", "order", "trial"]
_STANDING = ["status", "reason", "played"]
_PAUSES = ["pauses", "pause_seconds", "crashes"]
_PERSON = ["participant", "slot", "order", "status", "played", "amendment", "video", "gaze_width"]
_TRIAL_COUNTS = ["trials", "planned_trials", "practice_trials"]
_ASKED = ["participant", "order", "period", "condition", "questionnaire", "item"]
_ANSWER = [*_ASKED, "value", "text", "choice"]
_FAILED = ("calibration", None)
DEAD_SECONDS = 10  # without a sign of life, after which a clock that runs has crashed


@dataclass(frozen=True)
class Collected:
    folder: StudyFolder
    form: StudyForm  # as last amended
    conditions: list[str]  # those without hints first
    tables: Tables
    problems: dict[str, str]  # of the trials that could not be read to their end
    mouse: list[str]  # who used the mouse before tomcom recorded whether that was a try-out
    lacks: dict[str, str]  # what the recordings of the other trials lack
    runs: Sequence[PastRun]  # of the trials that could be read
    groups: list[str]  # those without hints first

    def label(self, group: str, condition: str) -> str:
        """What the report calls a condition in a group. Either may be ""."""
        alone = not condition or [condition] == self.conditions
        return group if group and alone else cell_name(group, condition)

    @property
    def compares(self) -> str:
        """The heading over such labels."""
        if not self.groups:
            return "Condition"
        return "Group and condition" if len(self.conditions) > 1 else "Group"

    @property
    def cells(self) -> dict[tuple[str, str], str]:
        """The label of each group and condition, in the report's order."""
        return {pair: self.label(*pair) for pair in product(self.groups or [""], self.conditions)}

    def labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        """With `label` in place of the condition, for what knows nothing of groups."""
        if not (self.groups and {"group", "condition"} <= set(table.columns)):
            return table
        return table.assign(condition=list(map(self.label, table["group"], table["condition"])))

    @property
    def people(self) -> int:
        """Those whose sessions count."""
        return int(self.tables["participants"]["counted"].sum())


def collect(path: Path, cores: int | None = None, cluster: str | None = None) -> Collected:
    folder = StudyFolder(path)
    if not (sessions := folder.sessions):
        raise InputError(f"{path}: nobody has taken part yet. Run `tomcom study run` first.")
    watching = folder.study.form.watching  # such trials have journals, and no recording
    trials = [(session, trial) for session in sessions for trial in session.trials if not watching]
    jobs, kept = [trial_job(t) for _, t in trials], [s.path / KEPT for s, _ in trials]
    data = sweep(read_trial, jobs, kept, title="Reading", cores=cores)
    read = [(*pair, each) for pair, each in zip(trials, data, strict=True)]
    runs = [_in_study(each.run, s, t, folder) for s, t, each in read if each.run]
    kept = [folder.session_path(run.participant) / KEPT for run in runs]
    analyses = sweep(analyse, runs, kept, title="Analysing", cores=cores, cluster=cluster)
    errors = []
    for session in sessions:
        if hers := [each for each in analyses if each.participant == session.pseudonym]:
            errors += labelled_errors(hers, session.path / LABELS)

    forms = [session.study.form for session in sessions]
    groups, conditions = _levels(folder.study.form)
    cells = [cell_name(*pair) for pair in product(groups or [""], conditions)]
    tables = make_tables(analyses, errors)
    tables["conditions"] = tables["conditions"].sort_values(
        "condition", key=lambda names: names.map(cells.index)
    )
    for name in ("conditions", "sequence_lengths", "corrections"):
        _part_cells(tables[name])
    columns = [*_TRIAL, *_STANDING, *(field.name for field in fields(Quality)), *_PAUSES]
    found = {_name(session, trial): each for session, trial, each in read}
    rows = [
        _trial(session, trial, found.get(_name(session, trial), TrialData(None, Quality())))
        for session in sessions
        for trial in [*(each for each in session.trials if each.practice), *session.scored_trials]
    ]
    about = pd.DataFrame(rows, columns=columns)
    every = about.merge(tables["runs"].drop(columns=["participant", "condition"]), "left", "run")
    tables["runs"] = every.assign(counted=every["counted"].eq(True))
    if watching:
        whole = [_name(s, t) for s in sessions for t in s.trials if not t.standing.left_out]
        seconds = {_name(s, t): t.clock.seconds() for s in sessions for t in s.trials}
        tables["runs"]["counted"] = every["run"].isin(whole)
        tables["runs"]["seconds"] = every["run"].map(seconds)
    by_run = tables["runs"].set_index("run")
    for name in ("actions", "hints", "error_sequences"):
        tables[name]["condition"] = tables[name]["run"].map(by_run["condition"])
        for place, column in enumerate(("period", "counted"), start=3):
            tables[name].insert(place, column, tables[name]["run"].map(by_run[column]))
    answers = [(session, answer) for session in sessions for answer in session.answers]
    mouse = {s.pseudonym: s for s, _, each in read if each.run and each.run.by_mouse}
    people = [(*_person(s, tables["runs"]), s.pseudonym in mouse) for s in sessions]
    tables |= {
        "participants": pd.DataFrame(
            people, columns=[*_PERSON, *_TRIAL_COUNTS, "counted", "mouse"]
        ),
        "answers": pd.DataFrame(
            [row for s, a in answers if not a.left_out for row in _answer(s, a)], columns=_ANSWER
        ),
        "answers_left_out": pd.DataFrame(
            [(*row, a.left_out) for s, a in answers if a.left_out for row in _answer(s, a)],
            columns=[*_ANSWER, "why"],
        ),
        "items": _items([*forms, folder.study.form]),
        "notes": _notes(sessions),
    }
    group_of = {session.pseudonym: session.group for session in sessions}
    for table in tables.values():
        if "participant" in table and "group" not in table:
            after = list(table.columns).index("participant") + 1
            table.insert(after, "group", table["participant"].map(group_of).astype(str))
    problems = {_name(s, t): each.problem for s, t, each in read if each.problem}
    cut = [_name(s, t) for s, t, e in read if e.run and e.run.cut and not t.standing.left_out]
    lacks = {run.name: " ".join(run.lacks) for run in runs if run.lacks}
    problems |= {name: lacks.pop(name) for name in cut}
    unmarked = [name for name, s in mouse.items() if s.consent.played is None and not s.left_out]
    form = folder.study.form
    return Collected(folder, form, conditions, tables, problems, unmarked, lacks, runs, groups)


def _levels(form: StudyForm) -> tuple[list[str], list[str]]:
    """The groups and the conditions, each with those first in which nobody gets a hint."""
    hinted = [
        (group, name)
        for group, met in form.by_group.items()
        for name, condition in met.conditions.items()
        if condition.hints != NO_HINTS
    ]
    groups = sorted(form.groups, key=lambda name: name in (group for group, _ in hinted))
    return groups, sorted(form.conditions, key=lambda name: name in (each for _, each in hinted))


def _part_cells(table: pd.DataFrame) -> None:
    """Turn the `cell_name`s by which runs were pooled into two columns."""
    pairs = [name.rpartition("/") for name in table["condition"]]
    table["condition"] = [condition for *_, condition in pairs]
    table.insert(list(table.columns).index("condition"), "group", [group for group, *_ in pairs])


def _name(session: Session, trial: Trial) -> str:
    return f"{session.pseudonym}/{trial.stage.id}"


def _order(session: Session) -> str:
    return " > ".join(session.order)


def _in_study(run: PastRun, session: Session, trial: Trial, folder: StudyFolder) -> PastRun:
    # Legible reaches count as assistance where the study compares them with straight ones.
    bends = run.parameters.legible and not all(folder.study.settings_of("legible"))
    return replace(
        run,
        name=_name(session, trial),
        participant=session.pseudonym,
        condition=trial.cell,
        unassisted=trial.hints == NO_HINTS and not (run.hints or run.parameters.offers or bends),
        wizard=trial.hints == WIZARD,
        counted=not (trial.standing.left_out or run.cut),
        simulated=folder.simulated,
    )


def _trial(session: Session, trial: Trial, data: TrialData) -> Sequence[object]:
    stage, gaps = trial.stage, [gap for gap in trial.clock.gaps() if gap.reason != PROBE]
    reason = trial.standing.reason
    if not trial.standing.left_out and (data.problem or (data.run and data.run.cut)):
        reason = "Its recording is cut off." if data.run else "Its recording cannot be read."
    last_crash = _ends_in_crash(trial)
    crashes = sum(gap.reason == CRASH for gap in gaps) + last_crash
    return [
        *(_name(session, trial), session.pseudonym, stage.condition, stage.period),
        *(_order(session), stage.number, trial.status, reason, session.played),
        *asdict(data.quality).values(),
        *(len(gaps) + last_crash, sum(gap.seconds for gap in gaps), crashes),
    ]


def _ends_in_crash(trial: Trial) -> bool:
    """Whether it crashed and never went on. Such a crash is not among the clock's gaps."""
    clock = trial.clock
    if clock.running:
        silence = (time.time_ns() - clock.last_alive()) / NANOSECONDS
        return trial.status != UNFINISHED or silence > DEAD_SECONDS
    stops = [after.reason for before, after in pairwise(clock.marks) if not before.paused]
    return stops[-1:] == [CRASH]


def _person(session: Session, runs: pd.DataFrame) -> Sequence[object]:
    hers, consent = runs[runs["participant"] == session.pseudonym], session.consent
    planned = len(session.order) * session.study.form.trials.repeat
    return [
        *(session.pseudonym, consent.slot, _order(session), session.status, session.played),
        *(consent.amendment, consent.video, session.gaze_width or nan),
        *(int(hers["counted"].sum()), planned, int((hers["period"] == 0).sum())),
        not session.left_out,
    ]


def _answer(session: Session, answer: Response) -> list[Sequence[object]]:
    """One row, or one for each answer that she ticked."""
    stage, value = answer.stage, answer.value
    where = session.pseudonym, _order(session), stage.period, stage.condition
    asked = *where, stage.name, answer.item
    if isinstance(value, list):
        return [(*asked, nan, "", each) for each in value]
    if not isinstance(value, str):
        return [(*asked, float(value), "", "")]
    free = next(item for item in stage.items if item.id == answer.item).scale == "text"
    return [(*asked, nan, value, "") if free else (*asked, nan, "", value)]


def _items(forms: Sequence[StudyForm]) -> pd.DataFrame:
    """An item that an amendment reworded has a row for each wording."""
    rows = [
        (name, i.id, i.scale, i.text, i.coding)
        for form in forms
        for name, questionnaire in form.questionnaires.items()
        for i in questionnaire.items
    ]
    columns = ["questionnaire", "item", "scale", "text", "coding"]
    return pd.DataFrame(list(dict.fromkeys(rows)), columns=columns)


def _notes(sessions: Sequence[Session]) -> pd.DataFrame:
    rows = [(session.pseudonym, *note) for session in sessions for note in _notes_of(session)]
    return pd.DataFrame(rows, columns=["participant", "kind", "stage", "text"])


def _notes_of(session: Session) -> Iterator[tuple[str, str, str]]:
    for event in session.events:
        if event.kind in ("note", "skipped", "ended") or (event.kind, event.value) == _FAILED:
            yield event.kind, event.stage, event.text
    for ruling in session.rulings:
        yield "included" if ruling.counts else "excluded", ruling.stage, ruling.reason
