"""Trials of a study under other parameters: what carried between them is worked out again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tomcom_inference.belief.carrying import carried_after
from tomcom_ros.core.chances import parse_chances
from tomcom_study.analysis.evaluation.trial_folder import carried_from, trial_folder
from tomcom_tasks import parse_task

if TYPE_CHECKING:
    from tomcom_study.analysis.evaluation.runs import PastRun


def recarried(runs: Sequence["PastRun"], changes: Mapping[str, object]) -> list["PastRun"]:
    """Or another filter's trial would begin with what the recorded filter had found.

    A trial keeps its recorded `carried` if the one before it is not among the runs.
    """
    if "carried" in changes:
        return list(runs)
    result, done = list(runs), dict[Path | None, "PastRun"]()
    for i in sorted(range(len(runs)), key=lambda i: runs[i].evidence[0].stamp):
        if not (folder := trial_folder((run := runs[i]).recording)):
            continue
        recorded = parse_chances(run.parameters.carried)
        if recorded and (last := done.get(carried_from(folder))):
            anew = carried_after(parse_task(last.task), last.parameters, last.evidence)
            kept = {name: anew[name] for name in recorded if name in anew}
            run = replace(run, parameters=run.parameters.changed({"carried": kept}))
        result[i] = done[folder] = run
    return result
