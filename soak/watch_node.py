"""The node that follows a soak's progress, and asks for hints as a wizard would."""

import time
from pathlib import Path
from random import Random

from soak.promises import HINT_GRACE_SECONDS
from tomcom_planner.planner import request_id
from tomcom_ros.core import topics
from tomcom_ros.core.records import WARNING, Belief, Decision, Evidence, Step
from tomcom_ros.node.run import RunNode
from tomcom_study.session.protocol.wizard import wizard_hint
from tomcom_tasks import parse_task

WIZARD_SECONDS = 1.5
# Any more, and the gate would seldom be free for the planner's own hints.
WIZARD_SHARE = 0.2


class WatchNode(RunNode):
    """Times are on the machine's clock, which no fault steps."""

    def __init__(self, folder: Path) -> None:
        super().__init__("soak", folder)
        self.steps: list[Step] = []
        self.reached_at: dict[int, float] = {}  # by step
        self.meant_for: dict[str, int] = {}  # the step of each hint that was asked for
        self.evidence = Evidence(number=-1, step=0, state=())
        self.decision = Decision(number=-1, options=(), reason="")
        self.believed_at = self.gazed_at = 0  # steps
        self.wants_hint = False
        self._task = parse_task(self.run.task)
        self._random = Random(self.settings.seed)
        self._ask = self.sender(topics.HINT_REQUESTS)
        self.follow(topics.STEPS, lambda step: step.step, 1, self._on_step)
        self.follow(topics.EVIDENCE, lambda evidence: evidence.number, 0, self._on_evidence)
        self.follow(topics.DECISIONS, lambda decision: decision.number, 0, self._on_decision)
        self.listen(topics.BELIEF, self._on_belief)
        self.create_timer(WIZARD_SECONDS, self._play_wizard)

    @property
    def done(self) -> bool:
        states = [self._task.encode(step.state)[None] for step in self.steps[-1:]]
        return any(self._task.done(state)[0] for state in states)

    def _on_step(self, step: Step) -> None:
        self.steps.append(step)
        self.reached_at[step.step] = time.time()

    def _on_evidence(self, evidence: Evidence) -> None:
        self.evidence = evidence
        if sum(evidence.attention) > 0 or not self._task.regions:
            self.gazed_at = evidence.step

    def _on_decision(self, decision: Decision) -> None:
        self.decision = decision
        if decision.hint:
            self.meant_for[request_id(decision)] = decision.step

    def _on_belief(self, belief: Belief) -> None:
        self.believed_at = belief.step

    def _play_wizard(self) -> None:
        """One request is long overtaken and must never appear. Sometimes a timely one follows."""
        long_ago = time.time() - 2 * HINT_GRACE_SECONDS
        past = (step for step in reversed(self.steps) if self.reached_at[step.step] < long_ago)
        if overtaking := next(past, None):
            self._request(overtaking.step - 1)
        if self.steps and (self.wants_hint or self._random.random() < WIZARD_SHARE):
            self._request(len(self.steps))

    def _request(self, step: int) -> None:
        cards = [hint.name for hint in self._task.hints if hint.style != "flash"]
        name, truth = (
            self._random.choice([WARNING, *cards]),
            self._task.encode(self.steps[-1].state),
        )
        hint = wizard_hint(self._task, self.settings, name, truth, step, self.now())
        self.meant_for[hint.id] = step
        self._ask(hint)
