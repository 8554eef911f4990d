"""Offers of help in the closed loop, with scripted and with simulated people."""

import re

import numpy as np
import pytest

from tomcom_inference.action_states.model import parse_model
from tomcom_planner.offers import problem
from tomcom_planner.offers.strategies import SharedPlanner, Willingness
from tomcom_ros.core.records import ACCEPT, DECLINE
from tomcom_sim import simulate, total
from tomcom_sim.episode.loop import Episode
from tomcom_sim.people import registry as participants
from tomcom_tasks import load_task
from tomcom_tasks.model.offers import answer_lights
from tomcom_tasks.pomdp.solver import solve_pomdp
from tomcom_tasks.screen.buttons import lights

FETCH = load_task("fetch")
COST = FETCH.parameters.hint_cost
MODEL = parse_model("")
RIGHT = "search_desk"
WRONG = [f"search_{place}" for place in ("shelf", "drawer", "box", "bag", "coat", "sofa", "car")]
STUCK = WRONG[:4]


@pytest.fixture
def play(monkeypatch):
    """She makes these presses, one in each turn and None for none, with no gaze."""

    def play(*presses, **changes):
        script = list(presses)

        class Scripted:
            def __init__(self, task, start, random):
                self.belief = start

            watch = read = lambda *_: None

            def look(self, seconds):
                return []

            def act(self):
                return script.pop(0)

        monkeypatch.setitem(participants.PARTICIPANTS, "scripted", Scripted)
        episode = Episode(FETCH, FETCH.parameters.changed(changes), "scripted")
        with pytest.raises(IndexError, match="pop from empty"):
            episode.run()
            script.pop()
        return episode.trace

    return play


def shown(trace):
    return [(hint.name, hint.action) for hint in trace.hints]


def test_the_robot_offers_once_it_is_confident_and_shows_what_it_cannot_do(play):
    assert not play(*WRONG[:3]).hints
    trace = play(*STUCK, ACCEPT)
    assert shown(trace) == [("offer", RIGHT), ("next_action", RIGHT)]
    assert trace.hints[0].text == "Shall I show you the next step?"
    assert (trace.outcome.hints, trace.outcome.offers, trace.outcome.hint_costs) == (0, 1, 2 * COST)


def test_the_robot_takes_the_step_over_only_once_she_has_accepted(play):
    waiting = play(RIGHT, *[None] * 5)
    assert waiting.hints[0].text == "Shall I do this for you: take the keys?"
    assert len(waiting.steps) == 1
    last = play(RIGHT, *[None] * 5, ACCEPT).steps[-1]
    assert (last.actor, last.action) == ("robot", "take")


def test_after_a_refusal_the_robot_holds_back_though_she_still_needs_help(play):
    trace = play(*STUCK, DECLINE, *WRONG, *[None] * 8)
    assert shown(trace) == [("offer", RIGHT)]
    assert re.search("needs it and wants none [789]", trace.decisions[-1].help_reason)


def test_an_offer_stands_through_her_errors_and_ends_when_she_gets_on_or_ignores_it(play):
    def endings(*presses):
        return [each.answer for each in play(*STUCK, *presses).evidence if each.answer]

    assert endings(WRONG[4]) == []
    assert endings(WRONG[4], RIGHT) == ["overtaken"]
    assert endings(*[None] * 5) == ["ignored"]


def test_someone_with_an_unknown_intention_is_left_alone(play):
    assert not play(*["read_newspaper"] * 30).hints


def test_offers_pass_the_gates_limits_but_accepted_help_is_never_held_back(play):
    stuck_twice = (*STUCK, ACCEPT, RIGHT, *[None] * 6)
    assert [name for name, _ in shown(play(*stuck_twice))] == ["offer", "next_action", "offer"]
    limited = play(*stuck_twice, hint_gap=600)
    assert [name for name, _ in shown(limited)] == ["offer", "next_action"]
    assert "hint_gap" in limited.decisions[-1].help_reason


def test_the_switch_alone_decides_whether_there_are_offers(play):
    assert not play(*WRONG, offers=False).hints
    assert play(*WRONG, speaker="nobody").hints


def test_a_hint_goes_before_an_offer_unless_it_is_only_decided_in_the_shadow(play):
    changes = {"policy": "threshold", "threshold": 1, "hint_seconds": 0.1}
    assert {name for name, _ in shown(play(*WRONG, **changes))} == {"place"}
    assert shown(play(*WRONG, speaker="nobody", **changes)) == [("offer", RIGHT)]


def test_refusals_make_the_planner_more_reluctant_for_all_actions_and_most_for_their_own():
    willingness = Willingness(MODEL.acceptance)
    willingness.count(0, "declined")
    assert (willingness.chance(0), willingness.chance(1)) == (1.5 / 4, 1.5 / 3)


def test_a_person_who_has_declined_before_is_asked_no_more(play, tmp_path):
    (file := tmp_path / "her.yaml").write_text("format: 1\nacceptance: {declined: 9}\n")
    assert not play(*WRONG * 3, offer_model=str(file)).hints


@pytest.mark.parametrize("acceptance", [0.2, 0.9])
def test_one_solution_serves_as_well_as_one_for_her_own_acceptance(acceptance):
    pomdp = problem.problem(MODEL, problem.confusion(MODEL.hmm), acceptance)
    own, planner = solve_pomdp(pomdp, rounds=10), SharedPlanner(MODEL, raw=False)
    belief = pomdp.start
    for estimate in (1, 2, 2, 3, 3, 3, 4, 2):
        planner._belief = belief = pomdp.update(belief, 0, len(problem.REPLIES) + estimate)
        values = planner.action_values()[0]
        assert values.argmax() == own.action(belief) != problem.HELP
        assert values.max() == pytest.approx(own.values(belief), abs=0.5)


def test_the_stuck_are_helped_and_the_unwilling_spared():
    def outcome(person, policy):
        played = simulate(FETCH, FETCH.parameters.changed({"offer_policy": policy}), person, 8)
        return total(each.outcome for each in played)

    for policy in ("states", "features"):
        assert outcome("stuck", policy).accepted >= 7
        assert 0 < 4 * outcome("unwilling", policy).offers <= outcome("unwilling", "always").offers


@pytest.mark.parametrize("name", ["sushi", "grid_world", "buttons", "blind_spot"])
def test_any_task_has_offers_and_two_buttons_to_answer_them(name):
    task = load_task(name)
    changes = ({"offers": True, "policy": "none", "seed": seed} for seed in range(5))
    episodes = (Episode(task, task.parameters.changed(each), "stuck") for each in changes)
    assert any(episode.person.helped for episode in episodes for _ in episode.evidence())
    places = [(each.board, each.button) for each in answer_lights(task)]
    used = {(each.board, each.button) for each in lights(task, np.arange(len(task.actions)))}
    assert len(set(places) - used) == 2
