"""Whether a recording is a trial of a study."""

from pathlib import Path

from tomcom_study.store.entries import Consented, journal


def trial_folder(recording: str | Path) -> Path | None:
    """The trial's folder, whose parent is its participant's. None for any other run."""
    if not recording:
        return None
    path = Path(recording).resolve()
    folder = path if path.is_dir() else path.parent
    return folder if journal(folder.parent, Consented).path.is_file() else None
