"""Gaze samples in the order of their stamps, handed out as stretches of time."""

from operator import attrgetter
from typing import NamedTuple

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import ScreenGaze

# A sample covers the time since the one before it, up to this.
LONGEST_SAMPLE = NANOSECONDS // 10
# Unknown samples between known ones this close come from a poorly tracked eye, not a blink.
LONGEST_DROPOUT = NANOSECONDS // 40
EYE_LAG = NANOSECONDS // 5  # by which one eye's samples may trail the other's
PATIENCE = NANOSECONDS  # how long to wait for late samples
CLOCK_STEP = NANOSECONDS  # the least jump back that counts as setting the clock back


class Span(NamedTuple):
    start: int
    end: int
    gaze: ScreenGaze


class Stretch(NamedTuple):
    """A period of time. Outside its spans, her gaze is unknown."""

    start: int
    end: int
    spans: list[Span]


class GazeTimeline:
    """Each moment is handed out once, in whatever order and however late its samples come."""

    def __init__(self, stamp: int) -> None:
        self._released = stamp  # all time up to here has been handed out
        self._taken = stamp  # of the last `take`
        self._waiting: list[ScreenGaze] = []
        self._newest = self._newest_known = stamp - 2 * PATIENCE

    def add(self, gaze: ScreenGaze) -> None:
        self._waiting.append(gaze)
        self._newest = max(self._newest, gaze.stamp)
        if gaze.known:
            self._newest_known = max(self._newest_known, gaze.stamp)

    def is_set_back(self, stamp: int) -> bool:
        """Whether the clock was set back. A single old stamp may only be a delayed press."""
        past = self._released - CLOCK_STEP
        return stamp < past and (self._taken < past or any(g.stamp < past for g in self._waiting))

    def restart(self, stamp: int) -> Stretch:
        """Continue on a clock that was set back. Returns the rest of the time on the old one."""
        early = [gaze for gaze in self._waiting if gaze.stamp < self._released - CLOCK_STEP]
        rest = self._release(max(self._released, self._newest))
        self._released = self._taken = min([stamp, *(gaze.stamp for gaze in early)])
        self._newest = self._newest_known = self._released - 2 * PATIENCE
        for gaze in early:
            self.add(gaze)
        return rest

    def take(self, stamp: int) -> Stretch:
        """The time since the last stretch, up to `stamp` or to where the tracker has got."""
        trailing = self._newest - self._newest_known <= EYE_LAG
        reached = self._newest_known if trailing else self._newest
        end = reached if stamp - PATIENCE < reached < stamp else stamp
        self._taken = stamp
        return self._release(max(end, self._released))

    def _release(self, end: int) -> Stretch:
        start, self._released = self._released, end
        if not self._waiting:
            return Stretch(start, end, [])
        spans = []
        samples = sorted((g for g in self._waiting if g.stamp > start), key=attrgetter("stamp"))
        previous = known = start
        for gaze in samples:
            if gaze.known:
                since = known if gaze.stamp - known <= LONGEST_DROPOUT else previous
                span = Span(max(since, gaze.stamp - LONGEST_SAMPLE), min(gaze.stamp, end), gaze)
                if span.start < span.end:
                    spans.append(span)
                known = gaze.stamp
            previous = gaze.stamp
        self._waiting = [gaze for gaze in samples if gaze.stamp > end]
        return Stretch(start, end, spans)
