"""What she can have wrong about a procedure, when that matters, and how she can learn better."""

from typing import NamedTuple

from tomcom_ros.core.records import ROBOT
from tomcom_tasks.families.procedure.structure import (
    DONE,
    FAILED,
    FAULTS,
    FOUND,
    HOLDERS,
    MISSED,
    SOUND,
    STATES,
    Procedure,
    Step,
)
from tomcom_tasks.format.form import Data

NOT_DONE = {"not": DONE}
# The truth comes first.
NEEDS = "needed", "done or needless"
ORDERS = "must wait", "need not wait"


class Told(NamedTuple):
    """A hint: one of the screen's words, about a step."""

    word: str
    step: Step
    about: list[str]  # aspects
    earlier: str = ""


def aspects(procedure: Procedure) -> Data:
    steps = procedure.on_screen
    made: Data = {step.name: _progress(step) for step in steps}
    made |= {tool: {"values": list(HOLDERS), "known": True} for tool in procedure.tools}
    for step in steps:
        made |= _variants(procedure, step) | _omissions(procedure, step)
    return made


def _can_be_overlooked(step: Step) -> bool:
    return bool(step.fails) or ROBOT in step.actors


def _progress(step: Step) -> Data:
    aspect: Data = {"values": list(STATES), "label": step.label}
    if not _can_be_overlooked(step):
        return aspect | {"known": True}
    news = [FAILED, MISSED, *[DONE] * (ROBOT in step.actors)]
    return aspect | {"matters_when": {step.name: news}}


def _open(step: Step) -> Data:
    """The condition that the step is due."""
    return dict.fromkeys(step.after, DONE) | {step.name: NOT_DONE}


def _open_but_for(step: Step, earlier: Step) -> Data:
    """The condition that only this earlier step, which is due, holds it up."""
    return _open(step) | _open(earlier)


def _awaited(procedure: Procedure, step: Step) -> list[Data]:
    """The conditions that the step is due, and alone holds up another one or the end.

    Before that she may well put it off, which is no sign that she will skip it.
    """
    steps = procedure.steps.values()
    last = [each.name for each in steps if not any(each.name in other.after for other in steps)]
    groups = [each.after for each in steps if step.name in each.after] or [tuple(last)]
    return [dict.fromkeys(group, DONE) | _open(step) for group in dict.fromkeys(groups)]


def _variants(procedure: Procedure, step: Step) -> Data:
    """A variant matters from one step before its own, since she may take that one for done."""
    soon = [_open(step), *(_open_but_for(step, procedure.steps[each]) for each in step.after)]
    made: Data = {}
    if step.can_be_faulty:
        faulty = {step.fault: {"not": SOUND}}
        made[step.fault] = {"values": list(FAULTS), "matters_when": faulty}
        made[step.fault]["label"] = f"fault in {_plain(step.name)}"
        soon.append(faulty)
    for aspect, (right, *others), wrong in step.choices:
        made[aspect] = {
            "values": [right, *others],
            "label": _plain(f"{step.name} {aspect.removeprefix(step.name + '.')}"),
            "prior": {right: 1 - wrong} | dict.fromkeys(others, wrong / len(others)),
            "matters_when": soon,
        }
    return made


def _omissions(procedure: Procedure, step: Step) -> Data:
    """That the step is needless, and each precondition that she may miss."""
    made = {}
    if step.skip:
        label = f"need for {_plain(step.name)}"
        when = [*_awaited(procedure, step), {step.name: MISSED}]
        made[step.need] = _rule(NEEDS, step.skip, label, when)
    for earlier, prior in step.early.items():
        label = f"order of {_plain(earlier)} and {_plain(step.name)}"
        when = [_open_but_for(step, procedure.steps[earlier])]
        made[step.ordering(earlier)] = _rule(ORDERS, prior, label, when)
    return made


def _rule(values: tuple[str, str], false: float, label: str, matters: list[Data]) -> Data:
    prior = dict(zip(values, (1 - false, false), strict=True))
    return {"values": list(values), "label": label, "prior": prior, "matters_when": matters}


def _plain(name: str) -> str:
    return name.replace("_", " ")


def senses(procedure: Procedure) -> Data:
    """Declaring the work finished shows what is missing or wrong. An obvious step does at once."""
    made: Data = {}
    for step in procedure.steps.values():
        if step.skip:
            made[step.need] = {"when": {step.name: MISSED}, "shows": step.need}
        if step.can_be_faulty:
            shown = [step.fault, *(choice.aspect for choice in step.choices)]
            made[step.fault] = {"when": {step.fault: FOUND}, "shows": shown}
        for earlier in (procedure.steps[name] for name in step.after):
            if step.obvious and earlier.skip:
                when = {step.name: DONE, earlier.name: NOT_DONE}
                made[step.ordering(earlier.name)] = {"when": when, "shows": earlier.need}
    return made


def hints(procedure: Procedure) -> dict[str, Told]:
    """Each is named after the aspect that it tells, and one about a step's progress STEP.state."""
    made = {}
    for step in procedure.steps.values():
        for choice in step.choices:
            about = [choice.aspect, *[step.fault] * step.can_be_faulty]
            made[choice.aspect] = Told("right_variant", step, about)
        if step.skip:
            made[step.need] = Told("still_needed", step, [step.need])
        for earlier in step.early:
            ordering = step.ordering(earlier)
            made[ordering] = Told("comes_first", step, [ordering], earlier)
        if _can_be_overlooked(step):
            made[step.news] = Told("", step, [step.name])
    return made
