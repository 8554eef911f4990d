"""The inference link of the chain: from each evidence to what she believes."""

from tomcom_inference.belief.reading import read_belief
from tomcom_inference.belief.situation import Situation
from tomcom_inference.belief.tracker import Tracker
from tomcom_inference.filters import FilterMaker
from tomcom_inference.filters.bank.filter import Bank
from tomcom_inference.filters.bank.hindsight import Smoother
from tomcom_inference.filters.checks import uninformed
from tomcom_inference.filters.interface import Observation, Posterior
from tomcom_ros.core import topics
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Belief, Evidence, Variant, Variants
from tomcom_ros.core.topics import Publish
from tomcom_ros.plugins.registry import ContractError
from tomcom_tasks.model.task import Task

NO_BELIEF = "No belief had come by the next evidence."


class Inference:
    """Give every evidence of a run, in order and from number 0, to `update`, `read` or `skip`."""

    def __init__(
        self, task: Task, parameters: Parameters, *, make_filter: FilterMaker | None = None
    ) -> None:
        self._task = task
        self._tracker = Tracker(task, parameters, make_filter=make_filter)
        self._smoother = Smoother(parameters.hindsight)
        self._found: tuple[Variant, ...] = ()

    def update(self, evidence: Evidence) -> Situation:
        """Run the filter."""
        return self._tracker.update(evidence)

    def read(self, evidence: Evidence, belief: Belief | None) -> Situation:
        """Take another node's belief. If that is lacking or malformed, `failure` says so."""
        if belief is None or belief.failure:
            return self.skip(evidence, belief.failure if belief else NO_BELIEF)

        def infer(seen: Observation) -> Posterior:
            try:
                if belief.step != evidence.step:
                    raise ContractError("another step than its evidence")
                return read_belief(self._tracker.model, belief, seen)
            except ContractError as error:
                failure = f"The belief is malformed. It gives {error}."
                return uninformed(self._task, seen.after, failure)

        return self._tracker.update_with(evidence, infer)

    def skip(self, evidence: Evidence, failure: str) -> Situation:
        """Go on without a belief."""
        return self._tracker.update_with(
            evidence, lambda seen: uninformed(self._task, seen.after, failure)
        )

    def report(self, situation: Situation, publish: Publish) -> None:
        """What is published of the latest situation. No decision need wait for it."""
        if not situation.failure:
            publish(topics.BELIEF, situation.belief())
            publish(topics.AWARENESS, situation.awareness())
        if (found := situation.variants) != self._found:
            self._found, at = found, situation.evidence
            variants = Variants(stamp=at.stamp, number=at.number, step=at.step, found=found)
            publish(topics.VARIANTS, variants)

    def explain(self, situation: Situation, publish: Publish) -> None:
        """Publish the causes of earlier errors. It needs every situation, and the bank's trail."""
        if isinstance(bank := self._tracker.filter, Bank):
            for press in self._smoother.update(situation, bank):
                if press.cause:
                    publish(topics.CAUSES, press.cause)
