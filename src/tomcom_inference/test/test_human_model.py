"""The choice rule and its gradient, against plain loops and finite differences."""

from dataclasses import replace

import numpy as np
import pytest
from plain_person import PlainPerson
from tiny_tasks import (
    Script,
    all_states,
    doors,
    hammered,
    multiplied_out,
    parcel,
    random_belief,
    seals,
    track,
)

from tomcom_inference.human.model import HumanModel
from tomcom_ros.core.records import HUMAN
from tomcom_tasks import load_task

TASKS = {"parcel": parcel, "doors": doors, "grid_world": lambda: load_task("grid_world")}


def model_of(task, **settings):
    return HumanModel(task, task.parameters.changed(settings))


def chances_when_sure(model, state, **previous):
    return model.chances(model.terms(state[None]), state, **previous)[0]


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("name", TASKS)
def test_choices_match_a_plain_recursive_search(name, depth):
    task, random = TASKS[name](), np.random.default_rng(0)
    model = model_of(task, person_depth=depth, rationality=1.3, lapse=0.05)
    person, states = PlainPerson(task, model.parameters), all_states(task)
    for truth in random.choice(states[~task.done(states)], 4):
        joint = random.dirichlet(np.full(len(states), 0.3))
        previous = int(random.integers(-1, model.action_count))
        belief = dict(zip(map(tuple, states.tolist()), joint, strict=True))
        expected = person.policy(belief, tuple(truth.tolist()), previous)
        found = model.chances(joint[None] @ model.terms(states), truth, previous)[0]
        assert found == pytest.approx([expected.get(a, 0) for a in person.actions], abs=1e-12)


@pytest.mark.parametrize("task", [seals, hammered])
def test_at_depth_2_she_plans_for_each_outcome_that_she_can_tell_apart(task):
    task, random = task(), np.random.default_rng(0)
    model = model_of(task, person_depth=2)
    person, states = PlainPerson(task, model.parameters), all_states(task)
    states = states[states[:, 1] < 3]  # no seal stays hammered
    terms = model.terms(states)
    for stage in (0, 1):
        joint = random.dirichlet(np.full(len(states), 0.3)) * (states[:, 0] == stage)
        joint, truth = joint / joint.sum(), states[states[:, 0] == stage][0]
        belief = dict(zip(map(tuple, states.tolist()), joint, strict=True))
        expected = person.policy(belief, tuple(truth.tolist()))
        found = model.chances(joint[None] @ terms, truth)[0]
        assert found == pytest.approx([expected.get(a, 0) for a in person.actions], abs=1e-12)


def test_at_depth_2_an_unsure_person_listens_because_waiting_teaches_her_nothing():
    task = doors()
    model = model_of(task, person_depth=2, rationality=20)
    states = np.array([task.encode(["hall", side, "guard"]) for side in ("left", "right")])
    chances = model.chances(np.full((1, 2), 0.5) @ model.terms(states), states[0])[0]
    assert chances[task.action_number(HUMAN, "listen")] > 0.9


@pytest.mark.parametrize("name", TASKS)
def test_depth_makes_no_difference_to_a_sure_person(name):
    task = TASKS[name]()
    one, two = (model_of(task, person_depth=depth) for depth in (1, 2))
    states = all_states(task)
    for state in states[~task.done(states)]:
        assert chances_when_sure(two, state) == pytest.approx(chances_when_sure(one, state))


def test_a_lapse_is_shared_evenly_among_the_offered_actions():
    task = parcel()
    model = model_of(task, rationality=1000, lapse=0.3)
    chances = chances_when_sure(model, task.encode(["packing", "small", "small", "north"]))
    names = [action.name for action in task.actions[: model.action_count]]
    expected = {"pack": 0.8, "clear": 0.1, "wait": 0.1}
    assert chances == pytest.approx([expected.get(name, 0) for name in names])


def test_a_habit_multiplies_the_odds_of_an_action():
    task = parcel()
    model, state = model_of(task, lapse=0), task.encode(["posting", "empty", "small", "north"])
    south, west = (task.action_number(HUMAN, name) for name in ("south", "west"))
    fresh, again = chances_when_sure(model, state), chances_when_sure(model, state, previous=south)
    assert fresh[south] == pytest.approx(fresh[west])
    assert again[south] / again[west] == pytest.approx(np.exp(0.7))


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("name", TASKS)
def test_the_gradient_matches_finite_differences(name, depth):
    task, random = TASKS[name](), np.random.default_rng(1)
    model = model_of(task, person_depth=depth, rationality=1.3, lapse=0.05)
    states = all_states(task)
    start = track(task, Script(task).evidence, filter="bank")[0].seen
    truth = task.encode(["packing", "small", "small", "north"]) if name == "parcel" else task.start
    belief, terms = random_belief(task, random), model.terms(states)
    nudges = np.exp(1e-6 * np.eye(len(belief)))
    for choice in np.flatnonzero(model.offered(truth)).tolist():
        seen = replace(start, before=truth, choice=choice, previous=0)
        up, down, here = (
            np.log(model.likelihood(multiplied_out(task, beliefs, states) @ terms, seen))
            for beliefs in (belief * nudges, belief / nudges, belief[None])
        )
        share = multiplied_out(task, belief, states)
        value, gradient = model.log_likelihood_gradient(belief, share, states, seen)
        assert value == pytest.approx(here[0])
        assert np.abs(gradient).max() > 1e-4
        assert gradient == pytest.approx((up - down) / 2e-6, abs=1e-7)
