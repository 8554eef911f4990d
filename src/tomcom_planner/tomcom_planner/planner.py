"""The planner link of the chain: from what she believes to what to say."""

from dataclasses import replace

from tomcom_inference import Situation
from tomcom_planner.gate.foresight import Foresight
from tomcom_planner.gate.hints import make_hint
from tomcom_planner.offers.helper import Helper
from tomcom_planner.policies.baselines import Deviation, Silent, Threshold
from tomcom_planner.policies.channelled import Channelled
from tomcom_planner.policies.guarded import GuardedPolicy, OwnPolicy
from tomcom_planner.policies.interface import HintPolicy, PolicyMaker, silence
from tomcom_planner.policies.learning.policy import Learned
from tomcom_planner.policies.learning.task_table import LEARNED
from tomcom_planner.policies.lookahead.policy import Lookahead
from tomcom_planner.policies.once import OneHintATurn
from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import CHANGEABLE, Parameters, parse_settings
from tomcom_ros.core.records import CARD, HELPER, NEXT_ACTION, UNEXPLAINED, Decision, Hint, Option
from tomcom_ros.core.topics import Publish
from tomcom_ros.plugins.registry import find_plugin
from tomcom_tasks.model.task import Task

ORACLE = "oracle"
POLICIES: dict[str, PolicyMaker] = {
    "tomcom": Lookahead,
    "threshold": Threshold,
    "deviation": Deviation,
    LEARNED: Learned,
    "none": Silent,
    ORACLE: Lookahead,
}
_OVER = silence("The task is over.")


def make_policy(name: str) -> HintPolicy:
    """A built-in policy or a plug-in."""
    make = find_plugin("policy", name, POLICIES)
    return make() if name.lower() in POLICIES else GuardedPolicy(name, make)


def request_id(decision: Decision) -> str:
    """The `id` of the hint that a decision asks for."""
    return f"planner-{decision.number}"


class Planner:
    """Give it the situation after every evidence of a run, in order and from number 0.

    Where a belief is lacking or a plug-in fails, the decision is silence, with that as its reason.
    `failure` keeps the first failure of the policy or the task's family. The oracle policy needs
    `own_filter`, as only a simulation can read her mind. `own_policy` takes the place of the
    parameter `policy` for the whole run.
    """

    def __init__(
        self,
        task: Task,
        parameters: Parameters,
        *,
        own_filter: bool = False,
        own_policy: PolicyMaker | None = None,
    ) -> None:
        self.parameters = parameters
        self.failure = ""
        self._has_own_filter = own_filter
        self._own_policy = OwnPolicy(own_policy, task) if own_policy else None
        self._policy = self._make_policy()
        self.foresight = Foresight(task, parameters)
        self.helper = Helper(task, parameters, self.foresight) if parameters.offers else None
        self._said_unexplained = False
        self._once = OneHintATurn()
        self._channels = None if parameters.hint_channel == CARD else Channelled()

    def _make_policy(self) -> HintPolicy:
        if self._own_policy:
            return self._own_policy
        if self.parameters.policy == ORACLE and not self._has_own_filter:
            raise InputError("The oracle policy reads a simulated mind. Use it with `simulate`.")
        return make_policy(self.parameters.policy)

    def _change(self, changes: dict[str, str]) -> None:
        policy, self.parameters = self.parameters.policy, self.parameters.changed(changes)
        if fixed := changes.keys() - set(CHANGEABLE):
            raise InputError(f"Parameter '{min(fixed)}' cannot change during a run. Start anew.")
        if self.parameters.policy != policy:
            self._policy = self._make_policy()

    def decide(self, situation: Situation) -> Decision:
        """What to say. A hint counts once an evidence reports it shown."""
        evidence = situation.evidence
        if evidence.changes:
            self._change(parse_settings(evidence.changes))
        self.foresight.update(situation)
        decision = _OVER if situation.done else self._ask_policy(situation)
        decision = self._once.allowed(evidence, decision)
        self.failure = self.failure or situation.task.health.failure
        if self.helper:
            decision = self.helper.decide(situation, decision)
        accepted_help = decision.helping and decision.hint == NEXT_ACTION
        if situation.failure and not accepted_help:  # nor does a takeover need a belief
            decision = replace(silence(situation.failure), takeover=decision.takeover)
        if self._channels:
            decision = self._channels.answer(decision, situation, self.parameters)
        return replace(
            decision,
            stamp=evidence.stamp,
            number=evidence.number,
            step=evidence.step,
            policy=self._own_policy.name if self._own_policy else self.parameters.policy,
        )

    def _ask_policy(self, situation: Situation) -> Decision:
        if situation.failure:
            return silence(situation.failure)
        question = situation, self.parameters
        if self._channels:
            question = self._channels.question(*question)
        decision = self._policy.decide(*question)
        if isinstance(self._policy, GuardedPolicy):
            self.failure = self.failure or self._policy.failure
        return self.foresight.allowed(self._with_unexplained(situation, decision))

    def _with_unexplained(self, situation: Situation, decision: Decision) -> Decision:
        """With `say_unexplained`, tell her once each time that no belief fits her actions."""
        shown = UNEXPLAINED in situation.evidence.hints
        self._said_unexplained = (self._said_unexplained or shown) and not situation.explained
        due = self.parameters.say_unexplained and not (
            situation.explained or self._said_unexplained
        )
        if not due or decision.hint or isinstance(self._policy, Silent):
            return decision
        reason = f"No belief explains what she does, with chance {situation.unexplained:.0%}."
        option = Option(name=UNEXPLAINED, value=max(each.value for each in decision.options))
        return Decision(hint=UNEXPLAINED, options=(*decision.options, option), reason=reason)

    def request(self, situation: Situation, decision: Decision) -> Hint:
        """What to ask of the gate, for a decision to speak."""
        task, truth = situation.task, situation.truth
        return replace(
            make_hint(
                task, decision.hint, decision.action, truth, self.parameters, decision.channel
            ),
            stamp=decision.stamp,
            id=request_id(decision),
            source=HELPER if decision.helping else "planner",
            step=decision.step,
            reason=decision.reason,
        )

    def report(self, decision: Decision, publish: Publish) -> None:
        """What is published of the latest decision, besides its request."""
        publish(topics.DECISIONS, decision)
        estimate = self.helper.estimate if self.helper else None
        if estimate and estimate.situation.evidence.number == decision.number:
            publish(topics.ACTION_STATES, estimate.record())
