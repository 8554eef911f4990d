"""One stream of gaze from a Pupil Core's two eyes."""

from bisect import bisect_left, insort

from tomcom_hw.gaze.samples import Buffer, Sample
from tomcom_ros.core.conversion import NANOSECONDS

LOW_CONFIDENCE = "low confidence"
# Capture maps a pupil below this confidence at once, and a better one only when the other eye
# has a match for it or ten more have come. So a poor eye runs ahead of a good one.
CAPTURE_FLOOR = 0.6
# More than those ten samples at the eye cameras' lowest rate, 30 Hz.
LONGEST_LEAD = NANOSECONDS * 4 // 10
# Poor samples between two good ones that are this close together are dropped.
UNBROKEN = NANOSECONDS // 25


def core_sample(
    stamp: int,
    position: tuple[float, float],
    confidence: float,
    size: tuple[int, int],
    least: float,
) -> Sample:
    """`position` is Capture's `norm_pos`, whose origin is at the bottom left."""
    x, y = position
    unknown = LOW_CONFIDENCE if confidence < least else ""
    return Sample(stamp, x * size[0], (1 - y) * size[1], confidence, unknown)


class BestEye(Buffer):
    """Good samples pass at once. Poor ones pass only for a time in which neither eye was good."""

    def __init__(self) -> None:
        self._poor: list[Sample] = []  # by stamp
        self._good_at = 0

    def add(self, sample: Sample) -> list[Sample]:
        if sample.unknown == LOW_CONFIDENCE or not sample.confidence >= CAPTURE_FLOOR:
            insort(self._poor, sample)
            return self._take_before(sample.stamp - LONGEST_LEAD)
        poor = self._take_before(sample.stamp)
        unbroken = 0 <= sample.stamp - self._good_at <= UNBROKEN
        self._good_at = sample.stamp
        return [sample] if unbroken else [*poor, sample]

    def flush(self) -> list[Sample]:
        poor, self._poor = self._poor, []
        return poor

    def _take_before(self, stamp: int) -> list[Sample]:
        count = bisect_left(self._poor, (stamp,))
        taken, self._poor = self._poor[:count], self._poor[count:]
        return taken
