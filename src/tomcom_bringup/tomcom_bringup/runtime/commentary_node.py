"""The node that tells the terminal what happens in a live run."""

from collections.abc import Callable
from pathlib import Path

from tomcom_planner.belief_node import OVER
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import HELPER, HUMAN, WORLD, Attempt, Belief, Hint, Step, TaskState
from tomcom_ros.core.topics import Topic
from tomcom_ros.node.run import RunNode


class CommentaryNode(RunNode):
    """Prints each hint that appears on `hints`, and counts for the summary."""

    def __init__(self, folder: Path, say: Callable[[str], None], hints: Topic[Hint]) -> None:
        super().__init__("commentary", folder)
        self._say = say
        self.began = self.now()
        self.done = False
        self.counts = {"steps": 0, "actions": 0, "errors": 0, "hints": 0, "beliefs": 0}
        self.follow(topics.STEPS, lambda step: step.step, 1, self._on_step)
        self.follow_attempts(self._on_attempt)
        self.listen(topics.STATE, self._on_state)
        self.lacking = 0  # beliefs of a lab's own node that were late or malformed
        self.listen(
            topics.BELIEF if self.settings.inference else topics.USED_BELIEF, self._on_belief
        )
        if not self.settings.planner:
            self.listen(topics.HINTS_DROPPED, lambda h: self._tell(h.stamp, f"Dropped: {h.reason}"))
        self.listen(hints, self._on_hint)

    def _on_belief(self, belief: Belief) -> None:
        self.counts["beliefs"] += not belief.failure
        self.lacking += belief.failure not in ("", OVER)

    def _on_state(self, state: TaskState) -> None:
        self.done = state.done

    def _on_step(self, step: Step) -> None:
        self.counts["steps"] += 1
        if step.actor == HUMAN:
            self.counts["actions"] += 1
            if step.loss:
                self.counts["errors"] += 1
                self._tell(step.stamp, f"Error: {step.action.replace('_', ' ')}")
        elif step.actor == WORLD:
            self._tell(step.stamp, f"Event: {step.action.replace('_', ' ')}")

    def _on_attempt(self, attempt: Attempt) -> None:
        action, names = attempt.action.replace("_", " "), ", ".join(attempt.outcomes)
        self._tell(attempt.stamp, f"Waiting for the outcome of {action}: {names}")

    def _on_hint(self, hint: Hint) -> None:
        helping = hint.source == HELPER  # an offer, or the help that follows it
        self.counts["hints"] += not helping
        kind = "Help" if helping else "Hint"
        why = hint.reason and f"\n{'':9}Why: {hint.reason}"
        self._tell(hint.stamp, f"{kind}: {hint.text}{why}")

    def _tell(self, stamp: int, text: str) -> None:
        self._say(f"{max(0, stamp - self.began) / NANOSECONDS:5.1f} s  {text}")
