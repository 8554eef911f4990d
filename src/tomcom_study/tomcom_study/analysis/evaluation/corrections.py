"""Finding corrections that stand in another command's labels.csv."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from tomcom_ros.core.errors import InputError, os_errors
from tomcom_study.analysis.evaluation.analysis import run_key
from tomcom_study.analysis.evaluation.label_file import (
    LABELS,
    Entry,
    LabelFile,
    distinct,
    plain,
    tag,
)
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.analysis.evaluation.trial_folder import trial_folder

KEPT = "analysis"  # the folder of slow results, by which an evaluation is known
LEVELS = 3  # above a run: her folder, that of all recordings, and the one that holds it


def evaluations_near(paths: Sequence[Path]) -> list[Path]:
    """The labels of the evaluations in the working folder, or in a folder around these runs.

    A row names its run by a hash of the steps, so labels of other runs never match by mistake.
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
    in_studies = {}
    for run, key in zip(runs, distinct(map(run_key, runs)), strict=True):
        if trial := trial_folder(run.recording):
            own = trial.parent / LABELS
            in_studies[key] = open_file(own).entries(key, trial.name)
            offered = {own: in_studies[key]}
        else:
            # A mistake in the labels of other runs is no reason to stop.
            naming = (file for file in files if key.encode() in contents(file))
            offered = {file: open_file(file).entries(key) for file in naming}
        correcting = [(file, entries) for file, entries in offered.items() if _corrected(entries)]
        for file, entries in correcting[1:]:
            if _corrected(entries) != _corrected(correcting[0][1]):
                raise InputError(
                    f"{run.name}: {correcting[0][0]} and {file} correct it differently. "
                    "Choose one with --labels."
                )
        found.append(correcting[0] if correcting else (None, {}))
    _warn_of_edits(in_studies, files)
    return found


def warn_of_edited_copies(study: Path) -> None:
    """Warn if an evaluation nearby has corrections that this study has yet to get."""
    own = map(LabelFile, study.glob(f"participants/*/{LABELS}"))
    entries = {key: file.entries(key) for file in own for key in file.keys}
    _warn_of_edits(entries, evaluations_near([study]))


def _warn_of_edits(in_study: Mapping[str, Mapping[int, Entry]], files: Sequence[Path]) -> None:
    for path in files if in_study else ():
        with suppress(InputError):  # `evaluate` names the mistakes in its own file
            file = LabelFile(path)
            waiting = sum(
                step not in own or not own[step].says(tag(copy.cause, copy.sequence))
                for key, own in in_study.items()
                for step, copy in file.entries(key).items()
                if copy.is_edited
            )
            if waiting:
                logging.getLogger(__name__).warning(
                    "%s: corrections that do not count yet: %d. Run that evaluation again, "
                    "which takes them to the study.",
                    path,
                    waiting,
                )


def _lower_case(file: Path) -> bytes:
    """The file's bytes in lower case and without zeros, so that an id is found in UTF-16 too."""
    with os_errors(file):
        return file.read_bytes().replace(b"\0", b"").lower()


def _corrected(entries: dict[int, Entry]) -> dict[int, tuple[str, int]]:
    return {s: (plain(e.cause), e.sequence) for s, e in entries.items() if e.is_correction}
