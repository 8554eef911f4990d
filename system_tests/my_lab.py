"""A lab's own plug-ins and models, written from docs/python.md alone."""

import json

import numpy as np

from tomcom_inference import BeliefFilter, HumanModel, Motion, Observation, Posterior, Sight
from tomcom_planner import HintPolicy
from tomcom_ros import Decision, MistakeError, Option
from tomcom_sim import Look, Participant
from tomcom_tasks import parse_task, solve

ENTRY_POINTS = f"""
[tomcom.task]
my_doors = {__name__}:doors
[tomcom.family]
doors = {__name__}:expand
[tomcom.policy]
chatty = {__name__}:Chatty
timed = {__name__}:Timed
[tomcom.filter]
trusting = {__name__}:Trusting
[tomcom.participant]
walker = {__name__}:Walker
"""
# She must walk to the doors, and open the one that hides the prize.
DOORS = {
    "format": 1,
    "name": "doors",
    "aspects": {
        "place": {"values": ["hall", "doors", "out"], "known": True},
        "prize": {
            "values": ["left", "right"],
            "start": "right",
            "prior": {"left": 0.8, "right": 0.2},
        },
    },
    "actions": {
        "walk": {"when": {"place": "hall"}, "set": {"place": "doors"}},
        **{
            side: {
                "when": {"place": "doors"},
                "cases": [{"when": {"prize": side}, "set": {"place": "out"}}, {"reward": -4}],
            }
            for side in ("left", "right")
        },
    },
    "goal": {"place": "out"},
    "senses": {"feet": {"shows": "place", "reliability": 0.9}},
    "regions": {"sign": {"box": [0.25, 0.1, 0.5, 0.5], "shows": "prize"}},
    "hints": {"prize": {"about": "prize", "text": "Go {prize}", "reliability": 0.95}},
}


def install(folder):
    """Make `folder` hold this module's entry points, as pip would."""
    (about := folder / "my_lab-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: my-lab\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)


def doors():
    return parse_task(json.dumps(DOORS))


def expand(keys):
    if keys["doors"] != "2":
        raise MistakeError(("doors",), "There must be two doors.")
    return {key: DOORS[key] for key in DOORS.keys() - {"format", "name"}}, solve


class Chatty(HintPolicy):
    def decide(self, situation, parameters):
        assert situation.belief_in(1)[situation.truth[1]] == 1
        if situation.evidence.action == "left":
            assert situation.posterior.surprise > 1
        options = (Option(name="prize", value=parameters.hint_cost),)
        return Decision(hint="prize", options=options, reason="Why not.")


class Timed(HintPolicy):
    """Gives the task's first hint after the step that its own setting names."""

    def decide(self, situation, parameters):
        due = situation.evidence.action and situation.evidence.step == parameters.custom["atStep"]
        return Decision(hint=situation.task.hints[0].name if due else "", options=(), reason="So.")


class Trusting(BeliefFilter):
    """Takes her to know the true state."""

    def __init__(self, model: HumanModel, start):
        assert model.parameters.lapse > 0
        self.model, self.start, self.seen = model, start, []

    def update(self, seen: Observation):
        self.seen.append(seen)
        model, shares, chance = self.model, np.ones((1, 1)), 1.0
        if seen.choice != -1:
            (chance,) = model.likelihood(shares @ model.terms(seen.before[None]), seen)
        mean = np.zeros(model.task.offsets[-1])
        mean[model.task.offsets[:-1] + seen.after] = 1
        return Posterior(np.ones(1), shares, seen.after[None], mean, -np.log(chance))


class Walker(Participant):
    """Tries the wrong door first."""

    def __init__(self, task, start, random):
        assert 0 <= random.random() < 1
        self.state, self.route = start, iter(["walk", "left", "right"])
        self.task = task

    @property
    def belief(self):
        return self.state

    def watch(self, step):
        self.state = self.task.encode(step.state)

    def read(self, hint):
        assert hint.text == "Go right"

    def look(self, seconds):
        return [Look(0.5, 0.35, seconds)]

    def act(self):
        return next(self.route)


class Line(Motion):
    """A world is a position on a line. Goal 0 lies to the left, and goal 1 to the right."""

    def policy(self, worlds, actions):
        chances = 1 / (1 + np.exp(-actions[:, None, :] * [-1, 1]))
        return np.repeat(chances, len(worlds), axis=1)

    def advance(self, worlds, actions):
        return worlds[None] + actions[:, None]


class Eyes(Sight):
    def __init__(self, is_open):
        self.is_open = is_open

    def agreement(self, worlds):
        same = worlds[..., :, None, 0] == worlds[..., None, :, 0]
        return (same | (not self.is_open)).astype(float)

    def sees_actor(self, worlds):
        return np.full(worlds.shape[:-1], self.is_open)
