"""Glances: gaze updates the belief between presses, and a hint may wait for her look."""

from functools import reduce
from itertools import groupby

import numpy as np
import pytest

from tomcom_inference import Tracker, look_back
from tomcom_inference.belief.whole_turns import joined
from tomcom_inference.evidence.offline import evidence_along
from tomcom_planner.chain import Assistant, Chain
from tomcom_planner.policies.lookahead import policy as lookahead
from tomcom_ros.core.records import Press, ScreenGaze
from tomcom_tasks import World, parse_task

SECOND = 10**9
TASK = parse_task(
    """
format: 1
name: cups
aspects:
  ball: {values: [left, right]}
  lamp: {values: [dark, lit]}
  found: {values: [not yet, found], known: true}
actions:
  swap: {who: robot, when: {ball: left}, set: {ball: right}}
  lift_left: {cases: [{when: {ball: left}, set: {found: found}}, {reward: -20}]}
  lift_right: {cases: [{when: {ball: right}, set: {found: found}}, {reward: -20}]}
goal: {found: found}
regions:
  cups: {shows: ball, box: [0.1, 0.3, 0.2, 0.2]}
  lamp: {shows: lamp, box: [0.7, 0.3, 0.2, 0.2]}
hints:
  ball: {about: ball, text: "The ball is on the {ball}"}
parameters: {notice: 0}
""",
    "cups",
)
CUPS, LAMP, AWAY = (0.2, 0.4), (0.8, 0.4), (0.5, 0.9)
SWAP = 1  # second


