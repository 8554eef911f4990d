from itertools import product

import numpy as np
import pytest
from tiny_tasks import Script, track

from tomcom_inference import look_back
from tomcom_inference.belief.carrying import carried_after
from tomcom_inference.belief.inference import Inference
from tomcom_inference.human.priors import RATIONALITY
from tomcom_inference.variants.chain import forward, smoothed
from tomcom_ros.core import topics
from tomcom_tasks import load_task, parse_task

LAMP = """
format: 1
name: lamp
family: procedure
priors: {wrong: 0}
steps:
  wire: {choices: [red, blue, green], obvious: true}
  shade: {after: wire}
"""
OVEN = """
format: 1
name: oven
aspects:
  heat: {values: [cold, warm, hot], known: true}
  cakes: {values: [0, 1], known: true}
actions:
  heat_up: {when: {heat: {not: hot}}, set: {heat: {map: {cold: warm, warm: hot}}}}
  bake: {cases: [{when: {heat: hot}, set: {cakes: 1}}, {reward: -4}]}
goal: {cakes: 1}
"""
SNACK = """
format: 1
name: snack
family: kitchen
orders: 1
open_orders: 1
ingredients: {rice: {}, fish: {}, leaf: {}}
recipes:
  ball: {stack: [cut fish, rice], variants: {bare: [cut fish]}}
"""
CUTS_LEAF = ["take_leaf", "place_on_board", "cut", "take_from_board", "place_on_stack"]


def played(text, presses):
    script = Script(task := parse_task(text))
    for press in presses:
        script.human(press)
    return task, script


def test_the_chain_is_the_exact_posterior_and_so_is_its_smoothing():
    random, steps = np.random.default_rng(0), 5
    prior, onset = np.array([0.1, 0.2]), np.array([0.03, 0.01])
    keeps, ratios = random.random((steps, 2)), np.exp(random.normal(size=(steps, 2)))
    bearing = np.ones((steps, 2), np.bool_)
    *chances, gains = forward(prior, bearing, keeps, np.tile(onset, (steps, 1)), ratios)
    exact = np.zeros((steps, 3))  # the last is none
    for first, *path in product(range(3), repeat=steps + 1):
        weight, last = [*prior, 0.7][first], first
        for (a, b), ratio, now in zip(keeps, ratios, path, strict=True):
            moves = [[a, 0, 1 - a], [0, b, 1 - b], [*onset, 0.96]]
            weight, last = weight * moves[last][now] * [*ratio, 1][now], now
        exact[range(steps), path] += weight
    assert gains.prod() == pytest.approx(exact[0].sum())
    assert smoothed(bearing, keeps, *chances) == pytest.approx(exact[:, :2] / exact[0].sum())


@pytest.mark.parametrize(
    ("text", "presses", "aspect", "name"),
    [
        (SNACK, CUTS_LEAF, "recipe_ball", "cut leaf in place of cut fish"),
        (LAMP, ["wire green"] * 3, "wire.choice", "green"),
        (OVEN, ["bake", "bake", "heat_up", "bake", "bake"], "", "bake, case 1: heat is anything"),
    ],
    ids=["kitchen", "procedure", "explicit"],
)
def test_her_variant_is_named_live_and_in_hindsight(text, presses, aspect, name):
    task, script = played(text, presses)
    inference, published = Inference(task, task.parameters), {}
    for evidence in script.evidence:
        inference.report(inference.update(evidence), published.__setitem__)
    found = published[topics.VARIANTS].found[0]
    assert (found.aspect, found.name) == (aspect, name) and found.chance > 0.8
    first = next(look_back(task, task.parameters, script.evidence)).cause
    assert (first.kind, first.aspect, first.value) == ("unlisted", aspect, name)
    assert first.variants[0].addition == found.addition


def test_a_variant_sharpens_the_belief_and_the_prediction_until_a_hint_mends_it():
    task, script = played(SNACK, CUTS_LEAF[:4])
    j, place = len(task.aspects) - 2, task.action_number("human", "place_on_stack")
    now, without = (track(task, script.evidence, variants=p)[-1] for p in (0.05, 0))
    assert now.unlisted[j] > 0.5 > without.unlisted[j]
    assert now.belief_in(j).sum() + now.unlisted[j] == pytest.approx(1)
    assert now.prediction[place] > 1.5 * without.prediction[place]
    assert now.prediction.sum() == pytest.approx(1)
    script.idle(hints=("recipe_ball",)).human("trash_held").human("take_fish")
    told = track(task, script.evidence)[-1]
    assert told.unlisted[j] < 0.2
    assert told.variants[0].name == "cut leaf in place of cut fish"


def test_a_slip_that_she_takes_back_names_nothing():
    task, script = played(SNACK, ["take_leaf", "trash_held", "take_fish", "place_on_board", "cut"])
    assert track(task, script.evidence)[-1].variants == ()
    assert next(look_back(task, task.parameters, script.evidence)).cause.kind == "slip"


def test_no_variant_is_even_generated_while_the_listed_beliefs_explain_her():
    task = parse_task(load_task("sushi").text, "a copy")
    script = Script(task)
    for _ in range(12):
        best = task.best_actions(task.encode(script.evidence[-1].state), "human")[0]
        if best == task.wait:
            break
        script.human(task.actions[best].name)
    assert len(script.evidence) > 4
    assert track(task, script.evidence)[-1].suspicion is None
    assert "near_variants" not in vars(task)


def test_her_type_carries_into_her_next_trial_while_a_variant_is_followed():
    task, script = played(SNACK, CUTS_LEAF[:4])
    carried, without = (
        carried_after(task, task.parameters.changed({"variants": p}), script.evidence)
        for p in (0.05, 0)
    )
    assert carried[RATIONALITY] == without[RATIONALITY]
