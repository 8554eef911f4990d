"""A task as she plans it while she does not know some aspects: each gets `UNKNOWN` as a last value.

An action that reads an unknown aspect turns out as each value would have it, with the chance that
she gives the value. If only its reward differs, she expects the mean and still does not know
afterwards. Otherwise she has found the value out. She also finds it out, at no cost, wherever a
region that can be covered shows it, or a sense, an event or the goal depends on it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tomcom_ros.core.records import ROBOT
from tomcom_ros.files.document import MistakeError
from tomcom_tasks.format.cases import Tests, Vocabulary
from tomcom_tasks.format.form import MAX_CASES
from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.model.parts import UNKNOWN, Action
from tomcom_tasks.model.rules import Case, Effects, Outcome, Rules, pack
from tomcom_tasks.model.task import Solver, Task

PLACE = ("aspects",)


class UnsureTasks(NamedTuple):
    plans: Task  # for values: a press that she hopes for may turn out not to be offered
    follows: Task  # for what she believes after a press, which was offered


@dataclass(frozen=True)
class _NotOffered(Outcome):
    """She finds that the action is not offered, which wastes a turn."""


def with_unknowns(task: Task, guesses: Mapping[int, Floats], solve: Solver) -> UnsureTasks:
    """`guesses` has her belief about each aspect while she does not know it.

    Raises `MistakeError` if a rule would need too many cases.
    """
    return _Widener(task, guesses).tasks(solve)


class _Widener:
    def __init__(self, task: Task, guesses: Mapping[int, Floats]) -> None:
        self.task, self.guesses = task, dict(sorted(guesses.items()))
        self.unknown = np.diff(task.offsets).tolist()  # [aspect]: the number of that value
        self.values = [(*a.values, *[UNKNOWN] * (j in guesses)) for j, a in enumerate(task.aspects)]
        self.names = Vocabulary({str(j): values for j, values in enumerate(self.values)})

    def tasks(self, solve: Solver) -> UnsureTasks:
        task, sizes = self.task, self.names.sizes
        actions = self._cases(task.action_rules)
        for j in self.guesses:
            actions = [self._averaged(cases, j) for cases in actions]
        finding = {j: cases for j in self.guesses if (cases := self._finding_out(j))}
        planned = pack([*actions, *finding.values()], sizes)
        fixed = task.fixed & ~np.isin(np.arange(len(sizes)), planned.effect_target)
        rules: dict[str, Any] = {
            name: pack(self._cases(getattr(task, name)), sizes)
            for name in ("sense_rules", "event_rules", "region_rules", "goal_rule")
        }
        # A solver that keeps to the states that runs can reach must know that she may forget.
        forgetting = [[Case({}, (Outcome(self._set(j, self.unknown[j])),))] for j in self.guesses]
        plans = Task.of(
            task,
            aspects=tuple(
                replace(aspect, values=values, fixed=bool(each))
                for aspect, values, each in zip(task.aspects, self.values, fixed, strict=True)
            ),
            actions=(*task.actions, *(Action(f"find out {j}", ROBOT, "", "") for j in finding)),
            outcome_names={},
            action_rules=planned,
            clock_rules=pack([*self._cases(task.clock_rules), *forgetting], sizes),
            relevance_rules=pack([[Case({})]] * len(sizes), sizes),
            cost_rules=pack([[Case({}, result=1.0)]] * len(task.hints), sizes),
            solve=solve,
            **rules,
        )
        followed = pack([[_if_offered(case) for case in cases] for cases in actions], sizes)
        follows = Task.of(plans, actions=task.actions, action_rules=followed)
        for each in (plans, follows):
            vars(each).update(planned_events=task.planned_events)
        return UnsureTasks(plans, follows)

    def _set(self, j: int, value: int) -> Effects:
        return {j: (j, [value] * self.names.sizes[j])}

    def _cases(self, rules: Rules) -> list[list[Case]]:
        """The inverse of `pack`. No test allows an unknown value."""

        def outcome(o: int) -> Outcome:
            effects: Effects = {}
            for e in range(*rules.first_effect[o : o + 2]):
                target, source = int(rules.effect_target[e]), int(rules.effect_source[e])
                table = rules.effect_table[e, : self.unknown[source]].tolist()
                if len(set(table)) == 1:
                    effects |= self._set(target, table[0])
                else:
                    guess = [table[self.guesses[source].argmax()]] if source in self.guesses else []
                    effects[target] = source, table + guess
            return Outcome(effects, float(rules.reward[o]), float(rules.chance[o]))

        def case(c: int) -> Case:
            tests = {
                int(rules.test_aspect[t]): frozenset(np.flatnonzero(rules.test_allows[t]).tolist())
                for t in range(*rules.first_test[c : c + 2])
            }
            outcomes = tuple(map(outcome, range(*rules.first_outcome[c : c + 2])))
            return Case(tests, outcomes, float(rules.result[c]))

        return [list(map(case, range(*own))) for own in pairwise(rules.first_case.tolist())]

    def _averaged(self, cases: list[Case], j: int) -> list[Case]:
        """An action's cases, with those for an unknown aspect j."""
        listed = frozenset(range(self.unknown[j]))
        result, reading = [], []
        for case in cases:
            if j not in case.tests and not any(_copied(each, j) for each in case.outcomes):
                result.append(case)
            elif allowed := case.tests.get(j, listed) & listed:
                reading.append(replace(case, tests=case.tests | {j: allowed}))
        # Each cell is a set of states in which every value has one case.
        cells: list[tuple[Tests, dict[int, Case]]] = [({}, {})] if reading else []
        not_offered = Case({}, (_NotOffered(reward=-self.task.turn_cost),))
        for value in np.flatnonzero(self.guesses[j]).tolist():
            given = [replace(c, tests=_but(c.tests, j)) for c in reading if value in c.tests[j]]
            given = self.names.disjoint([*given, not_offered], PLACE)
            cells = [
                (both, own | {value: case})
                for tests, own in cells
                for case in given
                if all((both := _both(tests, case.tests)).values())
            ]
            if len(cells) > MAX_CASES:
                raise MistakeError(PLACE, f"An action would need over {MAX_CASES:,} cases.")
        for tests, own in cells:
            outcomes = self._outcomes(j, own)
            if not all(isinstance(each, _NotOffered) for each in outcomes):
                result.append(_case(tests | {j: frozenset({self.unknown[j]})}, outcomes))
        return result + reading

    def _outcomes(self, j: int, cases: dict[int, Case]) -> list[Outcome]:
        """What she expects, from the case for each value of aspect j."""
        guess = self.guesses[j]
        ways = {v: [self._given(o, j, v) for o in case.outcomes] for v, case in cases.items()}
        first, *others = ([replace(each, reward=0.0) for each in own] for own in ways.values())
        if all(other == first for other in others):
            return [
                replace(each, reward=sum(guess[v] * own[i].reward for v, own in ways.items()))
                for i, each in enumerate(first)
            ]
        return [
            replace(each, effects=self._set(j, v) | each.effects, chance=guess[v] * each.chance)
            for v, own in ways.items()
            for each in own
        ]

    def _given(self, outcome: Outcome, j: int, value: int) -> Outcome:
        """With constants for all that it copies from aspect j."""
        effects = dict(outcome.effects)
        for target in _copied(outcome, j):
            effects |= self._set(target, effects[target][1][value])
        return replace(outcome, effects=effects)

    def _finding_out(self, j: int) -> list[Case]:
        guess = self.guesses[j]
        values = np.flatnonzero(guess).tolist()
        outcomes = tuple(Outcome(self._set(j, value), chance=guess[value]) for value in values)
        cases = []
        for tests in self._showing(j):
            loose = {k: v | {self.unknown[k]} if k in self.guesses else v for k, v in tests.items()}
            cases.append(Case(loose | {j: frozenset({self.unknown[j]})}, outcomes))
        return self.names.disjoint(cases, PLACE)

    def _showing(self, j: int) -> Iterator[Tests]:
        """She does not count on a look at what is always in view, as she could have taken it."""
        task = self.task
        for region, cases in zip(task.regions, self._cases(task.region_rules), strict=True):
            yield from (case.tests for case in cases if case.tests and j in region.aspects)
        events = self._cases(task.event_rules)
        for cases in (
            *self._cases(task.sense_rules),
            *self._cases(task.goal_rule),
            *(events[i] for i in task.planned_events),
        ):
            yield from (case.tests for case in cases if j in case.tests)


def _copied(outcome: Outcome, j: int) -> list[int]:
    """The aspects whose new value depends on that of aspect j."""
    effects = outcome.effects.items()
    return [target for target, (source, table) in effects if source == j and len(set(table)) > 1]


def _but(tests: Tests, j: int) -> Tests:
    return {k: allowed for k, allowed in tests.items() if k != j}


def _both(one: Tests, other: Tests) -> Tests:
    return one | {j: allowed & one.get(j, allowed) for j, allowed in other.items()}


def _case(tests: Tests, outcomes: list[Outcome]) -> Case:
    return Case(tests, tuple(outcomes), sum(each.chance * each.reward for each in outcomes))


def _if_offered(case: Case) -> Case:
    outcomes = [each for each in case.outcomes if not isinstance(each, _NotOffered)]
    if len(outcomes) == len(case.outcomes):
        return case
    total = sum(each.chance for each in outcomes)
    return _case(case.tests, [replace(each, chance=each.chance / total) for each in outcomes])
