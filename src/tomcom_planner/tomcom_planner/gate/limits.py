"""When a hint may not be given. The gate enforces these limits, and the assistant foresees them."""

from collections import Counter, deque

from tomcom_planner.gate.cards import Cards
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import OFFER, Hint
from tomcom_tasks.model.task import Task


class Limits:
    """The room on her screen, the turn of the voice, the minimum gap and the repeat limit.

    Repeats are counted by aspect, so that a flash and an explanation share one allowance.
    """

    def __init__(self, task: Task, parameters: Parameters) -> None:
        self._gap, self._repeats = parameters.hint_gap, parameters.hint_repeats
        self.talking = ""  # the hint that the voice is in the middle of
        self._await_reading = parameters.await_reading
        self._about = {h.name: [task.aspects[j].name for j in h.aspects] for h in task.hints}
        self._told: Counter[tuple[str, ...]] = Counter()
        self._cards = Cards()
        self._recent: deque[tuple[Hint, int]] = deque(maxlen=100)  # those that can be taken back

    def _subjects(self, hint: Hint) -> list[tuple[str, ...]]:
        about = self._about.get(hint.name, ())
        return [(aspect,) for aspect in about] or [(hint.name, hint.action)]

    def count(self, hint: Hint, now: int) -> None:
        self._told.update(self._subjects(hint))
        self._cards.put_up(hint, now)
        self._recent.append((hint, now))

    def discount(self, hint_id: str) -> None:
        """Take back a hint that she did not see after all. One that was not counted is ignored."""
        for entry in [entry for entry in self._recent if entry[0].id == hint_id]:
            self._recent.remove(entry)
            self._told.subtract(self._subjects(entry[0]))
            self._cards.take_down(entry[0].name)

    def offer_ended(self) -> None:
        self._cards.take_down(OFFER)

    def refusal(self, hint: Hint, now: int) -> str:
        """Why this hint may not be given now, or ""."""
        if self.talking:  # she can attend to one message at a time
            return f"The voice is still saying '{self.talking}'."
        if 0 < self._repeats <= min(self._told[each] for each in self._subjects(hint)):
            return f"She has had '{hint.action or hint.name}' as often as hint_repeats allows."
        if self._recent and 0 <= (ago := (now - self._recent[-1][1]) / NANOSECONDS) < self._gap:
            return f"The last hint came {ago:.1f} s ago, and hint_gap is {self._gap:g} s."
        for card, _ in self._cards.unread(now) if self._await_reading else ():
            updates = card.name == hint.name and card.text != hint.text
            if not updates and set(self._subjects(card)) & set(self._subjects(hint)):
                return f"She is still reading '{card.name}'."
        return self._cards.refusal(hint, now)
