"""A past run with the raw gaze behind its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tomcom_inference.evidence.attention import PooledGaze
from tomcom_ros.core.records import Evidence
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.repooling import with_gaze
from tomcom_tasks import parse_task


@dataclass(frozen=True, kw_only=True)
class Observed(PastRun):
    gaze: Sequence[PooledGaze]  # for each evidence after the start

    @property
    def has_gaze(self) -> bool:
        return any(len(each.looks) for each in self.gaze)

    def pooled(self, width: float) -> Sequence[Evidence]:
        """The evidence as it would have been with this `gaze_width`."""
        if not self.has_gaze:
            return self.evidence
        regions, pooled = parse_task(self.task).regions, [self.evidence[0]]
        for evidence, gaze in zip(self.evidence[1:], self.gaze, strict=True):
            pooled.append(replace(evidence, attention=gaze.attention(regions, width)))
        return pooled


def observed(run: PastRun) -> Observed:
    if not run.recording:
        return Observed(**vars(run), gaze=[])
    pairs = with_gaze(Recording(Path(run.recording)), parse_task(run.task), run.evidence)
    return Observed(**vars(run), gaze=[pooled for _, pooled in pairs][1:])
