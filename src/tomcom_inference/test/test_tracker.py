"""What counts as evidence, and what is reported."""

from dataclasses import replace

import pytest
from plain_person import PlainPerson
from tiny_tasks import PLAIN, Script, bets, parcel, random_run, track

from tomcom_inference import Tracker
from tomcom_inference.filters import FILTERS
from tomcom_ros import InputError
from tomcom_ros.core.records import HUMAN

PRIZE = 1


@pytest.mark.parametrize("name", FILTERS)
def test_the_awareness_loss_follows_its_formula(name):
    task = parcel()
    person = PlainPerson(task, task.parameters)
    for situation in track(task, random_run(task, 1, 8), filter=name, samples=12, **PLAIN):
        posterior, truth = situation.posterior, tuple(situation.truth.tolist())
        q, loss = person.q(truth), 0.0
        for weight, shares in zip(posterior.weights, posterior.shares, strict=True):
            belief = dict(zip(map(tuple, posterior.states.tolist()), shares, strict=True))
            policy = person.policy(belief, truth, situation.last_press)
            loss += weight * (max(q) - sum(chance * q[a] for a, chance in policy.items()))
        assert situation.awareness().loss == pytest.approx(loss)
        assert situation.awareness().aware == (loss <= 1)


def test_a_fork_goes_on_by_itself_and_leaves_no_trace():
    task = parcel()
    evidence, tracker = random_run(task, 1, 12), Tracker(task, task.parameters)
    expected = [each.belief() for each in track(task, evidence)]
    for i, each in enumerate(evidence):
        assert tracker.update(each).belief() == expected[i]
        fork = tracker.fork()
        assert [fork.update(later).belief() for later in evidence[i + 1 :]] == expected[i + 1 :]
    with pytest.raises(InputError, match="bank"):
        Tracker(task, task.parameters.changed({"filter": "particle"})).fork()


def test_an_error_makes_her_unaware_and_a_hint_mends_it():
    task = bets()
    evidence = Script(task).human("right").idle(hints=("prize",)).evidence
    _, erred, told = track(task, evidence, rationality=5)
    assert not erred.awareness().aware
    assert told.awareness().aware


@pytest.mark.parametrize("name", FILTERS)
def test_a_dictated_action_says_nothing_about_her_belief(name):
    task = bets()
    start, _, obeyed, chosen = track(
        task,
        Script(task).idle(dictated="right").human("right").human("right").evidence,
        filter=name,
        particles=5000,
        samples=1000,
    )
    assert obeyed.posterior.surprise == 0
    assert obeyed.belief_in(PRIZE) == pytest.approx(start.belief_in(PRIZE), abs=0.01)
    assert chosen.belief_in(PRIZE)[0] < 0.42


def test_an_action_against_the_dictation_is_her_own():
    task = bets()
    situation = track(task, Script(task).human("right", dictated="left").evidence)[-1]
    assert situation.seen.choice == task.action_number(HUMAN, "right")
    assert situation.belief_in(PRIZE)[0] < 0.1


def test_a_short_pause_is_one_choice_to_wait():
    task = parcel()
    evidence = Script(task).idle().robot("fetch_small").idle().idle().idle().evidence
    waited = [s.seen.choice == task.wait for s in track(task, evidence)]
    assert waited == [False, False, False, True, False, False]


@pytest.mark.parametrize(
    ("settings", "counted"),
    [
        ({}, [5, 15, 20, 25, 30, 35, 40]),
        ({"stall_seconds": 0}, [5]),
        ({"offers": True}, [5]),
    ],
)
def test_a_stall_counts_at_each_tick_until_she_must_have_left(settings, counted):
    task = parcel()
    *earlier, step, tick = Script(task).robot("fetch_small").idle().evidence
    seconds = range(5, 60, 5)
    ticks = [replace(tick, number=1 + s // 5, stamp=step.stamp + s * 10**9) for s in seconds]
    situations = track(task, [*earlier, step, *ticks], **settings)[2:]
    waited = [s for s, at in zip(seconds, situations, strict=True) if at.seen.choice == task.wait]
    assert waited == counted


def test_a_pause_suggests_that_she_missed_the_robot_move_unless_she_always_dawdles():
    task = parcel()
    evidence = Script(task).robot("fetch_small").idle().evidence
    missed = [
        track(task, evidence, filter="particle", dawdle=dawdle)[-1].belief_in(1)[0]
        for dawdle in (0, 0.5, 1)
    ]
    assert missed[0] > missed[1] > missed[2]
    assert missed[2] == pytest.approx(0.3, abs=0.05)


def test_habits_follow_her_last_press_across_robot_moves_and_pauses():
    task = parcel()
    script = Script(task).robot("fetch_small").human("clear").idle().robot("fetch_small")
    last = track(task, script.human("pack").evidence)[-1]
    assert last.seen.previous == task.action_number(HUMAN, "clear")


def test_the_belief_is_readable_by_name_and_leaves_out_what_she_knows():
    task = parcel()
    aspects = {a.name: a for a in track(task, Script(task).evidence)[0].belief().aspects}
    assert list(aspects) == ["shelf", "size", "address"]
    address = aspects["address"]
    assert (address.truth, address.matters) == ("north", False)
    assert address.values == ("north", "south", "west", "something else")
    assert address.probabilities == pytest.approx([0.4875, 0.2925, 0.195, 0.025])
    assert (address.unsure, aspects["size"].unsure) == pytest.approx((0.5, 0))
