"""Taking a person out of a study."""

import shutil
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.writing import write_file
from tomcom_study.analysis.rendering.csv_files import csv_bytes
from tomcom_study.session.store.entries import Withdrawal, record
from tomcom_study.session.store.folder import StudyFolder, console_lock
from tomcom_study.session.store.planning import RIG_LOCK
from tomcom_study.session.withdrawal.traces import Traces

CLOSING_SECONDS = 30  # for the rig to close her last recording


def holdings(folder: StudyFolder, pseudonym: str) -> Traces:
    _check_known(folder, pseudonym)
    return Traces(folder, pseudonym)


def withdraw(folder: StudyFolder, pseudonym: str) -> Traces:
    """Delete her data, and return what was done. A second call finishes an interrupted one."""
    _check_known(folder, pseudonym)
    try:
        with console_lock(folder.path) as held:
            if not held and any(s.pseudonym == pseudonym and s.stage for s in folder.sessions):
                raise InputError(f"{folder.path}: {pseudonym} is at work. End the session first.")
            _wait_for_rig(folder.session_path(pseudonym))
            traces = Traces(folder, pseudonym)
            for root in traces.removed:
                if root.is_symlink() and root.is_dir():
                    raise InputError(f"{root}: this links to another folder. Remove both by hand.")
            if pseudonym not in (each.participant for each in folder.withdrawals):
                record(folder.path, Withdrawal(stamp=time.time_ns(), participant=pseudonym))
            _erase(folder, folder.session_path(pseudonym), traces)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}. Mend that and repeat.") from None
    return traces


def _check_known(folder: StudyFolder, pseudonym: str) -> None:
    if pseudonym not in folder.ever_admitted:
        raise folder.no_such(pseudonym)


def _wait_for_rig(session: Path) -> None:
    if (session / RIG_LOCK).exists():
        try:
            with FileLock(session / RIG_LOCK, timeout=CLOSING_SECONDS):
                pass
        except Timeout:
            raise InputError(
                f"{session}: a recording is still open. End the console first."
            ) from None


def _erase(folder: StudyFolder, session: Path, traces: Traces) -> None:
    """Her own folder goes last, since its copies are known by it."""
    for file, text in list(traces.trimmed.items()):
        target = file
        if not set(traces.folders).isdisjoint(file.parents):
            names = (folder.path / f"labels-of-others-{n}.csv" for n in count(1))
            target = next(each for each in names if not each.exists())
            traces.trimmed[target] = traces.trimmed.pop(file)
            traces.removed.add(file)
            traces.left = {target if each == file else each for each in traces.left}
        write_file(target, csv_bytes(text.replace("\n", "\r\n")))
    # A report or dictionary goes after the files that it lists, so a second call still finds them.
    for file in sorted(
        traces.removed, key=lambda each: (each.name == "dictionary.csv", -len(each.parts))
    ):
        if session not in file.parents:
            file.unlink(missing_ok=True)
    for root in sorted(traces.folders, key=lambda each: each == session):
        if root.exists():
            shutil.rmtree(root)
    emptied = {up for file in traces.removed for up in file.parents if folder.path in up.parents}
    for each in sorted(emptied - {session.parent}, key=lambda path: -len(path.parts)):
        with suppress(OSError):  # it holds other files
            each.rmdir()
