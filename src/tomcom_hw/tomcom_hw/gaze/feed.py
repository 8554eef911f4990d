"""Receives any tracker's data: checks stamps, fills gaps and diagnoses faults."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf, isfinite, nan
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tomcom_hw.gaze.best_eye import LOW_CONFIDENCE
from tomcom_hw.gaze.samples import Buffer, Sample
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import CameraGaze

if TYPE_CHECKING:
    from tomcom_hw.screen.lens import Lens

GAZE, VIDEO, CLOCK, EVENTS = "gaze", "video", "clock", "eye events"
STALE = NANOSECONDS // 2
EARLY = NANOSECONDS // 10
FILL_EVERY = NANOSECONDS // 20
SILENT_SECONDS = 1.0
RATE_SECONDS = 2.0
PULSE = NANOSECONDS // 10
# For this many pulses after a stall, the data that queued up during it is not late.
CATCH_UP_PULSES = 20
LONGEST_STALL = 5 * NANOSECONDS
# Longer than anyone blinks or rubs her eyes.
PUPILS_LOST = 10 * NANOSECONDS

Picture = Callable[[], NDArray[np.uint8]]
DRIFT = 1e-4  # how fast two quartz clocks may part


class DeviceClock:
    """Keeps the most certain estimate of a device clock's offset. All times are in nanoseconds."""

    def __init__(self) -> None:
        self.offset: int | None = None  # ours minus the device's
        self._uncertainty = 0.0
        self._since = 0

    def measure(self, offset: int, round_trip: int, now: int) -> None:
        """Adopt a measurement that is more certain than the last, or shows a step of a clock."""
        if round_trip < 0:
            return
        uncertainty = round_trip / 2
        earlier = self._uncertainty + DRIFT * abs(now - self._since)
        if (
            self.offset is None
            or uncertainty <= earlier
            or abs(offset - self.offset) > uncertainty + earlier
        ):
            self.offset, self._uncertainty, self._since = offset, uncertainty, now

    def stamp(self, seconds: float) -> int | None:
        """None until the offset is known."""
        return None if self.offset is None else round(seconds * NANOSECONDS) + self.offset


@dataclass(frozen=True)
class Frame:
    stamp: int
    lens: "Lens"
    picture: Picture  # grey, and converted only when called


@dataclass
class Stream:
    """The health of the gaze or the video. Times are `monotonic()`, which no one can set."""

    heard: float = -inf
    junk: float = -inf
    dropped: int = 0
    arrivals: deque[float] = field(default_factory=lambda: deque(maxlen=1000))

    def silence(self) -> float:
        return monotonic() - self.heard

    def rate(self) -> float:
        now = monotonic()
        recent = [t for t in self.arrivals.copy() if now - t < RATE_SECONDS]
        return len(recent) / max(now - recent[0], 0.1) if recent else 0.0


