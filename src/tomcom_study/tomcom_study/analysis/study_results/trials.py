"""Reading a study's trial, with the quality of its data."""

from dataclasses import dataclass
from itertools import pairwise
from math import nan
from pathlib import Path

import numpy as np

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import SPEECH_START, VOICE
from tomcom_study.analysis.evaluation.runs import PastRun, read_run
from tomcom_study.recording.bag_metadata import METADATA
from tomcom_study.recording.bag_reader import bag_files
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.repooling import with_gaze
from tomcom_study.session.store.session import Trial
from tomcom_tasks import parse_task


@dataclass(frozen=True)
class TrialJob:
    path: str
    files: list[tuple[str, int, int]]  # name, size and time of change stand for their contents


@dataclass(frozen=True)
class Quality:
    gaze_loss: float = nan
    latency_median: float = nan
    latency_p95: float = nan
    hint_latency: float = nan
    hints_lost: float = nan


@dataclass(frozen=True)
class TrialData:
    run: PastRun | None
    quality: Quality
    problem: str = ""  # why there is no run


def trial_job(trial: Trial) -> TrialJob:
    found = [
        *bag_files(trial.path),
        *trial.path.glob(METADATA),
        *sorted(trial.path.glob("journal/*")),
    ]
    files = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in found]
    return TrialJob(str(trial.path.resolve()), files)


def read_trial(job: TrialJob) -> TrialData:
    """A damaged recording gives a `problem` and no error, so that the report goes on."""
    try:
        recording = Recording(Path(job.path))
        run = read_run(recording)
        return TrialData(run, _quality(run, recording))
    except InputError as error:
        return TrialData(None, Quality(), str(error).removeprefix(job.path).lstrip(": /"))


def _quality(run: PastRun, recording: Recording) -> Quality:
    def ran(start: int, end: int) -> bool:
        return start <= end and not run.paused_between(start, end)

    made = {evidence.number: evidence.stamp for evidence in run.evidence[1:]}
    latencies = [
        (each.stamp - made[each.number]) / NANOSECONDS
        for each in recording.read(topics.DECISIONS)
        if each.number in made and ran(made[each.number], each.stamp)
    ]
    asked = {hint.id: hint.stamp for hint in recording.read(topics.HINT_REQUESTS)}
    begun = {each.id: each.stamp for each in run.speech if each.phase == SPEECH_START}
    came = begun | {hint.id: hint.stamp for hint in run.hints if hint.channel != VOICE}
    waits = [(stamp - asked[each]) / NANOSECONDS for each, stamp in came.items() if each in asked]
    median, p95 = np.quantile(latencies or [nan], [0.5, 0.95]).tolist()
    passed = {hint.id for hint in recording.read(topics.HINTS)}
    known = recording.has(topics.HINTS) and not recording.bag.cut
    return Quality(
        gaze_loss=_gaze_loss(run, recording),
        latency_median=median,
        latency_p95=p95,
        hint_latency=max(waits, default=nan),
        hints_lost=len(passed - {hint.id for hint in run.hints} - begun.keys()) if known else nan,
    )


def _gaze_loss(run: PastRun, recording: Recording) -> float:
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
