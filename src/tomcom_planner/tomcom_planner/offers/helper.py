"""Offers help, and gives it once she has accepted."""

from dataclasses import replace

from tomcom_inference import Situation
from tomcom_inference.action_states.estimator import Estimate, Estimator
from tomcom_inference.action_states.model import parse_model
from tomcom_inference.belief.whole_turns import WholeTurns
from tomcom_planner.gate.foresight import Foresight
from tomcom_planner.offers.problem import ACTIONS, ASK, HELP, REPLIES
from tomcom_planner.offers.strategies import Always, SharedPlanner, Strategy
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import ACCEPTED, HUMAN, NEXT_ACTION, OFFER, ROBOT, Decision, Option
from tomcom_tasks.model.offers import takeover
from tomcom_tasks.model.task import Task


class Helper:
    """Give it every situation of a run. The assistant keeps `foresight` up to date."""

    estimate: Estimate | None = None  # the latest

    def __init__(self, task: Task, parameters: Parameters, foresight: Foresight) -> None:
        self._task, self._foresight = task, foresight
        self._hints_pass = parameters.speaker == "policy"
        self._estimator = Estimator(task, parameters)
        model, policy = parse_model(parameters.offer_model), parameters.offer_policy
        self._strategy: Strategy = (
            Always() if policy == "always" else SharedPlanner(model, raw=policy == "features")
        )
        self._begun = self._open = False
        self._agreed: int | None = None  # the step with which she has accepted help
        self._takeover = ""
        self._turns, self._last = WholeTurns(), Decision(options=(), reason="")

    def decide(self, situation: Situation, decision: Decision) -> Decision:
        """The policy's decision, with an offer or with help where that is best."""
        if whole := self._turns.update(situation):
            self._last = self._decide(whole, decision)
            return self._last
        last = self._last  # a glance is no step of the action states, so what was decided stands
        return replace(
            decision,
            takeover=last.takeover,
            help_options=last.help_options,
            help_reason=last.help_reason,
        )

    def _decide(self, situation: Situation, decision: Decision) -> Decision:
        self.estimate = estimate = self._estimator.update(situation)
        step = self._update_strategy(estimate)
        self._takeover = ""
        if step is None:
            return replace(decision, help_reason="No step of hers is due.")
        values, reason = self._strategy.action_values()
        options = tuple(
            Option(name=n, value=float(v)) for n, v in zip(ACTIONS, values, strict=True)
        )
        decision = replace(decision, help_options=options, help_reason=reason)
        name = self._task.actions[step].name
        if self._open:
            return replace(decision, help_reason="The offer awaits her answer.")
        if values.argmax() == HELP and self._agreed is not None:
            return self._help(situation, decision, step)
        # A hint removes the cause of her trouble, so it goes before an offer.
        if values.argmax() != ASK or (decision.hint and self._hints_pass):
            return decision
        if refusal := self._foresight.refusal(OFFER, name):
            return replace(decision, help_reason=refusal)
        return replace(decision, hint=OFFER, action=name, reason=reason, helping=True)

    def _update_strategy(self, estimate: Estimate) -> int | None:
        """Tell the strategy what has happened, and give the step that matters now."""
        evidence, strategy = estimate.situation.evidence, self._strategy
        self._open = bool(evidence.offer and not evidence.answer)
        if replied := evidence.answer in REPLIES:
            about = self._task.action_number(HUMAN, evidence.offer)
            strategy.observe_reply(about, evidence.answer)
            self._agreed = about if evidence.answer == ACCEPTED else None
        taken_over = (evidence.actor, evidence.action) == (ROBOT, self._takeover)
        fulfilled = self._agreed is not None and not replied
        fulfilled &= bool(taken_over or evidence.dictated or evidence.actor == HUMAN)
        if fulfilled or estimate.features.progress or not estimate.features.due:
            self._begun, self._agreed = False, None
        if not estimate.features.due:
            return None
        if self._agreed is not None:
            self._begun = True
            return (
                self._agreed if self._agreed in estimate.features.due else strategy.focus(estimate)
            )
        step = strategy.focus(estimate)
        if not self._begun:
            strategy.reset(step)
            self._begun = True
        elif not (replied or self._open):
            strategy.observe(estimate, step)
        return step

    def _help(self, situation: Situation, decision: Decision, step: int) -> Decision:
        """The robot does only the step to which she agreed. Any other it shows."""
        task = self._task
        move = takeover(task, situation.truth, step) if step == self._agreed else None
        if move is None:
            reason = "She has accepted help, and the robot cannot do this step."
            hint, action = NEXT_ACTION, task.actions[step].name
            return replace(
                decision, hint=hint, action=action, reason=reason, help_reason=reason, helping=True
            )
        self._takeover = task.actions[move].name
        reason = f"She has accepted help, and the robot does '{task.actions[step].label}'."
        return replace(decision, takeover=self._takeover, help_reason=reason)
