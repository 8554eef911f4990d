"""Presses whose outcome chance decides, against plain loops over what she may believe."""

from itertools import product
from math import log

import numpy as np
import pytest
from plain_person import PlainPerson, normalised, with_values
from tiny_tasks import PLAIN, SEALS, Script, all_states, hammered, random_run, seals, track

from tomcom_inference import look_back
from tomcom_inference.filters.published.conditioning import apply_update
from tomcom_inference.filters.published.factored import Factored
from tomcom_tasks import parse_task

STAGE, SEAL, SHAFT, TOOL = range(4)
FILTERS = ["bank", "linearised", "particle"]


def deaf(task):
    """Without its sense, whose revisions the parcel's oracle covers."""
    lines = [line for line in task().text.splitlines() if not line.startswith(("senses", "  rat"))]
    return parse_task("\n".join(lines))


def played(task, *presses):
    """The evidence of a run in which each (action, the first values afterwards) comes about."""
    for seed in range(1000):
        script = Script(task, seed)
        for action, wanted in presses:
            if not " ".join(script.human(action).evidence[-1].state).startswith(wanted):
                break
        else:
            return script.evidence
    raise AssertionError("No seed gives these outcomes.")


def told(chances, disclosure, truth):
    taken = {True: disclosure.chance, False: 1 - disclosure.chance}
    return normalised(
        (with_values(x, disclosure.aspects.tolist() if heeded else [], truth), p * taken[heeded])
        for (x, p), heeded in product(chances.items(), taken)
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("task", [seals, hammered])
def test_the_bank_is_the_exact_posterior(task, seed):
    task = deaf(task)
    situations = track(task, random_run(task, seed, 15), heed_outcome=0, **PLAIN)
    person = PlainPerson(task, situations[0].model.parameters)
    chances = {(0, 0, 0, 0): 0.6, (0, 0, 0, 1): 0.4}
    for situation in situations:
        seen, truth, surprise = situation.seen, tuple(situation.truth.tolist()), 0.0
        for disclosure in (*seen.hints, *seen.looks):
            chances = told(chances, disclosure, seen.before)
        if seen.choice >= 0:
            joint = {x: p * person.likelihood({x: 1}, seen) for x, p in chances.items()}
            surprise = -log(sum(joint.values()))
            chances = normalised(
                (with_values(y, [STAGE], truth), p * q)
                for x, p in joint.items()
                for y, q in person.fitting(x, seen.press, truth).items()
            )
        chances = told(chances, seen.changes, truth)
        assert situation.posterior.surprise == pytest.approx(surprise)
        for j in (SEAL, SHAFT, TOOL):
            marginal = np.bincount([x[j] for x in chances], [*chances.values()], 4)
            assert situation.belief_in(j) == pytest.approx(
                marginal[: 2 + 2 * (j == SEAL)], abs=1e-9
            )


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize(("action", "usually_ok"), [("press", 5 / 7), ("hammer", 1 / 3)])
def test_she_may_notice_what_a_region_shows_and_else_goes_by_the_odds(name, action, usually_ok):
    task = parse_task(deaf(hammered).text.replace("press: 0.6, clamp: 0.4", "press: 1"))
    evidence = played(task, (action, "seated cocked"))
    for notice in (0, 0.7):
        settings = {"filter": name, "notice": notice, "process_noise": 0, "precision": 1e9}
        ok = (1 - notice) * usually_ok
        found = track(task, evidence, **settings, **PLAIN)[-1].belief_in(SEAL)
        assert found == pytest.approx([0, ok, 1 - ok, 0], abs=1e-5 if name == "bank" else 0.03)


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("shaft", ["smooth", "scratched"])
def test_she_never_notices_an_outcome_that_nothing_shows(name, shaft):
    task = seals()
    evidence = played(task, ("press", "seated"), ("pull", f"loose none {shaft}"))
    last = track(task, evidence, filter=name, notice=1)[-1]
    assert last.belief_in(SHAFT) == pytest.approx([0.75, 0.25], abs=0.03)


@pytest.mark.parametrize("name", FILTERS)
def test_bad_luck_refutes_nothing_but_a_success_that_she_ruled_out_does(name):
    task = seals()
    unlucky = track(task, played(task, *[("press", "loose")] * 4), filter=name)
    right = [situation.belief_in(TOOL)[0] for situation in unlucky]
    assert right[-1] > right[1] > right[0]
    settings = {"filter": name, "rationality": 0}  # so that her choice itself says nothing
    assert track(task, played(task, ("press", "seated")), **settings)[-1].belief_in(TOOL)[0] > 0.98


def test_one_who_took_a_sure_failure_for_a_gamble_keeps_her_belief():
    task = seals()
    last = track(task, played(task, *[("clamp", "loose")] * 3), **PLAIN)[-1]
    assert last.belief_in(TOOL)[1] > 0.99


def test_an_unlucky_good_press_has_no_cause_and_a_lucky_bad_one_has():
    task = parse_task(SEALS.replace("- {reward: -3}", "- {outcomes: *seating, reward: -3}", 1))
    wrong = parse_task(task.text.replace("[press, clamp],", "[press, clamp], start: clamp,"))
    (unlucky,) = look_back(task, task.parameters, played(task, ("press", "loose")))
    (lucky,) = look_back(wrong, wrong.parameters, played(wrong, ("press", "seated ok")))
    assert unlucky.cause is None
    assert (lucky.cause.aspect, lucky.cause.value) == ("tool", "press")


@pytest.mark.parametrize("action", ["press", "hammer"])
def test_a_published_filter_moves_the_joint_belief_by_the_outcomes_that_fit(action):
    task = hammered()
    situation = track(task, played(task, (action, "seated")))[-1]
    seen, space = situation.seen, Factored(situation.model)
    person = PlainPerson(task, task.parameters)
    belief = np.array([1, 0, 0, 0.7, 0.2, 0.1, 0, 0.9, 0.1, 0.6, 0.4])
    expected = np.zeros_like(belief)
    for x in all_states(task):
        for y, q in person.fitting(tuple(x.tolist()), seen.press, seen.after).items():
            expected[task.offsets[:-1] + y] += belief[task.offsets[:-1] + x].prod() * q
    for update in space.press_updates(seen):
        belief = apply_update(belief[None], task.offsets, update)[0]
    assert belief == pytest.approx(expected, abs=1e-9)
