"""A trial on its own clock, which neither a pause nor a setting of the computer's clock moves."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tomcom_ros.topics import R
from tomcom_study.evaluation.runs import PastRun
from tomcom_study.store.clock import JUMP

END_OF_TIME = 2**62


class _SetBack(NamedTuple):
    at: int
    by: int


def in_running_time(run: PastRun, stretches: Sequence[tuple[int, int]]) -> PastRun:
    """The run, paused outside `stretches`. What follows a set-back is stamped that much later."""
    start = last = run.evidence[0].stamp
    set_backs, shift, edges = [], 0, [0]
    for begin, end in stretches:
        if last - begin > JUMP:
            set_backs.append(_SetBack(last, last - begin))
            shift += last - begin
        edges += [begin + shift, end + shift]
        last = end
    edges.append(END_OF_TIME)
    return replace(
        run,
        evidence=list(_moved(run.evidence, start, set_backs)),
        steps=list(_moved(run.steps, start, set_backs)),
        hints=list(_moved(run.hints, start, set_backs)),
        pauses=list(zip(edges[::2], edges[1::2], strict=True)),
    )


def _moved(records: Sequence[R], start: int, set_backs: Sequence[_SetBack]) -> Iterator[R]:
    """A record follows a set-back if its stamp goes back, or lies beyond that moment."""
    ahead, latest, shift = deque(set_backs), start, 0
    for each in records:
        while ahead and not latest - JUMP <= each.stamp <= ahead[0].at + JUMP:
            at, by = ahead.popleft()
            latest, shift = at - by, shift + by
        latest = max(latest, each.stamp)
        yield replace(each, stamp=each.stamp + shift)
