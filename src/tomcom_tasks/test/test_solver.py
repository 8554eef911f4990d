"""Values of tasks in the explicit form, and their cache."""

import itertools

import numpy as np
import pytest
from task_samples import GRID_WORLD, LAMP, SNACK, TEA, all_states, changed, state_of

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.cache import cache_folder
from tomcom_tasks import parse_task
from tomcom_tasks.solvers import general as solver
from tomcom_tasks.solvers.cache import cached


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TOMCOM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fresh(text):
    """The task as a new process would have it, with nothing solved."""
    parse_task.cache_clear()
    return parse_task(text)


def start_value(text, **values):
    task = fresh(text)
    return task.value(state_of(task, **values)[None])[0]


def test_the_manuals_example_is_worth_a_boil_and_a_brew():
    assert start_value(TEA) == -1 + 5


@pytest.mark.parametrize("text", [TEA, GRID_WORLD], ids=["tea", "grid"])
def test_values_meet_the_bellman_equation(text):
    task = fresh(text)
    states = all_states(task)
    after, rewards, _ = task.steps(states, np.arange(len(task.actions)))
    best = np.max([r + task.value(a) for a, r in zip(after, rewards, strict=True)], axis=0)
    assert np.array_equal(task.value(states), np.where(task.done(states), 0, best))


def test_solving_on_demand_gives_the_values_of_the_full_table(cache):
    states = all_states(fresh(GRID_WORLD))
    on_demand = solver.by_setting(fresh(GRID_WORLD))(states)
    assert not cache.exists()
    assert np.array_equal(on_demand, fresh(GRID_WORLD).value(states))


def test_a_dead_end_costs_a_thousand_turns():
    assert start_value(LAMP, fuse="blown") == -2000


def test_a_dear_way_to_the_goal_is_exact_and_still_beats_a_dead_end():
    dear = changed(LAMP, "reward: -1", "reward: -50000")
    assert start_value(dear) == -50002
    assert start_value(dear, fuse="blown") < -50002


def test_a_long_winding_way_is_exact():
    order = np.random.default_rng(0).permutation(1500).tolist()
    onward = dict(itertools.pairwise(order))
    text = (
        f"format: 1\nname: chain\naspects: {{at: {{values: {sorted(order)}, start: {order[0]}}}}}\n"
        f"actions: {{go: {{set: {{at: {{map: {onward}}}}}}}}}\ngoal: {{at: {order[-1]}}}\n"
    )
    assert start_value(text) == -1499


def test_a_cached_table_is_not_built_again():
    cached("test1", b"key", lambda: np.arange(5))
    assert cached("test1", b"key", lambda: np.zeros(5)).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("kept", [0, 4, 60, 140])
def test_a_cut_off_table_is_built_again(cache, kept):
    value = start_value(GRID_WORLD)
    (table,) = cache.glob("*.npy")
    data = table.read_bytes()
    table.unlink()  # so that the mapped copy stays whole
    table.write_bytes(data[:kept])
    assert start_value(GRID_WORLD) == value
    assert table.read_bytes() == data


def test_an_unwritable_cache_names_the_variable_to_set(cache):
    cache.write_text("a file where the folder should be")
    with pytest.raises(InputError, match="Set TOMCOM_CACHE to a writable folder"):
        start_value(TEA)


def test_an_empty_variable_does_not_put_tables_in_the_working_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("TOMCOM_CACHE", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache_folder() == tmp_path / "tomcom"


def test_changed_rules_are_solved_again():
    assert start_value(TEA) == 4
    assert start_value(TEA.replace("reward: 5", "reward: 7")) == 6
    assert start_value(TEA + "turn_cost: 3\n") == 2


def test_a_changed_recipe_is_solved_again():
    value = start_value(SNACK, order_1="nigiri")
    assert start_value(changed(SNACK, "shaped", "cooked"), order_1="nigiri") == value + 1


def test_a_changed_hint_or_prior_keeps_the_table(cache):
    start_value(TEA)
    start_value(changed(changed(TEA, "on the right", "there"), "0.75, right: 0.25", "0, right: 1"))
    assert len(list(cache.glob("*.npy"))) == 1
