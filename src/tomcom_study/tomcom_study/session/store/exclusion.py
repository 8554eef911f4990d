"""Deciding afterwards whether a trial or a session counts. No data is changed by it."""

import time

from filelock import FileLock

from tomcom_ros.core.errors import InputError, suggest
from tomcom_study.session.store.entries import Ruling, record
from tomcom_study.session.store.ledger import ENDED, SKIPPED, UNFINISHED
from tomcom_study.session.store.session import Session

RULING_LOCK = "ruling.lock"  # the console and the command write to the same journal


def rule(session: Session, stage: str, *, counts: bool, reason: str) -> None:
    """Exclude or include the trial `stage`, or with "" all of her session."""
    if not reason.strip():
        raise InputError("Give a reason. The report shows it.")
    with FileLock(session.path.parents[1] / RULING_LOCK):
        session.read_rulings()
        name = f"{session.pseudonym}/{stage}" if stage else session.pseudonym
        if stage:
            _check_trial(session, stage, name)
        elif session.stage and not counts:
            raise InputError(f"{name} is still in progress. End the session at the console first.")
        latest = session.ruling(stage)
        if counts == (latest.counts if latest else bool(stage) or not session.played):
            raise InputError(f"{name} is {'not excluded' if counts else 'left out already'}.")
        ruling = Ruling(stamp=time.time_ns(), stage=stage, counts=counts, reason=reason.strip())
        record(session.path, ruling)
    session.read_rulings()


def _check_trial(session: Session, stage: str, name: str) -> None:
    trials = {each.id: each for each in session.stages if each.scored}
    if stage not in trials:
        raise InputError(f"{name} is no trial that could count. {suggest(stage, trials)}")
    if session.exclusion():
        raise InputError(f"All of {session.pseudonym} is excluded. Include her session first.")
    if (status := session.trial(trials[stage]).status) in (SKIPPED, ENDED, UNFINISHED):
        raise InputError(f"{name} does not count in any case, as its status is '{status}'.")
