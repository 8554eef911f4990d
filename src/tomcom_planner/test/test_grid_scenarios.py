"""The published grid scenarios: what to say, and when."""

import numpy as np
import pytest
from tiny_tasks import Script, all_states, marginals, multiplied_out

from tomcom_inference import Posterior
from tomcom_inference.filters import FILTERS
from tomcom_planner import Assistant
from tomcom_ros.core.records import NEXT_ACTION, SILENCE
from tomcom_tasks import load_task

MOVES = {"F": "forward", "L": "left", "R": "right"}
DOOR, GOAL = 1, 2


def walk(moves, shown=(), make_filter=None, **settings):
    """Situations and decisions at k = 0, 1, ...; `shown` holds pairs of k and a hint."""
    task = load_task("grid_world")
    script = Script(task)
    for k, move in enumerate(moves):
        script.human(MOVES[move], hints=tuple(hint for when, hint in shown if when == k))
    assistant = Assistant(task, task.parameters.changed(settings), make_filter=make_filter)
    return zip(*map(assistant.update, script.evidence), strict=True)


def spoken(decisions):
    return [(k, decision.hint) for k, decision in enumerate(decisions) if decision.hint]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", FILTERS)
def test_her_second_turn_exposes_the_door_belief_and_draws_the_only_hint(name, seed):
    situations, decisions = walk("RRLFLFFLFFF", [(2, "door")], filter=name, seed=seed)
    assert spoken(decisions) == [(2, "door")]
    assert situations[-1].done


@pytest.mark.parametrize(
    ("name", "closed", "first_goal"), [("linearised", 0.04, 0.84), ("particle", 0.12, 0.90)]
)
def test_the_inferred_beliefs_are_the_reference_values(name, closed, first_goal):
    (_, one, two), _ = walk("RR", filter=name)
    assert one.belief_in(DOOR)[1] == pytest.approx(0.5, abs=0.05)
    assert two.belief_in(DOOR)[1] == pytest.approx(closed, abs=0.03)
    assert two.belief_in(GOAL)[0] == pytest.approx(first_goal, abs=0.03)


def test_the_threshold_policy_also_tells_her_the_pose():
    _, decisions = walk("RR", policy="threshold")
    assert spoken(decisions) == [(0, "pose"), (2, "door")]


def test_the_deviation_policy_fires_but_misses_the_cause():
    _, decisions = walk("RR", policy="deviation")
    assert spoken(decisions) == [(2, NEXT_ACTION)]


class KnownBelief:
    """She knows her pose, and is 0.95 sure of an open door and of the second goal."""

    def __init__(self, model, start):
        self.model, self.states = model, all_states(model.task)
        self.belief = np.concatenate([np.eye(88)[start[0]], [0.95, 0.05], [0.05, 0.95]])

    def update(self, seen):
        task, states = self.model.task, self.states
        if seen.press >= 0:
            after = task.step(states, seen.press)[0]
            fit = self.model.percept_chance(task.readings(after), task.readings(seen.after[None]))
            joint = fit * multiplied_out(task, self.belief, states)
            self.belief = marginals(task, joint / joint.sum(), after)
        shares = multiplied_out(task, self.belief[None], states)
        return Posterior(np.ones(1), shares, states, self.belief, 0.0)


def test_a_truth_that_would_send_her_to_the_shut_door_waits_for_the_fork():
    _, decisions = walk("RFLFF", make_filter=KnownBelief, policy="oracle")
    values = [{option.name: option.value for option in d.options} for d in decisions]
    gains = [each["goal"] - each[SILENCE] for each in values]
    assert gains == pytest.approx([-5.0, -4.94, -1.5, -1.5, 0.0, 3.0], abs=0.05)
    assert spoken(decisions) == [(5, "goal")]
    assert "can wait" in decisions[4].reason
