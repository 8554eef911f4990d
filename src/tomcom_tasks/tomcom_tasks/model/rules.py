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

FEW_STATES = 16

Effects = dict[int, tuple[int, list[int]]]  # from each target to its source and table


@dataclass(frozen=True)
class Outcome:
    """With this chance, each target takes `table[value of source]`, all at once."""

    effects: Effects = field(default_factory=dict)
    reward: float = 0.0
    chance: float = 1.0  # above 0


@dataclass(frozen=True)
class Case:
    """If every test holds, one of the outcomes happens."""

    tests: dict[int, frozenset[int]]
    outcomes: tuple[Outcome, ...] = (Outcome(),)
    result: float = 0.0  # an action's expected reward, or the number of a sense's reading


class Rules(NamedTuple):
    """Flat arrays, in which `first_*[i]` to `first_*[i + 1]` belong to i.

    A rule has cases, a case has tests and outcomes, and an outcome has effects.
    """

    first_case: Ints
    first_test: Ints
    test_aspect: Ints
    test_allows: Bools  # [test, value]
    first_outcome: Ints
    likeliest: Ints  # [case]: its likeliest outcome
    chance: Floats  # [outcome]
    reward: Floats  # [outcome]
    first_effect: Ints
    effect_target: Ints
    effect_source: Ints
    effect_table: NDArray[np.int16]  # [effect, value of the source]
    result: Floats  # [case]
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
    outcomes = [outcome for case in cases for outcome in case.outcomes]
    first_outcome = starts([len(case.outcomes) for case in cases])
    chances = [[outcome.chance for outcome in case.outcomes] for case in cases]
    changes = [effect for outcome in outcomes for effect in outcome.effects.items()]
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
        first_outcome=first_outcome,
        likeliest=first_outcome[:-1] + np.array([c.index(max(c)) for c in chances], np.int64),
        chance=np.array([outcome.chance for outcome in outcomes], np.float64),
        reward=np.array([outcome.reward for outcome in outcomes], np.float64),
        first_effect=starts([len(outcome.effects) for outcome in outcomes]),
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
    own = slice(*rules.first_effect[rules.first_outcome[rules.first_case[[first, last]]]])
    return rules.effect_target[own], rules.effect_source[own]


def touched(rules: Rules, rule: int) -> Ints:
    """The aspects that a rule tests or changes."""
    return np.union1d(tested(rules, rule), effects(rules, rule, rule + 1)[0])


