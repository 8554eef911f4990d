"""The inference node: it publishes her belief and awareness after each evidence."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tomcom_inference.belief.inference import Inference
from tomcom_inference.belief.situation import Situation
from tomcom_inference.belief.warm_up import warm_up
from tomcom_inference.filters import FILTERS
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import Evidence
from tomcom_ros.core.topics import discard
from tomcom_ros.node.links import SITUATIONS, Links
from tomcom_ros.node.process import run_alone
from tomcom_ros.node.run import RunNode
from tomcom_ros.plugins.registry import cause_of
from tomcom_tasks import parse_task


class InferenceNode(RunNode):
    """A linked planner is handed each `Situation`, of which `belief` is the published form."""

    def __init__(self, folder: Path | None = None, links: Links | None = None) -> None:
        super().__init__("inference", folder, links)
        task = parse_task(self.run.task)
        warm_up(task, self.settings, lambda *run: partial(_rehearse, Inference(*run)))
        self.links.call_first &= self.settings.filter in FILTERS
        self._inference = Inference(task, self.settings)
        self.situation: Situation | None = None  # the latest
        self._publish = self.publisher(
            topics.BELIEF, topics.AWARENESS, topics.CAUSES, topics.VARIANTS
        )
        # Of the evidence from before this node started, only the latest is worth publishing.
        self._first_new = len(Journal(self.folder, topics.EVIDENCE).read_new()) - 1
        self.follow(topics.EVIDENCE, lambda evidence: evidence.number, 0, self._on_evidence)

    def _on_evidence(self, evidence: Evidence) -> None:
        try:
            situation = self._inference.update(evidence)
        except Exception as error:  # whatever it is, the trial is worth more than a belief
            situation = self._inference.skip(evidence, f"The inference failed. {cause_of(error)}")
        self.situation = situation
        self.links.call(SITUATIONS, situation)
        if is_new := evidence.number >= self._first_new:
            report = partial(self._attempt, self._inference.report, situation, self._publish)
            self.afterwards(report, last=True)
        self._attempt(self._inference.explain, situation, self._publish if is_new else discard)
        if "planner" not in self.links.nodes:  # or it raises this alarm
            self.raise_alarm(situation.failure)
        self.details["evidence"] = evidence.number

    def _attempt(self, work: Callable[..., None], *arguments: object) -> None:
        try:
            work(*arguments)
        except Exception as error:
            self.raise_alarm(f"The inference failed. {cause_of(error)}")


def _rehearse(inference: Inference, evidence: Evidence) -> None:
    inference.report(situation := inference.update(evidence), discard)
    inference.explain(situation, discard)


def main() -> None:
    run_alone(InferenceNode)


if __name__ == "__main__":
    main()
