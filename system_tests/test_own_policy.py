"""`make_policy=`: a policy of the caller's own, with no package."""

from dataclasses import replace

import pytest
from my_lab import doors

from tomcom_inference import evidence_of
from tomcom_planner import Assistant
from tomcom_planner.policies.baselines import Threshold
from tomcom_ros import Decision, InputError, Press
from tomcom_sim import simulate

PRESSES = [Press(actor="human", action=name) for name in ("walk", "left", "right")]


class Counting:
    def __init__(self):
        self.seen = []

    def decide(self, situation, parameters):
        self.seen.append((situation.evidence.number, parameters.hint_cost))
        return Decision(hint="prize", options=(), reason="Why not.")


def decisions(make_policy, changes=()):
    task = doors()
    assistant = Assistant(task, task.parameters, make_policy=make_policy)
    evidence = list(evidence_of(task, task.parameters, PRESSES))
    evidence[1] = replace(evidence[1], changes=changes)
    return [assistant.update(each)[1] for each in evidence]


def test_it_runs_in_this_process_and_outlasts_a_recorded_change_of_policy():
    policy, cost = Counting(), doors().parameters.hint_cost
    made = decisions(lambda: policy, ("policy=none", "hint_cost=7"))
    assert policy.seen == [(0, cost), (1, 7), (2, 7)]
    assert [each.hint for each in made] == ["prize"] * 3 + [""]
    assert {each.policy for each in made} == {"Counting"}


@pytest.mark.parametrize("named", ["tomcom", "none", "deviation", "oracle"])
def test_a_simulation_is_that_of_the_same_policy_by_name(named):
    def play(policy, **own):
        parameters = doors().parameters.changed({"policy": policy})
        return list(simulate(doors(), parameters, "mistaken", 4, **own))

    for ours, own in zip(play("threshold"), play(named, make_policy=Threshold), strict=True):
        assert [replace(each, policy="threshold") for each in own.decisions] == ours.decisions
        assert own.outcome == ours.outcome
        assert own.outcome.hints


def test_each_episode_gets_a_new_one():
    made = []

    def make():
        made.append(Counting())
        return made[-1]

    list(simulate(doors(), doors().parameters, "informed", 3, make_policy=make))
    assert [each.seen[0][0] for each in made] == [0, 0, 0]


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (lambda: 1 / 0, ZeroDivisionError, "division"),
        (lambda: "prize", InputError, "The policy Faulty gave str in place of a Decision"),
        (lambda: Decision(hint="door", options=(), reason=""), InputError, "which the task lacks"),
        (lambda: Decision(hint="silence", options=(), reason=""), InputError, "leave `hint` empty"),
    ],
)
def test_its_faults_reach_the_caller(answer, error, words):
    class Faulty:
        def decide(self, situation, parameters):
            return answer()

    with pytest.raises(error, match=words):
        decisions(Faulty)


@pytest.mark.parametrize("argument", ["make_policy", "make_filter"])
def test_an_object_in_place_of_its_class_is_refused(argument):
    with pytest.raises(InputError, match=f"{argument} cannot be an object of the class Counting"):
        Assistant(doors(), doors().parameters, **{argument: Counting()})
