"""Whether a recording is a trial of a study, and whether it counts there."""

from pathlib import Path

from tomcom_study.session.memory.person import previous_trials
from tomcom_study.session.protocol.form import PRACTICE
from tomcom_study.session.store.clock import TrialClock
from tomcom_study.session.store.entries import Consented, journal
from tomcom_study.session.store.folder import StudyFolder, is_study
from tomcom_study.session.store.ledger import Ledger
from tomcom_study.session.store.session import Session, Trial

PRACTICE_FOLDER = "P[0-9]*/practice-[0-9]*"  # also in a copy without her journal


def trial_folder(recording: str | Path) -> Path | None:
    """The trial's folder, whose parent is its participant's. None for any other run."""
    if not recording:
        return None
    path = Path(recording).resolve()
    folder = path if path.is_dir() else path.parent
    return folder if journal(folder.parent, Consented).path.is_file() else None


def study_trial(recording: str | Path) -> Trial | None:
    """None also for one that was copied out of its study, whose plan it then lacks."""
    folder = trial_folder(recording)
    if folder and is_study(study := folder.parent.parent.parent):
        return StudyFolder(study).trial_at(folder)
    return None


def _session(folder: Path | None) -> Session | None:
    if folder and is_study(study := folder.parent.parent.parent):
        return StudyFolder(study).session_at(folder.parent)
    return None


def carried_from(folder: Path) -> Path | None:
    """The folder of the trial that carried into this one, if its study is there to tell."""
    session, trial = _session(folder), study_trial(folder)
    earlier = previous_trials(session, trial.stage) if session and trial else []
    return earlier[0].path if earlier else None


def plantable(recording: str | Path) -> set[str]:
    """The rules that its study may teach her falsely. They say nothing about people at large."""
    session = _session(trial_folder(recording))
    plants = session.study.form.plants if session else None
    return set(plants.rules) if plants else set()


def is_practice(recording: str | Path) -> bool:
    return bool(recording) and Path(recording).absolute().match(PRACTICE_FOLDER)


def left_out(recording: Path) -> str:
    """Why its study leaves it out of every result; "" if it counts, or is of no study."""
    trial = trial_folder(recording)
    if trial and (consents := journal(trial.parent, Consented).read_new()):
        return Ledger(trial.parent, consents[0]).standing(trial.name, TrialClock(trial)).left_out
    return PRACTICE if recording.absolute().match(PRACTICE_FOLDER) else ""
