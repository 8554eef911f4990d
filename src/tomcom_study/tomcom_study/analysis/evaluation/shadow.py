"""What the policies would have said, at each published setting, on one pass of the filter."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tomcom_inference import Situation
from tomcom_planner.planner import make_policy
from tomcom_planner.policies.interface import silence
from tomcom_planner.policies.once import OneHintATurn
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Decision

# The parameter of each policy and its published range, the most talkative value first.
RANGES: dict[str, tuple[str, list[float]]] = {
    "tomcom": ("hint_cost", [tenths / 10 for tenths in range(5, 26)]),
    "threshold": ("threshold", [0.99, 0.98, 0.97, *(each / 20 for each in range(19, 7, -1))]),
}


@dataclass(frozen=True)
class ShadowHints:
    policy: str
    setting: float
    messages: list[tuple[int, str]] = field(default_factory=list)  # the step and the hint


class Shadow:
    """One policy at several settings, of which the first is the most talkative.

    If the first is far from speaking, the others are not asked, so most steps cost one decision.
    Silence at the first setting is not enough for that: with cheap hints the planner may put one
    off which it would give now at a higher cost.
    """

    def __init__(self, policy: str, parameters: Parameters, values: Sequence[float]) -> None:
        key = RANGES[policy][0]
        self._policies = [make_policy(policy) for _ in values]
        self._parameters = [parameters.changed({"policy": policy, key: each}) for each in values]
        self._once = [OneHintATurn() for _ in values]
        self.said = [ShadowHints(policy, value) for value in values]

    def update(self, situation: Situation) -> None:
        if situation.done or situation.failure:
            return
        decision, asking = silence(""), True
        for policy, parameters, once, said in zip(
            self._policies, self._parameters, self._once, self.said, strict=True
        ):
            if asking:
                decision = policy.decide(situation, parameters)
            if said is self.said[0]:
                asking = bool(decision.hint) or _nearly_speaks(decision, parameters)
            if hint := once.allowed(situation.evidence, decision).hint:
                said.messages.append((situation.evidence.step, hint))


def _nearly_speaks(decision: Decision, parameters: Parameters) -> bool:
    """Whether a hint's value is within half a hint's cost of that of silence."""
    margin = parameters.hint_cost / 2 if parameters.policy == "tomcom" else 0.0
    quiet, *hints = (option.value for option in decision.options)
    return any(value > quiet - margin for value in hints)
