"""The listed ports, kept open through unplugs. No other port is ever touched."""

import os
import select
from collections.abc import Sequence
from glob import glob
from math import inf
from time import monotonic, sleep

from tomcom_hw.buttons import protocol
from tomcom_hw.buttons.link import PORT_ERRORS, Link, Trouble, explain
from tomcom_hw.buttons.protocol import Event, Status

SCAN_SECONDS = 0.5
# After opening, many boards spend up to 3 s in their bootloader.
START_SECONDS = 5.0
# Keeps a port that floods from taking the processor.
REST_SECONDS = 0.002
MISSING = Trouble("no such port", "Plug the board in (an Uno R3, not an R4), or correct the path.")
SILENT_CURE = "Check the cable, and flash the firmware. It needs an Uno R3, not an R4."


class Ports:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = patterns
        self._links: dict[str, Link] = {}  # by device, as several paths may lead to one
        self._failures: dict[str, Trouble] = {}  # by path
        self._scanned_at = -inf

    @property
    def answering(self) -> dict[Link, Status]:
        """The links on which a board answers, each with that board's latest status."""
        return {link: link.status for link in self._links.values() if link.status}

    def wait(self, seconds: float) -> None:
        """Sleep until a port has something to read, or a hello is due."""
        sleep(REST_SECONDS)
        links = list(self._links.values())
        seconds = min([seconds, *(link.hello_due - monotonic() for link in links)])
        select.select(links, [], [], max(seconds, 0))

    def poll(self) -> list[tuple[Link, str, Event]]:
        """Do what is due on every port, and give the events that have arrived."""
        if monotonic() - self._scanned_at >= SCAN_SECONDS:
            self._scan()
        events: list[tuple[Link, str, Event]] = []
        for device, link in list(self._links.items()):
            try:
                events += [(link, kind, event) for kind, event in link.read()]
                link.tend()
            except PORT_ERRORS as error:
                self._failures[link.path] = explain(error)
                self._links.pop(device).close()
            else:
                if link.given_up:
                    self._links.pop(device).close()
                    self._open(device, link.path)
        return events

    def _scan(self) -> None:
        self._scanned_at = monotonic()
        self._failures = {}
        for pattern in self._patterns:
            paths = sorted(filter(os.path.exists, glob(pattern)))  # noqa: PTH207
            if not paths:
                self._failures[pattern] = MISSING
            for path in paths:
                if (device := os.path.realpath(path)) not in self._links:
                    self._open(device, path)

    def _open(self, device: str, path: str) -> None:
        try:
            self._links[device] = Link(path)
        except PORT_ERRORS as error:
            self._failures[path] = explain(error)

    def troubles(self) -> dict[str, Trouble]:
        """For each path on which no board answers, why not."""
        troubles = dict(self._failures)
        for link in self._links.values():
            if link.other_version:
                seen = f"it speaks protocol {link.other_version}, not {protocol.VERSION}"
                troubles[link.path] = Trouble(seen, "Flash the firmware of this tomcom.")
            elif link.status is None:
                seen = "only junk" if monotonic() - link.junk_at < START_SECONDS else "no answer"
                troubles[link.path] = Trouble(seen, SILENT_CURE)
        return troubles

    def settle(self) -> None:
        """Give the boards on all open ports time to start and answer."""
        end = monotonic() + START_SECONDS
        self.poll()
        while monotonic() < end and not all(
            link.status or link.other_version for link in self._links.values()
        ):
            self.wait(0.05)
            self.poll()

    def close(self) -> None:
        while self._links:
            self._links.popitem()[1].close()
