"""The one numbered stream that filters read."""

from collections.abc import Iterable
from dataclasses import replace

from tomcom_inference.evidence.gaze import GazePool
from tomcom_inference.evidence.glances import Glances
from tomcom_inference.evidence.occasion import Occasion
from tomcom_inference.evidence.speech import Talking
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import (
    EVERYTHING,
    NEXT_ACTION,
    OFFER,
    ROBOT,
    SPEECH_SAID,
    UNEXPLAINED,
    VOICE,
    WARNING,
    Answer,
    Evidence,
    Hint,
    Pause,
    Press,
    Reaction,
    Speech,
    Step,
)
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.world import World

SHORTEST_GLANCE = 0.05  # seconds


class EvidenceMaker:
    """Collects gaze, hints and changes into the `Evidence` of a step, idle tick or glance."""

    glance_period = 0  # nanoseconds, at which to call `glance`; 0 is never

    def __init__(
        self, task: Task, gaze_width: float, latest: Evidence, glances: Glances | None = None
    ) -> None:
        """`latest` is the start of the task, or the last evidence before a restart."""
        self.latest = latest
        self.gaze = GazePool(task, latest, glances.look if glances else None)
        self._glances, self._timed_at = glances, latest.stamp
        self._regions, self._gaze_width = task.regions, gaze_width
        self._known_hints = {hint.name for hint in task.hints} | {WARNING, EVERYTHING, UNEXPLAINED}
        self._hints: list[str] = []
        self._said: tuple[str, ...] = ()
        self._read_aloud: tuple[str, ...] = ()
        self.talking = Talking()
        self._dictated = ""
        self._changes: list[str] = []
        self._offer, self._answer, self._reaction = "" if latest.answer else latest.offer, "", 0
        self._answered: set[str] = set()
        self._paused_at: int | None = None
        self._paused = 0  # nanoseconds since the latest evidence, in pauses that are over

    @classmethod
    def of_run(cls, task: Task, parameters: Parameters, latest: Evidence) -> "EvidenceMaker":
        """With glances, unless a lab's own inference might take them for idle ticks.

        At the start of the task, its `latest` is the evidence to publish.
        """
        glances, period = None, 0.0
        if parameters.glance_seconds and parameters.inference and task.regions:
            glances = Glances(task, parameters, latest)
            period = max(parameters.glance_seconds, SHORTEST_GLANCE)
            if not latest.number:
                glances.begin()
                latest = replace(latest, awaited=glances.awaited)
        maker = cls(task, parameters.gaze_width, latest, glances)
        maker.glance_period = round(period * NANOSECONDS)
        if parameters.hint_channel == "gaze":
            maker.gaze.follow_facing(latest.facing)
        return maker

    def pause(self, pause: Pause) -> None:
        """The run's own pauses, in their order. Their time is none in which she could act."""
        self.gaze.pause(pause)
        if not pause.paused:
            self._paused, self._paused_at = self._paused_until(pause.stamp), None
        elif self._paused_at is None:
            self._paused_at = pause.stamp

    def _paused_until(self, stamp: int) -> int:
        since = stamp if self._paused_at is None else max(self._paused_at, self.latest.stamp)
        return self._paused + max(0, stamp - since)

    def shown(self, hint: Hint) -> None:
        """A card. A hint without one counts by `spoke`, together with the end of the talking."""
        if hint.channel != VOICE:
            self._count(hint)

    def spoke(self, speech: Speech) -> None:
        """Only a whole sentence tells her anything."""
        self.talking.hear(speech)
        if speech.phase != SPEECH_SAID:
            return
        if speech.channel == VOICE:
            self._count(speech)
            self._said += (speech.name,)
        elif speech.name in self._known_hints:
            self._read_aloud += (speech.name,)

    def _count(self, hint: Hint | Speech) -> None:
        if hint.name == NEXT_ACTION:
            self._dictated = hint.action
        elif hint.name == OFFER and hint.id not in self._answered:
            self._offer = hint.action
        elif hint.name in self._known_hints:
            self._hints.append(hint.name)

    def answered(self, answer: Answer) -> None:
        self._offer, self._answer = answer.action, answer.kind
        self._answered.add(answer.offer)

    def reacted(self, reaction: Reaction) -> None:
        self._reaction = max(-1, min(reaction.value, 1)) or self._reaction

    def change(self, key: str, value: object) -> None:
        self._changes.append(f"{key}={value}")

    def idle(self, stamp: int) -> Evidence:
        return self._close(self._without_step(stamp, glance=False))

    def glance_is_due(self, stamp: int) -> bool:
        """Whether she has looked at something new, a wait for that is over, or a sentence is."""
        if self._glances is None or self._answer:  # an answer belongs to the step that gave it
            return False
        self._advance(self._glances, stamp)
        if self._said or self._read_aloud or (self.latest.talking and not self.talking.at(stamp)):
            return True
        return self._glances.is_due(self.latest)

    def glance(self, stamp: int) -> Evidence | None:
        """An evidence, if one is due."""
        if not self.glance_is_due(stamp):
            return None
        return self._close(self._without_step(stamp, glance=True))

    def freeze(self, stamp: int) -> Evidence:
        """A glance with all that she has seen and read, for the belief at a probe."""
        return self._close(self._without_step(stamp, glance=True))

    def _without_step(self, stamp: int, *, glance: bool) -> Occasion:
        return Occasion(stamp, self.latest.step, self.latest.state, glance=glance)

    def _advance(self, glances: Glances, stamp: int) -> None:
        glances.advance(self.gaze.visible_seconds(self._timed_at, stamp))
        self._timed_at = stamp

    def step(self, step: Step) -> Evidence:
        revealed = self.gaze.arm.revealed(step) if step.actor == ROBOT else 0.0
        occasion = Occasion(step.stamp, step.step, step.state, step.actor, step.action)
        return self._close(occasion, revealed)

    def _close(self, occasion: Occasion, arm_revealed: float = 0.0) -> Evidence:
        if glances := self._glances:
            self._advance(glances, occasion.stamp)
            glances.close(occasion)
        gaze = self.gaze.take(occasion)
        self.latest = Evidence(
            stamp=occasion.stamp,
            number=self.latest.number + 1,
            step=occasion.step,
            actor=occasion.actor,
            action=occasion.action,
            state=occasion.state,
            glance=occasion.glance,
            arm_revealed=arm_revealed,
            attention=gaze.attention(self._regions, self._gaze_width),
            blind=gaze.blind,
            arm_attention=self.gaze.arm.take() if occasion.actor == ROBOT else 0.0,
            away=gaze.away,
            hints=tuple(self._hints),
            dictated=self._dictated,
            offer=self._offer,
            answer=self._answer,
            reaction=self._reaction,
            changes=tuple(self._changes),
            awaited=glances.awaited if glances else (),
            paused=self._paused_until(occasion.stamp) / NANOSECONDS,
            said=self._said,
            read_aloud=self._read_aloud,
            talking=self.talking.at(occasion.stamp),
            facing=gaze.facing,
        )
        self._paused, self._said, self._read_aloud = 0, (), ()
        self._offer, self._answer, self._reaction = "" if self._answer else self._offer, "", 0
        self._hints, self._dictated, self._changes = [], "", []
        return self.latest


def evidence_of(task: Task, parameters: Parameters, presses: Iterable[Press]) -> list[Evidence]:
    """The task's start, and then one evidence for each press, with no gaze, hint or idle tick.

    Events come from the parameter `seed`. A press that is not offered raises `InputError`.
    """
    world = World(task, parameters.seed)
    maker = EvidenceMaker(task, parameters.gaze_width, start := world.first_evidence())
    return [start, *(maker.step(world.press(press)) for press in presses)]
