"""The voice in a simulated episode. It makes no sound, and its sentences take estimated times."""

from dataclasses import replace

from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_planner.gate.sentences import (
    ANSWERED,
    REPLACED,
    cut_off,
    said_whole,
    speaking_seconds,
    speech_of,
    wasted_cost,
    why_stale,
)
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import OFFER, VOICE, Hint, Speech, Step
from tomcom_ros.core.topics import Publish
from tomcom_sim.episode.screen import Screen
from tomcom_sim.episode.trace import Trace
from tomcom_sim.people.ears import Ears
from tomcom_tasks import Task
from tomcom_tasks.model.arrays import States


class SimulatedVoice:
    """It reports to `maker`, `trace` and `record`, and is heard by `ears`."""

    def __init__(
        self, screen: Screen, ears: Ears, maker: EvidenceMaker, trace: Trace, record: Publish
    ) -> None:
        self._screen, self._ears, self._maker = screen, ears, maker
        self._trace, self._record = trace, record
        self._saying: tuple[Hint, Speech] | None = None

    def say(self, hint: Hint) -> None:
        self.cut(hint.stamp, REPLACED)
        length = speaking_seconds(hint.text, self._trace.parameters.voice_rate)
        self._saying = hint, (start := speech_of(hint, hint.stamp, length))
        self._trace.outcome.sentences += 1
        self._report(start)

    def pass_time(self, now: int) -> None:
        if self._saying:
            hint, start = self._saying
            if (end := start.stamp + round(start.length * NANOSECONDS)) <= now:
                self._saying = None
                self._report(said_whole(start, end))
                if hint.channel == VOICE:
                    self._screen.show(replace(hint, stamp=end))

    def watch(self, task: Task, before: States, step: Step) -> None:
        if self._saying:
            self.cut(step.stamp, why_stale(task, self._saying[0], before, step))
        self.follow_offer(step.stamp)

    def follow_offer(self, now: int) -> None:
        if self._saying and self._saying[0].name == OFFER and not self._screen.has_offer:
            self.cut(now, ANSWERED)

    def cut(self, now: int, reason: str) -> None:
        if not (self._saying and reason):
            return
        (hint, start), self._saying = self._saying, None
        self._report(cut := cut_off(start, now, (now - start.stamp) / NANOSECONDS, reason))
        if hint.channel == VOICE:
            self._record(topics.HINTS_DROPPED, replace(hint, stamp=now, reason=reason))
        outcome = self._trace.outcome
        outcome.cut_off += 1
        outcome.hint_costs += wasted_cost(cut)
        outcome.reward -= wasted_cost(cut)

    def _report(self, speech: Speech) -> None:
        self._record(topics.SPEECH, speech)
        self._trace.speech.append(speech)
        self._maker.spoke(speech)
        self._ears.hear(speech)
