"""What a hint says, how long it stays and what it costs, whoever asks for it."""

from itertools import product

from tomcom_planner.gate.channels import cost_factor
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import (
    EVERYTHING,
    HUMAN,
    NEXT_ACTION,
    OFFER,
    UNEXPLAINED,
    WARNING,
    Hint,
)
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.offers import offer_text
from tomcom_tasks.model.parts import HintDefinition
from tomcom_tasks.model.task import Task


def possible_hints(task: Task) -> set[tuple[str, str]]:
    """Each name that a hint may have, with its action."""
    names = (*(hint.name for hint in task.hints), WARNING, EVERYTHING, UNEXPLAINED)
    hers = [action.name for action in task.actions if action.actor == HUMAN]
    return {(name, "") for name in names} | set(product((NEXT_ACTION, OFFER), hers))


def told(task: Task, name: str, truth: States) -> list[HintDefinition]:
    """The task's hints that a hint consists of. To tell everything is to tell each thing once."""
    if name != EVERYTHING:
        return [hint for hint in task.hints if hint.name == name]
    untold, hints = task.matters(truth).copy(), []
    for hint in sorted(task.hints, key=lambda hint: -hint.reliability):
        if untold[hint.aspects].any():
            untold[hint.aspects] = False
            hints.append(hint)
    return hints


def price(task: Task, name: str, truth: States, parameters: Parameters, channel: str = "") -> float:
    """A hint that the task does not list costs what it tells, and at least `hint_cost`."""
    factors = task.hint_costs(truth[None])[0]
    factor = sum(factors[task.hints.index(hint)] for hint in told(task, name, truth))
    listed = any(hint.name == name for hint in task.hints)
    card = parameters.hint_cost * float(factor if listed else max(factor, 1.0))
    return card * cost_factor(channel, parameters)


def hint_text(task: Task, name: str, action: str, truth: States) -> str:
    """What the participant reads."""
    if name == OFFER:
        return offer_text(task, truth, action)
    if name == NEXT_ACTION:
        return task.say(name, action=task.actions[task.action_number(HUMAN, action)].label)
    texts = [task.hint_text(hint, truth) for hint in told(task, name, truth)]
    return "\n".join(texts) or task.say(UNEXPLAINED if name == UNEXPLAINED else WARNING)


def make_hint(
    task: Task, name: str, action: str, truth: States, parameters: Parameters, channel: str = ""
) -> Hint:
    """A request for the gate, but for its `stamp`, `id`, `source`, `step` and `reason`."""
    seconds = next((hint.seconds for hint in task.hints if hint.name == name), None)
    return Hint(
        id="",
        source="",
        step=0,
        name=name,
        action=action,
        text=hint_text(task, name, action, truth),
        seconds=parameters.offer_seconds if name == OFFER else seconds or parameters.hint_seconds,
        reason="",
        cost=price(task, name, truth, parameters, channel),
        channel=channel,
    )
