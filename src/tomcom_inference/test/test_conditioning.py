"""Updates of factored beliefs, against the multiplied-out joint and finite differences."""

import numpy as np
import pytest
from tiny_tasks import all_states, marginals, multiplied_out, parcel, random_belief, seals

from tomcom_inference.filters.interface import Disclosure
from tomcom_inference.filters.published.conditioning import apply_update, update_jacobian
from tomcom_inference.filters.published.factored import Factored
from tomcom_inference.filters.published.linearised import Linearised
from tomcom_inference.human.model import HumanModel
from tomcom_tasks import load_task, parse_task

# Its effects copy between aspects, swap them and merge values, as the kitchen's do.
SHUFFLE = """
format: 1
name: shuffle
aspects:
  hand: {values: [a, b, c]}
  pot: {values: [a, b, c]}
  lid: {values: [up, down]}
actions:
  swap: {when: {lid: up, hand: {not: c}}, set: {hand: {from: pot}, pot: {from: hand}}}
  copy: {set: {pot: {from: hand, map: {a: b}}}}
  mixed:
    cases:
      - {when: {hand: a, pot: [a, b]}, set: {lid: down}}
      - {when: {lid: down}, set: {lid: {from: pot, map: {a: up, b: up, c: down}}, hand: c}}
goal: {hand: c, pot: c}
senses:
  smell:
    reliability: 0.7
    readings: [{when: {lid: up, pot: a}, reading: sweet}, {when: {hand: [a, b]}, reading: sour}]
"""
TASKS = {
    "parcel": parcel,
    "seals": seals,
    "shuffle": lambda: parse_task(SHUFFLE),
    "grid_world": lambda: load_task("grid_world"),
}


def space_of(task):
    return Factored(HumanModel(task, task.parameters))


@pytest.mark.parametrize("name", TASKS)
def test_an_action_moves_the_joint_belief_and_rules_out_where_it_is_not_offered(name):
    task, random = TASKS[name](), np.random.default_rng(0)
    states, beliefs = all_states(task), np.array([random_belief(task, random) for _ in range(3)])
    for action in range(len(task.actions)):
        rows, chances, after, _ = task.outcomes(states, action)
        joint = (multiplied_out(task, beliefs, states) * task.offered(states)[:, action])[:, rows]
        joint *= chances
        expected = marginals(task, joint / joint.sum(axis=1, keepdims=True), after)
        found = apply_update(beliefs, task.offsets, space_of(task).press_update(action))
        assert found == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("name", TASKS)
def test_a_sense_updates_the_joint_belief_by_bayes_rule(name):
    task, random = TASKS[name](), np.random.default_rng(0)
    states, belief = all_states(task), random_belief(task, random)
    readings = task.readings(states)
    for k in np.unique(readings, axis=0, return_index=True)[1]:
        for s, update in enumerate(space_of(task).sense_updates(states[k])):
            right, others = task.senses[s].reliability, task.senses[s].readings - 1
            fit = np.where(readings[:, s] == readings[k, s], right, (1 - right) / others)
            joint = multiplied_out(task, belief, states) * fit
            expected = marginals(task, joint / joint.sum(), states)
            assert apply_update(belief[None], task.offsets, update)[0] == pytest.approx(expected)


@pytest.mark.parametrize("name", TASKS)
def test_the_derivative_matches_finite_differences(name):
    task = TASKS[name]()
    space, belief = space_of(task), random_belief(task, np.random.default_rng(0))
    nudges = np.exp(1e-6 * np.eye(len(belief)))
    up, down = (b / space.totals(b) for b in (belief * nudges, belief / nudges))
    for update in (
        *map(space.press_update, range(len(task.actions))),
        *space.sense_updates(task.start),
    ):
        change = apply_update(up, task.offsets, update) - apply_update(down, task.offsets, update)
        entries = np.arange(len(belief))
        found = update_jacobian(belief, task.offsets, update, entries, entries)
        assert found == pytest.approx(change.T / 2e-6, abs=1e-8)
        some = update_jacobian(
            belief, task.offsets, update, entries[::2].copy(), entries[1:].copy()
        )
        assert some == pytest.approx(found[::2, 1:])


def test_a_hint_carries_the_covariance_along_its_jacobian():
    task, random = parse_task(SHUFFLE), np.random.default_rng(0)
    space, belief = space_of(task), random_belief(task, random)
    hint = Disclosure(np.array([0, 2]), 0.7)

    def told(beliefs):
        beliefs = beliefs / space.totals(beliefs)
        moved = 0.3 * beliefs + 0.7 * space.one_hot(task.start)
        return np.where(np.isin(space.aspect_of, hint.aspects), moved, beliefs)

    nudges = np.exp(1e-6 * np.eye(len(belief)))
    jacobian = np.log(told(belief * nudges) / told(belief / nudges)).T / 2e-6
    root = random.normal(size=jacobian.shape)
    gaussian = Linearised(space.model, task.start)
    gaussian.belief, gaussian.covariance = belief, root @ root.T
    gaussian.live = np.arange(len(belief))
    gaussian._predict_disclosure(hint, task.start)
    assert gaussian.belief == pytest.approx(told(belief))
    assert gaussian.covariance == pytest.approx(jacobian @ root @ root.T @ jacobian.T, abs=1e-7)
