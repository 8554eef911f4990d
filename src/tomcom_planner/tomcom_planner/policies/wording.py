"""The reasons for decisions, as the observer reads them."""

from operator import mul

from tomcom_inference import Situation
from tomcom_ros.core.records import SOMETHING_ELSE
from tomcom_tasks.model.arrays import TIE
from tomcom_tasks.model.parts import HintDefinition


def least_known(situation: Situation, hint: HintDefinition) -> tuple[int, float]:
    """The hint's aspect that she is least likely to have right, and that chance."""
    chances = situation.right
    right, j = min([(chances[j], j) for j in hint.aspects.tolist()])
    return j, right


def describe_doubt(situation: Situation, hint: HintDefinition) -> str:
    """What she may have wrong among the things that a hint tells."""
    j, right = least_known(situation, hint)
    aspect, truth = situation.task.aspects[j], situation.truth[j]
    if right > 0.95:
        return f"She very likely knows the {aspect.label}"
    false = [*map(mul, situation.holds(j).tolist(), aspect.false_values(truth).tolist())]
    wrong = sum(false) + situation.unlisted[j]
    if (unknown := situation.unsure[j]) > wrong:
        return f"She does not know the {aspect.label}, with chance {unknown:.0%}"
    value = SOMETHING_ELSE
    if max(false) >= situation.unlisted[j]:
        value = f"'{aspect.values[false.index(max(false))]}'"
    return f"She has the {aspect.label} wrong with chance {wrong:.0%}, most likely as {value}"


def explain_choice(situation: Situation, hint: HintDefinition, gain: float, cost: float) -> str:
    """Why the planner gives its best hint, or holds it back. `gain` is over silence."""
    reason = describe_doubt(situation, hint)
    if abs(gain) <= TIE:
        return f"{reason}, but that hint can wait."
    if (uptake := situation.uptake(hint)) < hint.reliability - 0.2:
        reason += f". She seems to miss hints, and would take this one in with chance {uptake:.0%}"
    if gain > 0:
        return f"{reason}. Telling her now should save {gain + cost:.1f} and costs {cost:g}."
    return f"{reason}. Telling her now would save {max(0.0, gain + cost):.1f} and cost {cost:g}."
