"""Values with chance and events, which the table and the diagram must give alike."""

import json

import numpy as np
import pytest
from plain_solver import plain_values, random_task
from task_samples import SNACK, all_states, changed, press, state_of

from tomcom_ros.core.records import HUMAN
from tomcom_ros.files.document import MistakeError
from tomcom_tasks import World, parse_task
from tomcom_tasks.checks.dead_ends import find_dead_end
from tomcom_tasks.checks.reachability import explore
from tomcom_tasks.model.planned import ValuesByEvents
from tomcom_tasks.solvers import general
from tomcom_tasks.solvers.diagram import attempts

SOLVERS = pytest.mark.parametrize("solve", [general.by_table, general.by_diagram])

# The hammer cracks the seal three times in four.
GAMBLE = """\
format: 1
name: gamble
aspects:
  seal: {values: [none, hammered, cracked, ok], known: true}
  done: {values: [no, yes], known: true}
actions:
  hammer: {when: {seal: none}, set: {seal: hammered}}
  press: {when: {seal: none}, set: {seal: ok}, reward: -2}
  replace: {when: {seal: cracked}, set: {seal: none}, reward: -20}
  finish: {when: {seal: [ok, hammered]}, set: {done: yes}}
goal: {done: yes}
events:
  limit: 20
  cases:
    - {when: {seal: hammered}, set: {seal: ok}}
    - &crack {when: {seal: hammered}, set: {seal: cracked}}
    - *crack
    - *crack
"""
# The same with outcomes, and with a press that works half of the time.
OUTCOMES = changed(
    changed(
        GAMBLE.partition("events:")[0],
        "set: {seal: hammered}}",
        "outcomes: [{chance: 0.25, set: {seal: ok}}, {chance: 0.75, set: {seal: cracked}}]}",
    ),
    "set: {seal: ok}, reward: -2}",
    "reward: -2, outcomes: [{chance: 0.5, set: {seal: ok}}, {chance: 0.5}]}",
)
QUEUE = """\
format: 1
name: queue
aspects: {customer: {values: [nobody, child, adult], start: child}, open: {values: [yes, no]}}
actions: {serve: {when: {customer: {not: nobody}}, set: {customer: nobody}, reward: 4}}
goal: {customer: nobody}
events:
  limit: 6
  cases:
    - {when: {customer: nobody}, set: {customer: adult}}
    - {when: {customer: nobody}, set: {open: no}}
"""
BELL = """\
format: 1
name: bell
aspects: {customer: {values: [child, adult, nobody]}, bell: {values: [quiet, rung]}}
actions: {serve: {when: {customer: {not: nobody}}, set: {customer: nobody, bell: rung}, reward: 4}}
goal: {customer: nobody}
events: {limit: 6, cases: [{when: {bell: rung}, set: {customer: adult, bell: quiet}}]}
"""


@pytest.fixture(autouse=True)
def _no_cache(monkeypatch):
    monkeypatch.setattr(general, "cached", lambda kind, key, build: build())
    monkeypatch.setattr(attempts, "WORK", 1e10)  # random loops converge slowly


def start_value(text, solve):
    task = parse_task(text)
    return solve(task)(task.start[None])[0]


def agree(seed):
    file = random_task(seed)
    task, expected = parse_task(json.dumps(file)), plain_values(file)
    for solve in (general.by_table, general.by_diagram):
        values = solve(task)
        layers = values.layers if isinstance(values, ValuesByEvents) else [values]
        for left, plain in enumerate(expected):
            found = layers[min(left, len(layers) - 1)](all_states(task))
            assert found == pytest.approx(plain, abs=1e-9), (seed, solve, left)


def test_table_and_diagram_agree_with_plain_value_iteration_on_random_tasks():
    for seed in range(1, 26):
        agree(seed)


@pytest.mark.long
def test_they_agree_on_many_more():
    for seed in range(26, 400):
        agree(seed)


def test_diagrams_find_a_nearest_dead_end_just_where_listing_all_states_does():
    found = 0
    for seed in range(60):
        task = parse_task(json.dumps(random_task(seed) | {"events": {"limit": 0, "cases": []}}))
        graph, (complete, path, state) = explore(task), find_dead_end(task)
        assert complete
        assert (state is not None) == graph.stuck.any()
        if state is not None:
            assert state.tolist() in graph.states[graph.stuck].tolist()
            assert len(path) == len(graph.path_to(int(graph.stuck.argmax())))
            found += 1
    assert 0 < found < 60


@pytest.mark.parametrize(("text", "value"), [(GAMBLE, -3), (OUTCOMES, -5)], ids=["events", "own"])
def test_a_gamble_is_an_error_however_it_falls(text, value):
    task = parse_task(text)
    assert task.value(task.start[None])[0] == pytest.approx(value)
    steps = [World(task, seed).press(press("hammer")) for seed in range(20)]
    assert {step.state[0] for step in steps} == {"ok", "cracked"}
    loss = value - (-1 + 0.25 * -1 + 0.75 * (-20 + value))
    assert [step.loss for step in steps] == pytest.approx([loss] * 20)


