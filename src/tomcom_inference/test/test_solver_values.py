"""The POMDP solver's values in the human model."""

import numpy as np
import pytest
from tiny_tasks import seals

from tomcom_inference import Tracker
from tomcom_inference.filters import FILTERS
from tomcom_inference.human.model import HumanModel
from tomcom_planner import Assistant
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, Evidence, Press
from tomcom_tasks import World, load_task, parse_task

SIGN = """\
format: 1
name: a sign three steps away
aspects:
  prize: {values: [left, right], prior: {left: 0.5, right: 0.5}, concentration: 100}
  place: {values: [0, 1, 2, 3], known: true}
  over: {values: ["no", "yes"], known: true}
actions:
  walk: {set: {place: {map: {0: 1, 1: 2, 2: 3}}}}
  hum: {reward: -0.4}
  left: {set: {over: "yes"}, cases: [{when: {prize: left}, reward: 0}, {reward: -20}]}
  right: {set: {over: "yes"}, cases: [{when: {prize: right}, reward: 0}, {reward: -20}]}
goal: {over: "yes"}
senses:
  sign: {when: {place: 3}, shows: prize, reliability: 1}
hints:
  prize: {about: prize}
parameters: {person_values: solver, rationality: 10}
"""


def unsure_values(**settings):
    task = parse_task(SIGN)
    model = HumanModel(task, task.parameters.changed(settings))
    states = np.array([task.encode([prize, "0", "no"]) for prize in ("left", "right")])
    return model.terms(states).mean(axis=0).reshape(4, *model.rule[2:]).max(axis=2).sum(axis=1)


def test_only_the_solver_sees_why_she_would_walk_to_the_sign():
    walk = -(1 + 0.99 + 0.99**2)
    assert unsure_values() == pytest.approx([walk, -0.4 + 0.99 * walk, -10, -10], abs=1e-3)
    assert unsure_values(person_values="search", person_depth=2).argmax() == 1  # she hums for ever


@pytest.mark.parametrize("name", ["linearised", "particle", "dirichlet"])
def test_a_filter_expects_the_walk(name):
    task = parse_task(SIGN)
    tracker = Tracker(task, task.parameters.changed({"filter": name}))
    situation = tracker.update(Evidence(number=0, step=0, state=task.decode(task.start)))
    assert situation.prediction[0] > 0.9


@pytest.mark.parametrize("name", FILTERS)
def test_the_planner_runs_on_them(name):
    task = parse_task(SIGN)
    assistant, world = Assistant(task, task.parameters.changed({"filter": name})), World(task, 0)
    start = Evidence(number=0, step=0, state=task.decode(world.state))
    situation, decision = assistant.update(start)
    # The bank takes her to be sure. To the others she walks to the sign, which is only a check.
    walks = situation.prediction[0] > 0.9
    assert (walks, decision.hint) == ((False, "prize") if name == "bank" else (True, ""))
    for n, action in enumerate(["walk"] * 3, start=1):
        state = world.press(Press(actor=HUMAN, action=action)).state
        evidence = Evidence(number=n, step=n, actor=HUMAN, action=action, state=state)
        situation, decision = assistant.update(evidence)
    assert (situation.prediction.argmax(), decision.hint) == (2, "")


def test_a_task_beyond_the_solver_is_refused_with_the_cure():
    large = SIGN.replace("[0, 1, 2, 3]", str(list(range(251))))
    for task in (load_task("sushi"), parse_task(large)):
        with pytest.raises(InputError, match="Set person_values to search"):
            HumanModel(task, task.parameters.changed({"person_values": "solver"}))


def test_the_solver_weighs_an_action_by_all_of_its_outcomes():
    task = seals()
    solved = HumanModel(task, task.parameters.changed({"person_values": "solver"}))
    state = task.encode(["seated", "ok", "smooth", "press"])
    values = solved.terms(state[None]).reshape(solved.action_count, -1).max(axis=1)
    assert values[task.action_number(HUMAN, "close")] == pytest.approx(-1 / 0.8, abs=0.01)