class Feed:
    """Passes on samples whose stamps only rise. Any thread may call it."""

    def __init__(
        self,
        now: Callable[[], int],
        on_gaze: Callable[[CameraGaze], None],
        on_frame: Callable[[Frame], None] | None = None,
    ) -> None:
        """Without `on_frame`, no video is expected."""
        self.now = now
        self.clock = DeviceClock()
        self.streams = {name: Stream() for name in ((GAZE, VIDEO) if on_frame else (GAZE,))}
        self.notes: dict[str, object] = {}
        self.causes: dict[str, str] = {}  # why a stream, or the clock, last failed
        self._on_gaze, self._on_frame = on_gaze, on_frame
        self._buffer = Buffer()
        self._pulses: deque[int] = deque(maxlen=CATCH_UP_PULSES)
        self._received = self._sent = 0  # the newest stamps
        self._pupils_at = 0  # the newest stamp that was not of low confidence
        self._lock = Lock()

    def use(self, buffer: Buffer) -> None:
        """Pass gaze through this buffer from now on."""
        with self._lock:
            self._send(self._buffer.flush())
            self._buffer = buffer

    def pulse(self) -> None:
        """The thread that reads the tracker calls this each `PULSE`, to show when it could run."""
        self._pulses.append(self.now())

    def gaze(self, sample: Sample) -> None:
        if not self._fresh(GAZE, sample.stamp):
            return
        if not sample.unknown and not all(map(isfinite, (sample.x, sample.y, sample.confidence))):
            sample = sample._replace(unknown="not a number")
        with self._lock:
            self._reset_if_clock_went_back()
            self._received = max(self._received, sample.stamp)
            self._send(self._buffer.add(sample))

    def frame(
        self, stamp: int | None, size: tuple[int, int], lens: "Lens", picture: Picture
    ) -> None:
        if size != tuple(lens.size):
            self.causes[VIDEO] = (
                f"its pictures are {size[0]}x{size[1]}, but the lens is for "
                f"{lens.size[0]}x{lens.size[1]}"
            )
        elif stamp is not None and self._fresh(VIDEO, stamp) and self._on_frame:
            self._on_frame(Frame(stamp, lens, picture))

    def junk(self, name: str) -> None:
        self.streams[name].junk = monotonic()
        self.streams[name].dropped += 1

    def fill(self) -> None:
        """Call regularly: says "unknown" for the time from which no sample can still come."""
        stamp = self._oldest_acceptable()
        with self._lock:
            self._reset_if_clock_went_back()
            if stamp > 0 and stamp - max(self._received, self._sent) >= FILL_EVERY:
                self._send([*self._buffer.flush(), Sample(stamp, nan, nan, unknown="no data")])

    def trouble(self, name: str) -> str:
        """What is wrong with a stream, or nothing."""
        stream = self.streams[name]
        if monotonic() - stream.junk < SILENT_SECONDS:
            return f"The eye tracker sends {name} data that cannot be read."
        if stream.silence() < SILENT_SECONDS:
            lost = name == GAZE and self._sent - self._pupils_at > PUPILS_LOST
            return "The eye tracker finds neither of her pupils." if lost else ""
        cause = self.causes.get(CLOCK) or self.causes.get(name)
        return f"No {name} comes from the eye tracker{f': {cause}' if cause else ''}."

    def details(self) -> dict[str, object]:
        details = dict(self.notes)
        for name, stream in self.streams.items():
            details[f"{name} rate (Hz)"] = round(stream.rate())
            details[f"{name} discarded"] = stream.dropped
        if self.clock.offset is not None:
            details["clock offset (s)"] = round(self.clock.offset / NANOSECONDS, 4)
        return details

    def _oldest_acceptable(self) -> int:
        """The oldest acceptable stamp: `STALE` ago, less the time for which the reader stalled."""
        now, pulses = self.now(), self._pulses.copy()
        stalled = now - pulses[0] - len(pulses) * PULSE if pulses else 0
        return now - STALE - min(max(stalled, 0), LONGEST_STALL)

    def _fresh(self, name: str, stamp: int) -> bool:
        stream = self.streams[name]
        # Besides late data, this catches the 13 hours by which a wrapped RTP clock is off.
        if not self._oldest_acceptable() <= stamp <= self.now() + EARLY:
            stream.dropped += 1
            self.causes[name] = "its data is late, or its stamps are wrong"
            return False
        stream.heard = monotonic()
        stream.arrivals.append(stream.heard)
        self.causes.pop(name, None)
        return True

    def _reset_if_clock_went_back(self) -> None:
        if max(self._received, self._sent) > self.now() + EARLY:
            self._buffer.flush()
            self._received = self._sent = self._pupils_at = 0

    def _send(self, samples: list[Sample]) -> None:
        for stamp, x, y, confidence, unknown, _ in samples:
            if stamp <= self._sent:
                continue
            if unknown != LOW_CONFIDENCE or not self._sent:
                self._pupils_at = stamp
            self._sent = stamp
            self.notes["eyes"] = unknown or "tracked"
            if unknown:
                self._on_gaze(CameraGaze(stamp=stamp, known=False, confidence=0.0))
            else:
                confidence = min(max(confidence, 0), 1)
                self._on_gaze(CameraGaze(stamp=stamp, x=x, y=y, confidence=confidence))
