"""Explicit task files with many rules and no `matters_when`."""

import json
from functools import cache

from tomcom_tasks import parse_task


def line_text(steps, width=1, *, hidden=False, ordered=False, prior=0.25, repair=3):
    """Steps in `width` chains. Each has the variants a and b, of which its rule calls for a.

    After the wrong variant nothing happens, at the cost of `repair`. With `hidden` the step looks
    done, and must be undone at that cost, after any that followed. With `ordered` a second rule
    says whether a step must wait, so a false one adds to the actions that she finds best.
    """
    aspects, actions, hints = {}, {}, {}
    for i in range(steps):
        step, rule, order = f"step{i}", f"rule{i}", f"order{i}"
        aspects[step] = {"values": ["no", "ok", *["wrong"] * hidden], "known": not hidden}
        aspects[rule] = {"values": ["a", "b"], "prior": {"a": 1 - prior, "b": prior}}
        hints[rule] = {"about": [rule, *[step] * hidden]}
        when, early = {step: "no"}, []
        if i >= width and ordered:
            aspects[order] = {"values": ["wait", "go"], "prior": {"wait": 1 - prior, "go": prior}}
            hints[order] = {"about": order}
            early = [{"when": {f"step{i - width}": "no", order: "wait"}, "reward": -repair}]
        elif i >= width:
            when[f"step{i - width}"] = {"not": "no"}
        wrong = {"set": {step: "wrong"}} if hidden else {"reward": -repair}
        for variant in "ab":
            right = {"when": {rule: variant}, "set": {step: "ok"}}
            actions[f"{variant}{i}"] = {"when": when, "cases": [*early, right, wrong]}
        if hidden:
            on_top = {f"step{i + width}": "no"} if i + width < steps else {}
            undo = {"when": {step: {"not": "no"}} | on_top, "set": {step: "no"}}
            actions[f"undo{i}"] = undo | {"reward": 1 - repair}
    goal = {f"step{i}": "ok" for i in range(steps)}
    keys = {"aspects": aspects, "actions": actions, "goal": goal, "hints": hints}
    return json.dumps({"format": 1, "name": "line", **keys})


@cache
def line(*sizes, **keys):
    return parse_task(line_text(*sizes, **keys))
