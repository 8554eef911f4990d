"""The state and the hints as the participant's page gets them, without what is hidden from her."""

from collections.abc import Sequence
from hashlib import sha256
from threading import Lock

from tomcom_display.participant.glossary import glossary
from tomcom_display.participant.hints import Posted
from tomcom_display.participant.scene import describe_hint
from tomcom_display.participant.visibility.cards import Values, Visibility, named
from tomcom_display.server.feed import Feed
from tomcom_ros.core.records import EVERYTHING, HUMAN, NEXT_ACTION, Step, TaskState
from tomcom_tasks.model.task import HintDefinition


def public_id(hint_id: str) -> str:
    """A hint's own id would tell her whether a wizard sent it."""
    return sha256(hint_id.encode(errors="replace")).hexdigest()[:16]


class ParticipantFeed:
    """Any thread may call it. `stage` is the part of the scene that hides nothing."""

    def __init__(self, visibility: Visibility, feed: Feed, stage: dict[str, object]) -> None:
        self._visibility, self._task, self._feed = visibility, visibility.task, feed
        self._state: TaskState | None = None
        self._hints: Sequence[Posted] = ()
        self._given_in: dict[str, TaskState] = {}  # by the hint's id
        self._posted: dict[str, object] = {}
        self._lock = Lock()
        task, drawn = self._task, {*visibility.open, *visibility.marked}
        values = {
            aspect.name: set(aspect.values) for aspect in task.aspects if aspect.name in drawn
        }
        actions = [action.name for action in task.actions if action.actor == HUMAN]
        senses = [{"name": sense.name, "label": sense.texts[0]} for sense in visibility.senses]
        own = {"view": visibility.view, "senses": senses, "hints": []}
        feed.post("scene", stage | glossary(task, values, actions) | own)

    def state(self, state: TaskState) -> None:
        with self._lock:
            self._state = state
            self._post()

    def step(self, step: Step, *, past: bool = False) -> None:
        with self._lock:
            self._visibility.step(step, past=past)
            self._post()

    def wait(self, seconds: float) -> None:
        with self._lock:
            self._visibility.wait(seconds)
            self._post()

    def hints(self, hints: Sequence[Posted]) -> None:
        with self._lock:
            self._hints = hints
            self._given_in = {h.id: self._given_in[h.id] for h in hints if h.id in self._given_in}
            self._post()

    def hint_id(self, public: str) -> str:
        """The id of the hint that her page knows by this one, or "" if there is none."""
        return next((hint.id for hint in self._hints if public_id(hint.id) == public), "")

    def _post(self) -> None:
        if (state := self._state) is None:
            return
        hints = [self._hint(hint, state) for hint in self._hints if not hint.paused]
        subjects: dict[str, object] = {"state": self._seen(state), "hints": hints}
        self._feed.post_all({k: v for k, v in subjects.items() if v != self._posted.get(k)})
        self._posted = subjects

    def _seen(self, state: TaskState) -> dict[str, object]:
        visibility, truth = self._visibility, named(state)
        uncovered = self._hidden(visibility.uncovered(state))
        values = {name: truth[name] for name in visibility.open} | uncovered
        return {
            "step": state.step,
            "done": state.done,
            "reward": state.reward if visibility.shows_score(state) else None,
            "aspects": list(values),
            "values": list(values.values()),
            "glossary": self._glossary(uncovered),
            **visibility.extras(state),
        }

    def _hint(self, hint: Posted, now: TaskState) -> dict[str, object]:
        if hint.id not in self._given_in or now.step <= hint.step:  # its state may come after it
            self._given_in[hint.id] = now
        then = self._given_in[hint.id]
        parts = self._parts(hint.name, then)
        about = sorted({j for part in parts for j in part.aspects.tolist()})
        told = self._hidden({then.aspects[j]: then.values[j] for j in about})
        return {
            "id": public_id(hint.id),
            "name": hint.name,
            "action": hint.action if hint.name == NEXT_ACTION else "",  # an offer must not name it
            "text": hint.text,
            "seconds": hint.seconds,
            "shown": hint.shown,
            "until": hint.until,
            "told": told,
            "lasting": self._visibility.lasting(told, then, now),
            "glossary": self._glossary(told, hint.name)
            | {"hints": [self._describe(part, hint.name, told) for part in parts]},
            **self._visibility.card(told),
        }

    def _parts(self, name: str, state: TaskState) -> list[HintDefinition]:
        """The task's hints of which this one consists: for `everything`, all that matter now."""
        task = self._task
        if name != EVERYTHING:
            return [hint for hint in task.hints if hint.name == name]
        matters = task.matters(task.encode(state.values))
        return [hint for hint in task.hints if matters[hint.aspects].any()]

    def _describe(self, part: HintDefinition, name: str, told: Values) -> dict[str, object]:
        """A flash of a hidden, changing aspect gets a card, since the next step would end it."""
        aspects = [self._task.aspects[j] for j in part.aspects]
        fleeting = any(aspect.name in told and not aspect.fixed for aspect in aspects)
        own = {"name": name, "worded": bool(part.text) or fleeting}
        return describe_hint(self._task, part) | own

    def _hidden(self, values: Values) -> Values:
        return {name: value for name, value in values.items() if name not in self._visibility.open}

    def _glossary(self, values: Values, *names: str) -> dict[str, object]:
        return glossary(self._task, {name: [value] for name, value in values.items()}, names)
