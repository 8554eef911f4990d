"""The policies against which the planner is measured."""

from tomcom_inference import Situation
from tomcom_inference.filters.interface import NOTHING
from tomcom_planner.policies import wording
from tomcom_planner.policies.interface import SILENT_OPTION, silence
from tomcom_planner.policies.options import options as options_of
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import EVERYTHING, HUMAN, NEXT_ACTION, WARNING, Decision, Option

NO_ERROR = "There is no error to follow up."


class Silent:
    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        return silence("This policy never hints.")


class Threshold:
    """Tells her what she is least likely to have right, if that chance is under the threshold.

    A hint's value is how far the chance lies under it.
    """

    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        choice, limit = options_of(situation), parameters.threshold
        hints = choice.hints
        values = [limit - right for right in choice.least(situation.right)]
        others = [Option(name=h.name, value=v) for h, v in zip(hints, values, strict=True)]
        options = (SILENT_OPTION, *others)
        if max(values, default=0) <= 0:
            reason = f"She has each thing right with a chance of at least {limit:.0%}."
            return Decision(options=options, reason=reason)
        hint = hints[values.index(max(values))]
        doubt = wording.describe_doubt(situation, hint)
        reason = f"{doubt}. The threshold allows {1 - limit:.0%}."
        return Decision(hint=hint.name, options=options, reason=reason)


class Deviation:
    """After an error it dictates her next good actions, only warns, or tells everything.

    It ignores her belief. The hint's value is the error's loss while a hint is due, and else 0.
    """

    def __init__(self) -> None:
        self._remaining = 0  # how many hints the last error still calls for
        self._loss = 0.0
        self._error = ""
        self._dictated = ""  # what was dictated since her last press

    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        task, seen = situation.task, situation.seen
        self._dictated = situation.evidence.dictated or self._dictated
        if {WARNING, EVERYTHING}.intersection(situation.evidence.hints):
            self._remaining = 0
        if seen.press != NOTHING:
            self._remaining -= bool(self._remaining)
            self._dictated = ""
            if loss := situation.press_loss:
                self._remaining, self._loss = parameters.dictations, loss
                self._error = task.actions[seen.press].label
        if parameters.deviation == "dictate":
            return self._dictate(situation)
        name = WARNING if parameters.deviation == "warn" else EVERYTHING
        self._remaining = min(self._remaining, 1)
        return self._speak(name) if self._remaining else _stay_silent(name, NO_ERROR)

    def _dictate(self, situation: Situation) -> Decision:
        task, seen = situation.task, situation.seen
        best = [
            task.actions[a].name for a in task.best_actions(seen.after, HUMAN) if a != task.wait
        ]
        if not self._remaining:
            return _stay_silent(NEXT_ACTION, NO_ERROR)
        if not best:
            return _stay_silent(NEXT_ACTION, "It is the robot's turn.")
        if self._dictated in best:
            return _stay_silent(NEXT_ACTION, "She has been told what to do.")
        return self._speak(NEXT_ACTION, best[0])

    def _speak(self, name: str, action: str = "") -> Decision:
        return Decision(
            hint=name,
            action=action,
            options=(SILENT_OPTION, Option(name=name, value=self._loss)),
            reason=f"'{self._error}' was an error that lost {self._loss:g}.",
        )


def _stay_silent(name: str, reason: str) -> Decision:
    return Decision(options=(SILENT_OPTION, Option(name=name, value=0.0)), reason=reason)
