"""A Neon's blinks, which it reports only once they are over."""

from collections import deque
from math import isnan

from tomcom_hw.gaze.samples import Buffer, Sample
from tomcom_ros.core.conversion import NANOSECONDS

MILLISECOND = NANOSECONDS // 1000
# From a blink's start until the lids are half shut. Gaze waits about as long for its video anyway.
ONSET = 50 * MILLISECOND
# Lids that lose half of their opening within this time may be blinking.
CLOSING = 200 * MILLISECOND
# How long samples are held after the lids close, in wait for the report.
REPORT = 700 * MILLISECOND
# In metres. Lids this close count as shut without a report, which comes only as they open.
SHUT = 0.002
KEPT_REPORTS = 32


class Blinks(Buffer):
    """The eyelids tell when to wait for a report, and the report tells which samples it covers.

    Unless the tracker is `reporting`, eyes less open than `closed_eye` count as a blink.
    """

    def __init__(self, closed_eye: float) -> None:
        self.reporting = False
        self._closed_eye = closed_eye
        self._reports: tuple[tuple[int, int], ...] = ()  # replaced whole, as two threads read it
        self._held: deque[Sample] = deque()
        self._recent: deque[Sample] = deque()
        self._half_shut = False
        self._closed_at = 0  # when the lids last came down

    def report(self, start: int, end: int) -> None:
        """The end is the stamp of the first sample after the blink."""
        self._reports = (*self._reports, (start, end))[-KEPT_REPORTS:]

    def add(self, sample: Sample) -> list[Sample]:
        self._held.append(sample)
        if not self.reporting or isnan(sample.aperture):
            return self.flush()
        self._follow_lids(sample)
        reported = any(end > self._closed_at for _, end in self._reports)
        waiting = not reported and 0 <= sample.stamp - self._closed_at < REPORT
        until = (self._closed_at if waiting else sample.stamp) - ONSET
        settled = []
        while self._held and self._held[0].stamp < until:
            settled.append(self._judge(self._held.popleft()))
        return settled

    def flush(self) -> list[Sample]:
        held, self._held = self._held, deque()
        return [self._judge(sample) for sample in held]

    def _follow_lids(self, sample: Sample) -> None:
        self._recent.append(sample)
        while not 0 <= sample.stamp - self._recent[0].stamp <= CLOSING:
            self._recent.popleft()
        half_shut = sample.aperture < max(each.aperture for each in self._recent) / 2
        if half_shut and not self._half_shut:
            self._closed_at = sample.stamp
        self._half_shut = half_shut

    def _judge(self, sample: Sample) -> Sample:
        shut = min(SHUT, self._closed_eye) if self.reporting else self._closed_eye
        blink = sample.aperture < shut or any(a <= sample.stamp < b for a, b in self._reports)
        return sample._replace(unknown=sample.unknown or "blink") if blink else sample
