"""A procedure in the explicit form. Its rules say what changes, and `values` what that costs."""

from tomcom_ros.core.records import BUTTONS_PER_BOARD, HUMAN
from tomcom_ros.files.document import validate
from tomcom_tasks.families.procedure import beliefs, screen
from tomcom_tasks.families.procedure.effort import check_effort
from tomcom_tasks.families.procedure.form import ProcedureForm
from tomcom_tasks.families.procedure.structure import (
    DONE,
    FAILED,
    FOUND,
    HIDDEN,
    MISSED,
    RACK,
    SOUND,
    TO_DO,
    Kind,
    Move,
    Procedure,
    Step,
)
from tomcom_tasks.families.procedure.values import ProcedureValues
from tomcom_tasks.format.cases import Vocabulary
from tomcom_tasks.format.form import Data
from tomcom_tasks.model.task import Solver

NOTHING_HAPPENS: Data = {}
PARAMETERS = {
    "planner_depth": "1",  # all her buttons are lit, so a second action would cost dozens of times
    "unlisted": "0",  # a step is needed or not, and every variant is a button
    "insight": "0.02",  # a fault or a skipped step halts the work, so that she looks for it
    "await_reading": "True",  # the hints are whole sentences
}


def expand(data: Data) -> tuple[Data, Solver]:
    procedure = Procedure(validate(ProcedureForm, data))
    check_effort(procedure)
    steps = procedure.steps.values()
    aspects = beliefs.aspects(procedure)
    _check_visibility(procedure.form, aspects)
    visible = {"when": data["visible_when"]} if "visible_when" in data else {}
    hers = sum(HUMAN in move.actors for move in procedure.moves.values())
    form = {
        "aspects": aspects | data.get("aspects", {}),
        "clock": data.get("clock", {}),
        "actions": {
            name: [{"who": actor, **_action(procedure, move, actor)} for actor in move.actors]
            for name, move in procedure.moves.items()
        },
        "goal": {s.name: DONE for s in steps} | {s.fault: SOUND for s in steps if s.can_be_faulty},
        "senses": beliefs.senses(procedure),
        "hints": {name: {"about": told.about} for name, told in beliefs.hints(procedure).items()},
        "regions": {name: region | visible for name, region in screen.regions(procedure).items()},
        "parameters": PARAMETERS | {"touch": str(hers > 2 * BUTTONS_PER_BOARD)},
        "view": {"procedure": data},
    }
    return form, lambda task: ProcedureValues(procedure, task)


def _check_visibility(form: ProcedureForm, aspects: Data) -> None:
    """The compiler would look for a mistake in the regions, which the file does not have."""
    values = {name: aspect["values"] for name, aspect in aspects.items()}
    names = Vocabulary(values | {name: aspect.values for name, aspect in form.aspects.items()})
    for i, condition in enumerate(form.visible_when):
        names.tests(condition, ("visible_when", i))


def _action(procedure: Procedure, move: Move, actor: str) -> Data:
    """No action has a condition of its own: each is always offered."""
    name, steps = move.subject, procedure.steps
    if move.kind == Kind.DECLARE:
        missed = {step: {"map": {TO_DO: MISSED}} for step in steps}
        found = {s.fault: {"map": {HIDDEN: FOUND}} for s in steps.values() if s.can_be_faulty}
        return {"set": missed | found}
    if move.kind == Kind.DO:
        cases = _tries(steps[name], move, actor)
    elif move.kind == Kind.UNDO:
        undone = [steps[each] for each in procedure.undone_with(name)]
        effects: Data = {step.name: {"map": {DONE: TO_DO}} for step in undone}
        effects |= {step.fault: SOUND for step in undone if step.can_be_faulty}
        cases = [{"when": {name: DONE}, "set": effects}]
    else:
        before, after = (RACK, actor) if move.kind == Kind.TAKE else (actor, RACK)
        cases = [{"when": {name: before}, "set": {name: after}}]
    return {"cases": [*cases, NOTHING_HAPPENS]}


def _tries(step: Step, move: Move, actor: str) -> list[Data]:
    """A step takes effect even if it is early, so that the steps after it are not early too."""

    def attempt(when: Data, fault: str) -> Data:
        done = {"set": {step.name: DONE} | ({step.fault: fault} if step.can_be_faulty else {})}
        failed = {"name": FAILED, "chance": step.fails, "set": {step.name: FAILED}}
        chance = {"outcomes": [{"name": DONE, "chance": 1 - step.fails, **done}, failed]}
        return {"when": when} | (chance if step.fails else done)

    possible = {step.name: {"not": DONE}} | dict.fromkeys(step.tools, actor)
    right = {choice.aspect: v for choice, v in zip(step.choices, move.variants, strict=True)}
    return [attempt(possible | right, SOUND), *[attempt(possible, HIDDEN)] * step.can_be_faulty]
