"""Any policy, in a run whose hints may be spoken."""

from dataclasses import replace

from tomcom_inference import Situation
from tomcom_planner.gate.channels import choose_channel, cost_factor, reach, with_card
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import VOICE, Decision


class Channelled:
    """The channel is chosen first. The policy then weighs hints at its cost and reliability."""

    def __init__(self) -> None:
        self._given: Parameters | None = None
        self._priced: dict[str, Parameters] = {}  # a policy may cache by their identity

    def question(
        self, situation: Situation, parameters: Parameters
    ) -> tuple[Situation, Parameters]:
        """What to give the policy."""
        facing = situation.evidence.facing
        channel = choose_channel(parameters, facing)
        if parameters is not self._given:
            self._given, self._priced = parameters, {}
        if channel not in self._priced:
            cost = parameters.hint_cost * cost_factor(channel, parameters)
            self._priced[channel] = parameters.model_copy(update={"hint_cost": cost})
        return replace(situation, reach=reach(channel, parameters, facing)), self._priced[channel]

    def answer(self, decision: Decision, situation: Situation, parameters: Parameters) -> Decision:
        """With the channel of its hint."""
        if not decision.hint:
            return decision
        channel, reason = choose_channel(parameters, situation.evidence.facing), decision.reason
        if parameters.hint_channel == "gaze":
            how = "spoken" if channel == VOICE else "a card"
            reason += f" Her gaze is {situation.evidence.facing:.0%} on the screen, so it is {how}."
        channel = with_card(channel) if decision.helping else channel
        return replace(decision, channel=channel, reason=reason)
