"""Smoothing against a brute-force posterior, the causes that it names, and the unexplainable."""

from itertools import product
from math import exp, prod

import numpy as np
import pytest
from brute_force import ADDRESS, SHELF, SIZE, BruteForce
from tiny_tasks import SORTING, Script, eventful, parcel, random_run, track

from tomcom_inference import Tracker, look_back
from tomcom_inference.belief.tracker import MOST_ODDS, STARTS, STOPS, unexplained_after
from tomcom_inference.filters import FILTERS
from tomcom_inference.filters.bank.hindsight import Smoother
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN
from tomcom_tasks import World, load_task, parse_task


@pytest.fixture(scope="module")
def sorting():
    return parse_task(SORTING)


@pytest.fixture(scope="module")
def unchecked():
    """A part in a wrong bin counts as sorted too, so she learns nothing by trying."""
    counted = f"set: {{sorted: {{map: { {n: n + 1 for n in range(30)} }}}}}"
    return parse_task(f"""
format: 1
name: unchecked
aspects:
  sorted: {{values: {list(range(31))}, known: true}}
  bin: {{values: [red, blue], prior: {{red: 0.9, blue: 0.1}}, drift: 0.01}}
actions:
  red: {{{counted}, cases: [{{when: {{bin: red}}}}, {{reward: -4}}]}}
  blue: {{{counted}, cases: [{{when: {{bin: blue}}}}, {{reward: -4}}]}}
  green: {{reward: -3}}
  black: {{reward: -3}}
goal: {{sorted: 30}}
""")


def play(task, actions):
    script = Script(task)
    for action in actions.split():
        script.human(action)
    return script.evidence


def causes(task, actions):
    found = (press.cause for press in look_back(task, task.parameters, play(task, actions)))
    return [(cause.step, cause.kind, cause.aspect, cause.value) for cause in found if cause]


@pytest.mark.parametrize("seed", [None, 3])
def test_what_she_believed_back_then_is_the_exact_posterior(seed):
    task = parcel()
    parameters = task.parameters.changed({"unlisted": 0.2, "inattentive": 0.4})
    evidence = eventful() if seed is None else random_run(task, seed, 10)
    observations = [situation.seen for situation in track(task, evidence)]
    presses = list(look_back(task, parameters, evidence))
    assert [press.evidence for press in presses] == [e for e in evidence if e.actor == HUMAN]
    for press in (presses[0], presses[-2]):
        exact = BruteForce(task, parameters, remember=press.evidence.number)
        for seen in observations:
            exact.update(seen)
        for j, aspect in zip((SHELF, SIZE, ADDRESS), press.belief.aspects, strict=True):
            if aspect.matters:
                assert aspect.probabilities == pytest.approx(exact.marginal(j, "then"), abs=1e-8)


def test_what_she_does_later_decides_whether_an_error_was_a_slip(sorting):
    assert causes(sorting, "red red blue red red red") == [(3, "slip", "", "")]
    assert causes(sorting, "red red blue blue blue blue")[0] == (3, "belief", "bin", "blue")


def test_errors_that_no_listed_belief_predicts_are_put_down_to_something_else(unchecked):
    assert causes(unchecked, "red green red red red") == [(2, "slip", "", "")]
    found = causes(unchecked, "red green green red green red green")
    assert found == [(step, "unlisted", "bin", "something else") for step in (2, 3, 5, 7)]


def test_a_press_is_settled_after_the_stated_lag_and_at_most_twice_that(sorting):
    tracker, smoother = Tracker(sorting, sorting.parameters), Smoother(lag=3)
    settled = {
        press.evidence.number: evidence.number
        for evidence in play(sorting, "green " * 4 + "red " * 12)
        for press in smoother.update(tracker.update(evidence), tracker.filter)
    }
    assert list(settled) == list(range(1, 17))
    assert all(3 <= at - number < 6 for number, at in settled.items() if at < 16)
    assert smoother.finish() == []


def test_a_task_with_chance_gets_no_hindsight_from_a_bank_that_cannot_follow_it():
    task = load_task("buttons")
    with pytest.raises(InputError, match="cannot follow the task buttons"):
        list(look_back(task, task.parameters, [World(task, 0).first_evidence()]))


def test_the_chance_that_nothing_explains_her_sums_over_every_course():
    surprises, offered = [0.1, 5.0, 9.0, 0.7, 4.0], 6
    switching = np.array([[1 - STARTS, STARTS], [STOPS, 1 - STOPS]])
    ends, chance = np.zeros(2), 0.0
    for lost in product((0, 1), repeat=len(surprises)):
        ends[lost[-1]] += switching[(0, *lost[:-1]), lost].prod() * prod(
            1 / offered if blind else max(exp(-surprise), 1 / offered / MOST_ODDS)
            for blind, surprise in zip(lost, surprises, strict=True)
        )
    for surprise in surprises:
        chance = unexplained_after(chance, surprise, offered)
    assert chance == pytest.approx(ends[1] / ends.sum())


@pytest.mark.parametrize("name", FILTERS)
def test_senseless_presses_are_unexplained_until_she_makes_sense_again(unchecked, name):
    def explained(actions, **settings):
        evidence = play(unchecked, actions)
        situations = track(unchecked, evidence, filter=name, particles=100, **settings)
        return [situation.awareness().explained for situation in situations]

    assert all(explained("red red green red red red", lapse=0, rationality=1000))
    assert all(explained("blue " * 8))
    lost = explained("red " + "green black " * 3 + "red " * 11)
    assert not lost[7]
    assert lost[-1]
