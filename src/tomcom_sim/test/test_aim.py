"""Simulated people look at things, and not at the centres of regions."""

from dataclasses import replace

import numpy as np
import pytest

from tomcom_ros.core.records import ROBOT, Press
from tomcom_sim.people.person import Person, Traits
from tomcom_sim.people.registry import make_participant
from tomcom_tasks import World, load_task, parse_task

LAMPS = """
format: 1
name: lamps
aspects:
  left: {values: [dark, lit]}
  middle: {values: [dark, lit]}
  right: {values: [dark, lit]}
actions:
  light_left: {who: robot, when: {left: dark}, set: {left: lit}}
  light_right: {who: robot, when: {right: dark}, set: {right: lit}}
  light_middle: {when: {middle: dark}, set: {middle: lit}}
goal: {left: lit, middle: lit, right: lit}
regions:
  wall: {shows: [left, middle, right]}
"""


@pytest.mark.parametrize(("lamp", "edges"), [("left", (0.04, 0.35)), ("right", (0.65, 0.96))])
def test_she_looks_all_over_the_card_that_the_robot_changed(lamp, edges):
    task, traits, xs = parse_task(LAMPS), replace(Traits(), follow=1, tracker_error=0), []
    for seed in range(100):
        world = World(task, seed)
        person = Person(traits, task, world.state, np.random.default_rng(seed))
        person.watch(world.press(Press(actor=ROBOT, action=f"light_{lamp}")))
        xs.append(person.look(1)[0].x)
    assert (min(xs), max(xs)) == pytest.approx(edges, abs=0.02)


@pytest.mark.parametrize("name", ["mistaken", "stuck"])
def test_her_looks_cover_both_orders(name):
    task = load_task("sushi")
    person = make_participant(name, task, World(task, 0).state, 0)
    xs = [look.x for _ in range(1500) for look in person.look(1) if look.y < 0.22]
    assert np.std(xs) == pytest.approx(0.3 / 12**0.5, abs=0.015)
