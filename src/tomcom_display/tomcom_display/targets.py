"""A marked page that shows one target at a time, for checking an eye tracker."""

from pathlib import Path
from threading import Event

from tomcom_display.participant.border import border
from tomcom_display.server.feed import Feed
from tomcom_display.server.inputs import Input, Painted, Pressed
from tomcom_display.server.pages import Server


class TargetPage:
    def __init__(self, lab: Path, port: int) -> None:
        self.started = Event()  # by a click or a key at the page
        self._feed = Feed()
        self._feed.post("border", border(lab))
        self._count = 0
        self._painted = ""
        self._server = Server(port, self._feed, Feed(), self._on_input, {"/": "targets.html"})
        self.url = self._server.url

    def show(self, at: tuple[float, float] | None = None, text: str = "") -> None:
        """A target, in shares of the stage, or a text."""
        self._count += 1
        self._feed.post("target", {"id": str(self._count), "at": at, "text": text})

    def painted(self) -> bool:
        """Whether a visible page has painted what was shown last."""
        return self._painted == str(self._count)

    def close(self) -> None:
        self._server.close()

    def _on_input(self, _: object, said: Input) -> None:
        if isinstance(said, Pressed):
            self.started.set()
        elif isinstance(said, Painted) and said.id == str(self._count):
            self._painted = said.id
