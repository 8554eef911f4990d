"""What only the observer sees: short histories, and beliefs cut down to what a page can show."""

from collections import deque
from dataclasses import asdict, replace
from heapq import nlargest
from threading import Lock
from typing import Any

from tomcom_display.observer.verdict import holding
from tomcom_display.participant.scene import covered, scene, sensed
from tomcom_display.server.feed import Feed
from tomcom_inference.belief.whole_turns import joined
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import (
    HUMAN,
    VOICE,
    WORLD,
    Answer,
    AspectBelief,
    Awareness,
    Belief,
    Cause,
    Evidence,
    Hint,
    OutcomeReport,
    Speech,
    Step,
    TaskState,
    Variant,
)
from tomcom_tasks.model.parts import UNKNOWN
from tomcom_tasks.model.task import Task

LIKELIEST = 3
AWARENESS_POINTS = 120
RECENT_STEPS = 30
RECENT_HINTS = 50


class ObserverFeed:
    """`how` is as for `stage`."""

    def __init__(self, task: Task, settings: Parameters, feed: Feed, **how: bool) -> None:
        self._task, self._feed = task, feed
        self._labels = {(action.actor, action.name): action.label for action in task.actions}
        self._labels |= {(WORLD, event.name): event.label for event in task.clock}
        self._aspects = {aspect.name: aspect for aspect in task.aspects}
        self._awareness: deque[Awareness] = deque(maxlen=AWARENESS_POINTS)
        self._steps: deque[dict[str, Any]] = deque(maxlen=RECENT_STEPS)
        self._evidence: Evidence | None = None
        self._glances: deque[int] = deque(maxlen=AWARENESS_POINTS)  # the numbers of the latest
        self._errors = self._events = 0
        self._outcomes: dict[int, str] = {}  # by step
        self._hints: dict[str, dict[str, object]] = {}
        self._variants: tuple[Variant, ...] = ()
        self._lock = Lock()  # the server's thread reports painted hints
        feed.post("scene", scene(task, **how))
        feed.post("settings", settings)

    def state(self, state: TaskState) -> None:
        task, values = self._task, state.values
        seen = {"sensed": sensed(task, values), "covered": covered(task, values)}
        self._feed.post("state", asdict(state) | seen | {"presses": state.step - self._events})

    def belief(self, belief: Belief) -> None:
        self._feed.post("belief", [_likeliest(aspect) for aspect in belief.aspects])

    def evidence(self, evidence: Evidence) -> None:
        """Glances add up, so that the page shows the looks of a whole turn."""
        last = self._evidence
        self._evidence = evidence = joined(last, evidence) if last and last.glance else evidence
        if evidence.glance:
            self._glances.append(evidence.number)
        self._feed.post("attention", {"seconds": evidence.attention, "blind": evidence.blind})

    def awareness(self, awareness: Awareness) -> None:
        """A glance's point gives way to the next, so that glances do not shorten the history."""
        last = self._awareness[-1] if self._awareness else None
        if last and awareness.number in self._glances and abs(awareness.loss - last.loss) < 0.01:
            return
        if last and last.number in self._glances:
            self._awareness.pop()
        self._awareness.append(awareness)
        self._feed.post("awareness", tuple(self._awareness))

    def step(self, step: Step, remark: str = "") -> None:
        label = self._labels.get((step.actor, step.action), step.action)
        loss = step.loss if step.actor == HUMAN else 0.0  # the robot's is the price of its help
        row = {"step": step.step, "actor": step.actor, "label": label, "loss": loss}
        row |= {"check": step.check_cost} if step.check_cost else {}
        self._steps.append(row | {"remark": remark} if remark else row)
        self._errors += loss > 0
        self._events += step.actor == WORLD
        self._post_steps()

    def outcome(self, report: OutcomeReport) -> None:
        """It may come before or after its step."""
        self._outcomes[report.step] = report.name
        if len(self._outcomes) > RECENT_STEPS:
            del self._outcomes[min(self._outcomes)]
        self._post_steps()

    def cause(self, cause: Cause) -> None:
        """It comes some steps after its error."""
        if aspect := self._aspects.get(cause.aspect):
            labels = dict(zip(aspect.values, aspect.value_labels, strict=True))
            cause = replace(cause, aspect=aspect.label, value=labels.get(cause.value, cause.value))
        cause = replace(cause, variants=())  # they have a list of their own
        for i, step in enumerate(tuple(self._steps)):
            if step["step"] == cause.step:
                self._steps[i] = step | {"cause": cause}
                self._post_steps()

    def variants(self, found: tuple[Variant, ...]) -> None:
        if found != self._variants:
            self._variants = found
            self._feed.post("variants", found)

    def _post_steps(self) -> None:
        recent = tuple(
            row | {"outcome": name} if (name := self._outcomes.get(row["step"])) else row
            for row in self._steps
        )
        self._feed.post("steps", {"recent": recent, "errors": self._errors})

    def hint_sent(self, hint: Hint) -> None:
        self._log(hint, why=hint.reason)

    def hint_shown(self, hint: Hint) -> None:
        self._log(hint, fate="said" if hint.channel == VOICE else "shown")

    def hint_dropped(self, hint: Hint) -> None:
        self._log(hint, fate="dropped", why_dropped=hint.reason)

    def answer(self, answer: Answer) -> None:
        self._amend(answer.offer, answer=answer.kind)

    def speech(self, speech: Speech) -> None:
        self._amend(speech.id, speech=speech.phase, why_cut=speech.reason)

    def _amend(self, hint_id: str, **news: str) -> None:
        with self._lock:
            if hint_id in self._hints:
                self._hints[hint_id] = self._hints[hint_id] | news
                self._feed.post("log", tuple(self._hints.values()))

    def _log(self, hint: Hint, **news: str) -> None:
        """News of one hint comes on several topics, in any order."""
        entry = {"step": hint.step, "name": hint.name, "text": hint.text, "source": hint.source}
        with self._lock:
            self._hints[hint.id] = {**self._hints.get(hint.id, entry), **news}
            if len(self._hints) > RECENT_HINTS:
                del self._hints[next(iter(self._hints))]
            self._feed.post("log", tuple(self._hints.values()))


def _likeliest(aspect: AspectBelief) -> dict[str, object]:
    sure, unknown, verdict = holding(aspect)
    chances = sure | {UNKNOWN: unknown}
    return {
        "name": aspect.name,
        "matters": aspect.matters,
        "truth": aspect.truth,
        "verdict": verdict,
        "likeliest": nlargest(LIKELIEST, chances.items(), key=lambda item: item[1]),
    }
