"""The labels that hold for each error: the automatic ones, with the researcher's corrections.

In a run, the errors with one cause and one number are one sequence. labels.csv is kept so that it
shows just those. A study's trial always has its labels in its participant's folder.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path

from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.records import SOMETHING_ELSE
from tomcom_study.analysis.evaluation.analysis import NO_BELIEF, UNKNOWN_CAUSE, Analysis
from tomcom_study.analysis.evaluation.label_file import (
    LABELS,
    NO_ERROR,
    Entry,
    LabelFile,
    distinct,
    plain,
    tag,
)
from tomcom_study.analysis.evaluation.trial_folder import trial_folder

Entries = dict[int, Entry]  # by step
WORDS = (*NO_BELIEF, NO_ERROR, SOMETHING_ELSE, UNKNOWN_CAUSE)  # causes that are no aspect
ALONE = (*NO_BELIEF, UNKNOWN_CAUSE)  # such errors share no false belief

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Error:
    """A press with a loss. Its cause is `NO_ERROR` if the researcher says that it was none."""

    step: int
    cause: str
    sequence: int
    replaces: tuple[str, int] | None = None  # the automatic cause and sequence, if corrected

    @property
    def corrected(self) -> bool:
        return self.replaces is not None


def labelled_errors(runs: Sequence[Analysis], path: Path) -> list[list[Error]]:
    """Each run's errors, with the corrections. The file at `path` is brought up to date.

    If it is not a study's own, it has copies of the study's rows, and edits of those go back.
    """
    open_file = cache(LabelFile)
    file, errors, edited = open_file(path), [], []
    for run, key in zip(runs, distinct(run.key for run in runs), strict=True):
        trial = trial_folder(run.recording)
        if trial and trial.parent.resolve() != path.parent.resolve():
            study = open_file(trial.parent / LABELS)
            entries, edits = _merged(study.entries(run.key, trial.name), file.entries(key))
            entries = settle(run, entries)
            if edits:
                name = f"{trial.parent.name}/{trial.name}"
                study.put(run.key, trial.name, _rows(replace(run, name=name), entries))
                edited.append(study)
            copies = {s: replace(e, in_study=tag(e.cause, e.sequence)) for s, e in entries.items()}
            file.put(key, "", _rows(run, copies))
        else:
            entries = settle(run, file.entries(key, folder := trial.name if trial else ""))
            file.put(key, folder, _rows(run, entries))
        errors.append(as_errors(entries))
    for study in dict.fromkeys(edited):
        study.save()
        log.warning("Your corrections are now in %s too, and hold for the study.", study.path)
    if unused := file.prune():
        log.warning("%s: corrections that belong to no error of these runs: %d.", path, unused)
    file.save()
    return errors


def as_errors(entries: Mapping[int, Entry]) -> list[Error]:
    def replaces(entry: Entry) -> tuple[str, int] | None:
        return (entry.automatic_cause, entry.automatic_sequence) if entry.is_correction else None

    return [Error(step, e.cause, e.sequence, replaces(e)) for step, e in sorted(entries.items())]


def settle(run: Analysis, given: Mapping[int, Entry]) -> Entries:
    """An entry for each error, in which no number stands for two sequences.

    Corrected sequences stay as the file has them. The others follow the analysis.
    """
    corrected = _corrected_sequences(run, {s: e for s, e in given.items() if s in run.labels})
    taken = {entry.sequence for entry in corrected.values()}
    used = taken | {label.sequence for label in run.labels.values()}
    unused = (number for number in count(1) if number not in used)
    numbers = {
        run.labels[step].sequence: entry.sequence
        for step, entry in corrected.items()
        if not entry.is_correction and entry.cause == run.labels[step].cause
    }
    entries = {}
    for step, label in run.labels.items():
        if step not in corrected:
            if label.sequence not in numbers:
                free = label.sequence not in taken
                numbers[label.sequence] = label.sequence if free else next(unused)
            number = numbers[label.sequence]
            entries[step] = Entry(tag(label.cause, number), label.cause, number)
    groups: dict[int, Entries] = defaultdict(dict)
    for step, entry in sorted((entries | corrected).items()):
        if entry.cause != NO_ERROR:
            groups[entry.sequence][step] = entry
    entries |= corrected
    for group in groups.values():
        for step, entry in _split_by_cause(group, unused):
            if entry != entries[step]:
                why = "a sequence is one slip or guess, or has one cause, so this row counts as"
                log.warning("%s: %s '%s'.", entry.place, why, tag(entry.cause, entry.sequence))
                entries[step] = entry
    return dict(sorted(entries.items()))


def _corrected_sequences(run: Analysis, given: Entries) -> Entries:
    """The rows of each sequence that a correction leaves, joins or is in, with proper spelling."""
    names = [*run.aspects, *(label.cause for label in run.labels.values())]
    corrections = [entry for entry in given.values() if entry.is_correction]
    touched = {n for entry in corrections for n in (entry.sequence, entry.automatic_sequence)}
    corrected = {}
    for step, entry in given.items():
        # An automatic cause that a spreadsheet has garbled is simply named again.
        if entry.sequence in touched and (entry.is_correction or _named(entry.cause, names)):
            corrected[step] = replace(entry, cause=cause_of(entry, names), in_study="")
    return corrected


def cause_of(entry: Entry, aspects: Sequence[str]) -> str:
    """Its cause as the task spells it, or `InputError`."""
    if cause := _named(entry.cause, aspects):
        return cause
    cure = suggest(entry.cause, dict.fromkeys([*WORDS, *aspects]))
    raise InputError(f"{entry.place}: '{entry.cause}' is no cause. {cure}")


def _named(typed: str, aspects: Sequence[str]) -> str | None:
    names = [*aspects, *WORDS]
    return typed if typed in names else next((n for n in names if plain(n) == plain(typed)), None)


def _split_by_cause(group: Entries, unused: Iterator[int]) -> Iterator[tuple[int, Entry]]:
    """Of the rows with one number, those with another cause get a number of their own.

    A row of which only the number was changed joins that sequence, and so takes its cause.
    """
    # The number stays with the rows that had it, and of those with the uncorrected ones.
    head = min(group.values(), key=lambda e: (e.new_sequence, e.new_cause != e.new_sequence))
    stayed = {entry.cause for entry in group.values() if not entry.new_sequence}
    parts: dict[str, Entries] = defaultdict(dict)
    for step, entry in group.items():
        moved_in = entry.new_sequence and entry.cause not in stayed
        if moved_in and entry.new_cause and stayed:
            raise InputError(
                f"{entry.place}: sequence {entry.sequence} of this run has the cause "
                f"'{head.cause}'. Give it that cause, or a number that the run does not use."
            )
        cause = head.cause if moved_in and not entry.new_cause else entry.cause
        parts[cause][step] = replace(entry, cause=cause)
    sequences: list[Entries] = []
    for cause, part in sorted(parts.items(), key=lambda item: item[0] != head.cause):
        apart = cause in ALONE and not any(entry.new_sequence for entry in part.values())
        sequences += [{step: entry} for step, entry in part.items()] if apart else [part]
    for i, sequence in enumerate(sequences):
        number = next(unused) if i else head.sequence
        yield from ((step, replace(entry, sequence=number)) for step, entry in sequence.items())


def _merged(study: Entries, copies: Entries) -> tuple[Entries, bool]:
    """The study's entries with the edits of their copies, and whether there are any."""
    edits = {s: e for s, e in copies.items() if e.is_edited}
    if not edits:
        return study, False
    merged = study | copies
    for step, entry in study.items():
        copy = copies.get(step, entry)
        unchanged = entry.says(copy.in_study or copy.automatic)
        if unchanged or (not entry.is_correction and step in edits):
            continue
        if step in edits and not entry.says(tag(copy.cause, copy.sequence)):
            raise InputError(f"{copy.place}: {entry.place} corrects it otherwise. Make them agree.")
        merged[step] = entry
    return merged, True


def _rows(run: Analysis, entries: Entries) -> dict[int, tuple[Entry, dict[str, str]]]:
    def about(step: int) -> dict[str, str]:
        action, label = run.actions[step - 1], run.labels[step]
        believed = f"(did not know {label.guessed})" if label.guessed else label.believed
        cells = {"step": str(step), "action": action.action, "loss": f"{action.loss:.10g}"}
        return {"run": run.name, **cells, "believed": believed}

    return {step: (entry, about(step)) for step, entry in entries.items()}