def run(*looks, press=8.0, action="lift_right", **settings):
    """The robot swaps the cups. Each look is a place, or None for no gaze, and its end."""
    parameters = TASK.parameters.changed(settings)
    world, gaze, start = World(TASK, 0), [], 0
    presses = (SWAP, "robot", "swap"), (press, "human", action)
    steps = [world.press(Press(stamp=round(t * SECOND), actor=w, action=a)) for t, w, a in presses]
    for place, end in looks:
        stamps = range(start + SECOND // 200, (start := round(end * SECOND)) + 1, SECOND // 200)
        gaze += [ScreenGaze(stamp=t, x=place[0], y=place[1]) for t in stamps if place]
    return parameters, list(evidence_along(TASK, parameters, steps, gaze=gaze))


def hint_times(parameters, evidence):
    chain = Chain(TASK, parameters)
    return [each.stamp / SECOND for each in evidence if chain.update(each).decision.hint]


def without_glances(evidence):
    whole, waiting = [], []
    for each in evidence:
        waiting.append(each)
        if not each.glance:
            whole.append(reduce(joined, waiting))
            waiting = []
    return whole


def test_a_look_raises_her_belief_several_times_a_second():
    parameters, evidence = run((AWAY, 1), (CUPS, 8), gaze_rate=1.0)
    tracker = Tracker(TASK, parameters)
    right = {e.stamp / SECOND: tracker.update(e).belief_in(0)[1] for e in evidence}
    times = [1.25, 1.5, 1.75, 2.0]
    assert [right[t] for t in times] == pytest.approx([1 - np.exp(SWAP - t) for t in times])


def test_she_is_told_before_she_chooses_if_she_has_not_looked():
    assert hint_times(*run((AWAY, 8), press=2.9)) == [2.0]


def test_looks_at_other_things_do_not_put_the_hint_off_or_repeat_it():
    assert hint_times(*run((LAMP, 8), press=3.9)) == [2.0]


@pytest.mark.parametrize("begins", [1.1, 1.5, 1.95])
def test_she_is_not_told_what_she_was_about_to_look_at(begins):
    assert hint_times(*run((AWAY, begins), (CUPS, begins + 1), (AWAY, 8))) == []


def test_a_gaze_that_only_passes_through_is_not_the_awaited_look():
    assert hint_times(*run((AWAY, 1.1), (CUPS, 1.15), (AWAY, 1.7), (CUPS, 8))) == []


def test_a_tracker_that_fails_ends_the_wait():
    assert hint_times(*run((AWAY, 1.1), (None, 8), press=3)) == [1.75]


def test_without_gaze_there_is_no_glance_and_no_wait():
    parameters, evidence = run()
    assert not any(each.glance or each.awaited for each in evidence)
    assert hint_times(parameters, evidence)[0] == SWAP


def test_gaze_that_brings_nothing_new_makes_no_evidence():
    for place, most in ((AWAY, 1), (CUPS, 13)):
        _, evidence = run((place, 50), press=50)
        glances = [each.stamp / SECOND for each in evidence if each.glance]
        assert 0 < len(glances) <= most
        assert max(glances) <= SWAP + 2.25


def test_a_glance_that_cannot_tempt_her_needs_no_search(monkeypatch):
    searched, search = [], lookahead.option_values
    monkeypatch.setattr(
        lookahead, "option_values", lambda s, *rest: searched.append(s.evidence) or search(s, *rest)
    )
    parameters, evidence = run((CUPS, 8), hint_cost=300)
    assert not hint_times(parameters, evidence)
    assert searched == [each for each in evidence[:-1] if not each.glance] != evidence[:-1]


def test_a_hint_that_she_may_not_need_must_pay_by_a_margin():
    parameters, evidence = run(notice=0.6, planner_depth=1, hint_cost=1, caution=0)
    assistant = Assistant(TASK, parameters)
    silence, hint = [assistant.update(each)[1] for each in evidence[:2]][-1].options
    saving = hint.value - silence.value + 1
    for share, caution, speaks in ((0.9, 0, True), (0.9, 0.25, False), (0.85, 0.25, True)):
        own = parameters.changed({"hint_cost": share * saving, "caution": caution})
        assert bool(hint_times(own, evidence[:2])) == speaks  # the margin is 0.25 x 0.6 of the cost


UNSEEN = parse_task(
    TASK.text.replace("[left, right]}", "[left, right], prior: {left: 0.3, right: 0.7}}"), "unseen"
)


@pytest.mark.parametrize(("place", "times"), [(CUPS, []), (AWAY, [1.0]), (None, [0.75])])
def test_at_the_start_she_has_time_to_look(place, times):
    step = World(UNSEEN, 0).press(Press(stamp=2 * SECOND, actor="human", action="lift_left"))
    stamps = range(0, 2 * SECOND, SECOND // 100) if place else ()
    gaze = [ScreenGaze(stamp=t, x=place[0], y=place[1]) for t in stamps]
    chain = Chain(UNSEEN, UNSEEN.parameters)
    evidence = evidence_along(UNSEEN, UNSEEN.parameters, [step], gaze=gaze)
    assert [each.stamp / SECOND for each in evidence if chain.update(each).hint] == times


LOOKS = (LAMP, 0.7), (AWAY, 1.2), (CUPS, 1.6), (None, 2.5), (LAMP, 3.3), (CUPS, 3.4), (AWAY, 8)


def test_glances_only_divide_the_evidence():
    _, plain = run(*LOOKS, glance_seconds=0)
    _, evidence = run(*LOOKS)
    assert len(evidence) > len(plain) + 6
    for one, other in zip(plain, without_glances(evidence), strict=True):
        assert (one.stamp, one.step, one.actor) == (other.stamp, other.step, other.actor)
        assert (*one.attention, one.blind) == pytest.approx((*other.attention, other.blind))


@pytest.mark.parametrize("name", ["bank", "particle"])
def test_a_filter_ends_each_turn_as_it_would_without_glances(name):
    means = []
    for seconds in (0, 0.25):
        parameters, evidence = run(*LOOKS, glance_seconds=seconds, filter=name, gaze_rate=1.0)
        tracker = Tracker(TASK, parameters.changed({"notice": 0.0}))
        situations = [tracker.update(each) for each in evidence[:-1]]
        means.append([s.posterior.mean for s in situations if not s.evidence.glance])
    assert np.allclose(*means, rtol=1e-6, atol=1e-12)


def test_hindsight_finds_the_same_cause():
    causes = []
    for seconds in (0, 0.25):
        parameters, evidence = run(*LOOKS, action="lift_left", glance_seconds=seconds, hindsight=1)
        (press,) = look_back(TASK, parameters, evidence)
        causes.append(press.cause)
    assert causes[0].aspect == causes[1].aspect == "ball"
    assert causes[0].chance == pytest.approx(causes[1].chance)


def test_offers_of_help_see_the_same_turns():
    states = []
    for seconds in (0, 0.25):
        parameters, evidence = run(*LOOKS, glance_seconds=seconds, offers=True, policy="none")
        assistant, estimates = Assistant(TASK, parameters), []
        for each in evidence:
            assistant.update(each)
            estimates.append(assistant.planner.helper.estimate)
        states.append([next(same).chances for _, same in groupby(estimates, id)])
    assert np.allclose(*states)
