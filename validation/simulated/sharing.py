"""Paired episodes are the same until two policies first differ, so they share their work."""

from dataclasses import dataclass, field

from _arrays import States

from tomcom_inference import HumanModel, Observation, Posterior
from tomcom_inference.filters.bank.filter import Bank
from tomcom_ros.core.parameters import Parameters
from tomcom_sim import Outcome
from tomcom_sim.episode.trace import Trace

# The bank reads none of these.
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
    bank: Bank
    next: dict[object, tuple["_Node", Posterior]] = field(default_factory=dict)


class SharedBanks:
    """A `make_filter` whose banks share a tree of posteriors, keyed by the observations so far."""

    def __init__(self) -> None:
        self._roots: dict[object, _Node] = {}

    def __call__(self, model: HumanModel, start: States) -> "_CachedBank":
        key = model.task, model.parameters.model_dump_json(exclude=POLICY_PARAMETERS), bytes(start)
        if key not in self._roots:
            self._roots[key] = _Node(Bank(model, start))
        return _CachedBank(self._roots[key])


class _CachedBank:
    def __init__(self, node: _Node) -> None:
        self._node = node

    def update(self, seen: Observation) -> Posterior:
        glimpses = (*seen.hints, *seen.looks, seen.changes)
        told = tuple([(each.aspects.tobytes(), each.chance) for each in glimpses])
        read = tuple([(each.before, each.now) for each in seen.readings])
        turn = seen.glance, seen.seconds, seen.choice, seen.press
        key = len(seen.hints), told, read, turn, bytes(seen.after)
        if key not in self._node.next:
            bank = self._node.bank.fork()
            self._node.next[key] = _Node(bank), bank.update(seen)
        self._node, posterior = self._node.next[key]
        return posterior
