"""What a batch shares, and what a task remembers, changes no answer."""

import numpy as np
import pytest

from tomcom_ros.core.records import Press
from tomcom_tasks import World, load_task, parse_task
from tomcom_tasks.model import checking
from tomcom_tasks.model.rules import match, match_all, successors


def wander(task, steps):
    world, random, states = World(task, 0), np.random.default_rng(0), []
    while len(states) < steps and (offered := world.offered()):
        action = task.actions[random.choice(offered)]
        world.press(Press(actor=action.actor, action=action.name))
        states.append(world.state.copy())
    return np.array(states)


def any_states(task, count):
    return np.random.default_rng(0).integers(task.sizes, size=(count, len(task.sizes)), dtype="i2")


@pytest.mark.parametrize("count", [1, 60])
def test_a_match_is_the_case_whose_tests_all_hold(count):
    task = load_task("sushi")
    rules, states = task.action_rules, wander(task, 60)[-count:]
    expected = np.full((count, len(task.actions)), -1)
    for case, rule in enumerate(rules.rule_of_case):
        tests = np.arange(*rules.first_test[case : case + 2])
        expected[rules.test_allows[tests, states[:, rules.test_aspect[tests]]].all(1), rule] = case
    assert np.array_equal(match_all(rules, states), expected)
    for rule in range(len(task.actions)):
        assert np.array_equal(match(rules, states, rule, rule + 1)[:, 0], expected[:, rule])


def test_a_kitchen_values_a_batch_as_it_does_each_state():
    task = load_task("sushi")
    states = wander(task, 30).repeat(3, axis=0)
    states[:, task.fixed] = any_states(task, len(states))[:, task.fixed]
    states[:, -1] = np.arange(len(states)) // 2 % 3  # the order that she works on
    _, reached = successors(task.action_rules, states, 0, len(task.actions))
    assert task.value(reached).tolist() == [task.value(state[None])[0] for state in reached]


def test_remembered_answers_are_those_of_the_state_that_is_asked_about():
    task = load_task("medication")
    states = any_states(task, 200)
    assert [task.done(state[None])[0] for state in states] == task.done(states).tolist()
    for method, rules in ((task.matters, task.relevance_rules), (task.visible, task.region_rules)):
        assert np.array_equal([method(state) for state in states], match_all(rules, states) >= 0)


def test_a_guess_loses_the_same_whatever_was_followed_before(monkeypatch):
    text = load_task("medication").text
    task, forgetful = parse_task(text, "remembers"), parse_task(text, "forgets")
    dose = [aspect.name for aspect in task.aspects].index("dose_b")
    variants = wander(task, 8)[:, None].repeat(2, axis=1)
    variants[:, :, dose] = [0, 1]
    losses = [checking.guessing_losses(task, each) for each in variants]
    monkeypatch.setattr(checking, "_steps_on_guesses", lambda _: {})
    assert np.array_equal(losses, [checking.guessing_losses(forgetful, each) for each in variants])
    assert np.max(losses) >= 20  # the wrong dose
