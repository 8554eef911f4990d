"""Whether the voice is talking, by what it has reported."""

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import SPEECH_START, Speech

# A voice that has crashed reports no end. It counts as silent when a report is this late.
LATE_SECONDS = 5.0


class Talking:
    def __init__(self) -> None:
        self._id = self._name = ""
        self._since, self._seconds = 0, 0.0

    def expect(self, hint_id: str, name: str, now: int, seconds: float = 0.0) -> None:
        """The next report of this hint is due in `seconds`. An empty name is silence."""
        self._id, self._name, self._since, self._seconds = hint_id, name, now, seconds

    def hear(self, speech: Speech) -> None:
        if speech.phase == SPEECH_START:
            self.expect(speech.id, speech.name, speech.stamp, speech.length)
        else:
            self.end(speech.id)

    def end(self, hint_id: str) -> None:
        if hint_id == self._id:
            self._name = ""

    def at(self, now: int) -> str:
        """The name of the hint that it is in the middle of, or ""."""
        if not self._name:
            return ""
        age = (now - self._since) / NANOSECONDS
        return self._name if -LATE_SECONDS < age < self._seconds + LATE_SECONDS else ""
