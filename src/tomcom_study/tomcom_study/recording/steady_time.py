"""A run's times as they would be if nobody had set the computer's clock.

tomcom's recorder notes each step of the clock. In other bags the evidence gives it away, since an
idle tick comes every few seconds while the run is not paused.
"""

from array import array
from bisect import bisect
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, pairwise
from time import monotonic_ns

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import Evidence, Pause
from tomcom_ros.core.topics import R
from tomcom_study.recording.bag_reader import Stored

CLOCK_SET = "clock set"  # the reason of the pause with which a study's trial bridges a step
LEAST_STEP = NANOSECONDS // 4  # the smallest that the recorder notes
_SLACK = NANOSECONDS  # by which stamps may be out of order
_LATE_TICK = 10 * NANOSECONDS  # beyond this, no busy machine explains a missing idle tick
_LATE_START = 300 * NANOSECONDS  # the first tick also waits for the nodes to compile
_LAG = 3 * NANOSECONDS  # by which a tracker's stamps may follow a step
_END_OF_TIME = 2**63


class StepWatch:
    """Tells how far a clock has been set since a bag began, by comparing it with the steady one."""

    def __init__(self, clock: Callable[[], int], ahead: int, last_time: int) -> None:
        """`ahead` and `last_time` are those at which an earlier recorder stopped."""
        self._clock = clock
        now = clock()
        self._offset = now - monotonic_ns()
        self._ahead = now - last_time if now - ahead < last_time - LEAST_STEP else ahead

    def read(self) -> tuple[int, int]:
        """The time without any step, and how far the clock is ahead of that."""
        before, now, after = monotonic_ns(), self._clock(), monotonic_ns()
        step = now - after - self._offset
        if after - before < LEAST_STEP // 2 and abs(step) > LEAST_STEP:
            self._offset += step
            self._ahead += step
        return now - self._ahead, self._ahead


@dataclass
class _Epoch:
    """The stamps between two steps of the clock."""

    first: int
    ahead: int
    last: int = _END_OF_TIME

    def misfit(self, stamp: int) -> int:
        return max(0, self.first - stamp - _SLACK, stamp - self.last - _SLACK)


@dataclass(frozen=True)
class SteadyTime:
    epochs: Sequence[_Epoch]
    arrival: Callable[[Stored], int]  # roughly when an event came, without any step

    @property
    def steps(self) -> list[float]:
        """In seconds."""
        return [(b.ahead - a.ahead) / NANOSECONDS for a, b in pairwise(self.epochs)]

    def mended(self, records: Iterable[tuple[Stored | None, R]]) -> Iterator[tuple[int, R]]:
        """One topic's records with steady stamps, each paired with the time of its arrival."""
        latest = -_END_OF_TIME
        for stored, record in records:
            if record.stamp and (len(self.epochs) > 1 or self.epochs[0].ahead):
                stamp = self._steady(record.stamp, stored, latest)
                latest = max(stamp, latest) if isinstance(record, Pause) else stamp
                yield stored.time if stored else latest, replace(record, stamp=latest)
            else:
                yield stored.time if stored else record.stamp, record

    def _steady(self, stamp: int, stored: Stored | None, latest: int) -> int:
        """After a step back a stamp fits two epochs. Its arrival decides, or else its order."""
        arrival = self.arrival(stored) if stored and stored.place else None

        def mismatch(epoch: _Epoch) -> tuple[int, int]:
            if arrival is None:
                return max(epoch.misfit(stamp), latest - stamp + epoch.ahead - _SLACK), 0
            return epoch.misfit(stamp), abs(stamp - epoch.ahead - arrival)

        return stamp - min(self.epochs, key=mismatch).ahead


