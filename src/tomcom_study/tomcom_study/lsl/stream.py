"""The outlet. It outlives the trials, so that a recorder keeps it."""

import socket
import time
from collections.abc import Callable

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError, explain
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.topics import Topic
from tomcom_ros.install.extras import require_lsl
from tomcom_study.lsl.markers import STOPPED, Marker, TrialMarkers

NAME = "tomcom"
# A journal without a topic, so that a stream that is started again repeats nothing.
SENT = Topic("lsl/sent", Marker)
UNHEARD = f"No recorder takes the LSL stream '{NAME}'. Start yours."
CLOCK_READINGS = 5
LINGER_SECONDS = 0.3  # liblsl drops what it has not sent when an outlet closes


def converter(clock: Callable[[], float]) -> Callable[[int], float]:
    """From stamps to a steady clock's seconds, as the two clocks stand now.

    Of several readings it takes the quickest, which nothing has interrupted.
    """
    readings = [(clock(), time.time_ns(), clock()) for _ in range(CLOCK_READINGS)]
    before, now, after = min(readings, key=lambda reading: reading[2] - reading[0])
    return lambda stamp: (before + after) / 2 + (stamp - now) / NANOSECONDS


class MarkerStream:
    """Call `poll` often. No failure of it reaches the trial; `problem` names it."""

    def __init__(self) -> None:
        require_lsl()
        import pylsl

        # By this, a recorder finds the stream again after tomcom was restarted.
        source = f"{NAME}@{socket.gethostname()}"
        about = pylsl.StreamInfo(NAME, "Markers", 1, pylsl.IRREGULAR_RATE, pylsl.cf_string, source)
        self._outlet, self._clock = pylsl.StreamOutlet(about), pylsl.local_clock
        self.trial: TrialMarkers | None = None
        self.problem = UNHEARD
        # liblsl keeps nothing for a recorder that has yet to connect.
        self._waiting: list[tuple[Marker, float]] = []
        self._journal: Journal[Marker] | None = None
        self._sent_before: set[Marker] = set()

    def follow(self, trial: TrialMarkers | None) -> None:
        """Ends the trial before. What nobody took of it is dropped: it may be another person's."""
        if self.trial:
            self.trial.end(time.time_ns(), STOPPED)
            self.poll()
        self.trial, self._journal = trial, Journal(trial.folder, SENT) if trial else None
        self._waiting.clear()
        self._sent_before.clear()

    def poll(self) -> None:
        heard = self._outlet.have_consumers()
        self.problem = "" if heard else UNHEARD
        if not (self.trial and self._journal):
            return
        try:
            self._sent_before.update(self._journal.read_new())
            if new := [each for each in self.trial.read_new() if each not in self._sent_before]:
                convert = converter(self._clock)  # at once, as the computer's clock may be set
                self._waiting += [(each, convert(each.stamp)) for each in new]
            if heard:
                self._send(self._journal)
        except (InputError, OSError) as error:
            self.problem = explain(error) if isinstance(error, OSError) else str(error)

    def _send(self, journal: Journal[Marker]) -> None:
        due, self._waiting = self._waiting, []
        for marker, seconds in due:
            self._outlet.push_sample([marker.text], seconds)
        for marker, _ in due:
            journal.append(marker)

    def close(self) -> None:
        """The trial stays open, since a study may go on with it."""
        self.poll()
        time.sleep(LINGER_SECONDS)
        del self._outlet
