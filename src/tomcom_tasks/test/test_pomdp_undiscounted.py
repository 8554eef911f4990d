"""POMDPs with a discount of 1."""

from dataclasses import replace

import numpy as np
import pytest
from pomdp_samples import random_pomdp

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, Press
from tomcom_tasks import World, parse_task
from tomcom_tasks.pomdp.model import Pomdp
from tomcom_tasks.pomdp.reader import parse_pomdp
from tomcom_tasks.pomdp.solver import solve_pomdp

ONE_TIGER = """discount: 1
states: left right out
actions: listen open-left open-right
observations: left right
start exclude: out
T: * : * : out 1
T: listen identity
O: * uniform
O: listen 0.85 0.15 0.15 0.85 0.5 0.5
R: * : * : * : * 10
R: listen : * : * : * -1
R: open-left : left : * : * -100
R: open-right : right : * : * -100
R: * : out : * : * 0
"""


def test_one_tiger_is_worth_listening_until_one_side_leads_by_enough():
    def value(lead):
        moves = 0.85 * np.eye(2 * lead + 1, k=1) + 0.15 * np.eye(2 * lead + 1, k=-1)
        moves[[0, -1]] = 0
        rewards = [-100, *[-1] * (2 * lead - 1), 10]
        return np.linalg.solve(np.eye(len(moves)) - moves, rewards)[lead]

    exact, solution = (
        max(map(value, range(1, 8))),
        solve_pomdp(parse_task(ONE_TIGER).pomdp, rounds=3),
    )
    assert exact - 1e-3 < solution.value <= exact + 1e-9
    assert solution.upper == pytest.approx(9)


@pytest.mark.parametrize("seed", range(3))
def test_a_chance_of_ending_is_worth_as_much_as_a_discount(seed):
    plain = random_pomdp(seed, discount=0.7)
    moves = np.pad(0.7 * plain.transitions, ((0, 0), (0, 1), (0, 1)))
    moves[..., -1] = 1 - moves.sum(axis=-1)
    sights = np.pad(plain.observations, ((0, 0), (0, 1), (0, 0)), constant_values=0.5)
    ending = Pomdp(
        moves, sights, np.pad(plain.rewards, ((0, 0), (0, 1))), 1, np.append(plain.start, 0)
    )
    ours, theirs = (solve_pomdp(each, rounds=2) for each in (ending, plain))
    assert (ours.value, ours.upper) == pytest.approx((theirs.value, theirs.upper), abs=1e-3)


def test_as_a_task_it_is_over_at_an_end():
    world = World(parse_task(ONE_TIGER), 0)
    for action, done in (("listen", False), ("open-left", True)):
        world.press(Press(actor=HUMAN, action=action))
        assert world.done == done


def test_a_free_action_that_never_ends_is_no_plan():
    text = ONE_TIGER.replace("* -1\n", "* 0\n").replace("* 10", "* -10")
    solution = solve_pomdp(parse_pomdp(text), rounds=2)
    assert solution.value == pytest.approx(-10, abs=0.01) == solution.upper


def test_a_circle_that_earns_reward_is_refused():
    with pytest.raises(InputError, match=r"line 1: .* for ever from 'left'. Write a discount"):
        parse_pomdp(ONE_TIGER.replace("* -1\n", "* 1\n"))


@pytest.mark.parametrize("length", [40, 80])
def test_an_end_that_rounding_would_hide_is_refused(length):
    on, back = np.eye(length, k=1), np.eye(length)[[0] * (length - 1) + [-1]]
    on[-1, -1] = 1
    costs = -np.array([np.arange(length) < length - 1] * 2, float)
    chain = Pomdp(np.array([on, back]), np.ones((2, length, 1)), costs, 0.9, back[0])
    with pytest.raises(ValueError, match="too far"):
        replace(chain, discount=1)
