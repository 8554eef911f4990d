"""The planner's end of the topic `belief`, where no inference node shares its process."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tomcom_inference import Situation
from tomcom_inference.belief.inference import NO_BELIEF, Inference
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import Belief, Evidence
from tomcom_ros.node.links import Links
from tomcom_ros.node.run import RunNode
from tomcom_tasks import Task, parse_task

ABSENT = "No node publishes beliefs. Check your node's ROS domain, and its namespace."
LATE = "Beliefs come after the next evidence, and so too late to decide from."
OVER = "The task is over."
UNASKED = "A belief came for an evidence that does not exist. Copy the evidence's number into it."


class BeliefListener:
    """Pairs each evidence with its belief, and calls `decide` once for each, in order.

    An evidence waits only until the next. What it was paired with, or why with nothing, is
    journalled and published on `belief/used`, from which a restart and a replay decide alike.
    """

    def __init__(self, node: RunNode, task: Task, decide: Callable[[Situation], None]) -> None:
        self._node, self._task, self._decide = node, task, decide
        self._inference = Inference(task, node.settings)
        self._journal = Journal(node.folder, topics.USED_BELIEF)
        self._earlier = deque(self._journal.read_new())
        self._publish = node.publisher(topics.USED_BELIEF, topics.AWARENESS)
        self._topic = node.resolve_topic_name(topics.BELIEF.name)
        self._latest = self._missed = -1  # the numbers of the last evidence, and the last unpaired
        self._late = False
        self._waiting: Evidence | None = None
        node.details["beliefs lacking"] = self._lacking = 0
        node.follow(topics.EVIDENCE, lambda evidence: evidence.number, 0, self._on_evidence)
        node.listen(topics.BELIEF, self._on_belief)
        node.receive_directly(topics.BELIEF.name, self._on_belief)

    def _on_evidence(self, evidence: Evidence) -> None:
        self._pair(None)
        self._latest = evidence.number
        if self._earlier:
            self._decide(self._inference.read(evidence, self._earlier.popleft()))
        elif self._task.done(self._task.encode(evidence.state)[None])[0]:
            self._use(self._inference.skip(evidence, OVER))  # no evidence will follow it
        else:
            self._waiting = evidence

    def _on_belief(self, belief: Belief) -> None:
        if belief.number > self._latest:  # it may have overtaken its evidence
            self._node.catch_up(topics.EVIDENCE)
        if belief.number > self._latest:
            self._node.complain(UNASKED)
        elif belief.number == self._latest:
            self._pair(belief)
        elif belief.number <= self._missed:
            self._late = True
            self._node.complain(LATE)

    def _pair(self, belief: Belief | None) -> None:
        if evidence := self._waiting:
            self._waiting = None
            self._use(situation := self._inference.read(evidence, belief))
            if belief is None and evidence.glance:  # a press may follow it at once
                return
            self._lacking += bool(situation.failure)
            self._node.details["beliefs lacking"] = self._lacking
            if belief is None:
                self._missed = evidence.number
                heard = self._node.count_publishers(self._topic)
                self._node.complain(ABSENT if not heard else LATE if self._late else NO_BELIEF)
            else:
                self._late = False
                self._node.complain(situation.failure)

    def _use(self, situation: Situation) -> None:
        evidence, failure = situation.evidence, situation.failure
        lacking = Belief(
            stamp=evidence.stamp, number=evidence.number, step=evidence.step, aspects=()
        )
        used = replace(lacking, failure=failure) if failure else situation.belief()
        self._journal.append(used)
        self._decide(situation)
        self._publish(topics.USED_BELIEF, used)
        if not (failure or self._node.settings.inference):
            self._publish(topics.AWARENESS, situation.awareness())


class BeliefNode(RunNode):
    """Where the planner too is a lab's own, this checks beliefs for the observer and for replay."""

    def __init__(self, folder: Path | None = None, links: Links | None = None) -> None:
        super().__init__("belief", folder, links)
        BeliefListener(self, parse_task(self.run.task), lambda _: None)