@pytest.mark.parametrize("goal", ["{seal: [ok, hammered]}", "[{seal: ok}, {seal: hammered}]"])
def test_a_gamble_that_may_undo_the_goal_is_no_new_work(goal):
    task = parse_task(changed(GAMBLE, "goal: {done: yes}", f"goal: {goal}"))
    assert task.value(task.start[None])[0] == pytest.approx(-2)


def test_an_unlucky_good_choice_is_no_error():
    steps = [World(parse_task(OUTCOMES), seed).press(press("press")) for seed in range(20)]
    assert {(step.state[0], step.loss) for step in steps} == {("ok", 0), ("none", 0)}


def test_once_the_events_are_spent_the_hammer_is_the_better_choice():
    task = parse_task(changed(GAMBLE, "limit: 20", "limit: 1"))
    world = next(w for w in (World(task, s) for s in range(9)) if _cracks(w))
    assert world.press(press("replace")).loss == 0
    assert world.loss(press("press")) == 1
    assert [world.press(press(action)).loss for action in ("hammer", "finish")] == [0, 0]


def _cracks(world):
    return world.press(press("hammer")).state[0] == "cracked"


def test_a_state_that_waits_for_its_event_has_that_value_and_the_losses_without_it():
    task = parse_task(GAMBLE)
    hammered = state_of(task, seal="hammered")
    rows, chances, after, _ = task.settle(np.array([task.start, hammered]))
    assert (rows.tolist(), chances.tolist()) == ([0, 1, 1], [1, 0.75, 0.25])
    value = chances[1:] @ task.value(after[1:])
    assert task.value(hammered[None])[0] == task.q_values(hammered[None]).max() == value == -17.5
    assert task.best_actions(hammered, HUMAN).tolist() == [task.action_number(HUMAN, "finish")]


@SOLVERS
def test_an_event_that_only_the_limit_stops_is_counted_as_often_as_it_can_happen(solve):
    text = changed(GAMBLE, "set: {seal: ok}, reward: -2", "set: {seal: ok}, reward: -200")
    text = changed(text, "hammered}, set: {seal: ok}}", "hammered}, set: {seal: cracked}}")
    assert start_value(changed(text, "limit: 20", "limit: 3"), solve) == 3 * -21 - 2


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (QUEUE, 4),
        (
            changed(QUEUE, ", start: child", "")
            .replace("goal: {customer: nobody}", "goal: {open: no}")
            .replace(
                "actions: {", "actions: {close: {when: {customer: nobody}, set: {open: no}}, "
            ),
            3,
        ),
        (BELL, 4),
    ],
    ids=["takes the goal away", "fits at the start", "waits for a bell"],
)
def test_plans_foresee_no_new_work(text, value):
    task = parse_task(text)
    assert task.value(state_of(task, customer="child")[None])[0] == value
    assert not len(task.planned_events)
    assert not len(parse_task(SNACK).planned_events)


@SOLVERS
def test_a_retry_that_rarely_works_is_exact_and_no_dead_end(solve):
    text = changed(OUTCOMES, "0.5, set", "0.000002, set").replace("0.5}", "0.999998}")
    text = changed(text, "hammer: {when: {seal: none}", "hammer: {when: {done: yes}")
    assert start_value(text, solve) == pytest.approx(-1_000_001, rel=1e-12)


@SOLVERS
def test_a_dead_end_counts_by_its_chance(solve):
    text = changed(OUTCOMES, "{seal: cracked}, set: {seal: none}", "{seal: cracked}")
    assert start_value(text, solve) == -5
    forced = changed(text, "press: {when: {seal: none}", "press: {when: {done: yes}")
    assert start_value(forced, solve) == -1 + 0.25 * -1 + 0.75 * -1000


@SOLVERS
@pytest.mark.parametrize(("prize", "earns"), [(0.9, False), (1.4, True)])
def test_a_circle_is_refused_if_it_earns_on_average(solve, prize, earns):
    text = changed(OUTCOMES, "reward: -20", f"reward: {prize}")
    text = changed(text, "0.25, set: {seal: ok}", "0.25")
    if earns:
        with pytest.raises(MistakeError, match="circle of actions that earns"):
            start_value(text, solve)
    else:
        assert start_value(text, solve) == -5


def test_a_task_that_only_its_events_make_too_large_is_solved_without_them(monkeypatch):
    monkeypatch.setattr(attempts, "WORK", 1)
    monkeypatch.setattr(attempts, "BRIEF_WORK", 1)
    doors = [f"door{i}" for i in range(25)]
    shutting = [{"when": {"at": "hall", door: "open"}, "set": {door: "shut"}} for door in doors]
    file = {
        "format": 1,
        "name": "draught",
        "aspects": {"at": {"values": ["porch", "hall", "out"]}}
        | {door: {"values": ["open", "shut"]} for door in doors},
        "actions": {"go": {"set": {"at": {"map": {"porch": "hall", "hall": "out"}}}}},
        "goal": {"at": "out"},
        "events": {"limit": 3, "cases": shutting},
    }
    task = parse_task(json.dumps(file))
    text, figures = task.optimum(task.start, 1, "")
    assert figures == {"value": -2}
    assert "leaves out the events that actions set off" in text