@compiled
def _match(
    passes: Ints,
    first_value: Ints,
    tested_aspects: Ints,
    first_case: Ints,
    rule_of_case: Ints,
    states: States,
    first: int,
    last: int,
) -> Ints:
    """Each word tests 64 cases at once.

    Here and below, indices are unsigned where that spares the test for an index from the end.
    """
    begin, end = first_case[first], first_case[last]
    found = np.full((len(states), last - first), -1, np.int64)
    aspects, starts = np.empty_like(tested_aspects), np.empty_like(tested_aspects)
    for word in range(begin // 64, (end + 63) // 64):
        wanted, count = -1 << max(begin - 64 * word, 0), 0
        if end < 64 * word + 64:
            wanted &= ~(-1 << end - 64 * word)
        for j in tested_aspects:  # in a batch it pays to find those that these cases test
            always = wanted if len(states) > FEW_STATES else 0
            for value in range(first_value[j], first_value[j + 1] if always else 0):
                always &= passes[word, np.uint64(value)]
            aspects[count], starts[count] = j, first_value[j]
            count += always != wanted
        for k in range(len(states)):
            fitting = wanted
            for i in range(count):
                fitting &= passes[word, np.uint64(starts[i] + states[k, np.uint64(aspects[i])])]
            while fitting:
                case = 64 * word + trailing_zeros(fitting)  # type: ignore[call-arg]
                found[k, np.uint64(rule_of_case[np.uint64(case)] - first)] = case
                fitting &= fitting - 1
    return found


@compiled
def match(rules: Rules, states: States, first: int, last: int) -> Ints:
    """[state, rule - first]: the case that fits, or -1."""
    tests = rules.passes, rules.first_value, rules.tested_aspects
    return _match(*tests, rules.first_case, rules.rule_of_case, states, first, last)


@compiled
def apply(rules: Rules, states: States, rows: Ints, outcomes: Ints) -> States:
    """[i]: the state in `rows[i]` after `outcomes[i]`; the outcome -1 changes nothing."""
    first_effect, table = rules.first_effect.view(np.uint64), rules.effect_table
    target, source = rules.effect_target.view(np.uint64), rules.effect_source.view(np.uint64)
    after = np.empty((len(rows), states.shape[1]), np.int16)
    for i in range(len(rows)):
        row, outcome = np.uint64(rows[i]), outcomes[i]
        for j in range(states.shape[1]):
            after[i, j] = states[row, j]
        if outcome >= 0:
            for e in range(first_effect[outcome], first_effect[outcome + 1]):
                after[i, target[e]] = table[e, np.uint16(states[row, source[e]])]
    return after


def match_all(rules: Rules, states: States) -> Ints:
    """[state, rule]: the case that fits, or -1."""
    # numba takes longer to unpack all of `rules` than to match a state.
    tests, firsts = (rules.passes, rules.first_value, rules.tested_aspects), rules.first_case
    return _match(*tests, firsts, rules.rule_of_case, states, 0, len(firsts) - 1)


@compiled
def _fits(
    passes: Ints,
    first_value: Ints,
    tested_aspects: Ints,
    first_case: Ints,
    rule_of_case: Ints,
    states: States,
) -> Bools:
    tests, count = (passes, first_value, tested_aspects), len(first_case) - 1
    found = _match(*tests, first_case, rule_of_case, states, 0, count)
    fits = np.empty(found.shape, np.bool_)
    for k in range(len(states)):
        for rule in range(count):
            fits[k, rule] = found[k, rule] >= 0
    return fits


def fitting(rules: Rules, states: States) -> Bools:
    """[state, rule]: whether any of its cases fits."""
    tests = rules.passes, rules.first_value, rules.tested_aspects
    return _fits(*tests, rules.first_case, rules.rule_of_case, states)


@compiled
def expand(rules: Rules, states: States, rows: Ints, cases: Ints) -> tuple[Ints, Ints, States]:
    """Each outcome of `cases[i]` in the state `rows[i]`: its i, its number, and the next state.

    The case -1 has the one outcome -1.
    """
    first, count = rules.first_outcome, 0
    for case in cases:
        count += first[case + 1] - first[case] if case >= 0 else 1
    places, outcomes, count = np.empty(count, np.int64), np.empty(count, np.int64), 0
    for i, case in enumerate(cases):
        for outcome in range(first[case], first[case + 1]) if case >= 0 else range(-1, 0):
            places[count], outcomes[count] = i, outcome
            count += 1
    return places, outcomes, apply(rules, states, rows[places], outcomes)


@compiled
def likeliest(
    rules: Rules, states: States, actions: Ints, turn_cost: float
) -> tuple[States, Floats, Bools]:
    """`Task.steps`."""
    first, count = actions.min(), len(states)
    found = match(rules, states, first, actions.max() + 1)
    rows, taken = np.empty(len(actions) * count, np.int64), np.empty(len(actions) * count, np.int64)
    rewards, offered = np.empty((len(actions), count)), np.empty((len(actions), count), np.bool_)
    for a in range(len(actions)):
        for k in range(count):
            case = found[k, actions[a] - first]
            rows[a * count + k] = k
            taken[a * count + k] = rules.likeliest[case] if case >= 0 else -1
            rewards[a, k] = rules.result[case] if case >= 0 else -turn_cost
            offered[a, k] = case >= 0
    after = apply(rules, states, rows, taken)
    return after.reshape(len(actions), count, states.shape[1]), rewards, offered


@compiled
def successors(rules: Rules, states: States, first: int, last: int) -> tuple[Ints, States]:
    """The cases that `match`; and the states themselves, then each such case's outcomes."""
    cases, first_outcome = match(rules, states, first, last), rules.first_outcome
    count = len(states)
    for case in cases.ravel():
        if case >= 0:
            count += first_outcome[np.uint64(case + 1)] - first_outcome[np.uint64(case)]
    rows, outcomes, at = np.empty(count, np.int64), np.empty(count, np.int64), len(states)
    for k in range(len(states)):
        rows[k], outcomes[k] = k, -1
        for a in range(cases.shape[1]):
            case = cases[k, a]
            if case >= 0:
                begin, end = first_outcome[np.uint64(case)], first_outcome[np.uint64(case + 1)]
                for outcome in range(begin, end):
                    rows[np.uint64(at)], outcomes[np.uint64(at)] = k, outcome
                    at += 1
    return cases, apply(rules, states, rows, outcomes)


@compiled
def returns(
    rules: Rules, cases: Ints, values: Floats, done: Bools, turn_cost: float, waits: bool
) -> Floats:
    """`Task.q_values`, from the values of `successors`. `waits` adds a column for waiting."""
    q = np.empty((len(cases), cases.shape[1] + waits))
    first, reached = rules.first_outcome.view(np.uint64), len(cases)
    for k in range(len(cases)):
        best = -np.inf
        for a in range(cases.shape[1]):
            if cases[k, a] < 0:
                q[k, a] = values[k] - turn_cost
            else:
                case = cases[k, a]
                q[k, a] = rules.result[case]
                for outcome in range(first[case], first[case + 1]):
                    q[k, a] += rules.chance[outcome] * values[np.uint64(reached)]
                    reached += 1
                best = max(best, q[k, a])
        if waits:
            q[k, -1] = values[k] - (turn_cost if best >= values[k] - TIE else 0.0)
        if done[k]:
            q[k] = 0.0
    return q
