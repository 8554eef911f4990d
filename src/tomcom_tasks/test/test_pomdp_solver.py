"""The point-based solver, against exact values."""

from dataclasses import replace

import numpy as np
import pytest
from pomdp_samples import TIGER, exact_q, random_pomdp

from tomcom_tasks.pomdp import backups
from tomcom_tasks.pomdp.model import Pomdp
from tomcom_tasks.pomdp.reader import parse_pomdp
from tomcom_tasks.pomdp.solver import action_vectors, solve_pomdp

HORIZON, DISCOUNT = 8, 0.4
TAIL = DISCOUNT**HORIZON / (1 - DISCOUNT)  # the most that later rewards can add or take


@pytest.mark.parametrize("seed", range(6))
def test_the_value_is_that_of_trying_every_sequence(seed):
    pomdp = random_pomdp(seed, discount=DISCOUNT)
    beliefs = np.vstack([pomdp.start, np.random.default_rng(seed).dirichlet(np.ones(3), 5)])
    exact, solution = exact_q(pomdp, beliefs, HORIZON), solve_pomdp(pomdp, rounds=10)
    assert solution.value == pytest.approx(exact[0].max(), abs=1.1 * TAIL)
    assert exact[0, solution.action(pomdp.start)] >= exact[0].max() - 2 * TAIL
    assert solution.upper >= exact[0].max() - TAIL
    assert (solution.values(beliefs) <= exact.max(axis=1) + TAIL).all()


@pytest.mark.parametrize("seed", range(3))
def test_each_actions_value_is_that_of_its_best_plan(seed):
    pomdp = random_pomdp(seed, discount=DISCOUNT)
    beliefs = np.random.default_rng(seed).dirichlet(np.ones(3), 5)
    q = np.tensordot(beliefs, action_vectors(pomdp, beliefs, 10), axes=1).max(axis=2)
    exact = exact_q(pomdp, beliefs, HORIZON)
    assert (q <= exact + TAIL).all()
    assert q == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_the_best_actions_value_is_nowhere_below_the_solutions(seed):
    pomdp = random_pomdp(seed, states=6, actions=3, observations=4, discount=0.9)
    sure = np.eye(6)
    best = action_vectors(pomdp, sure, 1).max(axis=(1, 2))
    assert (best >= solve_pomdp(pomdp, rounds=1, starts=sure).values(sure)).all()


def test_the_tiger_is_worth_listening_until_one_side_leads_by_two():
    # The values with the true side ahead by -2 to 2 growls.
    moves = np.zeros((5, 5))
    moves[[0, 4], 2], moves[[1, 2, 3], [2, 3, 4]], moves[[1, 2, 3], [0, 1, 2]] = 1, 0.85, 0.15
    exact = np.linalg.solve(np.eye(5) - 0.95 * moves, [-100, -1, -1, -1, 10])[2]
    solution = solve_pomdp(parse_pomdp(TIGER))
    assert exact - 1e-3 < solution.value <= exact + 1e-9
    assert solution.converged


def test_it_finds_a_sign_that_nobody_who_knows_the_state_would_visit():
    """She starts in cell 0, beside two doors. The sign in the last cell names the good one."""
    cells, here = 7, np.eye(7)
    back, on = here[np.maximum(np.arange(cells) - 1, 0)], here[np.minimum(np.arange(cells) + 1, 6)]
    start = np.kron(here[0], [0.5, 0.5])
    door = np.eye(2 * cells)
    door[:2] = start
    sights = np.zeros((2 * cells, 3))
    sights[:-2, 0], sights[-2:, 1:] = 1, np.eye(2)
    rewards = np.zeros((4, 2 * cells))
    rewards[2:, :2] = [[1, -1], [-1, 1]]
    moves = np.array([np.kron(back, np.eye(2)), np.kron(on, np.eye(2)), door, door])
    pomdp = Pomdp(moves, np.array([sights] * 4), rewards, 0.95, start)
    assert solve_pomdp(pomdp, rounds=30).value == pytest.approx(0.95**12 / (1 - 0.95**13), rel=0.01)


def test_sparse_products_give_the_same(monkeypatch):
    pomdp = random_pomdp(0, states=6, actions=3, observations=3)
    dense = solve_pomdp(pomdp, rounds=5)
    assert solve_pomdp(pomdp, rounds=5).vectors.tolist() == dense.vectors.tolist()
    monkeypatch.setattr(backups, "SMALL", 0)
    monkeypatch.setattr(backups, "SPARSE", 1)
    assert solve_pomdp(pomdp, rounds=5).value == pytest.approx(dense.value, abs=1e-4)


def test_with_no_time_it_still_gives_a_real_plan():
    assert solve_pomdp(parse_pomdp(TIGER), seconds=0).value == pytest.approx(-1 / 0.05)


@pytest.mark.parametrize(("discount", "rewards", "value"), [(0.0, 1, -1), (0.95, 0, 0)])
def test_no_future_and_no_rewards(discount, rewards, value):
    tiger = parse_pomdp(TIGER)
    solution = solve_pomdp(replace(tiger, discount=discount, rewards=rewards * tiger.rewards))
    assert (solution.value, solution.upper, solution.converged) == (value, value, True)


@pytest.mark.parametrize(
    "change",
    [
        {"start": np.ones(2)},
        {"start": np.ones(1)},
        {"discount": 1},
        {"rewards": np.full((3, 2), np.nan)},
    ],
)
def test_arrays_that_are_no_pomdp_are_refused(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        replace(parse_pomdp(TIGER), **change)


@pytest.mark.parametrize(
    ("name", "least", "most", "rounds"),
    [
        ("tiger.95", 0.99 * 19.3713, 19.3714, 5),
        ("tiger.aaai", 0.99 * 1.93339, 1.93349, 5),
        ("4x3.95", 0.99 * 1.88988, 1.88998, 5),
        ("shuttle.95", 0.99 * 32.8896, 32.8897, 5),
        ("hallway", 0.9 * 0.977, 1.219, 2),
    ],
)
def test_the_classic_files_reach_their_known_values(shared_data, name, least, most, rounds):
    pomdp = parse_pomdp((shared_data / "pomdp_files" / f"{name}.pomdp").read_text())
    assert least <= solve_pomdp(pomdp, rounds=rounds).value <= most
