"""The manual's Python: its example, and plug-ins from an outside package."""

import json
import re
from pathlib import Path

from tomcom_bringup.cli import main

MANUAL = (Path(__file__).resolve().parents[1] / "docs" / "python.md").read_text()
PACKAGE = """
import numpy as np
from tomcom_inference import Posterior
from tomcom_ros import Decision, Option
from tomcom_sim import Look

class Chatty:
    def decide(self, situation, parameters):
        assert situation.belief_in(0)[situation.truth[0]] == 1
        assert (situation.posterior.surprise > 0) == bool(situation.evidence.action)
        return Decision(hint="goal", options=(Option(name="goal", value=1),), reason="Why not.")

class Trusting:
    def __init__(self, model, start):
        self.model = model

    def update(self, seen):
        model, sure, chance = self.model, np.ones((1, 1)), 1.0
        if seen.choice != -1:
            (chance,) = model.likelihood(sure @ model.terms(seen.before[None]), seen)
        mean = np.zeros(model.task.offsets[-1])
        mean[model.task.offsets[:-1] + seen.after] = 1
        return Posterior(np.ones(1), sure, seen.after[None], mean, -np.log(chance))

class Walker:
    def __init__(self, task, start, random):
        self.belief = start
        self.route = iter("right forward left forward forward left forward forward forward".split())

    def watch(self, step): ...
    def read(self, hint): ...
    def look(self, seconds): return [Look(0.5, 0.5, seconds)]
    def act(self): return next(self.route)
"""
ENTRY_POINTS = """
[tomcom.policy]
chatty = my_lab:Chatty
[tomcom.filter]
trusting = my_lab:Trusting
[tomcom.participant]
walker = my_lab:Walker
"""


def test_the_example_finds_the_false_belief_about_the_door(capsys):
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.S)[1], {})
    assert capsys.readouterr().out.startswith("door She has the door wrong")


def test_an_outside_package_adds_a_policy_a_filter_and_a_person(tmp_path, monkeypatch, capsys):
    (tmp_path / "my_lab.py").write_text(PACKAGE)
    about = tmp_path / "my_lab-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: my-lab\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(tmp_path)
    arguments = "--task=grid_world --policy=chatty --set=filter=trusting --participant=walker"
    assert main(["simulate", *arguments.split(), "--episodes=1", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    # Each step shows the policy that she needs the card again.
    assert (result["actions"], result["errors"], result["hints"]) == (9, 0, 9)
