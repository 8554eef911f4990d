"""Near variants of a procedure: the false beliefs that its file leaves out, by a prior of 0."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tomcom_ros.core.records import HUMAN
from tomcom_tasks.families.procedure.structure import (
    DONE,
    FAULTS,
    HIDDEN,
    SOUND,
    STATES,
    Procedure,
    Step,
)
from tomcom_tasks.families.procedure.values import ProcedureValues
from tomcom_tasks.format.cases import numbered
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.variants import LISTED_PRIOR, Description, NearVariants, as_yaml

EARLY, SKIP, WRONG = "early", "skip", "wrong"  # as the file's priors


class Omitted(NamedTuple):
    kind: str
    step: Step
    aspect: str  # as it would be named if it were listed
    value: int = 1
    detail: str = ""  # the earlier step, or the choice


class ProcedureVariants(NearVariants):
    """They are valued exactly, in states that have further columns for them."""

    def __init__(self, task: Task, procedure: Procedure) -> None:
        self._task, self._procedure = task, procedure
        self._numbers = numbers = numbered(aspect.name for aspect in task.aspects)
        full = _with_every_belief(procedure)
        self._omitted = omitted = list(_omitted(procedure, full))
        self.rules = [each.aspect for each in omitted]
        # The tables read only the names of aspects.
        more = [replace(task.aspects[0], name=name) for name in self.rules if name not in numbers]
        wide = replace(task, aspects=(*task.aspects, *more))
        self._values, self._width = ProcedureValues(full, wide), len(wide.aspects)
        self._columns = numbered(aspect.name for aspect in wide.aspects)
        self._steps = np.array([numbers[each.step.name] for each in omitted], np.int64)

    def bearing(self, state: States) -> Bools:
        faulty = [self._fault(each, state) is not None for each in self._omitted]
        return np.asarray((state[self._steps] != STATES.index(DONE)) | np.array(faulty, np.bool_))

    def _fault(self, omitted: Omitted, state: States) -> int | None:
        """The aspect of a hidden fault that this belief would have made."""
        j = self._numbers.get(omitted.step.fault) if omitted.kind == WRONG else None
        return j if j is not None and FAULTS[state[j]] == HIDDEN else None

    def q_values(self, state: States, numbers: Ints) -> Floats:
        states = np.zeros((len(numbers), self._width), np.int16)
        states[:, : len(state)] = state
        for believed, number in zip(states, numbers.tolist(), strict=True):
            omitted = self._omitted[number]
            believed[self._columns[omitted.aspect]] = omitted.value
            if (fault := self._fault(omitted, state)) is not None:
                believed[fault] = FAULTS.index(SOUND)
        return self._values.appraise(states, self._task.actions_of(HUMAN)).q

    def describe(self, number: int) -> Description:
        kind, step, aspect, value, detail = self._omitted[number]
        written = self._procedure.form.steps[step.name].priors
        priors = written.model_dump(exclude_defaults=True)
        label = self._label(step.name)
        if kind == SKIP:
            priors[SKIP] = LISTED_PRIOR
            name, words = f"{step.name} is needless", f"'{label}' is done already, or needless"
        elif kind == EARLY:
            listed = {earlier: step.early.get(earlier, 0) for earlier in step.after}
            priors[EARLY] = listed | {detail: LISTED_PRIOR}
            name = f"{step.name} need not wait for {detail}"
            words = f"'{label}' need not wait for '{self._label(detail)}'"
        else:
            listed = {_choice(step, each.aspect): each.wrong for each in step.choices}
            priors[WRONG] = listed | {detail: LISTED_PRIOR}
            choice = self._task.aspects[self._numbers[aspect]]
            name, labels = choice.values[value], choice.value_labels
            words = f"'{label}' takes '{labels[value]}', and not '{labels[0]}'"
        texts = {
            key: {k: f"{p:g}" for k, p in it.items()} if isinstance(it, dict) else f"{it:g}"
            for key, it in priors.items()
        }
        return Description(
            name,
            f"She believes that {words}.",
            as_yaml(
                "Give this step these priors, in place of any that it has.",
                {"steps": {step.name: {"priors": texts}}},
            ),
        )

    def _label(self, step: str) -> str:
        return self._task.aspects[self._numbers[step]].label


def _with_every_belief(procedure: Procedure) -> Procedure:
    form = procedure.form
    priors = form.priors.model_copy(update=dict.fromkeys((EARLY, SKIP, WRONG), LISTED_PRIOR))
    steps = {n: s.model_copy(update={"priors": type(s.priors)()}) for n, s in form.steps.items()}
    return Procedure(form.model_copy(update={"priors": priors, "steps": steps}))


def _omitted(procedure: Procedure, full: Procedure) -> Iterator[Omitted]:
    for name, step in procedure.steps.items():
        if not step.skip:
            yield Omitted(SKIP, step, step.need)
        for earlier in full.steps[name].early:
            if earlier not in step.early:
                yield Omitted(EARLY, step, step.ordering(earlier), detail=earlier)
        for aspect, variants, prior in step.choices:
            for value in range(1, 0 if prior else len(variants)):
                yield Omitted(WRONG, step, aspect, value, _choice(step, aspect))


def _choice(step: Step, aspect: str) -> str:
    return aspect.removeprefix(f"{step.name}.")
