"""What a simulated person makes of a failed try, and of not knowing."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from tiny_tasks import SEALS, hammered

from tomcom_ros.core.records import HUMAN, ROBOT, Press, Step
from tomcom_sim.episode.causes import Causes
from tomcom_sim.people.person import Person, Traits
from tomcom_tasks import World, load_task, parse_task
from tomcom_tasks.model.offers import takeover


def test_she_searches_no_place_twice():
    task = load_task("fetch")
    traits = Traits(false_beliefs=1, rationality=1000, slip=0)
    for seed in range(10):
        world, searched = World(task, seed), []
        person = Person(traits, task, world.state, np.random.default_rng(seed))
        while (action := person.act()) != "take":
            assert action not in searched
            searched.append(action)
            person.watch(world.press(Press(actor=HUMAN, action=action)))
        assert searched[-1] == "search_desk"


def test_an_error_while_she_does_not_know_is_a_guess():
    task = load_task("buttons")
    truth = World(task, 0).state.copy()
    truth[[a.name for a in task.aspects].index("phase")] = 2
    belief = truth.copy()
    belief[0] = 0  # she has lost her place, and presses all the same
    causes = Causes(task, SimpleNamespace(belief=belief))
    step = Step(step=1, actor=HUMAN, action=task.actions[0].name, reward=0, loss=1, state=())
    causes.press(task.decode(truth), step)
    assert (causes.causes, causes.guesses) == ({1: "node"}, {1})


def after_presses(task, presses, seed, **traits):
    world = World(task, seed)
    person = Person(Traits(**traits), task, world.state, np.random.default_rng(seed))
    for action in presses:
        if task.action_number(HUMAN, action) in world.offered():
            person.watch(world.press(Press(actor=HUMAN, action=action)))
    return task.decode(world.state), task.decode(person.belief)


@pytest.mark.parametrize(("action", "usual"), [("press", "ok"), ("hammer", "cocked")])
def test_she_takes_a_gamble_to_have_gone_as_usual_unless_she_looks(action, usual):
    task = parse_task(hammered().text.replace("reliability: 0.7", "reliability: 0"))
    for follow in (0, 1):
        runs = [after_presses(task, [action], seed, follow=follow) for seed in range(20)]
        seals = {(truth[1], belief[1]) for truth, belief in runs if truth[0] == "seated"}
        assert seals == {(seal, seal if follow else usual) for seal in ("ok", "cocked")}
        assert {belief[1] for truth, belief in runs if truth[0] == "loose"} <= {"none"}


def test_bad_luck_makes_her_doubt_nothing_but_a_sure_failure_does():
    spare = "  spare: {values: [a, b], prior: {b: 1}}\n  tool: {values: [press, clamp]}\nactions:"
    text = re.sub(r"  tool: .*\nactions:", spare, SEALS)
    task = parse_task(text.replace("{about: tool", "{about: spare"))
    runs = [after_presses(task, ["press"] * 3, n, false_beliefs=1, doubt=1) for n in range(150)]
    assert {belief[3:] for truth, belief in runs if truth[0] == "loose"} == {("b", "press")}
    assert after_presses(task, ["clamp"] * 3, 0, false_beliefs=1, doubt=1)[1][3] == "a"


def test_the_robot_can_take_over_a_step_at_which_she_would_mostly_fail():
    robots = "  seat: {who: robot, when: {stage: loose}, set: {stage: seated, seal: ok}}\ngoal:"
    odds = SEALS.replace("chance: 0.5", "chance: 0.1").replace("chance: 0.3", "chance: 0.7")
    task = parse_task(odds.replace("goal:", robots))
    hers, seat = task.action_number(HUMAN, "press"), task.action_number(ROBOT, "seat")
    assert takeover(task, task.start, hers) == seat
    assert takeover(task, task.start, task.action_number(HUMAN, "clamp")) is None
