"""What the gate will do, worked out from the evidence alone, so that a replay foresees the same."""

from dataclasses import replace

from tomcom_inference import Situation
from tomcom_planner.gate.hints import make_hint, possible_hints
from tomcom_planner.gate.limits import Limits
from tomcom_planner.policies.interface import SILENT_OPTION
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import NEXT_ACTION, OFFER, SILENCE, VOICE, Decision, Hint
from tomcom_tasks.model.arrays import TIE
from tomcom_tasks.model.task import Task


class Foresight:
    """Give it every situation of a run."""

    def __init__(self, task: Task, parameters: Parameters) -> None:
        self._task, self._parameters = task, parameters
        self._limits = Limits(task, parameters)
        self._possible = possible_hints(task)
        self._truth, self._step, self._stamp = task.start, 0, 0  # of the last evidence
        self._offer_open = False

    def update(self, situation: Situation) -> None:
        """A hint answers an evidence, and is reported as shown in the next."""
        evidence = situation.evidence
        shown = [(name, "") for name in evidence.hints]
        if evidence.dictated:
            shown.append((NEXT_ACTION, evidence.dictated))
        if evidence.offer and not self._offer_open:
            shown.append((OFFER, evidence.offer))
        for name, action in shown:
            channel = VOICE if name in evidence.said else ""
            self._limits.count(self._hint(name, action, channel), self._stamp)
        self._limits.talking = evidence.talking
        if evidence.answer:
            self._limits.offer_ended()
        self._offer_open = bool(evidence.offer and not evidence.answer)
        self._truth, self._step, self._stamp = situation.truth, evidence.step, evidence.stamp

    def _hint(self, name: str, action: str, channel: str = "") -> Hint:
        hint = make_hint(self._task, name, action, self._truth, self._parameters, channel)
        return replace(hint, step=self._step)

    def refusal(self, name: str, action: str = "") -> str:
        """Why the gate would drop this hint now, or ""."""
        return self._limits.refusal(self._hint(name, action), self._stamp)

    def allowed(self, decision: Decision) -> Decision:
        """In place of a hint that the gate would drop, the policy's best other option."""
        if not decision.hint or not (why := self.refusal(decision.hint, decision.action)):
            return decision
        quiet = next((each for each in decision.options if each.name == SILENCE), SILENT_OPTION)
        others = [
            each
            for each in decision.options
            if (each.name, "") in self._possible and not self.refusal(each.name)
        ]
        best = max([quiet, *others], key=lambda option: option.value)
        silent = Decision(options=(quiet, *others), reason=why)
        if best.value <= quiet.value + TIE:
            return silent
        return replace(silent, hint=best.name, reason=f"{why} '{best.name}' is the next best.")
