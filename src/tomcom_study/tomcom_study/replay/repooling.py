"""A recording's raw gaze, pooled as the evidence node pooled it."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tomcom_inference.evidence.attention import PooledGaze
from tomcom_inference.evidence.gaze import GazePool
from tomcom_inference.evidence.gaze_timeline import PATIENCE
from tomcom_ros.core import topics
from tomcom_ros.core.records import Evidence, Stamped
from tomcom_study.recording.reader import Recording
from tomcom_tasks import Task


def pooled_again(
    recording: Recording, task: Task, width: float, evidence: Iterable[Evidence]
) -> Iterator[Evidence]:
    """With the attention for this task's regions and this `gaze_width`."""
    for each, pooled in with_gaze(recording, task, evidence):
        attention = pooled.attention(task.regions, width)
        yield replace(each, attention=attention, blind=pooled.blind) if each.number else each


def with_facing(
    recording: Recording, task: Task, evidence: Iterable[Evidence]
) -> Iterator[Evidence]:
    """For a run that did not choose its hints' channel by gaze."""
    for each, pooled in with_gaze(recording, task, evidence, facing=True):
        yield replace(each, facing=pooled.facing)


def with_gaze(
    recording: Recording, task: Task, evidence: Iterable[Evidence], *, facing: bool = False
) -> Iterator[tuple[Evidence, PooledGaze]]:
    """Each evidence from number 0 on, with the samples that had arrived by the time it did."""
    samples, arrivals = recording.read_timed(topics.GAZE), recording.read_timed(topics.EVIDENCE)
    sample, arrival = next(samples, None), next(arrivals, None)
    pauses, pool = deque(recording.read(topics.PAUSE)), None
    blanks = deque(recording.read(topics.BLANK))
    for each in evidence:
        if pool is None:
            pool = GazePool(task, each)
            if facing:
                pool.follow_facing()
            for attempt in recording.read(topics.ATTEMPTS):
                pool.attempt(attempt)
        while arrival and arrival[1].number < each.number:
            arrival = next(arrivals, None)
        closed = _arrived(arrival[0], each) if arrival else each.stamp
        while sample and (now := _arrived(*sample)) <= closed:
            while pauses and pauses[0].stamp <= now:
                pool.pause(pauses.popleft())
            pool.add(sample[1])
            sample = next(samples, None)
        while pauses and pauses[0].stamp <= closed:
            pool.pause(pauses.popleft())
        while blanks and blanks[0].stamp <= closed:
            pool.blank(blanks.popleft())
        yield each, pool.take(each)


def _arrived(received: int, record: Stamped) -> int:
    """A recorder that was down, or that has another clock, does not tell how late a record was."""
    return received if 0 <= received - record.stamp <= PATIENCE else record.stamp
