"""The chain without ROS: evidence, inference, planner, gate. A live run has a node for each."""

from typing import NamedTuple

from tomcom_inference import Situation
from tomcom_inference.belief.inference import Inference
from tomcom_inference.belief.warm_up import warm_up
from tomcom_inference.filters import FILTERS, FilterMaker
from tomcom_planner.gate.gate import Gate
from tomcom_planner.planner import POLICIES, Planner
from tomcom_planner.policies.interface import PolicyMaker
from tomcom_ros.core import topics
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Belief, Decision, Evidence, Hint
from tomcom_ros.core.topics import Publish, discard
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.task import Task


class Assistant:
    """Inference and planner. Give it every evidence of a run, in order and from number 0.

    `make_filter` and `make_policy` take the place of those that the parameters name. They run in
    this process, and what they raise reaches the caller. Where a plug-in fails, the decision is
    silence, with the failure as its reason.
    """

    def __init__(
        self,
        task: Task,
        parameters: Parameters,
        *,
        make_filter: FilterMaker | None = None,
        make_policy: PolicyMaker | None = None,
    ) -> None:
        self.planner = Planner(
            task, parameters, own_filter=make_filter is not None, own_policy=make_policy
        )
        self.inference = Inference(task, parameters, make_filter=make_filter)
        self._filter_failure = ""

    @property
    def failure(self) -> str:
        """The first failure of a plug-in, or else empty."""
        return self._filter_failure or self.planner.failure

    def update(self, evidence: Evidence) -> tuple[Situation, Decision]:
        """What is known now, and what to say. A hint counts once an evidence reports it shown."""
        situation = self.inference.update(evidence)
        self._filter_failure = self._filter_failure or situation.failure
        return situation, self.planner.decide(situation)


class Result(NamedTuple):
    situation: Situation
    decision: Decision
    hint: Hint | None  # the decision's, if the gate let it pass


class Chain:
    """An assistant and the gate, for simulation, rehearsal, replay and bag playback.

    `publish` is given what their nodes would publish.
    """

    def __init__(
        self,
        task: Task,
        parameters: Parameters,
        publish: Publish = discard,
        *,
        make_filter: FilterMaker | None = None,
        make_policy: PolicyMaker | None = None,
    ) -> None:
        self.assistant = Assistant(
            task, parameters, make_filter=make_filter, make_policy=make_policy
        )
        self._gate = Gate(task, parameters)
        self._publish = publish

    def update(self, evidence: Evidence, belief: Belief | None = None) -> Result:
        """`belief` is the recorded one of `belief/used`, if the run's planner read the topic.

        It takes the filter's place if the parameter `inference` is off. Otherwise it tells only
        whether the belief was lacking then.
        """
        inference, planner = self.assistant.inference, self.assistant.planner
        if not planner.parameters.inference:
            situation = inference.read(evidence, belief)
            decision = planner.decide(situation)
        elif belief and belief.failure:
            situation = inference.update(evidence)
            decision = planner.decide(situation.lacking(belief.failure))
        else:
            situation, decision = self.assistant.update(evidence)
        self.tell_gate(evidence, situation.truth)
        if self._publish is not discard:
            inference.report(situation, self._publish)
            inference.explain(situation, self._publish)
            planner.report(decision, self._publish)
        hint = self.submit(planner.request(situation, decision)) if decision.hint else None
        return Result(situation, decision, hint)

    def tell_gate(self, evidence: Evidence, truth: States) -> None:
        """Where only a wizard speaks, this may take the place of `update`."""
        self._gate.step, self._gate.state = evidence.step, truth
        self._gate.parameters = self.assistant.planner.parameters
        self._gate.facing = evidence.facing
        self._gate.talking.expect("", evidence.talking, evidence.stamp)
        if evidence.answer:
            self._gate.offer_ended()

    def submit(self, request: Hint) -> Hint | None:
        """Ask the gate, at the request's stamp, as the planner or a wizard does."""
        self._publish(topics.HINT_REQUESTS, request)
        return self._gate.route(request, request.stamp, self._publish)


def uses_plugin(parameters: Parameters) -> bool:
    """Whether the filter or the policy comes from a user's package."""
    return parameters.filter not in FILTERS or parameters.policy not in POLICIES


def warm_up_assistant(task: Task, parameters: Parameters) -> None:
    """Solve and compile all that a decision needs. Refuses an unknown policy or filter."""
    warm_up(task, parameters, lambda *run: Assistant(*run).update)
