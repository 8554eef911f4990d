"""The cards on her screen: how many fit, and how long each needs to be read."""

from tomcom_inference.human.hint_reading import reading_time
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import NEXT_ACTION, OFFER, VOICE, Hint

MOST_CARDS = 3
REACTION_SECONDS = 0.3  # a press within this time was not made in view of the card


def reading_seconds(hint: Hint) -> float:
    """The time after which a card may give way to a newer one."""
    if hint.name == NEXT_ACTION:  # out of date as soon as another hint is chosen
        return 0.0
    if hint.name == OFFER:  # it waits for her answer
        return hint.seconds
    return reading_time(hint.text, hint.seconds)


class Cards:
    """The latest card of each name. A newer one replaces it, since the facts may have changed."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[Hint, int]] = {}

    def put_up(self, hint: Hint, now: int) -> None:
        self._latest = {each.name: self._latest[each.name] for each, _ in self._up(now)}
        self._latest[hint.name] = hint, now

    def take_down(self, name: str) -> None:
        self._latest.pop(name, None)

    def _up(self, now: int) -> list[tuple[Hint, float]]:
        """The cards on the screen, each with its age in seconds."""
        aged = ((hint, (now - since) / NANOSECONDS) for hint, since in self._latest.values())
        return [(hint, age) for hint, age in aged if 0 <= age < hint.seconds]

    def unread(self, now: int) -> list[tuple[Hint, float]]:
        """As `_up`, for those within their reading time."""
        return [(card, age) for card, age in self._up(now) if age < reading_seconds(card)]

    def refusal(self, hint: Hint, now: int) -> str:
        """Why her screen has no room for this hint now, or ""."""
        up = [(card, age) for card, age in self._up(now) if card.name != NEXT_ACTION]
        if hint.name == OFFER and up:  # a hint may yet make the offer needless
            return f"She is still reading '{up[-1][0].name}'."
        unread = self.unread(now)
        for card, age in unread:
            # Only a later step can show that she has missed the card, and needs it again.
            too_soon = card.step == hint.step or age < REACTION_SECONDS
            if too_soon and (card.name, card.text) == (hint.name, hint.text):
                verb = "has just heard" if card.channel == VOICE else "is still reading"
                return f"She {verb} '{hint.name}'."
        if sum(card.name != hint.name for card, _ in unread) >= MOST_CARDS:
            return f"She is still reading {MOST_CARDS} cards."
        return ""
