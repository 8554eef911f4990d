"""Memory grows with the aspects times the hints, and no faster."""

import json
import tracemalloc

from tomcom_inference import evidence_of
from tomcom_planner import Assistant
from tomcom_tasks import parse_task


def wide(count):
    """Each fixed aspect has a hint. She is probably wrong about the one that decides."""
    rule = {"values": ["left", "right"], "prior": {"left": 0.99, "right": 0.01}}
    aspects = {f"rule_{i}": rule for i in range(count)}
    aspects["rule_7"] = rule | {"prior": {"left": 0.1, "right": 0.9}}
    actions = {
        side: {"cases": [{"when": {"rule_7": side}, "set": {"at": 1}}, {"reward": -20}]}
        for side in ("left", "right")
    }
    keys = {
        "aspects": {"at": {"values": [0, 1], "known": True}, **aspects},
        "actions": actions,
        "goal": {"at": 1},
        "hints": {name: {"about": name} for name in aspects},
    }
    return parse_task(json.dumps({"format": 1, "name": "wide", **keys}))


def first_hint(task):
    (start,) = evidence_of(task, task.parameters, [])
    return Assistant(task, task.parameters).update(start)[1].hint


def test_a_thousand_hints_are_weighed_in_little_memory():
    first_hint(wide(10))  # compiles
    task = wide(1000)
    tracemalloc.start()
    try:
        hint, peak = first_hint(task), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert hint == "rule_7"
    assert peak < 200e6
