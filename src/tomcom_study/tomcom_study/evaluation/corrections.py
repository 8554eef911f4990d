"""Finding a run's corrections for the commands that write no labels.csv: fit and timeline."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from tomcom_ros.errors import InputError
from tomcom_study.evaluation.analysis import run_key
from tomcom_study.evaluation.label_file import LABELS, Entry, LabelFile, distinct, plain
from tomcom_study.evaluation.runs import PastRun
from tomcom_study.evaluation.trial_folder import trial_folder

KEPT = "analysis"  # the folder of slow results, by which an evaluation is known
LEVELS = 3  # above a run: her folder, that of all recordings, and the one that holds it


def evaluations_near(paths: Sequence[Path]) -> list[Path]:
    """The labels of the evaluations in the working folder, or in a folder around these runs.

    Rows name their run by what happened in it, so those of other runs are never taken for its.
    """
    places = [path.resolve() for path in paths]
    folders = [Path.cwd(), *(up for place in places for up in [place, *place.parents[:LEVELS]])]
    found = []
    for folder in dict.fromkeys(folders):
        for file in sorted(folder.glob(f"*/{LABELS}")):
            with suppress(PermissionError):  # somebody else's
                if (file.parent / KEPT / "README").is_file():
                    found.append(file.resolve())
    return list(dict.fromkeys(found))


def find_entries(
    runs: Sequence[PastRun], files: Sequence[Path] = ()
) -> list[tuple[Path | None, dict[int, Entry]]]:
    """For each run: the file that corrects it, if any, and its entries there.

    That is its participant's file for a trial of a study, and otherwise one of `files`.
    """
    open_file, contents = cache(LabelFile), cache(_lower_case)
    found: list[tuple[Path | None, dict[int, Entry]]] = []
    for run, key in zip(runs, distinct(map(run_key, runs)), strict=True):
        if trial := trial_folder(run.recording):
            own = trial.parent / LABELS
            offered = {own: open_file(own).entries(key, trial.name)}
        else:
            # A mistake in the labels of other runs is no reason to stop.
            naming = (file for file in files if key.encode() in contents(file))
            offered = {file: open_file(file).entries(key) for file in naming}
        correcting = [(file, entries) for file, entries in offered.items() if _said(entries)]
        for file, entries in correcting[1:]:
            if _said(entries) != _said(correcting[0][1]):
                raise InputError(
                    f"{run.name}: {correcting[0][0]} and {file} correct it differently. "
                    "Choose one with --labels."
                )
        found.append(correcting[0] if correcting else (None, {}))
    return found


def _lower_case(file: Path) -> bytes:
    """Enough to find an id in, also in UTF-16."""
    try:
        return file.read_bytes().replace(b"\0", b"").lower()
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}. Check the path.") from None


def _said(entries: dict[int, Entry]) -> dict[int, tuple[str, int]]:
    return {s: (plain(e.cause), e.sequence) for s, e in entries.items() if e.is_correction}
