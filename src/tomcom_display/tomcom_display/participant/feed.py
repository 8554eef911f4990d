"""The state and the hints as the participant's page gets them, without what is hidden from her."""

from collections.abc import Sequence
from hashlib import sha256
from threading import Lock

from tomcom_display.participant.hint_levels import HintLevels
from tomcom_display.participant.hints import Posted
from tomcom_display.participant.scene import describe_hint, glossary, stage
from tomcom_display.participant.visibility import SCREENS
from tomcom_display.participant.visibility.cards import Values, named
from tomcom_display.server.feed import Feed
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import EVERYTHING, HUMAN, NEXT_ACTION, WORLD, Hint, Step, TaskState
from tomcom_tasks.model.parts import HintDefinition
from tomcom_tasks.model.task import Task


def public_id(hint_id: str) -> str:
    """A hint's own id would tell her whether a wizard sent it."""
    return sha256(hint_id.encode(errors="replace")).hexdigest()[:16]


class ParticipantFeed:
    """Any thread may call it. `how` is as for `stage`. `mirror` gets what both pages show alike."""

    def __init__(
        self, task: Task, settings: Parameters, feed: Feed, mirror: Feed | None = None, **how: bool
    ) -> None:
        self._task, self._feed, self._mirror = task, feed, mirror
        self._visibility = visibility = SCREENS[task.screen](task, play=how["play"])
        self.timed = visibility.timed  # whether `wait` can change her screen
        self.levels = HintLevels(settings.hint_cost, task.turn_cost)
        self._log_length, self._log = settings.hint_log, dict[str, str]()
        self._state: TaskState | None = None
        self._events = 0  # of the clock, which are nobody's steps
        self._hints: Sequence[Posted] = ()
        self._given_in: dict[str, TaskState] = {}  # by the hint's id
        self._lock = Lock()
        drawn = {*visibility.open, *visibility.marked}
        values = {a.name: set(a.values) for a in task.aspects if a.name in drawn}
        actions = [action.name for action in task.actions if action.actor == HUMAN]
        senses = [{"name": sense.name, "label": sense.texts[0]} for sense in visibility.senses]
        own = {"view": visibility.view, "senses": senses, "hints": []}
        feed.post("scene", stage(task, **how) | glossary(task, values, actions) | own)
        self.hint_cost(settings.hint_cost)
        self.share(**visibility.subjects())

    def share(self, **subjects: object) -> None:
        """Post subjects that hide nothing from her."""
        for feed in filter(None, (self._feed, self._mirror)):
            feed.post_all(subjects)

    def hint_cost(self, cost: float) -> None:
        self.share(hint_level=self.levels.nearest(cost))

    def log(self, hint: Hint) -> None:
        """Keep an explanation to be read again. A flash is brief, and a next action goes stale.

        A repeated hint takes the place of the earlier one, whose words may no longer hold.
        """
        kept = {each.name for each in self._task.hints if each.style != "flash"} | {EVERYTHING}
        if self._log_length and hint.name in kept and hint.text:
            self._log.pop(hint.name, None)
            self._log[hint.name] = hint.text
            self.share(hint_log=list(reversed(self._log.values()))[: self._log_length])

    def state(self, state: TaskState) -> None:
        with self._lock:
            self._state = state
            self._post()

    def step(self, step: Step, *, past: bool = False) -> None:
        with self._lock:
            self._events += step.actor == WORLD
            self._visibility.step(step, past=past)
            self._post()
            self.share(**self._visibility.subjects())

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
        self._feed.post_changed(state=self._seen(state), hints=hints)

    def _seen(self, state: TaskState) -> dict[str, object]:
        visibility, truth = self._visibility, named(state)
        uncovered = self._hidden(visibility.uncovered(state))
        values = {name: truth[name] for name in visibility.open} | uncovered
        return {
            "step": state.step,
            "presses": state.step - self._events,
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
        return task.relevant_hints(task.encode(state.values))

    def _describe(self, part: HintDefinition, name: str, told: Values) -> dict[str, object]:
        """A flash of a hidden, changing aspect gets a card, since the next step would end it.

        So does one whose region may be covered.
        """
        aspects = [self._task.aspects[j] for j in part.aspects]
        fleeting = any(aspect.name in told and not aspect.fixed for aspect in aspects)
        placeless = not self._visibility.coverable.isdisjoint(part.aspects.tolist())
        own = {"name": name, "worded": bool(part.text) or fleeting or placeless}
        return describe_hint(self._task, part) | own

    def _hidden(self, values: Values) -> Values:
        return {name: value for name, value in values.items() if name not in self._visibility.open}

    def _glossary(self, values: Values, *names: str) -> dict[str, object]:
        return glossary(self._task, {name: [value] for name, value in values.items()}, names)