def as_noted(arrivals: Iterable[tuple[int, int]]) -> SteadyTime:
    """The steps that tomcom's recorder noted, from the `time` and `ahead` of each event."""
    epochs: list[_Epoch] = []
    before = 0
    for time, ahead in arrivals:
        if not epochs:
            epochs.append(_Epoch(-_END_OF_TIME, ahead))
        elif ahead != epochs[-1].ahead:
            epochs[-1].last = time + epochs[-1].ahead
            epochs.append(_Epoch(before + ahead, ahead))
        before = time
    return SteadyTime(epochs or [_Epoch(0, 0)], lambda stored: stored.time)


def as_inferred(
    evidence: Iterable[tuple[Stored | None, Evidence]],
    pauses: Sequence[Pause],
    idle: int,
    gaze: Callable[[], Iterable[int]],
    waited: Container[int] = (),
) -> SteadyTime:
    """The steps that gaps in the evidence imply. `idle` is the time between idle ticks.

    A step's size is exact if a study bridged it or gaze shows it too, and else within `idle`.
    `gaze` gives the stamps of its samples as they arrived. It is asked only if a step is suspected.
    The task's steps in `waited` had to wait for their outcomes, and no evidence came meanwhile.
    """

    @cache
    def stretches() -> list[list[int]]:
        return _continuous_spans(gaze())

    def in_gaze(start: int, gap: int) -> int:
        """The jump that explains the gap after this stamp, or 0."""
        for (since, before), (after, to) in pairwise(stretches()):
            near = abs(before - start) <= idle + _LAG
            flowing = min(before - since, to - after) > _SLACK  # or the jump holds a dropout too
            if near and flowing and -_SLACK <= gap - (after - before) <= idle + _SLACK:
                return after - before
        return 0

    bridged = [(a.stamp, b.stamp) for a, b in pairwise(pauses) if a.reason == CLOCK_SET]
    ends = [*(each.stamp for each in pauses[1:]), _END_OF_TIME]
    spans = [(each.stamp, end) for each, end in zip(pauses, ends, strict=False) if each.paused]
    epochs, places, times = [_Epoch(-_END_OF_TIME, 0)], array("q"), array("q")
    last, usual = None, 0
    for (stored, each), (_, following) in pairwise(chain(evidence, [(None, None)])):
        assert each is not None
        last = last or each
        start, end, step = last.stamp, each.stamp, 0
        gap = end - start - sum(max(0, min(b, end) - max(a, start)) for a, b in spans)
        expected = usual if each.actor else idle
        backs = [(a, b) for a, b in bridged if b < a and start - _SLACK <= a and b - _SLACK <= end]
        if backs and (gap < 0 or backs[0][0] - start <= idle >= end - backs[0][1]):
            bridged.remove(backs[0])
            step = backs[0][1] - backs[0][0]
        elif gap < -_SLACK:
            if each.actor and following and following.stamp >= start:
                continue  # only this press came late
            step = in_gaze(start, gap) or gap - expected
        elif each.actor and each.step in waited:
            pass
        elif gap > idle + (_LATE_TICK if last.number else _LATE_START):
            went_on = any(since <= (start + end) // 2 <= to for since, to in stretches())
            step = in_gaze(start, gap) or (0 if went_on else gap - expected)
        if step:
            epochs[-1].last = start + idle
            epochs.append(_Epoch(end - idle, epochs[-1].ahead + step))
        last, usual = each, min(max(0, gap - step), idle)
        if stored and stored.place:
            places.append(stored.place)
            times.append(end - epochs[-1].ahead)

    def arrival(stored: Stored) -> int:
        return times[max(0, bisect(places, stored.place or 0) - 1)] if times else 0

    return SteadyTime(epochs, arrival)


def _continuous_spans(stamps: Iterable[int]) -> list[list[int]]:
    """The first and last stamp of each stretch without a jump."""
    stretches: list[list[int]] = []
    for stamp in stamps:
        if stretches and abs(stamp - stretches[-1][1]) <= _SLACK:
            stretches[-1][1] = stamp
        else:
            stretches.append([stamp, stamp])
    return stretches
