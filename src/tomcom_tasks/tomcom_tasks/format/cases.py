"""Turn conditions and effects, written with names, into numbered cases that never overlap."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from tomcom_ros.core.errors import suggest
from tomcom_ros.files.document import MistakeError, Place
from tomcom_tasks.format.form import MAX_CASES, Condition, Effect
from tomcom_tasks.model.rules import Case, Effects

Tests = dict[int, frozenset[int]]


def number(name: str, known: Mapping[str, int], what: str, place: Place) -> int:
    """Look up a name, or say what to write instead."""
    if name not in known:
        raise MistakeError(place, f"'{name}' is not {what}. {suggest(name, known)}")
    return known[name]


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: i for i, name in enumerate(names)}


def check_order(conditions: Sequence[Condition], place: Place) -> None:
    """For cases of which the first that fits applies."""
    for i, condition in enumerate(conditions[:-1]):
        if not condition:
            cure = "Move it to the end, or give it a 'when'."
            raise MistakeError((*place, i), f"This always fits, so no later case applies. {cure}")


def check_sum(total: float, place: Place) -> None:
    """For chances that may have been rounded to two digits."""
    if abs(total - 1) > 0.011:
        raise MistakeError(place, f"The chances sum to {total:g}. Make them sum to 1.")


class Vocabulary:
    """The numbers of a task's aspects and of their values."""

    def __init__(self, values: Mapping[str, Sequence[str]]) -> None:
        self._names = list(values)
        self._aspects = numbered(values)
        self._values = [numbered(names) for names in values.values()]
        self._all = [frozenset(range(len(names))) for names in values.values()]
        self.sizes = [len(names) for names in values.values()]

    def aspect(self, name: str, place: Place) -> int:
        return number(name, self._aspects, "an aspect", place)

    def value(self, aspect: int, name: str, place: Place) -> int:
        what = f"a value of {self._names[aspect]}"
        if name not in self._values[aspect] and re.match(r"[<>=!+-]|not ", name):
            raise MistakeError(
                place,
                f"'{name}' is not {what}, and a task file has no formulas. "
                "Test with [0, 1] or {not: 2}, and count with {map: {0: 1, 1: 2}}.",
            )
        return number(name, self._values[aspect], what, place)

    def tests(self, condition: Condition, place: Place, base: Tests | None = None) -> Tests:
        """The tests of a condition, added to those of `base`."""
        tests = dict(base or {})
        for name, among in condition.items():
            here = (*place, name)
            aspect = self.aspect(name, here)
            allowed = tests.get(aspect, self._all[aspect])
            if among.allowed is not None:
                allowed &= {self.value(aspect, value, here) for value in among.allowed}
            tests[aspect] = allowed - {self.value(aspect, value, here) for value in among.barred}
        return tests

    def effects(self, effects: Mapping[str, Effect], tests: Tests, place: Place) -> Effects:
        """For each target, its source aspect and a table from the source's values to its own."""
        tables = {}
        for name, effect in effects.items():
            here = (*place, name)
            target = self.aspect(name, here)
            if effect.to is not None:
                if effect.source or effect.map:
                    raise MistakeError(here, "Give either 'to', or 'from' and 'map'.")
                constant = self.value(target, effect.to, here)
                tables[target] = (target, [constant] * len(self._all[target]))
                continue
            source = self.aspect(effect.source or name, here)
            for key in effect.map:
                self.value(source, key, (*here, "map", key))
            possible = tests.get(source, self._all[source])
            table = [
                self.value(target, effect.map.get(value, value), here) if i in possible else 0
                for value, i in self._values[source].items()
            ]
            tables[target] = (source, table)
        return tables

    def disjoint(self, cases: Iterable[Case], place: Place) -> list[Case]:
        """Cut from each case what earlier ones cover, so that their chances can be added."""
        earlier, result = _Conditions(), list[Case]()
        for case in cases:
            # Each piece comes with the first of the earlier cases that may still overlap it.
            pieces = [(case.tests, 0)] if all(case.tests.values()) else []
            while pieces:
                piece, start = pieces.pop()
                if (i := earlier.first_overlap(piece, start)) is None:
                    result.append(replace(case, tests=piece))
                else:
                    pieces += [(part, i + 1) for part in self._without(piece, earlier.all[i])[::-1]]
                if len(result) + len(pieces) > MAX_CASES:
                    raise MistakeError(place, f"This needs over {MAX_CASES:,} cases. Split it.")
            earlier.add(case.tests)
        return result

    def possible(self, cases: Iterable[Case], place: Place) -> list[Case]:
        """`disjoint`, for a rule that must fit somewhere."""
        if not (result := self.disjoint(cases, place)):
            raise MistakeError(place, "No state fits this. Loosen its conditions.")
        return result

    def _without(self, tests: Tests, other: Tests) -> list[Tests]:
        if any(tests.get(j, self._all[j]).isdisjoint(values) for j, values in other.items()):
            return [tests]
        pieces, rest = [], dict(tests)
        for aspect, values in other.items():
            mine = rest.get(aspect, self._all[aspect])
            if mine - values:
                pieces.append({**rest, aspect: mine - values})
                rest[aspect] = mine & values
        return pieces


class _Conditions:
    """Conditions with an index, so that a rule's cases need not be compared pair by pair."""

    def __init__(self) -> None:
        self.all: list[Tests] = []
        # Bit i stands for the i-th: whether it tests an aspect, and whether it allows a value.
        self._testing: dict[int, int] = defaultdict(int)
        self._allowing: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))

    def add(self, tests: Tests) -> None:
        bit = 1 << len(self.all)
        self.all.append(tests)
        for aspect, values in tests.items():
            self._testing[aspect] |= bit
            for value in values:
                self._allowing[aspect][value] |= bit

    def first_overlap(self, tests: Tests, start: int) -> int | None:
        """The number of the first from `start` on that allows a value of each of these tests."""
        found = (1 << len(self.all)) - (1 << start)
        for aspect, values in tests.items():
            if testing := found & self._testing[aspect]:
                allowing = map(self._allowing[aspect].__getitem__, values)
                found &= ~testing | reduce(or_, allowing, 0)
        return (found & -found).bit_length() - 1 if found else None
