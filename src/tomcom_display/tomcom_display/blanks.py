"""Telling the run when her screen shows nothing, so that no gaze counts for it then."""

from collections import deque

from tomcom_ros import topics
from tomcom_ros.journal import Journal
from tomcom_ros.records import Pause
from tomcom_ros.run_node import RunNode

REASON = "her page is not in view"
WRITE_SECONDS = 0.02


class Blanks:
    """A display starts without a page. Any one thread may tell it more; the node's own writes."""

    def __init__(self, node: RunNode) -> None:
        self._now, self._send = node.now, node.sender(topics.BLANK)
        self._journal = Journal(node.folder, topics.BLANK)
        since = node.now() if self._journal.read_new() else min(node.run.stamp, node.now())
        self._blank = True
        self._unwritten = deque([Pause(stamp=since, paused=True, reason=REASON)])
        node.create_timer(WRITE_SECONDS, self._write)

    def tell(self, blank: bool) -> None:
        if blank != self._blank:
            self._blank = blank
            self._unwritten.append(Pause(stamp=self._now(), paused=blank, reason=REASON * blank))

    def _write(self) -> None:
        while self._unwritten:
            mark = self._unwritten.popleft()
            self._journal.append(mark)
            self._send(mark)
