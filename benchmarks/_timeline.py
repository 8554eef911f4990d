"""When things happened in a run, by its recording. `rosbags` reads that of any release."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf
from pathlib import Path
from typing import Any

from _pages import Card
from rosbags.highlevel import AnyReader

OURS = ("evidence", "decisions", "hints", "hints/dropped")
TOPICS = ("/diagnostics", *(f"/tomcom/{name}" for name in OURS))
OVERTAKING_NS = 50e6  # a press this soon after another may come before that one's hint is due


def _stamp(message: Any) -> int:
    return int(message.header.stamp.sec * 10**9 + message.header.stamp.nanosec)


class Timeline:
    def __init__(self, run: Path) -> None:
        received: dict[str, list[tuple[int, Any]]] = defaultdict(list)
        with AnyReader([run]) as bag:
            wanted = [each for each in bag.connections if each.topic in TOPICS]
            for connection, when, data in bag.messages(wanted):
                received[connection.topic].append((when, bag.deserialize(data, connection.msgtype)))
        reports, evidence, decisions, hints, dropped = (received[topic] for topic in TOPICS)
        self.first_reports = {s.name: when for when, each in reversed(reports) for s in each.status}
        self._presses = {each.number: each for _, each in evidence if each.actor}
        self._decided = {each.number: when for when, each in decisions}
        self._hints = [each for _, each in hints]
        self._dropped = {each.id for _, each in dropped}

    def ready(self) -> float:
        """When every node had reported, and a press of hers had been answered with a decision."""
        hers = (number for number, press in self._presses.items() if press.actor == "human")
        answered = min((self._decided.get(number, inf) for number in hers), default=inf)
        return max(answered, *self.first_reports.values())

    def to_decisions(self, since: float) -> list[float]:
        """Milliseconds from each press's stamp until the recorder had received its decision."""
        return [
            (self._decided[number] - _stamp(press)) / 1e6
            for number, press in self._presses.items()
            if number in self._decided and _stamp(press) > since
        ]

    def to_paints(self, cards: Sequence[Card], since: float, until: float) -> list[float]:
        """Milliseconds from each press's stamp until its hint was painted; infinite for never.

        A hint that the display dropped is left out only if the next press overtook it.
        """
        pressed = {press.step: _stamp(press) for press in self._presses.values()}
        times = []
        for hint in self._hints:
            following = pressed.get(hint.step + 1, inf) - pressed.get(hint.step, 0)
            overtaken = hint.id in self._dropped and following < OVERTAKING_NS
            if since < pressed.get(hint.step, 0) < until and not overtaken:
                own = (c for c in cards if c.name == hint.name and c.added > _stamp(hint))
                painted = min((card.painted for card in own if card.painted), default=inf)
                times.append((painted - pressed[hint.step]) / 1e6)
        return times
