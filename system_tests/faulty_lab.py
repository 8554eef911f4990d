"""A lab's plug-ins that go wrong at step 3, each in the way that the variable FAULT names."""

import ctypes
import os
import sys
import time
from dataclasses import replace
from math import inf, nan
from pathlib import Path

import numpy as np

from tomcom_inference import Posterior
from tomcom_ros import Decision, Option
from tomcom_tasks import solve

ENTRY_POINTS = """
[tomcom.policy]
wobbly = faulty_lab:Policy
missing = faulty_lab:Nothing
[tomcom.filter]
leaky = faulty_lab:Filter
[tomcom.family]
stairs = faulty_lab:stairs
"""
STEPS = 10


def spin():
    while True:
        pass


CRASHES = {
    "raise": lambda: 1 / 0,
    "exit": lambda: sys.exit(3),
    "die": lambda: os._exit(3),
    "killed": lambda: os.kill(os.getpid(), 9),
    "sleep": lambda: time.sleep(1e6),
    "spin": spin,
    "hold the interpreter": lambda: ctypes.PyDLL(None).sleep(10**6),
}
DECISIONS = {
    "none": lambda _: None,
    "nan": lambda good: replace(good, options=(Option(name="silence", value=nan),)),
    "text for a value": lambda good: replace(good, options=(Option(name="silence", value="1"),)),
    "no options": lambda good: replace(good, options=None),
    "unknown hint": lambda good: replace(good, hint="no_such_hint"),
    "no hint": lambda good: replace(good, hint=None),
    "unknown action": lambda good: replace(good, hint="next_action", action="fly"),
    "no reason": lambda good: replace(good, reason=5),
}
POSTERIORS = {
    "none": lambda _: None,
    "nan": lambda good: replace(good, mean=good.mean * nan),
    "nan surprise": lambda good: replace(good, surprise=nan),
    "short mean": lambda good: replace(good, mean=good.mean[1:]),
    "no such state": lambda good: replace(good, states=good.states + 99),
    "no weight": lambda good: replace(good, weights=np.zeros(1)),
}
VALUES = {"none": lambda _: None, "nan": lambda good: good * nan, "short": lambda good: good[1:]}


def install(folder, monkeypatch, fault):
    """For this process and its children."""
    about = folder / "faulty_lab-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty-lab\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", f"{folder}:{Path(__file__).parent}", prepend=":")
    monkeypatch.setenv("FAULT", fault)


def spoilt(good, ways):
    fault = os.environ["FAULT"]
    return CRASHES[fault]() if fault in CRASHES else ways.get(fault, lambda same: same)(good)


class Policy:
    def decide(self, situation, parameters):
        options = (Option(name="silence", value=np.float32(0)), Option(name="side", value=-inf))
        good = Decision(options=options, reason="Fine.", takeover="not a policy's to say")
        return spoilt(good, DECISIONS) if situation.evidence.step == 3 else good


class Filter:
    """Its surprise counts the observations that it has taken in."""

    def __init__(self, model, start):
        self.task, self.count = model.task, 0

    def update(self, seen):
        mean = np.zeros(self.task.offsets[-1])
        mean[self.task.offsets[:-1] + seen.after] = 1
        good = Posterior([1], [[1]], seen.after[None].astype(int), mean, self.count)
        answer = spoilt(good, POSTERIORS) if seen.after[0] == 3 else good
        self.count += 1
        return answer


def stairs(keys):
    """She climbs on the left or on the right, and may be wrong about which side is quicker."""
    if keys.get("broken"):
        return spoilt((), {})
    up = {"at": {"map": {str(i): str(i + 1) for i in range(STEPS)}}}
    aspects = {
        "at": {"values": [str(i) for i in range(STEPS + 1)], "known": True},
        "side": {"values": ["left", "right"], "prior": {"left": 0.5, "right": 0.5}},
    }
    actions = {
        side: {"cases": [{"when": {"side": side}, "set": up}, {"set": up, "reward": -3}]}
        for side in ("left", "right")
    }
    count = int(keys.get("lamps", 0))
    lamps = {f"lamp_{i}": {"from": f"lamp_{(i + 1) % count}"} for i in range(count)}
    if lamps:  # one action copies them all, which is too much for the general solver
        aspects |= {name: {"values": ["off", "on"], "known": True} for name in lamps}
        actions["light"] = {"who": "robot", "when": {"at": "5"}, "set": lamps}
    hints = {"side": {"about": "side"}}
    body = {"aspects": aspects, "actions": actions, "goal": {"at": str(STEPS)}, "hints": hints}

    def values(states):
        good = states[:, 0] - float(STEPS)
        return spoilt(good, VALUES) if (states[:, 0] == 3).any() else good

    return body, (lambda task: values) if keys.get("own") else solve
