"""She gives up a belief that the outcome of her own press has refuted."""

import pytest

from tomcom_inference import Tracker, evidence_of
from tomcom_ros.core.records import Press
from tomcom_tasks import load_task, parse_task
from tomcom_tasks.model.tries import can_refute, tried

MOUSE = """
format: 1
name: mouse
aspects:
  hole: {values: [left, middle, right]}
  caught: {values: [not yet, done], known: true}
actions:
  scare: {who: robot, set: {hole: right}, reward: -5}
  left: {cases: [{when: {hole: left}, set: {caught: done}}, {}]}
  middle: {cases: [{when: {hole: middle}, set: {caught: done}}, {}]}
  right: {cases: [{when: {hole: right}, set: {caught: done}}, {}]}
goal: {caught: done}
parameters: {notice: 0}
"""


def believed(task, presses, **changes):
    parameters = task.parameters.changed(changes)
    presses = [Press(actor=actor, action=action) for actor, action in presses]
    *_, last = map(Tracker(task, parameters).update, evidence_of(task, parameters, presses))
    aspect = last.belief().aspects[0]
    return dict(zip(aspect.values, aspect.probabilities, strict=True))


@pytest.mark.parametrize("name", ["bank", "linearised", "particle"])
def test_she_believes_in_no_place_that_she_has_searched_in_vain(name):
    searches = [("human", "search_shelf"), ("human", "search_drawer")]
    place = believed(load_task("fetch"), searches, filter=name)
    assert place["shelf"] + place["drawer"] < 0.03
    assert place["desk"] == pytest.approx(1 / 6, abs=0.1)


def test_she_knows_the_place_once_she_has_found_the_keys():
    assert believed(load_task("fetch"), [("human", "search_desk")])["desk"] > 0.99


def test_one_who_persists_in_an_error_is_found_to_hold_on_to_her_belief():
    hole = believed(parse_task(MOUSE), [("robot", "scare"), *[("human", "left")] * 5])
    assert hole["left"] > 0.9


def test_she_also_gives_up_the_place_from_which_a_thing_has_moved_unseen():
    hole = believed(parse_task(MOUSE), [("robot", "scare"), ("human", "left")])
    assert hole == pytest.approx({"left": 0.01, "middle": 0.495, "right": 0.495}, abs=1e-4)


@pytest.mark.parametrize(
    ("press", "expected"),
    [
        ("{cases: [{when: {hole: left}, set: {caught: done}}, {}]}", True),
        ("{set: {caught: {from: hole, map: {left: done, middle: not yet, right: done}}}}", True),
        ("{set: {caught: done}, cases: [{when: {hole: left}, reward: 1}, {}]}", False),
    ],
)
def test_a_press_refutes_nothing_if_it_always_looks_the_same(press, expected):
    task = parse_task(MOUSE.replace("goal:", f"  poke: {press}\ngoal:"))
    poke = task.action_number("human", "poke")
    assert tried(task, poke).tolist() == [0]
    assert can_refute(task, poke) is expected


def test_what_she_can_look_up_is_left_to_her_gaze():
    sushi = load_task("sushi")
    assert not any(len(tried(sushi, action)) for action in sushi.actions_of("human"))
