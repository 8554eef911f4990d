"""Paired episodes are the same until two policies first differ, so they share their work."""

from dataclasses import dataclass, field

from tomcom_inference import Situation, Tracker
from tomcom_inference.belief.inference import Inference
from tomcom_inference.filters.bank.filter import Bank
from tomcom_inference.filters.registry import find_filter
from tomcom_planner.planner import ORACLE
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Evidence
from tomcom_sim import Outcome
from tomcom_sim.episode.loop import Episode
from tomcom_sim.episode.trace import Trace
from tomcom_tasks import Task

# The inference reads none of these.
POLICY_PARAMETERS = {"policy", "threshold", "debt", "caution", "leaf", "planner_depth", "hint_cost"}
ROUNDING = 1e-9


class PlayedThresholds:
    """One episode under several thresholds. Those that would decide alike are played only once."""

    def __init__(self) -> None:
        self._played: list[tuple[Parameters, list[float], Outcome]] = []

    def add(self, parameters: Parameters, trace: Trace) -> None:
        if parameters.policy == "threshold":
            # A hint's value is the threshold less the chance that she has it right.
            values = {option.value for each in trace.decisions for option in each.options[1:]}
            chances = [parameters.threshold - value for value in values]
            self._played.append((parameters, chances, trace.outcome))

    def outcome(self, parameters: Parameters) -> Outcome | None:
        """That of a threshold such that no chance ever lay between it and this one.

        Silence is the threshold 0.
        """
        limit = {"none": 0.0, "threshold": parameters.threshold}.get(parameters.policy)
        if limit is None:
            return None
        for played, chances, outcome in self._played:
            as_played = {"policy": played.policy, "threshold": played.threshold}
            if parameters.model_copy(update=as_played) == played:
                low, high = sorted([played.threshold, limit])
                if not any(low - ROUNDING <= each <= high + ROUNDING for each in chances):
                    return outcome
        return None


@dataclass
class _Node:
    tracker: Tracker
    situation: Situation
    next: dict[Evidence, "_Node"] = field(default_factory=dict)


class SharedInference:
    """One episode under several policies. They share a tree of situations, by the evidence."""

    def __init__(self, task: Task, participant: str) -> None:
        self._task, self._participant = task, participant
        self._trees: dict[str, dict[Evidence, _Node]] = {}

    def play(self, parameters: Parameters) -> Trace:
        episode = Episode(self._task, parameters, self._participant)
        forks = find_filter(self._task, parameters.filter) is Bank
        if forks and parameters.policy not in (ORACLE, "deviation"):  # which may run no filter
            tree = self._trees.setdefault(parameters.model_dump_json(exclude=POLICY_PARAMETERS), {})
            episode.assistant.inference = _TreeWalk(self._task, parameters, tree)
        episode.run()
        return episode.trace


class _TreeWalk(Inference):
    def __init__(self, task: Task, parameters: Parameters, tree: dict[Evidence, _Node]) -> None:
        super().__init__(task, parameters)
        self._next = tree

    def update(self, evidence: Evidence) -> Situation:
        if (node := self._next.get(evidence)) is None:
            tracker = self._tracker.fork() if evidence.number else self._tracker
            node = self._next[evidence] = _Node(tracker, tracker.update(evidence))
        self._tracker, self._next = node.tracker, node.next
        return node.situation
