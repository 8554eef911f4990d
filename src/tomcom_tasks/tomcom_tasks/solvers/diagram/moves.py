"""A task's rules as moves, in which an aspect's new value depends only on its old one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod

import numpy as np

from tomcom_tasks.model.rules import Rules

Tests = dict[int, frozenset[int]]
# Sorted pairs of an aspect and its new value, or a new value for each old one.
Changes = tuple[tuple[int, int | tuple[int, ...]], ...]

MOST_MOVES = 10_000
MOST_PIECES = 64  # into which a move is cut, so that outcomes that change nothing show


class TooLargeError(Exception):
    """The moves, a diagram or the work on it have outgrown their limit."""


@dataclass(frozen=True)
class Move:
    tests: Tests
    outcomes: tuple[tuple[float, Changes], ...]  # each with its chance
    reward: float  # expected
    passes: tuple[Changes, ...] = ()  # the states on its way, if it stands for several actions

    @property
    def writes(self) -> frozenset[int]:
        return frozenset(aspect for _, changes in self.outcomes for aspect, _ in changes)


def tests_of(rules: Rules, case: int, sizes: Sequence[int]) -> Tests:
    """Without those that every value passes."""
    rows = range(*rules.first_test[case : case + 2])
    allowed = {int(rules.test_aspect[i]): np.flatnonzero(rules.test_allows[i]) for i in rows}
    return {j: frozenset(each.tolist()) for j, each in allowed.items() if len(each) < sizes[j]}


def unpack(rules: Rules, cases: Iterable[int], sizes: Sequence[int]) -> Iterator[Move]:
    """The moves of some cases. One that copies an aspect gives a move for each of its values."""
    count = 0
    for case in cases:
        outcomes = range(*rules.first_outcome[case : case + 2])
        own = slice(*rules.first_effect[[outcomes.start, outcomes.stop]])
        targets, sources = rules.effect_target[own], rules.effect_source[own]
        copied = set(sources[sources != targets].tolist())
        whole = tests_of(rules, case, sizes)
        if (count := count + _combinations(whole, copied, sizes)) > MOST_MOVES:
            raise TooLargeError
        for tests in _pieces(whole, copied, sizes):
            each = [(float(rules.chance[o]), _changes(rules, o, tests, sizes)) for o in outcomes]
            yield Move(tests, tuple(each), float(rules.result[case]))


def _combinations(tests: Tests, aspects: Iterable[int], sizes: Sequence[int]) -> int:
    return prod(len(tests.get(j, range(sizes[j]))) for j in aspects)


def _pieces(tests: Tests, aspects: Iterable[int], sizes: Sequence[int]) -> Iterator[Tests]:
    """The tests, cut so that each piece allows one value of these aspects."""
    cut = sorted(aspects)
    for values in product(*(sorted(tests.get(j, range(sizes[j]))) for j in cut)):
        yield tests | {j: frozenset([value]) for j, value in zip(cut, values, strict=True)}


def _changes(rules: Rules, outcome: int, tests: Tests, sizes: Sequence[int]) -> Changes:
    changes: dict[int, int | tuple[int, ...]] = {}
    for effect in range(*rules.first_effect[outcome : outcome + 2]):
        target, source = int(rules.effect_target[effect]), int(rules.effect_source[effect])
        table = rules.effect_table[effect, : sizes[source]]
        possible = table[list(tests[source])] if source in tests else table
        constant = (possible == possible[0]).all()
        changes[target] = int(possible[0]) if constant else tuple(table.tolist())
    return tuple(sorted(changes.items()))


def simplified(moves: Iterable[Move], sizes: Sequence[int]) -> list[Move]:
    """Fewer moves with the same optimal values, of which none has to be tried twice in a row."""
    pieces = []
    for move in moves:
        count = _combinations(move.tests, move.writes, sizes)
        cut = move.writes if len(move.outcomes) > 1 and count <= MOST_PIECES else ()
        for tests in _pieces(move.tests, cut, sizes):
            piece = _repeated(replace(move, tests=tests))
            if piece.writes or piece.reward > 0:
                pieces.append(piece)
    return merged(pieces, sizes)


def _repeated(move: Move) -> Move:
    """The move, made again and again until something changes. Its reward is a geometric series."""
    chances: dict[Changes, float] = defaultdict(float)
    for chance, changes in move.outcomes:
        chances[_real(changes, move.tests)] += chance
    if len(chances) > 1:
        chances.pop((), None)
    total = sum(chances.values())
    outcomes = tuple((chance / total, changes) for changes, chance in chances.items())
    return replace(move, outcomes=outcomes, reward=move.reward / total)


def _real(changes: Changes, tests: Tests) -> Changes:
    """Without the changes that the tests show to be none."""
    real = []
    for aspect, new in changes:
        if len(old := tests.get(aspect, ())) != 1:
            real.append((aspect, new))
        elif (value := new if isinstance(new, int) else new[min(old)]) not in old:
            real.append((aspect, value))
    return tuple(real)


def merged(moves: Iterable[Move], sizes: Sequence[int]) -> list[Move]:
    """Join moves that differ in one test only, as the right variants under each rule do."""
    alike: dict[object, list[Move]] = defaultdict(list)
    for move in moves:
        alike[move.outcomes, move.reward, move.passes].append(move)
    result = []
    for group in alike.values():
        conditions = [move.tests for move in group]
        for aspect in sorted({j for tests in conditions for j in tests}) if group[1:] else ():
            conditions = _joined(conditions, aspect, sizes[aspect])
        result += [replace(group[0], tests=tests) for tests in conditions]
    return result


def _joined(conditions: list[Tests], aspect: int, size: int) -> list[Tests]:
    allowed: dict[frozenset[tuple[int, frozenset[int]]], set[int]] = defaultdict(set)
    for tests in conditions:
        others = frozenset(test for test in tests.items() if test[0] != aspect)
        allowed[others].update(tests.get(aspect, range(size)))
    return [
        dict(others) | ({aspect: frozenset(values)} if len(values) < size else {})
        for others, values in allowed.items()
    ]
