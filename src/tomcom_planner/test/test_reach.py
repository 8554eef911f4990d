"""When a reach bends, that the driver takes the bend, and what a watching person learns from it."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from bench_layout import LAYOUT, SETTINGS

from tomcom_hw.robot import bends, curves, paths
from tomcom_inference import PublicSelf
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_inference.legibility.reaching import PathObserver, minds_at
from tomcom_planner import Assistant
from tomcom_planner.motion.reach import WatchedBoard, plan_reach, straightened, usable
from tomcom_planner.motions import false_projective, original
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Evidence, Press, RobotStatus, ScreenGaze
from tomcom_tasks import World, parse_task

NEIGHBOURS = [("robot", 3), ("robot", 6)]
LEGIBLE = Parameters(legible=True)
TICK = 10**7


def planned(buttons=NEIGHBOURS, watched="robot", layout=LAYOUT, **changes):
    return plan_reach(layout, layout.rest, buttons, watched, LEGIBLE.changed(changes))


def test_a_watched_reach_swings_away_from_the_button_beside_its_goal():
    plan = planned()
    goal, rival = (np.array(place.front) for place in plan.goals)
    via, line = np.array(plan.via), (LAYOUT.rest, goal)
    assert paths.distance_to_line(via, *line) > 0.015
    assert paths.distance_to_line(via, LAYOUT.rest, rival) > paths.distance_to_line(via, *line)
    assert plan.clarity > plan.straight_clarity + 0.1
    assert (plan.path[:3], plan.path[-3:]) == (LAYOUT.rest, plan.goals[0].front)
    assert straightened(plan, "") == replace(planned(legible=False), reason="")


@pytest.mark.parametrize(
    ("how", "reason"),
    [
        ({"legible": False}, "legible is off"),
        ({"watched": ""}, "not watching"),
        ({"watched": "person"}, "not watching"),
        ({"arm_view": 0.05}, "not watching"),
        ({"buttons": NEIGHBOURS[:1]}, "no doubt"),
        ({"buttons": [("robot", 3), ("shared", 5)]}, "no doubt"),
        ({"watched": "shared"}, "no bend gains"),  # she cannot tell which light is which
        ({"legible_gain": 0.5}, "no bend gains"),
        ({"legible_seconds": 0.1}, "no bend gains"),
        ({"layout": replace(LAYOUT, lower=(), upper=())}, "no room"),
        ({"layout": replace(LAYOUT, rest=LAYOUT.places[3].front)}, "no room"),
    ],
)
def test_otherwise_it_stays_straight_and_says_why(how, reason):
    plan = planned(**how)
    assert (plan.via, len(plan.path), plan.extra_seconds) == ((), 6, 0)
    assert reason in plan.reason


def test_the_baselines_drive_the_arm_too_and_an_untaught_button_has_no_plan():
    def via(generator):
        return plan_reach(LAYOUT, LAYOUT.rest, NEIGHBOURS, "robot", LEGIBLE, generator).via

    assert (via(original), via(false_projective)) == ((), planned().via)
    assert planned([("person", 0)]) is None


@pytest.mark.parametrize("flaw", [{"speed": 0}, {"rest": (1, 2)}, {"upper": (0, 0, np.nan)}])
def test_a_flawed_layout_from_another_node_is_not_used(flaw):
    assert (usable(LAYOUT), usable(replace(LAYOUT, **flaw))) == (True, False)


def test_every_bend_is_within_the_drivers_limits_and_its_time():
    random, buttons, bent = np.random.default_rng(0), list(SETTINGS.taught()), 0
    for _ in range(60):
        lit = [buttons[i] for i in random.choice(18, random.integers(2, 9), replace=False)]
        cap = random.uniform(0.16, 0.6)
        plan = planned(lit, lit[0][0], legible_seconds=cap)
        moves = paths.plan_press(SETTINGS, SETTINGS.rest, *lit[0])
        bends.bend(SETTINGS, SETTINGS.rest, moves, plan.via)
        path = np.reshape(plan.path, (-1, 3))
        detour = curves.lengths_along(path)[-1] - paths.distance(path[0], path[-1])
        assert detour / LAYOUT.speed - 1e-9 <= plan.extra_seconds <= cap
        bent += bool(plan.via)
    assert 10 < bent < 60


def test_the_sampled_worlds_give_what_all_arrangements_of_the_unseen_lights_give():
    plan = planned([("robot", 2), ("shared", 0), ("shared", 4), ("shared", 5)])
    sampled = minds_at(plan, LAYOUT.rest, "robot")
    unseen = [i for i, p in enumerate(plan.goals + plan.others) if p.board == "shared"]
    worlds = np.array([(*LAYOUT.rest, 0, *rows) for rows in permutations(unseen, 3)])
    sights = sampled.actor_sight, sampled.observer_sight
    exact = PublicSelf.begin(sampled.motion, *sights, worlds, 4).perceiving(np.eye(len(worlds))[0])
    step = np.array([0.01, 0.005, -0.03])
    assert exact.after(step).attributed() == pytest.approx(sampled.after(step).attributed())


@pytest.mark.parametrize(
    ("boards", "watched"),
    [("rrrr", "robot"), ("rrr?", "robot"), ("rrr-", ""), ("---r", ""), ("????", ""), ("", "")],
)
def test_she_is_watching_if_her_latest_and_most_of_her_gaze_are_on_a_board(boards, watched):
    watching = WatchedBoard()
    for i, each in enumerate(boards):
        watching.add(ScreenGaze(stamp=i * TICK, known=each != "?", board="robot" * (each == "r")))
    assert (watching.board(10 * TICK), watching.board(100 * TICK)) == (watched, "")


def play(listener, plan, looks, lag=0):
    """The approach at its speed. `looks` gives her board from the metres that it has gone."""
    path, goal = np.reshape(plan.path, (-1, 3)), plan.goals[0]
    gone = np.arange(0, curves.lengths_along(path)[-1], LAYOUT.speed * TICK / 1e9)
    arm = {"orientation": (), "safety": "normal", "ready": True, "phase": "approach"}
    arm |= {"board": goal.board, "button": goal.button}
    for i, point in enumerate(curves.points_at(path, gone)):
        listener[0](RobotStatus(stamp=(i + 1) * TICK, position=tuple(point), **arm))
        if i >= lag:
            listener[1](ScreenGaze(stamp=(i - lag + 1) * TICK, x=-1, board=looks(gone[i - lag])))


def first_half(gone):
    return "robot" if gone < paths.distance(LAYOUT.rest, LAYOUT.places[3].front) / 2 else ""


@pytest.mark.parametrize("lag", [0, 20])
@pytest.mark.parametrize("legible", [False, True])
def test_what_she_reads_from_the_real_motion_is_what_was_planned(legible, lag):
    plan = planned(legible=legible)
    observer = PathObserver(plan)
    play((observer.add_arm, observer.add_gaze), plan, first_half, lag)
    assert observer.revealed() == pytest.approx(2 * plan.clarity - 1, abs=0.03)


# She never notices the robot's choice of a drawer, unless she learns it from its reach.
DRAWERS = """
format: 1
name: drawers
aspects:
  coin: {values: [held, left, right], prior: {held: 1}}
  over: {values: ["no", "yes"], known: true}
