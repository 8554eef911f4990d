"""Small random tasks with chance and events, and their values worked out plainly from the file."""

from itertools import product
from random import Random

import numpy as np

DEAD_END = -1000.0
VALUES = ("u", "v", "w")


def random_task(seed):
    """Its events wait for `flag`, which only actions raise, and none of them touches the goal."""
    random = Random(seed)
    sizes = {f"a{i}": random.choice([2, 3, 3]) for i in range(random.randint(2, 3))}
    aspects = {name: list(VALUES[:size]) for name, size in sizes.items()}

    def when(most):
        names = random.sample(list(aspects), random.randint(0, most))
        return {n: random.sample(aspects[n], random.randint(1, sizes[n] - 1)) for n in names}

    def effect(name):
        source = random.choice([None, None, None, *aspects])
        if source is None:
            return random.choice(aspects[name])
        return {"from": source, "map": {v: random.choice(aspects[name]) for v in aspects[source]}}

    def change(names):
        chosen = random.sample(names, random.choice([0, 1, 1, 1, 2][: 3 + len(names)]))
        return {name: effect(name) for name in chosen}

    def outcomes():
        chances = random.choice([[1], [1], [0.5, 0.5], [0.3, 0.7], [0.2, 0.3, 0.5]])
        return [
            {
                "chance": chance,
                "set": change(list(aspects)) | ({"flag": "up"} if random.random() < 0.2 else {}),
                "reward": random.choice([0, -1, -1, -round(random.uniform(0, 5), 2)]),
            }
            for chance in chances
        ]

    actions = {f"do{i}": {"when": when(2), "outcomes": outcomes()} for i in range(8)}
    finish = [{"chance": 1, "set": {"done": "yes"}, "reward": 7}]
    actions["finish"] = {"when": when(2) | {"done": ["no"]}, "outcomes": finish}
    events = [
        {
            "when": when(1) | {"flag": ["up"]},
            "set": change(list(aspects)[1:]) | ({"flag": "down"} if random.random() < 0.7 else {}),
        }
        for _ in range(random.randint(1, 3))
    ]
    everything = aspects | {"flag": ["down", "up"], "done": ["no", "yes"]}
    return {
        "format": 1,
        "name": f"random {seed}",
        "aspects": {name: {"values": values} for name, values in everything.items()},
        "actions": actions,
        "goal": {"done": ["yes"], "a0": [random.choice(aspects["a0"])]},
        "events": {"limit": random.choice([0, 0, 1, 3]), "cases": events},
    }


def plain_values(file):
    """[events left][state]: by value iteration from below, where she may always give up."""
    names = list(file["aspects"])
    rows = list(product(*(aspect["values"] for aspect in file["aspects"].values())))
    states = [dict(zip(names, row, strict=True)) for row in rows]

    def fits(state, when):
        return all(state[name] in allowed for name, allowed in when.items())

    def after(state, effects):
        new = {
            n: e if isinstance(e, str) else e["map"][state[e["from"]]] for n, e in effects.items()
        }
        return rows.index(tuple((state | new).values()))

    actions = list(file["actions"].values())
    chances = np.zeros((len(actions), len(rows), len(rows)))
    rewards = np.full((len(actions), len(rows)), -np.inf)
    for (a, action), (i, state) in product(enumerate(actions), enumerate(states)):
        if fits(state, action["when"]):
            rewards[a, i] = sum(each["chance"] * each["reward"] for each in action["outcomes"])
            for each in action["outcomes"]:
                chances[a, i, after(state, each["set"])] += each["chance"]

    layers = []
    for left in range(file["events"]["limit"] + 1):
        ends = {i: 0.0 for i, state in enumerate(states) if fits(state, file["goal"])}
        for i, state in enumerate(states if left else []):
            cases = [case for case in file["events"]["cases"] if fits(state, case["when"])]
            if cases:
                ends[i] = np.mean([layers[-1][after(state, case["set"])] for case in cases])
        alive = np.isin(range(len(rows)), list(ends))
        for _ in rows:
            alive |= chances.sum(axis=0) @ alive > 0
        alive[list(ends)] = False
        values = np.array([ends.get(i, DEAD_END) for i in range(len(rows))])
        while True:
            best = np.where(alive, (rewards + chances @ values).max(axis=0), -np.inf)
            if (best <= values + 1e-13).all():
                break
            values = np.maximum(values, best)
        layers.append(values)
    return layers
