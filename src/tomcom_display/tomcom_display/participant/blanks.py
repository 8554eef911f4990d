"""Telling the run when her screen shows nothing, so that no gaze counts for it then."""

from collections.abc import Callable
from time import monotonic

from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import Pause
from tomcom_ros.node.run import RunNode

REASON = "her page is not in view"
CHECK_SECONDS = 0.02
# A display that is down cannot say so. Readers therefore let "in view" lapse unless it is repeated.
REPEAT_SECONDS = 0.5


class BlankReporter:
    """Journals and publishes whether her screen is blank. It is, until a page comes into view."""

    def __init__(self, node: RunNode, in_view: Callable[[], bool]) -> None:
        self._now, self._send, self._in_view = node.now, node.sender(topics.BLANK), in_view
        self._journal = Journal(node.folder, topics.BLANK)
        since = node.now() if self._journal.read_new() else min(node.run.stamp, node.now())
        self._write(since, blank=True)
        node.create_timer(CHECK_SECONDS, self._check)

    def _check(self) -> None:
        blank = not self._in_view()
        if blank != self._blank or (not blank and monotonic() - self._written > REPEAT_SECONDS):
            self._write(self._now(), blank=blank)

    def _write(self, stamp: int, *, blank: bool) -> None:
        self._blank, self._written = blank, monotonic()
        mark = Pause(stamp=stamp, paused=blank, reason=REASON * blank)
        self._journal.append(mark)
        self._send(mark)
