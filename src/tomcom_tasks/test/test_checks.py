"""A press that was right on what she could know is no error."""

from dataclasses import replace
from itertools import product

import pytest

from tomcom_ros import Press
from tomcom_tasks import World, load_task, parse_task
from tomcom_tasks.model.knowledge import with_checks

# The label lies `far` presses from the bench. A wrong bin costs 12 more than the right one.
BINS = """
format: 1
name: bins
aspects:
  at: {values: [bench, hall, store, office], known: true}
  bin: {values: [left, right], prior: {left: RIGHT, right: WRONG}}
  done: {values: ["no", "yes"], known: true}
actions:
  out: {when: {at: {not: office}}, set: {at: {map: {bench: hall, hall: store, store: office}}}}
  back: {when: {at: {not: bench}}, set: {at: {map: {hall: bench, store: hall, office: store}}}}
  left: {when: {at: bench}, set: {done: "yes"}, cases: [{when: {bin: left}}, {reward: -13}]}
  right: {when: {at: bench}, set: {done: "yes"}, cases: [{when: {bin: right}}, {reward: -13}]}
goal: {done: "yes"}
"""
PLACES = ["bench", "hall", "store", "office"]


def bins(far, wrong, kind="senses"):
    text = BINS.replace("RIGHT", f"{1 - wrong:g}").replace("WRONG", str(wrong))
    return parse_task(f"{text}{kind}: {{label: {{shows: bin, when: {{at: {PLACES[far]}}}}}}}")


def play(task, presses):
    world = World(task, 0)
    pairs = (each.rpartition(":") for each in presses.split())
    return [world.press(Press(actor=actor or "human", action=name)) for actor, _, name in pairs]


def errors(steps):
    return [step.step for step in steps if step.actor == "human" and step.loss]


@pytest.mark.parametrize("kind", ["senses", "regions"])
def test_a_walk_is_a_check_just_if_it_beats_her_best_guess(kind):
    for far, wrong in product([1, 2, 3], [0.1, 0.2, 0.4, 0.5, 0.7]):
        first, *_ = play(bins(far, wrong, kind), "out")
        pays = 2 * far <= 12 * min(wrong, 1 - wrong)
        assert (first.loss, first.check_cost) == ((0, 2) if pays else (2, 0)), (far, wrong)


@pytest.mark.parametrize("kind", ["senses", "regions"])
def test_only_the_first_walk_and_only_up_to_the_label_is_a_check(kind):
    steps = play(bins(2, 0.5, kind), "out out out back back back out back right")
    assert errors(steps) == [3, 7, 9]


def test_walking_to_and_fro_is_not_excused_for_ever():
    assert errors(play(bins(2, 0.5), "out back " * 4)) == [5, 7]


def test_what_fades_may_be_checked_again():
    task = bins(1, 0.5)
    fading = parse_task(task.text.replace("0.5}}", "0.5}, fades_after: 10}"))
    assert [errors(play(each, "out back out")) for each in (task, fading)] == [[3], []]


def test_a_guess_is_an_error_if_it_is_wrong():
    assert errors(play(bins(1, 0.7), "right")) == [1]


def test_a_press_that_only_reads_a_gauge_is_a_check():
    text = BINS.replace("RIGHT", "0.5").replace("WRONG", "0.5")
    text = text.replace("actions:", "actions:\n  weigh: {set: {scale: {from: bin}}}")
    text = text.replace("aspects:", "aspects:\n  scale: {values: [off, left, right], known: true}")
    assert errors(play(parse_task(text), "weigh weigh left")) == [2]


CALL = "world:ring answer_phone world:new_orders hang_up"


def test_going_back_to_the_chart_is_a_check_once_and_only_after_the_call():
    walk = "go_cabinet go_chart"
    steps = play(load_task("medication"), f"{walk} {CALL} {walk} {walk}")
    assert errors(steps) == [2, 10]
    assert [step.step for step in steps if step.check_cost] == [8]


def test_a_call_that_changes_nothing_is_still_a_reason_to_check():
    steps = play(load_task("medication"), "world:ring answer_phone hang_up go_cabinet go_chart")
    assert (errors(steps), steps[-1].check_cost) == ([], 2)


def test_acting_on_the_old_order_is_an_error():
    assert errors(play(load_task("medication"), f"{CALL} go_cabinet take_25")) == [6]


def test_the_checks_of_an_older_recording_are_found():
    task = load_task("medication")
    steps = play(task, f"{CALL} go_cabinet go_chart go_cabinet go_chart")
    older = [replace(step, loss=step.loss + step.check_cost, check_cost=0) for step in steps]
    assert list(with_checks(World(task, 0).knowledge, older)) == steps != older
