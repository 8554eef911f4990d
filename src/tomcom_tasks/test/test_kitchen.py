"""The sushi task's size and rules, and that every kitchen's values are exact."""

import json
from functools import cache, partial
from itertools import permutations
from math import prod

import numpy as np
import pytest
from task_samples import SNACK, changed, press, state_of

from tomcom_ros.core.records import HUMAN, ROBOT, Press
from tomcom_ros.files.document import validate
from tomcom_tasks import World, load_task, parse_task
from tomcom_tasks.families.kitchen.group import (
    FIRST_ORDER,
    FIRST_RECIPE,
    FIRST_SLOT,
    PLATE,
    RecipeGroup,
)
from tomcom_tasks.families.kitchen.menu import Menu
from tomcom_tasks.families.kitchen.table import Table, pair_sizes

COUNT = 30_000


@pytest.fixture(scope="module")
def sushi():
    return load_task("sushi")


def test_sushi_has_the_published_size(sushi):
    sizes = {aspect.name: len(aspect.values) for aspect in sushi.aspects}
    variants = [size for name, size in sizes.items() if name.startswith("recipe_")]
    places = [name for name in sizes if not name.startswith(("recipe_", "order_", "working_on"))]
    assert sorted(variants) == [4, 4, 5, 5, 5, 5]
    assert len(places) == 10
    assert sum(sizes.values()) >= 250
    assert prod(sizes.values()) >= 10**16
    assert np.count_nonzero(World(sushi, 0).state[FIRST_ORDER:FIRST_RECIPE]) == 2


def test_a_recipe_takes_about_fifteen_actions(sushi):
    states = np.array([state_of(sushi, order_1=name) for name in sushi.view["recipes"]])
    lengths = 10 - sushi.value(states)
    assert 13.5 <= lengths.mean() <= 16.5
    assert 12 <= lengths.min() <= lengths.max() <= 19


def test_each_partner_has_ingredients_that_the_other_lacks(sushi):
    hers, its = ({sushi.actions[i].name for i in sushi.actions_of(a)} for a in (HUMAN, ROBOT))
    assert {"take_shrimp", "shape", "wait"} <= hers - its
    assert "take_cucumber" in its - hers
    assert {"take_rice", "cook", "cut", "assemble", "serve", "trash_stack"} <= hers & its


def anything(task, random):
    sizes = [len(aspect.values) for aspect in task.aspects]
    return random.integers(sizes, size=(COUNT, len(sizes))).astype(np.int16)


def mostly_empty(task, random):
    states = anything(task, random)
    states[:, :FIRST_ORDER] *= random.random((COUNT, FIRST_ORDER)) < 0.3
    return states


def well_begun(task, random):
    """The stack starts like the believed recipe of an order, perhaps with something on top."""
    states = anything(task, random)
    states[:, : PLATE + 1] *= random.random((COUNT, PLATE + 1)) < 0.5
    items = task.aspects[FIRST_SLOT].values
    stacks = [[r["stack"], *r["variants"].values()] for r in task.view["recipes"].values()]
    for state in states:
        if order := state[FIRST_ORDER + random.integers(2)]:
            stack = stacks[order - 1][state[FIRST_RECIPE + order - 1]][: random.integers(1, 6)]
            state[FIRST_SLOT : FIRST_SLOT + len(stack)] = [items.index(item) for item in stack]
            state[FIRST_SLOT + len(stack) + random.choice([0, 0, 1, 2]) : FIRST_ORDER] = 0
    return states


def equal_orders(task, random):
    states = well_begun(task, random)
    states[:, FIRST_ORDER + 1] = states[:, FIRST_ORDER]
    return states


AWKWARD = """\
format: 1
name: awkward
family: kitchen
serve_reward: 0
ingredients: {a: {storage: robot}, b: {storage: human}, sea bass: {}}
recipes:
  tall: {stack: [a, a, cut a, shaped a, b], variants: {short: [a, a]}}
  twin: {stack: [a, a], variants: {other: [cut sea bass, cooked sea bass]}}
  single: {stack: [shaped b]}
"""


def long_menu(**keys):
    """Nine dishes, which are too many to be solved whole."""
    dishes = list(permutations("abcd", 2))[:9]
    recipes = {a + b: {"stack": [a, b], "variants": {"cut": [f"cut {a}"]}} for a, b in dishes}
    ingredients = {"a": {"storage": "robot"}, "b": {}, "c": {}, "d": {"storage": "human"}}
    header = {"format": 1, "name": "long", "family": "kitchen"}
    return parse_task(json.dumps(header | {"ingredients": ingredients, "recipes": recipes} | keys))


KITCHENS = {
    "sushi": partial(load_task, "sushi"),
    "awkward": partial(parse_task, AWKWARD),
    "long": cache(long_menu),
}


@pytest.mark.parametrize("draw", [anything, mostly_empty, well_begun, equal_orders])
@pytest.mark.parametrize("name", KITCHENS)
def test_values_meet_the_bellman_equation(name, draw):
    task = KITCHENS[name]()
    states = draw(task, np.random.default_rng(1))
    best = np.full(COUNT, -np.inf)
    for action in set(range(len(task.actions))) - {task.wait}:
        after, rewards, offered = task.step(states, action)
        best = np.maximum(best, np.where(offered, rewards + task.value(after), -np.inf))
    expected = np.where(task.done(states), 0, best)
    assert np.array_equal(task.value(states), expected)
    both = np.hstack([task.q_values(states, HUMAN), task.q_values(states, ROBOT)])
    assert np.array_equal(both.max(axis=1), expected)