actions:
  hide_left: {who: robot, when: {coin: held}, set: {coin: left}}
  hide_right: {who: robot, when: {coin: held}, set: {coin: right}}
  ask:
    cases:
      - {when: {coin: held}, reward: 0}
      - {reward: -5}
  open_left: {when: {coin: left}, set: {over: "yes"}}
  open_right: {when: {coin: right}, set: {over: "yes"}}
goal: {over: "yes"}
hints:
  coin: {about: [coin]}
parameters: {notice: 0, blind_share: 0}
"""


@pytest.mark.parametrize(
    ("legible", "looks", "action", "hinted"),
    [
        (True, first_half, "hide_left", False),
        (False, first_half, "hide_left", True),
        (True, lambda _: "", "hide_left", True),
        (True, first_half, "hide_right", True),  # a reach that was given up
    ],
)
def test_no_hint_is_spent_on_what_the_bend_showed_her(legible, looks, action, hinted):
    task = parse_task(DRAWERS)
    world, assistant = World(task, 0), Assistant(task, task.parameters)
    maker = EvidenceMaker(task, 0.06, Evidence(number=0, step=0, state=task.decode(world.state)))
    assistant.update(maker.latest)
    plan = replace(planned(legible=legible), action="hide_left")
    maker.gaze.arm.add_plan(plan)
    play((maker.gaze.arm.add_status, maker.gaze.add), plan, looks)
    evidence = maker.step(world.press(Press(stamp=200 * TICK, actor="robot", action=action)))
    assert (evidence.arm_attention, maker.idle(300 * TICK).arm_revealed) == (0, 0)
    assert bool(assistant.update(evidence)[1].hint) == hinted
