"""What the researcher's corrections mean for a fit, which rests on presses and not on causes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tomcom_ros.core.records import HUMAN
from tomcom_study.analysis.evaluation.corrections import find_entries
from tomcom_study.analysis.evaluation.label_file import NO_ERROR, plain, tag
from tomcom_study.analysis.evaluation.labels import cause_of
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_tasks import parse_task


@dataclass(frozen=True)
class Correction:
    file: str
    run: str
    step: int
    automatic: str
    label: str  # a cause with its sequence, or `NO_ERROR`


def with_corrections(
    runs: Sequence[PastRun], files: Sequence[Path]
) -> tuple[list[PastRun], list[Correction]]:
    """A press that was no error still changes the world, but like a dictated one is not scored."""
    corrected, corrections = [], []
    for run, (file, entries) in zip(runs, find_entries(runs, files), strict=True):
        excused = {step for step, entry in entries.items() if plain(entry.cause) == NO_ERROR}
        for step, entry in entries.items():
            if entry.is_correction:
                cause = cause_of(entry, [aspect.name for aspect in parse_task(run.task).aspects])
                label = NO_ERROR if step in excused else tag(cause, entry.sequence)
                corrections.append(Correction(str(file), run.name, step, entry.automatic, label))
        evidence = [
            replace(e, dictated=e.action) if e.actor == HUMAN and e.step in excused else e
            for e in run.evidence
        ]
        corrected.append(replace(run, evidence=evidence))
    return corrected, corrections


def about_corrections(corrections: Sequence[Correction]) -> str:
    excused = sum(each.label == NO_ERROR for each in corrections)
    files = ", ".join(dict.fromkeys(each.file for each in corrections))
    return (
        f"Corrected labels: {len(corrections)}, in {files}. Presses corrected to '{NO_ERROR}', "
        f"which the fit does not score: {excused}. Causes and sequences play no part in a fit."
    )
