"""The default policy: whether, when and what to hint."""

import numpy as np

from tomcom_inference import Situation
from tomcom_planner.policies import wording
from tomcom_planner.policies.lookahead.tables import option_values
from tomcom_planner.policies.options import options
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import SILENCE, Decision, Option
from tomcom_tasks.model.arrays import TIE


class Lookahead:
    """Sends the hint with the highest expected return. Ties go to silence."""

    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        choice = options(situation)
        hints = choice.hints
        uptake = np.array([1.0, *map(situation.uptake, hints)])
        values = option_values(situation, parameters, choice, uptake)
        if parameters.leaf == "debt":
            # The search cannot predict errors from an unlisted belief, so credit its debt here.
            unlisted = np.minimum(choice.about @ situation.unlisted, 1.0)
            values += parameters.debt * uptake * unlisted
        silent, *spoken = values.tolist()
        others = [Option(name=h.name, value=v) for h, v in zip(hints, spoken, strict=True)]
        listed = (Option(name=SILENCE, value=silent), *others)
        if not hints:
            return Decision(options=listed, reason="No hint applies here.")
        highest = max(spoken)
        best = next(m for m, value in enumerate(spoken) if value >= highest - TIE)
        hint, gain = hints[best], spoken[best] - silent
        factor = situation.task.hint_costs(situation.truth[None])[0, choice.numbers[best]]
        reason = wording.explain_choice(situation, hint, gain, parameters.hint_cost * factor)
        return Decision(hint=hint.name if gain > TIE else "", options=listed, reason=reason)
