"""The hints on the participant's screen. Each is reported once, as shown or as dropped."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from threading import Lock

from tomcom_planner.gate.cards import MOST_CARDS, reading_seconds
from tomcom_ros.core.records import NEXT_ACTION, ROBOT, WORLD, Hint, Step

PAINT_SECONDS = 1.0
# A page gives up this much earlier, so that its answer still comes in time.
ANSWER_SECONDS = 0.2
REMEMBERED = 1000  # hints, so that one that comes twice counts once
PAUSED = "The run was paused before it appeared."


@dataclass(frozen=True)
class Posted:
    """A hint on the screen. `ParticipantFeed` chooses what the participant's page gets of it."""

    id: str
    step: int
    name: str
    action: str
    text: str
    seconds: float
    shown: bool  # if not, it waits for a page to paint it
    until: float  # on the monotonic clock: the end of its stay, or of that wait
    paused: bool = False  # it is off the screen, and `until` will move on
    spare: float = 0.0  # the seconds of its stay that follow its reading time

    @classmethod
    def of(cls, hint: Hint, until: float, *, shown: bool) -> "Posted":
        about = hint.id, hint.step, hint.name, hint.action, hint.text, hint.seconds
        return cls(*about, shown, until, spare=hint.seconds - reading_seconds(hint))


def staying(cards: Sequence[Posted], now: float) -> list[Posted]:
    """Of these cards, oldest first, those that keep their place, by the rules of the gate.

    A card gives way to a newer one of its name. Beyond `MOST_CARDS`, the oldest give way that have
    had their reading time. The gate's clock runs on in a pause, so there may be none for a while.
    """
    newest = {card.name: card for card in cards}
    kept = [card for card in cards if card is newest[card.name]]
    read = [c for c in kept[:-1] if c.shown and not c.paused and now >= c.until - c.spare]
    leaving = read[: max(0, len(kept) - MOST_CARDS)]
    return [card for card in kept if card not in leaving]


class HintCards:
    """Any thread may call it. With `needs_page`, a hint counts only once a page has painted it."""

    def __init__(
        self,
        *,
        needs_page: bool,
        post: Callable[[tuple[Posted, ...]], None],
        shown: Callable[[Hint], None],
        dropped: Callable[[Hint], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._needs_page = needs_page
        self._post, self._shown, self._dropped, self._clock = post, shown, dropped, clock
        self._step = 0
        self._done = False
        self._paused_at: float | None = None
        self._seen: deque[str] = deque(maxlen=REMEMBERED)
        self._up: dict[str, tuple[Hint, Posted]] = {}
        self._lock = Lock()

    def offer(self, hint: Hint) -> None:
        with self._lock:
            if hint.id in self._seen:
                return
            self._seen.append(hint.id)
            if hint.step < self._step:
                reason = f"It was meant for step {hint.step}, but the task is at step {self._step}."
                self._drop(hint, reason)
            elif self._done:
                self._drop(hint, "The task is over.")
            elif self._paused_at is not None:
                self._drop(hint, PAUSED)
            elif self._needs_page:
                self._put(hint, PAINT_SECONDS - ANSWER_SECONDS, shown=False)
            else:
                self._show(hint)
            self._expire()
            self._update()

    def painted(self, hint_id: str) -> None:
        with self._lock:
            self._expire()
            if hint_id in self._up and not self._up[hint_id][1].shown:
                self._show(self._up[hint_id][0])
                self._update()

    def reach(self, step: int, done: bool) -> None:
        """The task's state may come before or after the step that led to it."""
        with self._lock:
            self._step, self._done = max(self._step, step), done

    def step(self, step: Step) -> None:
        with self._lock:
            self._step = max(self._step, step.step)
            for hint, _ in list(self._up.values()):
                if step.actor != ROBOT and hint.name == NEXT_ACTION and hint.step < step.step:
                    cause = "An event came" if step.actor == WORLD else "She acted"
                    self._end(hint.id, f"{cause} before it appeared.")

    def pause(self, paused: bool) -> None:
        """A pause covers her screen, so a card keeps the rest of its time for afterwards."""
        with self._lock:
            if paused == (self._paused_at is not None):
                return
            self._expire()
            for hint, posted in list(self._up.values()):
                if not posted.shown:
                    self._end(hint.id, PAUSED)
            now = self._clock()
            lost = 0.0 if self._paused_at is None else now - self._paused_at
            self._paused_at = now if paused else None
            for hint, posted in list(self._up.values()):
                self._up[hint.id] = hint, replace(posted, until=posted.until + lost, paused=paused)
            self._update()

    def take_down(self, hint_id: str) -> None:
        """An offer goes once it has its answer."""
        with self._lock:
            if hint_id in self._up:
                self._end(hint_id, "It had its answer before it appeared.")

    def expire(self) -> None:
        with self._lock:
            self._expire()

    def _expire(self) -> None:
        for posted in [posted for _, posted in self._up.values()]:
            end = posted.until + (0 if posted.shown else ANSWER_SECONDS)
            if not posted.paused and self._clock() >= end:
                self._end(posted.id, "No visible participant's page painted it within a second.")
        cards = [posted for _, posted in self._up.values()]
        kept = staying(cards, self._clock())
        for posted in cards:
            if posted not in kept:
                self._end(posted.id, "A newer hint of its name came before it appeared.")

    def _end(self, hint_id: str, reason_if_unseen: str) -> None:
        hint, posted = self._up.pop(hint_id)
        if not posted.shown:
            self._drop(hint, reason_if_unseen)
        self._update()

    def _show(self, hint: Hint) -> None:
        self._put(hint, hint.seconds, shown=True)
        self._shown(hint)

    def _drop(self, hint: Hint, reason: str) -> None:
        self._dropped(replace(hint, reason=reason))

    def _put(self, hint: Hint, seconds: float, *, shown: bool) -> None:
        self._up[hint.id] = hint, Posted.of(hint, self._clock() + seconds, shown=shown)

    def _update(self) -> None:
        self._post(tuple(posted for _, posted in self._up.values()))
