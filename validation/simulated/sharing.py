"""Paired episodes are the same until two policies first differ, so they share the filter's work."""

from dataclasses import dataclass, field

from _arrays import States

from tomcom_inference import HumanModel, Observation, Posterior
from tomcom_inference.filters.bank.filter import Bank

# The bank reads none of these.
POLICY_PARAMETERS = {"policy", "threshold", "debt", "leaf", "planner_depth", "hint_cost"}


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
        key = len(seen.hints), told, seen.choice, seen.press, seen.after.tobytes()
        if key not in self._node.next:
            bank = self._node.bank.fork()
            self._node.next[key] = _Node(bank), bank.update(seen)
        self._node, posterior = self._node.next[key]
        return posterior
