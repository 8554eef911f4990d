"""Tasks with more states than a table can hold."""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
from step_tasks import step_task
from task_samples import state_of

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN
from tomcom_tasks import parse_task
from tomcom_tasks.checks.dead_ends import find_dead_end
from tomcom_tasks.solvers import general
from tomcom_tasks.solvers.diagram import attempts, space

GEARBOX = Path(__file__).with_name("explicit_gearbox.yaml").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def _cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TOMCOM_CACHE", str(tmp_path))
    parse_task.cache_clear()


def any_states(task, count=2000):
    sizes = np.diff(task.offsets)
    return np.random.default_rng(0).integers(sizes, size=(count, len(sizes)), dtype=np.int16)


def assert_bellman(task, states):
    """Every action costs or ends the task, so only the optimal values meet this equation."""
    states = states[~task.done(states)]
    returns = [
        np.bincount(rows, chances * (rewards + task.value(after)))
        for rows, chances, after, rewards in (
            task.outcomes(states, action) for action in range(len(task.actions))
        )
    ]
    assert np.max(returns, axis=0) == pytest.approx(task.value(states), abs=1e-11)


def steps(*kind, **options):
    text, value = step_task(*kind, **options)
    return json.loads(text), value


def test_the_gearbox_is_solved_once_for_every_setting_and_every_false_belief(monkeypatch):
    task = parse_task(GEARBOX)
    states = any_states(task)
    assert task.value(np.where(task.fixed, states, task.start)) == pytest.approx(7 / 9, abs=1e-12)
    assert_bellman(task, states)
    monkeypatch.delattr(attempts, "solve")
    assert np.array_equal(parse_task(GEARBOX, "again").value(states), task.value(states))


@pytest.mark.parametrize(
    "kind",
    [
        ("chains", "buried", "wrong"),
        ("layers", "blocks", "cleared"),
        ("window", "costs", "nothing"),
        ("random", "buried", "nothing"),
    ],
    ids="-".join,
)
def test_thirty_steps_in_any_order_are_exact_and_their_ties_stay_ties(kind):
    text, value = step_task(*kind)
    task = parse_task(text)
    assert task.value(task.start[None])[0] == pytest.approx(value, abs=1e-11)
    assert_bellman(task, any_states(task))
    right = {
        f"do{i}{task.by_name(task.decode(task.start))[f'rule{i}']}"
        for i in range(30)
        if task.offered(task.start[None])[0, task.action_number(HUMAN, f"do{i}a")]
    }
    assert {task.actions[a].name for a in task.best_actions(task.start, HUMAN)} == right


@pytest.mark.parametrize("goal", ["a last test", "the last steps"])
def test_a_goal_that_names_only_the_end_is_exact_in_every_state(goal):
    file, value = steps("layers", "blocks", "cleared")
    if goal == "a last test":
        file["aspects"]["tested"] = {"values": ["no", "yes"]}
        file["actions"]["test"] = {"when": file["goal"], "set": {"tested": "yes"}, "reward": 0}
        file["goal"] = {"tested": "yes"}
    else:
        file["goal"] = {f"step{i}": "ok" for i in range(20, 30)}
    task = parse_task(json.dumps(file))
    assert task.value(task.start[None])[0] == pytest.approx(value, abs=1e-11)
    assert_bellman(task, any_states(task))


def test_states_that_no_run_reaches_are_given_up_before_the_task_is(monkeypatch):
    monkeypatch.setattr(attempts, "WORK", 3e6)
    monkeypatch.setattr(attempts, "BRIEF_WORK", 1e6)
    task = parse_task(step_task("layers", "buried", "wrong", steps=12, width=6)[0])
    monkeypatch.setattr(space.DiagramSpace.__init__, "__defaults__", (3000, False))
    monkeypatch.setattr(attempts, "FEW_EDGES", 3000)
    states = any_states(task)
    built = np.column_stack([[task.decode(s)[j] != "no" for s in states] for j in _steps(task)])
    possible = built[:, :6].all(axis=1) | ~built[:, 6:].any(axis=1)
    assert (task.value(states[~possible]) == -1000).all()
    assert_bellman(task, states[possible])


def _steps(task):
    names = [aspect.name for aspect in task.aspects]
    return [names.index(f"step{i}") for i in range(len(names) // 2)]


@pytest.mark.parametrize("sold", [["step4"], ["step4", "step14", "step29"]], ids=["one", "three"])
def test_a_circle_that_earns_is_refused_in_a_large_task(sold):
    file, _ = steps("chains", "blocks", "cleared")
    sale = {"when": dict.fromkeys(sold, "ok"), "set": dict.fromkeys(sold, "no"), "reward": 90}
    file["actions"]["sell"] = sale
    task = parse_task(json.dumps(file))
    with pytest.raises(InputError, match=r"\(actions > sell\): This is part of a circle"):
        task.value(task.start[None])


def test_a_maze_with_too_many_doors_for_a_diagram_is_solved_for_each_setting(monkeypatch):
    monkeypatch.setattr(attempts, "WORK", 1e5)
    monkeypatch.setattr(attempts, "BRIEF_WORK", 1e5)
    doors = {f"d{x}{y}": {"cell": [x, y], "closed": False} for x in range(6) for y in range(1, 6)}
    maze = {"map": "......\n" * 7, "moves": "compass", "start": "0 0", "doors": doors}
    ends = {"goals": {"far": {"cell": [0, 6]}}, "goal": "far"}
    task = parse_task(json.dumps({"format": 1, "name": "maze", "family": "grid", **maze, **ends}))
    assert general.by_diagram(task, required=False) is None
    assert task.value(np.array([task.start, state_of(task, d03="closed")])).tolist() == [-5, -7]


def test_a_dead_end_is_found_however_far_from_the_start():
    file, _ = steps("layers", "blocks", "nothing")
    assert find_dead_end(parse_task(json.dumps(file))) == (True, (), None)
    del file["actions"]["undo27"]
    task = parse_task(json.dumps(file))
    _, path, dead_end = find_dead_end(task)
    assert len(path) == 21
    assert task.by_name(task.decode(dead_end))["step27"] == "wrong"


def test_a_refusal_names_the_aspects_that_are_tangled_and_not_the_largest(monkeypatch):
    monkeypatch.setattr(attempts, "FEW_EDGES", 5000)
    monkeypatch.setattr(space.DiagramSpace.__init__, "__defaults__", (5000, False))
    random, flip = Random(0), {"map": {"on": "off", "off": "on"}}
    lamps = {f"lamp{i}": {"values": ["on", "off"]} for i in range(40)}
    file = {
        "aspects": lamps | {"dial": {"values": list(range(50))}},
        "actions": {
            f"{n}s": {"set": dict.fromkeys(random.sample([*lamps], 5), flip)} for n in lamps
        },
        "goal": dict.fromkeys(lamps, "off"),
    }
    task = parse_task(json.dumps({"format": 1, "name": "lamps", **file}))
    with pytest.raises(InputError, match=r"too large to solve.*together: lamp\d+ \(2 values\)"):
        task.value(task.start[None])
