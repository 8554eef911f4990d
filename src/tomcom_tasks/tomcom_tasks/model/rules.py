"""Rules as integer arrays, and the compiled loops that apply them.

A rule is a list of cases, of which at most one fits any state. Actions, senses, events, the goal
and an aspect's relevance are all rules.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States, compiled


@dataclass(frozen=True)
class Case:
    """If every test holds, each target takes `table[value of source]`, all at once."""

    tests: dict[int, frozenset[int]]
    effects: dict[int, tuple[int, list[int]]] = field(default_factory=dict)
    result: float = 0.0  # an action's reward, or the number of a sense's reading


class Rules(NamedTuple):
    """Cases, tests and effects in flat arrays; `first_*[i]` to `first_*[i + 1]` belong to i."""

    first_case: Ints
    first_test: Ints
    test_aspect: Ints
    test_allows: Bools  # [test, value]
    first_effect: Ints
    effect_target: Ints
    effect_source: Ints
    effect_table: NDArray[np.int16]  # [effect, value of the source]
    result: Floats
    # The tests once more, for matching: bit c % 64 of word c // 64 says that case c allows a value.
    passes: Ints  # [word, first_value[aspect] + value]
    first_value: Ints
    tested_aspects: Ints
    rule_of_case: Ints


def pack(rules: Sequence[Sequence[Case]], sizes: Sequence[int]) -> Rules:
    """Flatten rules; `sizes` holds each aspect's number of values."""
    width, first_value = max(sizes), starts(sizes)
    cases = [case for rule in rules for case in rule]
    # The narrowest test comes first, so that most cases drop out at once.
    tests = [t for case in cases for t in sorted(case.tests.items(), key=lambda t: len(t[1]))]
    changes = [effect for case in cases for effect in case.effects.items()]
    allows = np.zeros((len(tests), width), np.bool_)
    for row, (_, allowed) in enumerate(tests):
        allows[row, list(allowed)] = True
    tables = np.zeros((len(changes), width), np.int16)
    for row, (_, (_, table)) in enumerate(changes):
        tables[row, : len(table)] = table
    passes = np.full(((len(cases) + 63) // 64, first_value[-1]), -1, np.int64)
    case_of_test = (c for c, case in enumerate(cases) for _ in case.tests)
    for c, (j, _), mask in zip(case_of_test, tests, allows, strict=True):
        barred = first_value[j] + np.flatnonzero(~mask[: sizes[j]])
        passes[c // 64, barred] &= ~np.left_shift(np.int64(1), np.int64(c % 64))
    return Rules(
        first_case=starts([len(rule) for rule in rules]),
        first_test=starts([len(case.tests) for case in cases]),
        test_aspect=np.array([aspect for aspect, _ in tests], np.int64),
        test_allows=allows,
        first_effect=starts([len(case.effects) for case in cases]),
        effect_target=np.array([target for target, _ in changes], np.int64),
        effect_source=np.array([source for _, (source, _) in changes], np.int64),
        effect_table=tables,
        result=np.array([case.result for case in cases], np.float64),
        passes=passes,
        first_value=first_value,
        tested_aspects=np.array(sorted({aspect for aspect, _ in tests}), np.int64),
        rule_of_case=np.repeat(np.arange(len(rules)), np.array([len(r) for r in rules], np.int64)),
    )


def starts(lengths: Sequence[int]) -> Ints:
    """Where each of several runs starts when they are joined, and where the last ends."""
    return np.cumsum([0, *lengths], dtype=np.int64)


def tested(rules: Rules, rule: int) -> Ints:
    """The aspects on which a rule depends."""
    first, last = rules.first_test[rules.first_case[rule : rule + 2]]
    return np.unique(rules.test_aspect[first:last])


def effects(rules: Rules, first: int, last: int) -> tuple[Ints, Ints]:
    """The target and the source of each effect of the rules from `first` to before `last`."""
    own = slice(*rules.first_effect[rules.first_case[[first, last]]])
    return rules.effect_target[own], rules.effect_source[own]


def touched(rules: Rules, rule: int) -> Ints:
    """The aspects that a rule tests or changes."""
    return np.union1d(tested(rules, rule), effects(rules, rule, rule + 1)[0])


@compiled
def match(rules: Rules, states: States, first: int, last: int) -> Ints:
    """[state, rule - first]: the case that fits, or -1. Each word tests 64 cases at once.

    Here and below, indices are unsigned where that spares the test for an index from the end.
    """
    aspects, rule_of_case = rules.tested_aspects.view(np.uint64), rules.rule_of_case
    first_value = rules.first_value
    begin, end = rules.first_case[first], rules.first_case[last]
    found = np.full((len(states), last - first), -1, np.int64)
    for word in range(begin // 64, (end + 63) // 64):
        passes = rules.passes[word]
        for k in range(len(states)):
            fitting = -1
            for j in aspects:
                fitting &= passes[np.uint64(first_value[j] + states[k, j])]
            while fitting:
                case = 64 * word + trailing_zeros(fitting)  # type: ignore[call-arg]
                if case >= end:
                    break
                if case >= begin:
                    found[k, np.uint64(rule_of_case[np.uint64(case)] - first)] = case
                fitting &= fitting - 1
    return found


@compiled
def apply(rules: Rules, states: States, rows: Ints, cases: Ints) -> States:
    """[i]: the state in `rows[i]` after `cases[i]`; the case -1 changes nothing."""
    first_effect, table = rules.first_effect.view(np.uint64), rules.effect_table
    target, source = rules.effect_target.view(np.uint64), rules.effect_source.view(np.uint64)
    after = np.empty((len(rows), states.shape[1]), np.int16)
    for i in range(len(rows)):
        row, case = np.uint64(rows[i]), cases[i]
        for j in range(states.shape[1]):
            after[i, j] = states[row, j]
        if case >= 0:
            for e in range(first_effect[case], first_effect[case + 1]):
                after[i, target[e]] = table[e, np.uint16(states[row, source[e]])]
    return after


def match_all(rules: Rules, states: States) -> Ints:
    """[state, rule]: the case that fits, or -1."""
    return match(rules, states, 0, len(rules.first_case) - 1)


@compiled
def outcomes(
    rules: Rules, states: States, actions: Ints, turn_cost: float
) -> tuple[States, Floats, Bools]:
    """`Task.steps`."""
    first, count = actions.min(), len(states)
    found = match(rules, states, first, actions.max() + 1)
    rows, cases = np.empty(len(actions) * count, np.int64), np.empty(len(actions) * count, np.int64)
    rewards, offered = np.empty((len(actions), count)), np.empty((len(actions), count), np.bool_)
    for a in range(len(actions)):
        for k in range(count):
            case = found[k, actions[a] - first]
            rows[a * count + k], cases[a * count + k] = k, case
            rewards[a, k] = rules.result[case] if case >= 0 else -turn_cost
            offered[a, k] = case >= 0
    after = apply(rules, states, rows, cases)
    return after.reshape(len(actions), count, states.shape[1]), rewards, offered


@compiled
def successors(rules: Rules, states: States, first: int, last: int) -> tuple[Ints, States]:
    """The cases that `match`; and the states themselves, then the outcome of each such case."""
    cases, count = match(rules, states, first, last), len(states)
    rows, taken = np.empty(count + cases.size, np.int64), np.empty(count + cases.size, np.int64)
    for k in range(len(states)):
        rows[k], taken[k] = k, -1
        for a in range(cases.shape[1]):
            rows[np.uint64(count)], taken[np.uint64(count)] = k, cases[k, a]
            count += cases[k, a] >= 0
    return cases, apply(rules, states, rows[:count], taken[:count])


@compiled
def returns(
    rewards: Floats, cases: Ints, values: Floats, done: Bools, turn_cost: float, waits: bool
) -> Floats:
    """`Task.q_values`, from the values of `successors`. `waits` adds a column for waiting."""
    q = np.empty((len(cases), cases.shape[1] + waits))
    outcome = len(cases)
    for k in range(len(cases)):
        best = -np.inf
        for a in range(cases.shape[1]):
            if cases[k, a] < 0:
                q[k, a] = values[k] - turn_cost
            else:
                q[k, a] = rewards[np.uint64(cases[k, a])] + values[np.uint64(outcome)]
                best = max(best, q[k, a])
                outcome += 1
        if waits:
            q[k, -1] = values[k] - (turn_cost if best >= values[k] - TIE else 0.0)
        if done[k]:
            q[k] = 0.0
    return q
