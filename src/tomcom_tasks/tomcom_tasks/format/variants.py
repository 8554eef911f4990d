"""Near variants of an explicit task file: another value of a rule, or another test in a case."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from tomcom_ros.core.records import ROBOT
from tomcom_ros.files.document import Document, MistakeError, validate
from tomcom_tasks.format import pictures
from tomcom_tasks.format.actions import action_cases
from tomcom_tasks.format.cases import Vocabulary
from tomcom_tasks.format.form import ActionForm, Among, Data, TaskForm
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States
from tomcom_tasks.model.faults import decided_by
from tomcom_tasks.model.parts import UNKNOWN
from tomcom_tasks.model.rules import Case, pack, returns, successors
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.variants import LISTED_PRIOR, Description, NearVariants, as_yaml

MOST_VARIANTS = 500  # of values, and as many of tests
MOST_CASES = 20_000  # in all variants of tests together
MOST_SETTINGS = 16  # of the hidden aspects that a rule decides
ANYTHING = "anything"


class OtherValue(NamedTuple):
    aspect: int
    value: int


class OtherTest(NamedTuple):
    """A case of an action asks for this value of the aspect, or with None, for nothing."""

    action: int
    case: int
    aspect: str
    value: str | None


class ExplicitVariants(NearVariants):
    """Another value is valued exactly. Another test changes only what its action is worth now.

    An action's own `when` has no variants: she sees which buttons are lit.
    """

    def __init__(self, task: Task) -> None:
        data = Document(pictures.split(task.text)[0], task.name).data
        self._task, self._data, self._form = task, data, validate(TaskForm, data)
        self._names = Vocabulary({aspect.name: aspect.values for aspect in task.aspects})
        self._values = list(islice(self._other_values(), MOST_VARIANTS))
        self._tests: list[OtherTest] = []
        rules: list[list[Case]] = []
        for test in islice(self._other_tests(), MOST_VARIANTS):
            if sum(map(len, rules)) > MOST_CASES:
                break
            with suppress(MistakeError):  # such a case could not be written in the file either
                rules.append(self._cases(test))
                self._tests.append(test)
        self._rules = pack(rules, self._names.sizes)
        self._aspects = np.array([each.aspect for each in self._values], np.int64)
        self._actions = np.array([each.action for each in self._tests], np.int64)
        self.rules = [task.aspects[j].name for j in self._aspects.tolist()]
        self.rules += [f"the action {task.actions[a].name}" for a in self._actions.tolist()]

    def _other_values(self) -> Iterator[OtherValue]:
        for j, aspect in enumerate(self._task.aspects):
            for i, name in enumerate(aspect.values if aspect.fixed and not aspect.known else ()):
                if not aspect.prior[i] and i != self._task.start[j] and name != UNKNOWN:
                    yield OtherValue(j, i)

    def _other_tests(self) -> Iterator[OtherTest]:
        """Missing tests come first, in case there are too many. A rule has its other values."""
        rules = {each.name for each in self._task.aspects if each.fixed and not each.known}
        tests = [
            (a, i, name, among)
            for a, action in enumerate(self._task.actions)
            if action.actor != ROBOT and a != self._task.wait
            for i, case in enumerate(self._action(a)[0].cases)
            for name, among in case.when.items()
            if name not in rules
        ]
        yield from (OtherTest(a, i, name, None) for a, i, name, _ in tests)
        for a, i, name, among in tests:
            for value in self._form.aspects[name].values if among.allowed else ():
                if value not in (*(among.allowed or ()), UNKNOWN):
                    yield OtherTest(a, i, name, value)

    def _action(self, action: int) -> tuple[ActionForm, Data]:
        """Her definition of it: checked, and as the file has it."""
        name = self._task.actions[action].name
        forms, written = self._form.actions[name], self._data["actions"][name]
        i = next(i for i, form in enumerate(forms) if form.who != ROBOT)
        return forms[i], _lowered(written[i] if isinstance(written, list) else written)

    def _cases(self, test: OtherTest) -> list[Case]:
        action = self._action(test.action)[0]
        cases = list(action.cases)
        when = {name: t for name, t in cases[test.case].when.items() if name != test.aspect}
        if test.value is not None:
            when[test.aspect] = Among.model_validate({"is": test.value})
        cases[test.case] = cases[test.case].model_copy(update={"when": when})
        varied = action.model_copy(update={"cases": cases if when else cases[: test.case + 1]})
        return action_cases(self._form, self._names, varied, ())

    def bearing(self, state: States) -> Bools:
        matters, offered = self._task.matters(state), self._task.offered(state[None])[0]
        return np.concatenate([matters[self._aspects], offered[self._actions]])

    def q_values(self, state: States, numbers: Ints) -> Floats:
        task, count = self._task, len(self._values)
        q = np.tile(task.q_values(state[None]), (len(numbers), 1))
        for row in np.flatnonzero(numbers < count).tolist():
            q[row] = self._with_value(state, self._values[numbers[row]])
        if len(rows := np.flatnonzero(numbers >= count)):
            tests, states = numbers[rows] - count, state[None].copy()
            cases, reached = successors(self._rules, states, 0, len(self._tests))
            values = task.value(reached)
            (own,) = returns(self._rules, cases, values, task.done(states), task.turn_cost, False)
            # What the variant lets her gain, she would gain after any other best action too.
            q[rows, self._actions[tests]] = np.minimum(own[tests], values[0])
        return q

    def _with_value(self, state: States, other: OtherValue) -> Floats:
        """Her presses may have set hidden aspects by the rule, so she may hold any of theirs."""
        task = self._task
        hidden = np.flatnonzero(decided_by(task)[:, other.aspect] & ~task.known)
        ranges = [range(self._names.sizes[j]) for j in hidden.tolist()]
        settings = [state[hidden], *islice(product(*ranges), MOST_SETTINGS)]
        states = np.tile(state, (len(settings), 1))
        states[:, hidden], states[:, other.aspect] = np.array(settings), other.value
        return np.asarray((task.q_values(states) - task.value(states)[:, None]).max(axis=0))

    def describe(self, number: int) -> Description:
        if number < len(self._values):
            return self._describe_value(self._values[number])
        return self._describe_test(self._tests[number - len(self._values)])

    def _describe_value(self, other: OtherValue) -> Description:
        aspect, truth = self._task.aspects[other.aspect], self._task.start[other.aspect]
        prior = aspect.prior * (1 - LISTED_PRIOR)
        prior[other.value] = LISTED_PRIOR
        chances = {name: f"{p:.4g}" for name, p in zip(aspect.values, prior, strict=True) if p}
        believed, true = aspect.value_labels[other.value], aspect.value_labels[truth]
        return Description(
            aspect.values[other.value],
            f"She believes that '{aspect.label}' is {believed}, and not {true}.",
            as_yaml(
                "Give this aspect this prior, in place of any that it has.",
                {"aspects": {aspect.name: {"prior": chances}}},
            ),
        )

    def _describe_test(self, test: OtherTest) -> Description:
        action, (form, written) = self._task.actions[test.action], self._action(test.action)
        case, label = form.cases[test.case], self._label(test.aspect)
        true, false = _allowed(case.when[test.aspect]), test.value or ANYTHING
        needs = f"does not need '{label}: {true}'"
        if test.value is not None:
            needs = f"needs '{label}: {false}' in place of '{true}'"
        sets = [f"'{self._label(name)}: {it.to}'" for name, it in case.set.items() if it.to]
        purpose = f"to give {' and '.join(sets)}" if sets else f"in its case {test.case + 1}"
        rule = f"{action.name}_needs_{test.aspect}"
        while rule in self._form.aspects or rule in self._form.hints:
            rule += "_too"
        original = _lowered(written["cases"][test.case])
        when = original["when"] | {test.aspect: test.value, rule: false}
        hers = original | {"when": {name: t for name, t in when.items() if t is not None}}
        aspect = {
            "values": [true, false],
            "label": f"{label} for {action.label}",
            "prior": {true: str(1 - LISTED_PRIOR), false: str(LISTED_PRIOR)},
        }
        cases = [hers, original | {"when": original["when"] | {rule: true}}]
        return Description(
            f"{action.name}, case {test.case + 1}: {test.aspect} is {false}",
            f"She believes that '{action.label}' {needs} {purpose}.",
            as_yaml(
                f"Add the aspect and the hint. Write the cases in place of case {test.case + 1}.",
                {
                    "aspects": {rule: aspect},
                    "actions": {action.name: {"cases": cases}},
                    "hints": {rule: {"about": rule}},
                },
            ),
        )

    def _label(self, aspect: str) -> str:
        return self._task.aspects[self._names.aspect(aspect, ())].label


def _allowed(test: Among) -> str:
    if test.allowed is None:
        return f"not {' or '.join(test.barred)}"
    return " or ".join(value for value in test.allowed if value not in test.barred)


def _lowered(section: Data) -> Data:
    return {key.lower(): value for key, value in section.items()}
