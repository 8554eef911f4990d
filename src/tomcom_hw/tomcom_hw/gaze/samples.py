"""A tracker's gaze sample, and the interface of what may hold it back."""

from math import nan
from typing import NamedTuple


class Sample(NamedTuple):
    stamp: int  # when the eyes were measured, in nanoseconds
    x: float
    y: float
    confidence: float = 1.0
    unknown: str = ""  # the reason, if it does not say where she looks
    aperture: float = nan  # of the wider eye, in metres


class Buffer:
    """Holds a sample while later data may still overrule it. This base class holds none."""

    def add(self, sample: Sample) -> list[Sample]:
        """The samples that are settled now, oldest first."""
        return [sample]

    def flush(self) -> list[Sample]:
        """All that it holds, as no more data will come."""
        return []
