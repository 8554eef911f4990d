"""Explicit task files of many steps, each with a rule and a chance to fail, and their optimum."""

import json
from random import Random

SHAPES = ("chains", "layers", "window", "random")
# What a wrong variant does: it costs; it blocks later steps until undone; or later steps go on,
# and must be undone first.
MISTAKES = ("costs", "blocks", "buried")
# What a failure does: nothing; it must be cleared; or it is like a wrong variant.
FAILURES = ("nothing", "cleared", "wrong")


def predecessors(shape, steps, width, random):
    """No more than `width` steps are ever open at a time."""
    if shape == "layers":
        return [
            list(range(max(0, i // width - 1) * width, i // width * width)) for i in range(steps)
        ]
    if shape == "window":
        return [list(range(max(0, i - width + 1))) for i in range(steps)]
    chains = [[i - width] * (i >= width) for i in range(steps)]
    if shape == "chains":
        return chains
    return [sorted({*own, *random.sample(range(i), min(i, 1))}) for i, own in enumerate(chains)]


def step_task(shape, mistake, failure, steps=30, width=10, varied=True, seed=0):
    """The file's text, with its aspects shuffled, and the value of its start."""
    random = Random(seed)
    after = predecessors(shape, steps, width, random)
    aspects, actions, value = {}, {}, 0.0
    for i in range(steps):
        step, rule = f"step{i}", f"rule{i}"
        cost, undoing, chance = 1, 2, 0.9
        if varied:
            cost, undoing, chance = (
                random.uniform(*each) for each in ((1, 3), (1, 3), (0.3, 0.95))
            )
        failed = {"nothing": "no", "cleared": "failed", "wrong": "wrong"}[failure]
        values = ["no", "ok", *["wrong"] * (mistake != "costs"), failed]
        aspects[step] = {"values": list(dict.fromkeys(values))}
        aspects[rule] = {"values": ["a", "b"], "start": random.choice("ab")}
        built = ["ok", "wrong"] if mistake == "buried" else "ok"
        outcomes = [
            {"chance": chance, "set": {step: "ok"}},
            {"chance": 1 - chance, "set": {step: failed}},
        ]
        wrong = {"reward": -4} if mistake == "costs" else {"set": {step: "wrong"}}
        for variant in "ab":
            actions[f"do{i}{variant}"] = {
                "when": {step: "no"} | {f"step{j}": built for j in after[i]},
                "reward": -cost,
                "cases": [{"when": {rule: variant}, "outcomes": outcomes}, wrong],
            }
        undo = {"set": {step: "no"}, "reward": -undoing}
        if mistake == "buried":
            later = {f"step{j}": "no" for j in range(steps) if i in after[j]}
            actions[f"undo{i}"] = undo | {"when": {step: {"not": "no"}} | later}
        elif len(aspects[step]["values"]) > 2:
            actions[f"undo{i}"] = undo | {"when": {step: {"not": ["no", "ok"]}}}
        value -= (cost + (1 - chance) * undoing * (failure != "nothing")) / chance
    task = {
        "aspects": dict(random.sample(list(aspects.items()), len(aspects))),
        "actions": dict(random.sample(list(actions.items()), len(actions))),
        "goal": {f"step{i}": "ok" for i in range(steps)},
    }
    return json.dumps({"format": 1, "name": "steps", **task}), value