@pytest.mark.parametrize("keys", [{"orders": 5}, {"orders": 5, "open_orders": 1}, {"orders": 9}])
def test_a_long_menu_is_solved_for_a_run_before_its_first_press(keys, monkeypatch):
    solved, random = [], np.random.default_rng(0)
    monkeypatch.setattr(
        "tomcom_tasks.families.kitchen.values.RecipeGroup",
        lambda *a: solved.append(a) or RecipeGroup(*a),
    )
    for seed in range(3):
        solved.clear()
        world = World(task := long_menu(**keys), seed)
        before = len(solved)
        while not world.done:
            best = [a for actor in (HUMAN, ROBOT) for a in task.best_actions(world.state, actor)]
            action = task.actions[random.choice([a for a in best if a != task.wait])]
            world.press(Press(actor=action.actor, action=action.name))
        assert len(solved) == before
        assert keys["orders"] == 9 or before < 25


def test_the_size_of_each_pair_is_known_without_its_table(sushi):
    menu = validate(Menu, {key: sushi.view[key] for key in ("ingredients", "recipes")})
    stacks = [tuple(s) for recipe in menu.recipes.values() for s in recipe.stacks.values()]
    sizes = [[prod(Table(menu, [a, b]).shape) for a in stacks] for b in stacks]
    assert pair_sizes([Table(menu, [stack]) for stack in stacks]).tolist() == sizes


def fewest_actions(task, start):
    """Breadth-first search over concrete states, with nothing merged."""
    seen, level, depth = {start.tobytes()}, start[None], 0
    while not task.done(level).any():
        after, _, offered = task.steps(level, np.arange(len(task.actions)))
        fresh = {state.tobytes() for state in after[offered]} - seen
        seen |= fresh
        level = np.frombuffer(b"".join(fresh), np.int16).reshape(len(fresh), -1).copy()
        depth += 1
    return depth


@pytest.mark.parametrize(
    "values",
    [
        {"order_1": "nigiri"},
        {"order_2": "nigiri", "recipe_nigiri": "plain"},
        {"order_1": "bowl", "human_hand": "cut tuna", "pot": "cooked tuna", "slot_1": "rice"},
        {"order_1": "bowl", "order_2": "nigiri", "slot_1": "shaped rice", "board": "tuna"},
        {"order_1": "bowl", "order_2": "bowl", "plate": "bowl", "robot_hand": "cooked rice"},
    ],
)
def test_a_small_kitchen_agrees_with_a_plain_search(values):
    task = parse_task(SNACK)
    state = state_of(task, **values)
    orders = sum(name.startswith("order") for name in values)
    assert task.value(state[None])[0] == 10 * orders - fewest_actions(task, state)


def test_waiting_costs_a_turn_while_she_has_a_useful_press(sushi):
    state = state_of(sushi, order_1="salmon_nigiri")
    assert sushi.losses(state, HUMAN)[sushi.wait] == 1


def test_waiting_is_free_when_only_the_robot_can_help():
    task = parse_task(SNACK)
    state = state_of(task, order_1="nigiri", slot_1="shaped rice")
    assert task.best_actions(state, HUMAN).tolist() == [task.wait]


def test_assemble_is_offered_only_for_the_stack_of_an_open_order():
    task = parse_task(SNACK)
    right = {"order_1": "nigiri", "slot_1": "shaped rice", "slot_2": "cut tuna"}
    wrong = [{"slot_1": "rice"}, {"slot_3": "rice"}, {"order_1": "bowl"}, {"plate": "bowl"}]
    states = np.array([state_of(task, **right | change) for change in [{}, *wrong]])
    offered = task.offered(states)[:, task.action_number(HUMAN, "assemble")]
    assert offered.tolist() == [True, False, False, False, False]
    assert task.readings(states)[:, 0].tolist() == [1, 0, 0, 0, 0]


@pytest.mark.parametrize(("dish", "reward"), [("nigiri", 9), ("bowl", -11)])
def test_serving_pays_only_for_an_ordered_dish(dish, reward):
    task = parse_task(SNACK)
    state = state_of(task, order_1="nigiri", plate=dish)
    assert task.step(state[None], task.action_number(HUMAN, "serve"))[1][0] == reward


def test_with_one_open_order_the_second_stays_empty():
    world = World(parse_task(changed(SNACK, "orders: 4", "open_orders: 1")), 0)
    world.press(press("take_rice"))
    assert np.count_nonzero(world.state[FIRST_ORDER:FIRST_RECIPE]) == 1


def test_to_work_on_one_order_is_to_act_as_if_the_other_were_not_there(sushi):
    orders = {"order_1": "salmon_nigiri", "order_2": "tuna_maki"}
    begun = {"slot_1": "nori", "slot_2": "cooked rice"}
    planned, alone, _ = states = np.array(
        [
            state_of(sushi, **orders, **begun),
            state_of(sushi, **orders, **begun, working_on="order_1"),
            state_of(sushi, order_1="salmon_nigiri", **begun),
        ]
    )
    assert np.array_equal(*sushi.q_values(states[1:]))
    trash = sushi.action_number(HUMAN, "trash_stack")
    assert sushi.losses(alone, HUMAN)[trash] == 0 < sushi.losses(planned, HUMAN)[trash]
