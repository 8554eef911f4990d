"""The share of a trial's running time without a usable gaze point."""

from itertools import pairwise
from math import nan

from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.repooling import with_gaze
from tomcom_tasks import parse_task


def gaze_loss(run: PastRun, recording: Recording) -> float:
    """Around a pause the raw gaze decides: there the evidence may count the pause as blind time."""
    blind = [each.blind for each in run.evidence]
    paused = {
        number
        for number, (before, each) in enumerate(pairwise(run.evidence), start=1)
        if run.paused_between(before.stamp, each.stamp)
    }
    if paused:
        again = with_gaze(recording, parse_task(run.task), run.evidence[: max(paused) + 1])
        for number, (_, pooled) in enumerate(again):
            if number in paused:
                blind[number] = pooled.blind
    seconds = run.seconds(run.evidence[-1].stamp)
    return round(min(1.0, sum(blind[1:]) / seconds), 9) if seconds > 0 else nan
