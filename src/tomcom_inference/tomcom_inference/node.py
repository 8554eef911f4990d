"""The inference node: it publishes her belief and awareness after each evidence."""

from collections import deque
from pathlib import Path

from tomcom_inference.action_states.estimator import Estimator
from tomcom_inference.belief.tracker import Tracker
from tomcom_inference.belief.warm_up import warm_up
from tomcom_inference.filters.bank.filter import Bank
from tomcom_inference.filters.bank.hindsight import Smoother
from tomcom_inference.filters.registry import find_filter
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import ActionStates, Awareness, Belief, Cause, Evidence
from tomcom_ros.node.base import steady_clock
from tomcom_ros.node.process import GIVES_WAY, run_alone
from tomcom_ros.node.run import RunNode
from tomcom_ros.plugins.registry import cause_of
from tomcom_tasks import Task, parse_task

# No decision needs this node, so it leaves the processor to the planner for about a screen frame.
GIVE_WAY_SECONDS = 0.015

Finding = Belief | Awareness | ActionStates | Cause


class _Inference:
    def __init__(self, task: Task, parameters: Parameters) -> None:
        self._smoother = Smoother(task, parameters)
        shared = find_filter(task, parameters.filter) is Bank  # the smoother runs one already
        self._tracker = None if shared else Tracker(task, parameters)
        self._estimator = Estimator(task, parameters) if parameters.offers else None

    def update(self, evidence: Evidence) -> list[Finding]:
        settled = self._smoother.update(evidence)
        situation = self._tracker.update(evidence) if self._tracker else self._smoother.situation
        findings: list[Finding] = []
        if not situation.failure:
            findings += [situation.belief(), situation.awareness()]
        if self._estimator:
            findings.append(self._estimator.update(situation).record())
        return findings + [press.cause for press in settled if press.cause]


class InferenceNode(RunNode):
    def __init__(self, folder: Path | None = None) -> None:
        super().__init__("inference", folder)
        task = parse_task(self.run.task)
        warm_up(task, self.settings, _Inference(task, self.settings).update)
        self._inference = _Inference(task, self.settings)
        sent = (topics.BELIEF, topics.AWARENESS, topics.ACTION_STATES, topics.CAUSES)
        self._senders = {topic.record: self.sender(topic) for topic in sent}
        # Of the evidence from before this node started, only the latest is worth publishing.
        self._first_news = len(Journal(self.folder, topics.EVIDENCE).read_new()) - 1
        self._waiting: deque[Evidence] = deque()
        self._timer = self.create_timer(GIVE_WAY_SECONDS, self._infer, clock=steady_clock())
        self.follow(topics.EVIDENCE, lambda evidence: evidence.number, 0, self._on_evidence)
        self._infer()

    def _on_evidence(self, evidence: Evidence) -> None:
        if not self._waiting:
            self._timer.reset()
        self._waiting.append(evidence)

    def _infer(self) -> None:
        self._timer.cancel()
        while self._waiting:
            evidence = self._waiting.popleft()
            try:
                findings = self._inference.update(evidence)
            except Exception as error:  # whatever it is, the trial is worth more than a belief
                self.complain(self.problem or f"The inference failed. {cause_of(error)}")
                continue
            self.details["evidence"] = evidence.number
            if evidence.number >= self._first_news:
                for finding in findings:
                    self._senders[type(finding)](finding)

    def catch_up(self) -> None:
        super().catch_up()
        self._infer()


def main() -> None:
    run_alone(InferenceNode, GIVES_WAY)


if __name__ == "__main__":
    main()
