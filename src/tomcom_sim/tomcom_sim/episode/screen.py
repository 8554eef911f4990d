"""Her screen in a simulated episode: the hints that appear on it, and how offers end."""

from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core import topics
from tomcom_ros.core.records import (
    ACCEPTED,
    DECLINED,
    HELPER,
    HUMAN,
    OFFER,
    Answer,
    Hint,
    Press,
    Step,
)
from tomcom_ros.core.topics import Publish
from tomcom_sim.episode.trace import Trace
from tomcom_tasks import World
from tomcom_tasks.model.offers import ANSWERS, OpenOffer


class Screen:
    """It reports what happens on it to `maker`, `trace` and `record`."""

    def __init__(self, world: World, maker: EvidenceMaker, trace: Trace, record: Publish) -> None:
        self._world, self._maker, self._trace, self._record = world, maker, trace, record
        self._offer = OpenOffer()

    @property
    def has_offer(self) -> bool:
        return self._offer.hint is not None

    def show(self, hint: Hint) -> None:
        trace = self._trace
        self._record(topics.HINTS_SHOWN, hint)
        self._maker.shown(hint)
        self._offer.shown(hint)
        trace.hints.append(hint)
        trace.outcome.hints += hint.source != HELPER and hint.name != OFFER
        trace.outcome.offers += hint.name == OFFER
        trace.outcome.hint_costs += hint.cost
        trace.outcome.reward -= hint.cost

    def end_turn(self, action: str | None, now: int) -> bool:
        """Whether an offer has ended, by this action of hers or because its time is up."""
        if self._offer.hint and action in ANSWERS:
            press = Press(stamp=now, actor=HUMAN, action=action)
            return self._end_offer(self._offer.press(press, self._world.step))
        return self._end_offer(self._offer.lapse(now, self._world.step))

    def watch(self, step: Step) -> None:
        self._end_offer(self._offer.watch(step, self._world.done))

    def _end_offer(self, answer: Answer | None) -> bool:
        if answer:
            self._record(topics.ANSWERS, answer)
            self._offer.close(answer)
            self._maker.answered(answer)
            self._trace.outcome.accepted += answer.kind == ACCEPTED
            self._trace.outcome.declined += answer.kind == DECLINED
        return answer is not None
