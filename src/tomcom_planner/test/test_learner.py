from pathlib import Path
from random import Random

import numpy as np
import pytest

from tomcom_planner.policies.learning.features import FEATURES
from tomcom_planner.policies.learning.learner import Learner, Row, Schedule, Table
from tomcom_planner.policies.learning.table_file import parse_table, rules, table_text
from tomcom_ros.core.errors import InputError

STORED = Path(__file__).with_name("learned_format_1.yaml").read_text()


def test_the_values_approach_those_of_value_iteration():
    random, cost, discount = np.random.default_rng(0), 0.3, 0.6
    moves, rewards = random.dirichlet(np.ones(4), (4, 2)), random.normal(size=(4, 2))
    exact = np.zeros((4, 2))
    for _ in range(100):
        exact = rewards - [0, cost] + discount * moves @ exact.max(axis=1)
    rows, learner, draws, state = [Row() for _ in range(4)], Learner(None, discount), Random(0), 0
    for _ in range(40_000):
        spoke = rows[state].speaks(cost, 0.8, draws.random())
        (after,) = draws.choices(range(4), moves[state, int(spoke)].tolist())
        learner.learn(rows[state], spoke, rewards[state, int(spoke)], rows[after].value(cost))
        state = after
    learnt = np.array([[row.silent, row.speak - cost] for row in rows])
    assert learnt == pytest.approx(exact, abs=0.06)


def test_exploration_is_a_fair_coin_and_ties_go_to_silence():
    draws = (np.arange(1000) + 0.5) / 1000
    assert sum(Row(0, 1).speaks(1, 0.1, draw) for draw in draws) == 50
    assert sum(Row(0, 2).speaks(1, 0.1, draw) for draw in draws) == 950
    assert Schedule(0.1, 0.05).exploration(2) == pytest.approx(0.1 * 0.95**2)


def test_the_stored_table_opens_prints_as_rules_and_is_written_the_same():
    table = parse_table(STORED, "stored", FEATURES)
    assert table_text(table) == STORED
    assert rules(table) == [
        "Speak if about: rule, style: explanation, told: no, unseen: no, errors: 0, last: fine "
        "(saves 2.0; spoken 20, silent 40)",
        "Otherwise stay silent.",
    ]


def test_odd_names_and_all_digits_survive_the_file():
    table = Table("null: #1 寿司", ("no", "1.10"), 1e-7, ("on", "a, b"))
    assert parse_table(table_text(table), "empty") == table
    table.rows["010", "[x]"] = Row(-1 / 3, 1e-20, 2, 1)
    assert parse_table(table_text(table), "odd") == table


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2\ntraces: 1", r"line 2 \(format\): .* table format 1, not 2"),
        ("speak: -1.0", "speak: .nan", r"line 10 \(rows > item 1 > speak\)"),
        ("'yes'", "'no'", "line 11 .* An earlier row"),
        ("'yes'", "maybe", "'told' cannot be 'maybe'. Use one of: no, yes"),
        ("'yes', ", "", "Give one value for each of: about"),
        ("unseen,", "ahead,", "line 6 .* Hints are chosen by about"),
        (STORED, "hint_cost: 2", "This is no learned table"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(old, new, message):
    with pytest.raises(InputError, match=f"mine.yaml, .*{message}"):
        parse_table(STORED.replace(old, new), "mine.yaml", FEATURES)
