"""The gate node, the only publisher of `hints`."""

from collections import deque
from pathlib import Path

from tomcom_planner.gate.gate import Gate
from tomcom_planner.gate.hints import price
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import CARD, EVERYTHING, Attempt, Change, Evidence, Hint, Step
from tomcom_ros.core.topics import Topic
from tomcom_ros.node.links import Links
from tomcom_ros.node.process import run_alone
from tomcom_ros.node.run import RunNode
from tomcom_tasks import World, parse_task


class GateNode(RunNode):
    """In a run with no `display`, no voice reports, and only the evidence tells when it talked."""

    def __init__(
        self, folder: Path | None = None, links: Links | None = None, *, display: bool = True
    ) -> None:
        super().__init__("gate", folder, links)
        self._display = display
        self._task = task = parse_task(self.run.task)
        self._gate = gate = Gate(task, self.settings)
        gate.state = World(task, self.settings.seed).state
        price(task, EVERYTHING, gate.state, self.settings)  # loads the compiled code now
        shown = Journal(self.folder, topics.HINTS_SHOWN)
        known = {hint.id: hint for hint in shown.read_new()}
        for hint in Journal(self.folder, topics.PAINTED).read_new():
            if hint.id not in known:  # it appeared while this node was down
                shown.append(known.setdefault(hint.id, hint))
        for hint in known.values():
            gate.passed(hint, hint.stamp)
        self._publish = self.publisher(topics.HINTS, topics.HINTS_DROPPED)
        self._called: deque[str] = deque(maxlen=200)  # requests whose message has yet to come
        self.follow(topics.STEPS, lambda step: step.step, 1, self._on_step)
        # A live replay of a bag has only these.
        self.follow(topics.EVIDENCE, lambda evidence: evidence.number, 0, self._on_evidence)
        if self.settings.hint_channel != CARD:
            self.follow_unnumbered(topics.SPEECH, gate.talking.hear)
        self.follow_attempts(self._on_attempt)
        self.follow_unnumbered(topics.CHANGES, self._on_change)
        self.follow_unnumbered(topics.ANSWERS, lambda _: gate.offer_ended())
        self.receive_directly(topics.HINT_REQUESTS.name, self._on_call)
        self.listen(topics.HINT_REQUESTS, self._on_message)
        self.listen(topics.HINTS_SHOWN, shown.append)
        self.listen(topics.HINTS_DROPPED, gate.withdraw)

    def _on_step(self, step: Step | Evidence) -> None:
        if step.step > self._gate.step:
            self._gate.step, self._gate.state = step.step, self._task.encode(step.state)

    def _on_evidence(self, evidence: Evidence) -> None:
        self._gate.facing = evidence.facing
        if not self._display:
            self._gate.talking.expect("", evidence.talking, self.now())
        self._on_step(evidence)

    def _on_attempt(self, attempt: Attempt) -> None:
        self._gate.attempted = attempt.step

    def _on_change(self, change: Change) -> None:
        self._gate.parameters = self._gate.parameters.changed({change.key: change.value})

    def _on_call(self, request: Hint) -> None:
        self._called.append(request.id)
        self._route(request)

    def _on_message(self, request: Hint) -> None:
        if request.id in self._called:
            self._called.remove(request.id)
        else:
            self._route(request)

    def _route(self, request: Hint) -> None:
        if request.step > self._gate.step:  # it may have overtaken its step
            self.catch_up()
        if self._gate.talking.at(self.now()):  # the evidence may have heard of its end first
            self.catch_up(topics.SPEECH)
        self._gate.paused = self.paused
        self._gate.route(request, self.now(), self._publish_last)

    def _publish_last(self, topic: Topic[Hint], hint: Hint) -> None:
        """After the state that the hint tells of, or her card would first show the old one."""
        self.afterwards(lambda: self._publish(topic, hint), last=True)


def main() -> None:
    run_alone(GateNode)


if __name__ == "__main__":
    main()
