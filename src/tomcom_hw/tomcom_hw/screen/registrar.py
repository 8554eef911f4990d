"""Turn gaze in the scene camera into gaze on the screen, live."""

import time
from collections import deque
from collections.abc import Callable
from threading import Condition, Thread
from typing import NamedTuple

import cv2

from tomcom_hw.gaze.feed import STALE
from tomcom_hw.screen.layout import Layout
from tomcom_hw.screen.lens import Lens
from tomcom_hw.screen.markers import Picture
from tomcom_hw.screen.view import View, Viewer, unknown
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import CameraGaze, ScreenGaze

# Video arrives later than gaze. A sample waits for its frame for as long as a frame may take.
WAIT_SECONDS = STALE / NANOSECONDS
# A frame further from a sample than this says nothing about where the head was.
STALE_NANOSECONDS = 100_000_000
# The most time between frames kept from a backlog, so that every sample has one near enough.
WIDEST_SPACING = STALE_NANOSECONDS * 3 // 2
# Markers vanish in every quick turn of the head, which is no trouble.
PATIENCE_SECONDS = 1.0
TICK_SECONDS = 0.1
KEPT_FRAMES = 60


class _Frame(NamedTuple):
    arrived: float
    stamp: int
    picture: Callable[[], Picture]


class Registrar:
    """Emits one `ScreenGaze` for each sample, in order, from a thread of its own.

    Any thread may call `frame` and `gaze`, which never wait for the work. Of the frames that
    wait, only enough are kept to cover their time, and none but the newest waits for long. So a
    burst after a stall loses no gaze, and a slow machine drops frames and does not lag.
    """

    def __init__(
        self,
        layout: Layout,
        lens: Lens,
        emit: Callable[[ScreenGaze], None],
        watch: Callable[[int, View, CameraGaze, ScreenGaze], None] = lambda *_: None,
    ) -> None:
        """`watch` gets each frame's stamp and view once, with the first sample located in it."""
        # OpenCV's pool would take the cores that inference needs.
        cv2.setNumThreads(1)
        self.problem = ""
        self._viewer, self._emit = Viewer(layout, lens), emit
        self._watch, self._watched = watch, 0
        self._condition = Condition()
        self._closed = False
        self._waiting: deque[_Frame] = deque()
        self._samples: deque[tuple[float, CameraGaze]] = deque()
        self._views: deque[tuple[int, View]] = deque(maxlen=KEPT_FRAMES)
        self._latest = View()
        self._frames = self._dropped = self._taken_stamp = 0
        self._framed_at = self._found_at = time.monotonic()
        self._thread = Thread(target=self._work, name="registration", daemon=True)
        self._thread.start()

    @property
    def details(self) -> dict[str, object]:
        screen, boards = self._latest.screen, self._latest.boards
        return {
            "frames registered": self._frames,
            "frames dropped": self._dropped,
            "screen markers": len(screen.ids) if screen else 0,
            "residual in stage pixels": round(screen.residual, 2) if screen else "",
            "boards in view": ", ".join(boards),
        }

    def frame(self, stamp: int, picture: Callable[[], Picture]) -> None:
        """`picture` gives the grey frame, and is not called if the frame is dropped."""
        with self._condition:
            waiting, now = self._waiting, time.monotonic()
            before = waiting[-2].stamp if len(waiting) > 1 else self._taken_stamp
            if waiting and stamp - before <= WIDEST_SPACING:
                waiting.pop()
                self._dropped += 1
            while waiting and waiting[0].arrived < now - WAIT_SECONDS:
                waiting.popleft()
                self._dropped += 1
            waiting.append(_Frame(now, stamp, picture))
            self._condition.notify()

    def gaze(self, sample: CameraGaze) -> None:
        with self._condition:
            if not self._closed:
                self._samples.append((time.monotonic(), sample))

    def close(self) -> None:
        """Samples that still wait are emitted first, and nothing afterwards."""
        with self._condition:
            self._closed = True
            self._condition.notify()
        self._thread.join()

    def _work(self) -> None:
        closed = False
        while not closed:
            with self._condition:
                self._condition.wait_for(lambda: self._waiting or self._closed, TICK_SECONDS)
                frame, closed = self._waiting.popleft() if self._waiting else None, self._closed
                self._taken_stamp = frame.stamp if frame else self._taken_stamp
            if frame:
                self._register(frame.stamp, frame.picture)
            for sample in self._take_due(everything=closed):
                self._emit(self._locate(sample))
            self.problem = self._trouble()

    def _register(self, stamp: int, picture: Callable[[], Picture]) -> None:
        try:
            view = self._viewer.view(picture())
        except Exception as error:  # Each decoder has its own errors, and none may end the thread.
            view = View(trouble=f"a frame could not be read ({' '.join(str(error).split())})")
        self._views.append((stamp, view))
        self._latest = view
        self._frames += 1
        self._framed_at = time.monotonic()
        if view.screen or view.boards:
            self._found_at = self._framed_at

    def _take_due(self, *, everything: bool) -> list[CameraGaze]:
        """The samples for which no nearer frame can come, or that have waited long enough."""
        overdue = time.monotonic() - WAIT_SECONDS
        due = []
        with self._condition:
            while self._samples:
                arrived, sample = self._samples[0]
                passed = self._views and self._views[-1][0] >= sample.stamp
                if not (everything or passed or not sample.known or arrived < overdue):
                    break
                due.append(self._samples.popleft()[1])
        return due

    def _locate(self, sample: CameraGaze) -> ScreenGaze:
        if self._views:
            stamp, view = min(self._views, key=lambda seen: abs(seen[0] - sample.stamp))
            if abs(stamp - sample.stamp) <= STALE_NANOSECONDS:
                located = self._viewer.locate(view, sample)
                if stamp != self._watched:
                    self._watched = stamp
                    self._watch(stamp, view, sample, located)
                return located
        return unknown(sample)

    def _trouble(self) -> str:
        since = time.monotonic() - PATIENCE_SECONDS
        if self._framed_at < since:
            return "No scene video arrives, so gaze is unknown. Check the scene camera."
        if self._found_at < since and self._frames:
            return (
                f"The screen is not found: {self._latest.trouble}. "
                f"Check that she faces it, that its markers show, and screen.yaml."
            )
        return ""
