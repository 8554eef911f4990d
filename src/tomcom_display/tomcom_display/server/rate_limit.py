"""A leaky bucket for a page's messages. Those that come too fast wait, so none is lost."""

import asyncio
from math import inf
from time import monotonic

MESSAGE_SECONDS = 1 / 2000  # a pointer sends one for each frame of the screen
ACT_SECONDS = 1 / 100  # a press or a request, which goes to the disk
BURST_SECONDS = 2.0  # so much may come at once


class Pace:
    def __init__(self) -> None:
        self._due = -inf

    @property
    def overrun(self) -> bool:
        """Whether more than a burst is waiting, as only many connections at once can cause."""
        return self._due - monotonic() > BURST_SECONDS

    async def spend(self, seconds: float) -> None:
        now = monotonic()
        self._due = max(self._due, now - BURST_SECONDS) + seconds
        if self._due > now:
            await asyncio.sleep(self._due - now)
