"""Why a replay decides otherwise than its recording."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tomcom_inference import Situation
from tomcom_inference.filters.interface import NOTHING
from tomcom_inference.human.outcome_memory import OutcomeMemory
from tomcom_planner import Assistant
from tomcom_planner.gate.hints import possible_hints
from tomcom_ros.core.journal import tomcom_version
from tomcom_ros.core.parameters import CHANGEABLE, Parameters
from tomcom_ros.core.records import NEXT_ACTION, Belief, Decision, Run
from tomcom_study.replay.numbers import ByNumber
from tomcom_tasks import Task
from tomcom_tasks.model.tries import tried

SAME_CHANCE = 1e-6
FAILED = "A plug-in failed in this replay."
FORESEEN = "The policy foresees that the gate would drop the recorded hint."
TRIES = (
    "The run was recorded before tomcom let her learn from how her presses turn out "
    "(--set heed_outcome=0 leaves that out)."
)
EVENTS = "The run was recorded before values counted the events that an action sets off."
VARIANTS = (
    "The run was recorded before tomcom tried near variants of the rules "
    "(--set variants=0 leaves that out)."
)
LACKING = "In the run, the planner had no belief to decide from."
OTHER_PLANNER = "The run was decided by a planner node of the lab's own."
POOLED = "Gaze was pooled afresh, by today's rules."


class Reason(NamedTuple):
    cause: str  # the same for all decisions that it explains
    detail: str = ""


@dataclass(frozen=True)
class Departures:
    """In what a replay departs from its run."""

    version: str = ""  # of the tomcom that recorded it
    changed: tuple[str, ...] = ()  # by the user
    pooled_again: bool = False
    adds_tries: bool = False  # the run's model had none
    other_planner: bool = False
    adds_events: bool = False  # the run's values counted none
    adds_variants: bool = False  # the run's inference tried none


def departures_of(
    run: Run,
    recorded: Parameters,
    parameters: Parameters,
    changes: Mapping[str, object],
    task: Task | None,
    *,
    pooled_again: bool,
) -> Departures:
    """A parameter that the operator can change may have had other values during the run."""
    before = recorded.by_key()
    changed = [
        key
        for key, value in parameters.by_key().items()
        if value != before.get(key) or (key in changes and key in CHANGEABLE)
    ]
    if task and task.text != run.task:
        changed.append("the task")
    # A parameter that the run lacks shows that its tomcom lacked the model that came with it.
    stored = json.loads(run.parameters).keys()
    return Departures(
        run.version,
        tuple(changed),
        pooled_again,
        adds_tries="heed_outcome" not in stored | changes.keys(),
        other_planner=not recorded.planner,
        adds_events="outcomes" not in stored,
        adds_variants="variants" not in stored | changes.keys(),
    )


class Explainer:
    """Let it follow every situation of a replay. It reads `beliefs` only as far as it must."""

    def __init__(
        self, assistant: Assistant, task: Task, departures: Departures, beliefs: Iterable[Belief]
    ) -> None:
        self._assistant, self._departures = assistant, departures
        self._possible = possible_hints(task)
        self._beliefs = ByNumber(beliefs)
        self._outcomes = OutcomeMemory(task, assistant.planner.parameters.heed_outcome)
        self._last_outcome = ""

    def follow(self, situation: Situation) -> None:
        seen, evidence = situation.seen, situation.evidence
        if self._departures.adds_tries and seen.press != NOTHING:
            self._outcomes, news = self._outcomes.after(seen, tried(situation.task, seen.press))
            if any(false.any() for false in news.values()):
                self._last_outcome = (
                    f"She last learnt from '{evidence.action}' at step {evidence.step}."
                )

    def why(self, situation: Situation, recorded: Decision) -> list[Reason]:
        """All that can account for a difference from this decision. There is always something."""
        departures = self._departures
        if failure := self._assistant.failure:
            return [Reason(FAILED, failure)]
        if departures.other_planner:
            return [Reason(OTHER_PLANNER)]
        asked_for = recorded.helping and recorded.hint == NEXT_ACTION
        hint = recorded.hint, recorded.action
        gated = hint in self._possible and not asked_for
        if gated and (refusal := self._assistant.planner.foresight.refusal(*hint)):
            return [Reason(FORESEEN, refusal)]
        then = self._beliefs.get(recorded.number)
        if then and then.failure:
            return [Reason(LACKING, then.failure)]
        shift = _shift(then, situation.belief()) if then else ""
        reasons = []
        if departures.changed:
            reasons.append(Reason(f"You changed {', '.join(departures.changed)}."))
        if departures.adds_events and len(situation.task.planned_events):
            reasons.append(Reason(EVENTS))
        if shift or not then:
            if departures.pooled_again:
                reasons.append(Reason(POOLED))
            if self._last_outcome:
                reasons.append(Reason(TRIES, self._last_outcome))
            if departures.adds_variants and situation.variants:
                reasons.append(Reason(VARIANTS, situation.variants[0].words))
        if not reasons:
            part = "filter" if shift else "policy" if then else "filter or the policy"
            cause = (
                f"With the same evidence and settings, the {part} now gives another result. "
                f"tomcom {departures.version} recorded the run, and this is {tomcom_version()}. "
                "See its changelog, or that of your plug-in."
            )
            reasons.append(Reason(cause, f"The recorded reason: {recorded.reason}"))
        *first, (cause, detail) = reasons
        return [*first, Reason(cause, f"{detail} {shift}".strip())]


def _shift(then: Belief, now: Belief) -> str:
    """The largest change in her belief, or nothing if there is none."""
    old, new = _chances(then), _chances(now)
    changes = {key: abs(new.get(key, 0) - old.get(key, 0)) for key in old | new}
    key = max(changes, key=changes.__getitem__, default=None)
    if key is None or changes[key] <= SAME_CHANCE:
        return ""
    return (
        f"Her belief in '{key[1]}' for '{key[0]}' is {new.get(key, 0):.1%}, "
        f"and was recorded as {old.get(key, 0):.1%}."
    )


def _chances(belief: Belief) -> dict[tuple[str, str], float]:
    return {
        (aspect.name, value): chance
        for aspect in belief.aspects
        for value, chance in zip(aspect.values, aspect.probabilities, strict=True)
    }
