"""A past run with the raw gaze behind its evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tomcom_inference.gaze import GazePool
from tomcom_ros.records import Evidence
from tomcom_study.evaluation.runs import PastRun
from tomcom_study.recording import Recording
from tomcom_study.replay import with_gaze
from tomcom_tasks import parse_task
from tomcom_tasks.arrays import Floats


@dataclass(frozen=True, kw_only=True)
class Observed(PastRun):
    # From each evidence to the next, the gaze: [sample, x / y / seconds].
    looks: Sequence[Floats]

    @property
    def has_gaze(self) -> bool:
        return any(len(each) for each in self.looks)

    def pooled(self, width: float) -> Sequence[Evidence]:
        """The evidence as it would have been with this `gaze_width`."""
        if not self.has_gaze:
            return self.evidence
        pool, pooled = GazePool(parse_task(self.task), width, 0), [self.evidence[0]]
        for evidence, looks in zip(self.evidence[1:], self.looks, strict=True):
            pool.looks = looks.tolist()
            pooled.append(replace(evidence, attention=tuple(pool.take(0)[0].tolist())))
        return pooled


def observed(run: PastRun) -> Observed:
    looks = list(_looks(Recording(Path(run.recording)), run)) if run.recording else []
    return Observed(**vars(run), looks=looks)


def _looks(recording: Recording, run: PastRun) -> Iterator[Floats]:
    pool = GazePool(parse_task(run.task), run.parameters.gaze_width, run.evidence[0].stamp)
    for evidence in with_gaze(pool, recording, run.evidence[1:]):
        yield np.array(pool.looks).reshape(-1, 3)
        pool.take(evidence.stamp)
