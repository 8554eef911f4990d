"""A procedure's own solver, against value iteration over all that its presses can lead to."""

import json

import numpy as np
import pytest

from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_tasks import load_task, parse_task, solve


def random_procedure(random, count, tools, plain=False):
    steps = {}
    for i in range(count):
        step = {
            "after": [name for name in steps if random.random() < 0.4],
            "who": random.choice(["human", "robot", "both"]) if i else "human",
            "tools": [tool for tool in tools if random.random() < 0.5],
            "cost": random.choice([0.0, 1.0, 2.5]),
            "repair": random.choice([0.1, 1.0, 3.0]),
            "obvious": bool(random.random() < 0.3),
            "fails": 0 if plain else random.choice([0, 0, 0.3]),
        }
        if step["who"] != "robot" and not plain and random.random() < 0.5:
            step["choices"] = ["x", "y"]
        steps[f"s{i}"] = step
    used = [tool for tool in tools if any(tool in step["tools"] for step in steps.values())]
    # A mistake is so cheap that it would pay, were it not charged for the handovers that it saves.
    keys = {"tools": used, "mistake": 0.1, "reward": random.choice([0.0, 7.0]), "steps": steps}
    return parse_task(json.dumps({"format": 1, "name": "random", "family": "procedure"} | keys))


def value_iteration(task, start):
    """The reachable states, and [state, action] their optimal returns, from `outcomes` alone."""
    # Declaring the work finished only marks steps, which would multiply the states.
    states, numbers, moves, opened = [start], {start.tobytes(): 0}, [], 0
    actions = [a for a, action in enumerate(task.actions) if action.name != "declare_finished"]
    while opened < len(states):
        batch, first, opened = np.array(states[opened:]), opened, len(states)
        for i, action in enumerate(actions):
            for row, chance, after, reward in zip(*task.outcomes(batch, action), strict=True):
                if (number := numbers.setdefault(after.tobytes(), len(states))) == len(states):
                    states.append(after)
                moves.append(((first + row) * len(actions) + i, number, chance, reward))
    states = np.array(states)
    cells, afters, chances, rewards = map(np.array, zip(*moves, strict=True))
    done, values, change = task.done(states), np.zeros(len(states)), 1.0
    while change > 1e-11:
        q = np.bincount(cells, chances * (rewards + values[afters])).reshape(len(states), -1)
        better = np.where(done, 0.0, q.max(axis=1))
        values, change = better, np.abs(better - values).max()
    return states, actions, q, values


@pytest.mark.parametrize(
    ("seed", "count", "tools", "plain"),
    [*((seed, 4, "p", False) for seed in range(16)), *((seed, 6, "pq", True) for seed in range(8))],
)
def test_values_are_exact_under_any_false_beliefs(seed, count, tools, plain):
    random = np.random.default_rng([seed, count])
    task = random_procedure(random, count, tools, plain)
    for share in (0.0, 0.25):
        start = np.where(task.fixed & (random.random(len(task.start)) < share), 1, task.start)
        states, actions, q, values = value_iteration(task, start.astype(np.int16))
        assert task.value(states) == pytest.approx(values, abs=1e-7)
        own = np.hstack([task.q_values(states, HUMAN), task.q_values(states, ROBOT)])
        presses = [i for i, action in enumerate(actions) if action != task.wait]
        assert np.allclose(own[:, actions][:, presses], q[:, presses], rtol=0, atol=1e-7)
        for action in actions:
            rows, chances, _, rewards = task.outcomes(states, action)
            assert np.allclose(task.step(states, action)[1], np.bincount(rows, chances * rewards))


def fewest_turns(steps, tools):
    """Breadth first, over every take and return. Whatever can be done meanwhile is done."""
    seen, layer = set(), {(frozenset(), (None,) * len(tools))}
    for turns in range(100):
        reached = set()
        for done, holders in layer:
            for name, step in steps.items():
                held = {holders[tools.index(tool)] for tool in step["tools"]}
                able = len(held) == 1 and None not in held and step["who"] in (*held, "both")
                done |= {name} if able and done >= set(step["after"]) else set()
            if len(done) == len(steps):
                return turns
            for i, holder in enumerate(holders):
                for new in [None] if holder else [HUMAN, ROBOT]:
                    reached.add((done, (*holders[:i], new, *holders[i + 1 :])))
        layer = reached - seen
        seen |= layer


@pytest.mark.parametrize("seed", range(12))
def test_the_search_finds_the_fewest_turns_with_four_tools(seed):
    random, tools, steps = np.random.default_rng(seed), list("pqrt"), {}
    for i in range(12):
        steps[f"s{i}"] = {
            "after": [name for name in steps if random.random() < 0.2],
            "who": random.choice([HUMAN, ROBOT, "both"], p=[0.4, 0.4, 0.2]) if i else HUMAN,
            "tools": [tools[i % 4], *random.choice(tools, random.integers(2))],
            "cost": 0,
        }
    keys = {"format": 1, "name": "random", "family": "procedure", "tools": tools, "steps": steps}
    task = parse_task(json.dumps(keys))
    assert task.value(task.start[None])[0] == -fewest_turns(steps, tools)


def test_the_gearbox_is_worth_seven_ninths():
    task = load_task("gearbox")
    assert task.value(task.start[None])[0] == pytest.approx(7 / 9, abs=1e-12)
    assert solve(task)(task.start[None])[0] == pytest.approx(7 / 9, abs=1e-12)
