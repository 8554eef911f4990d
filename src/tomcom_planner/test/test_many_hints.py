"""The planner on a belief in factors, against the joint search and against sums done by hand."""

from dataclasses import replace

import numpy_oracle
import pytest
from many_rules import line
from tiny_tasks import PLAIN, Script, track

from tomcom_planner import Assistant
from tomcom_planner.chain import Chain
from tomcom_planner.policies.lookahead.policy import Lookahead
from tomcom_ros.core.records import SILENCE, Belief, BeliefFactor

SHARP = {"rationality": 50, "lapse": 0, **PLAIN}


def gains(values):
    return {name: value - values[SILENCE] for name, value in values.items() if name != SILENCE}


def planned(situation, **settings):
    decision = Lookahead().decide(situation, situation.model.parameters.changed(settings))
    return decision.hint, gains({each.name: each.value for each in decision.options})


@pytest.mark.parametrize("leaf", ["debt", "published"])
def test_with_one_step_open_it_is_the_joint_search_of_one_action(leaf):
    task = line(6)
    evidence = Script(task).human("a0").human("b1").human("a1").evidence
    for situation in track(task, evidence, samples=64, heed_outcome=0, lapse=0, **PLAIN):
        parameters = situation.model.parameters.changed({"planner_depth": 1, "leaf": leaf})
        expected = gains(numpy_oracle.option_values(situation, parameters))
        assert situation.factors
        assert planned(situation, leaf=leaf)[1] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("repair", "hint"), [(3, ""), (8, "rule0")])
def test_a_hint_is_worth_as_much_among_ten_open_steps_as_alone(repair, hint):
    """Sooner or later she takes each. After an error she needs the hint after all."""
    task, uptake, cost = line(30, 10, hidden=True, repair=repair), 0.95, 1.5
    (start,) = track(task, Script(task).evidence, **SHARP)
    chosen, found = planned(start)
    saved = uptake * 0.25 * (repair + cost / uptake)
    margin = task.parameters.caution * cost * 0.75
    assert chosen == hint
    assert [found[f"rule{i}"] for i in range(10)] == pytest.approx([saved - cost - margin] * 10)
    assert max(found[f"rule{i}"] for i in range(10, 30)) < 0  # their steps are not open yet


def test_an_early_step_is_only_feared_until_she_has_taken_the_one_before():
    """Of those who need not wait, half take the earlier step first anyway."""
    task = line(4, 2, ordered=True)
    (start,) = track(task, Script(task).evidence, **SHARP)
    assert planned(start, leaf="published")[1]["order2"] == pytest.approx(0.95 * 0.25 * 3 / 2 - 1.5)


def test_each_of_30_rules_is_told_before_she_builds_on_her_error():
    task = line(30, 10, hidden=True)
    for i in range(30):
        script, assistant = Script(task), Assistant(task, task.parameters)
        for action in (*(f"a{n}" for n in range(i % 10, i, 10)), f"b{i}"):
            script.human(action)
        hints = [assistant.update(evidence)[1].hint for evidence in script.evidence]
        assert hints == [""] * (len(hints) - 1) + [f"rule{i}"]


def test_a_rare_belief_among_marginals_alone_is_weighed_in_full():
    task = line(30, 10, hidden=True, prior=0.001, repair=5000)
    (start,) = track(task, Script(task).evidence, **SHARP)
    marginals = Belief(number=0, step=0, aspects=start.belief().aspects)
    chain = Chain(task, start.model.parameters.changed({"inference": False}))
    decision = chain.update(start.evidence, marginals).decision
    assert decision.hint == "rule0"
    assert gains({o.name: o.value for o in decision.options}) == pytest.approx(planned(start)[1])


def test_certainty_survives_the_message():
    task, sure = line(6), (BeliefFactor(aspects=(), values=(), weights=(1.0,)),)
    (start,) = track(task, Script(task).evidence)
    chain = Chain(task, task.parameters.changed({"inference": False}))
    again = chain.update(start.evidence, replace(start.belief(), factors=sure))
    assert (again.decision.hint, again.situation.belief().factors) == ("", sure)
