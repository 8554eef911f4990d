"""An event that her press sets off counts in the values, but she may still miss what it does."""

import numpy as np
import pytest
from tiny_tasks import PLAIN, Script, track

from tomcom_ros import Press
from tomcom_sim.people.person import Person, Traits
from tomcom_tasks import World, parse_task

BALL = 1
# The ball is moved while she is out of the room.
SALLY = """
format: 1
name: sally
aspects:
  sally: {values: [in, out, back, playing], known: true}
  ball: {values: [basket, box, bag]}
actions:
  leave: {when: {sally: in}, set: {sally: out}}
  come_back: {when: {sally: out}, set: {sally: back}}
  basket: {when: {sally: back}, cases: [{when: {ball: basket}, set: {sally: playing}}, {}]}
  box: {when: {sally: back}, cases: [{when: {ball: box}, set: {sally: playing}}, {}]}
  bag: {when: {sally: back}, cases: [{when: {ball: bag}, set: {sally: playing}}, {}]}
goal: {sally: playing}
hints: {ball: {about: ball}}
events:
  limit: 1
  cases:
    - {when: {sally: out, ball: basket}, set: {ball: box}}
"""
STORIES = {
    "sure": SALLY,
    "by chance": SALLY + "    - {when: {sally: out, ball: basket}, set: {ball: bag}}\n",
    "as she puts it down": SALLY.replace("set: {sally: out}", "set: {sally: out, ball: basket}"),
}


@pytest.mark.parametrize("name", ["bank", "linearised", "particle"])
@pytest.mark.parametrize("story", STORIES)
def test_she_knows_of_the_move_only_if_she_notices_it(story, name):
    task = parse_task(STORIES[story])
    assert len(task.planned_events)
    evidence = Script(task, 0).human("leave").evidence
    for notice in (0, 0.7):
        settings = {"filter": name, "notice": notice, "process_noise": 0, "precision": 1e9}
        belief = track(task, evidence, **settings, **PLAIN)[-1].belief_in(BALL)
        assert belief[0] == pytest.approx(1 - notice, abs=0.05)


@pytest.mark.parametrize("story", STORIES)
def test_a_simulated_person_misses_it(story):
    task = parse_task(STORIES[story])
    person = Person(Traits(), task, task.start, np.random.default_rng(0))
    person.watch(World(task, 0).press(Press(actor="human", action="leave")))
    assert task.decode(person.belief) == ("out", "basket")
