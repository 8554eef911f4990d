"""The one gate through which every hint reaches the screen."""

from dataclasses import replace

from tomcom_inference.evidence.speech import Talking
from tomcom_planner.gate.channels import SPOKEN, choose_channel, with_card
from tomcom_planner.gate.hints import possible_hints, price
from tomcom_planner.gate.limits import Limits
from tomcom_planner.gate.sentences import speaking_seconds
from tomcom_ros.core import topics
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import CARD, CHANNELS, HELPER, NEXT_ACTION, OFFER, WIZARD, Hint
from tomcom_ros.core.topics import Publish
from tomcom_tasks import Task

LONGEST_SECONDS = 600


class Gate:
    """Whoever drives it keeps its public attributes up to date."""

    def __init__(self, task: Task, parameters: Parameters) -> None:
        self.step, self.state, self.parameters, self.paused = 0, task.start, parameters, False
        self.attempted = 0  # the last step whose press had to wait for its outcome
        self.talking, self.facing = Talking(), 0.0
        self._task, self._possible = task, possible_hints(task)
        self._ids: set[str] = set()
        self._speaker = parameters.speaker
        self._limits = Limits(task, parameters)

    def route(self, request: Hint, now: int, publish: Publish) -> Hint | None:
        """Publish the hint with its cost, and return it; or publish why it is dropped."""
        if self.parameters.hint_channel != CARD:
            channel = request.channel or choose_channel(self.parameters, self.facing)
            helping = request.source == HELPER or request.name == OFFER
            request = replace(request, channel=with_card(channel) if helping else channel)
        if refusal := self._unfit(request) or self.submit(request, self.step, now):
            publish(topics.HINTS_DROPPED, replace(request, stamp=now, reason=refusal))
            return None
        cost = price(self._task, request.name, self.state, self.parameters, request.channel)
        publish(topics.HINTS, hint := replace(request, stamp=now, cost=cost))
        return hint

    def _unfit(self, hint: Hint) -> str:
        if self.paused:
            return "The run is paused."
        if self.attempted > self.step:
            return "Overtaken: a press has come, and waits for its outcome."
        if (hint.name, hint.action) not in self._possible:
            return "The task has no such hint."
        if hint.name == OFFER and not self.parameters.offers:
            return "The parameter offers is off."
        if hint.id in self._ids:
            return "An earlier hint had this id."
        if not hint.text.strip():
            return "It has no text."
        if hint.step > self.step:
            return f"It is meant for step {hint.step}, and the task is only at {self.step}."
        if not 0 < hint.seconds <= LONGEST_SECONDS:
            return f"Its seconds must be above 0 and at most {LONGEST_SECONDS}."
        return hint.channel and self._unfit_channel(hint)

    def _unfit_channel(self, hint: Hint) -> str:
        if hint.channel not in CHANNELS:
            return f"Its channel must be empty, or one of {', '.join(CHANNELS)}."
        if hint.channel == CARD:
            return ""
        if self.parameters.hint_channel == CARD:
            return "The run has no voice, as the parameter hint_channel is card."
        if speaking_seconds(hint.text, self.parameters.voice_rate) > LONGEST_SECONDS:
            return f"Its text would take over {LONGEST_SECONDS} s to say."
        return ""

    def submit(self, hint: Hint, step: int, now: int) -> str:
        """Let a hint pass and return "", or return why it is dropped.

        A dropped hint is never queued: the policy decides anew after the next evidence.
        """
        may_speak = self._speaker == "policy" or self._speaker == hint.source == WIZARD
        if not (may_speak or hint.source == HELPER):
            return f"Held back: the speaker is {self._speaker}."
        if hint.step < step:
            return f"Overtaken: it was meant for step {hint.step}, and the task is at {step}."
        asked_for = hint.source == HELPER and hint.name == NEXT_ACTION
        self._limits.talking = self.talking.at(now)
        if not (refusal := "" if asked_for else self._limits.refusal(hint, now)):
            self.passed(hint, now)
            if hint.channel in SPOKEN:
                self.talking.expect(hint.id, hint.name, now)
        return refusal

    def passed(self, hint: Hint, now: int) -> None:
        """Count a hint as given. A restarted gate is told of all that were shown before."""
        self._ids.add(hint.id)
        self._limits.count(hint, now)

    def offer_ended(self) -> None:
        self._limits.offer_ended()

    def withdraw(self, hint: Hint) -> None:
        """The display could not show a hint that had passed, or say it to its end."""
        self.talking.end(hint.id)
        self._limits.discount(hint.id)
