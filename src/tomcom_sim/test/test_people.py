"""Simulated people, and the closed loop around them."""

from dataclasses import replace

import numpy as np
import pytest

from tomcom_ros.core.records import HUMAN, Hint
from tomcom_sim import simulate, total
from tomcom_sim.episode.loop import Episode
from tomcom_sim.people.person import Person, Traits
from tomcom_tasks import World, load_task, parse_task

STEADY = Traits(false_beliefs=2, wrong_from_start=True, slip=0, rationality=100, heed=1)


@pytest.fixture(scope="module")
def sushi():
    return load_task("sushi")


def outcome(task, participant, episodes, **changes):
    played = simulate(task, task.parameters.changed(changes), participant, episodes)
    return total(each.outcome for each in played)


def test_she_acts_on_her_belief_and_not_on_the_truth(sushi):
    wrong_in_truth = 0
    for seed in range(60):
        start = World(sushi, seed).state
        person = Person(STEADY, sushi, start, np.random.default_rng(seed))
        assert (person.belief != start).sum() == 2
        action = sushi.action_number(HUMAN, person.act() or "wait")
        assert sushi.losses(person.belief, HUMAN)[action] == 0
        wrong_in_truth += sushi.losses(start, HUMAN)[action] > 0
    assert wrong_in_truth > 0


@pytest.mark.parametrize(("heed", "still_wrong"), [(1, 1), (0, 2)])
def test_a_hint_mends_what_it_is_about_if_she_takes_it_in(sushi, heed, still_wrong):
    start = World(sushi, 0).state
    person = Person(replace(STEADY, heed=heed), sushi, start, np.random.default_rng(0))
    name = sushi.aspects[np.flatnonzero(person.belief != start)[0]].name
    person.read(Hint(id="1", source="", step=0, name=name, text="", seconds=1, reason=""))
    assert (person.belief != start).sum() == still_wrong


def test_informed_only_slips(sushi):
    result = outcome(sushi, "informed", 20, policy="none")
    assert result.belief_errors == 0
    assert 0 < result.errors < 0.03 * result.actions


@pytest.mark.long
def test_mistaken_errs_about_as_people_did_in_the_published_study(sushi):
    result = outcome(sushi, "mistaken", 150, policy="none")
    assert result.errors / result.actions == pytest.approx(0.07, abs=0.012)
    assert result.belief_errors / result.errors == pytest.approx(0.8, abs=0.06)
    assert result.belief_errors / result.error_sequences == pytest.approx(3, abs=0.6)
    assert result.unfinished == 0


@pytest.mark.parametrize("policy", ["tomcom", "threshold", "deviation", "oracle"])
def test_each_policy_helps_a_muddled_cook_and_pays_for_its_hints(sushi, policy):
    alone = outcome(sushi, "muddled", 4, policy="none")
    helped = outcome(sushi, "muddled", 4, policy=policy)
    assert helped.hints > 0
    assert helped.errors < alone.errors
    assert helped.unfinished == alone.unfinished == 0


def test_reward_is_net_of_hint_costs(sushi):
    cheap, dear = (outcome(sushi, "muddled", 2, policy="threshold", hint_cost=c) for c in (0, 2))
    assert cheap.hints == dear.hints > 0
    assert cheap.reward - dear.reward == 2 * dear.hints


@pytest.mark.parametrize("participant", ["informed", "mistaken"])
def test_she_reaches_the_goal_of_the_grid_world(participant):
    assert outcome(load_task("grid_world"), participant, 5).unfinished == 0


def test_an_episode_that_cannot_be_won_is_cut_off_and_counted():
    task = parse_task(
        "format: 1\nname: stuck\naspects: {lamp: {values: [dark, lit]}}\n"
        "actions: {poke: {}}\ngoal: {lamp: lit}\n"
    )
    assert outcome(task, "informed", 1, policy="none").unfinished == 1


def test_a_seed_repeats_an_episode(sushi):
    def play(seed):
        return list(Episode(sushi, sushi.parameters.changed({"seed": seed}), "mistaken").evidence())

    assert play(3) == play(3) != play(4)
