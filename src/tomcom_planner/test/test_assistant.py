"""The loop from evidence to decisions."""

from math import isfinite

import pytest
from tiny_tasks import DOORS, Script, bets, doors, parcel, random_run

from tomcom_inference.filters import FILTERS
from tomcom_planner import Assistant
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import SILENCE
from tomcom_tasks import parse_task


def assistant_for(task, **settings):
    return Assistant(task, task.parameters.changed(settings))


def decide(task, evidence, **settings):
    assistant = assistant_for(task, **settings)
    return [assistant.update(each)[1] for each in evidence]


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("policy", ["tomcom", "threshold", "deviation", "none"])
def test_every_decision_has_its_options_and_a_reason_and_can_be_repeated(policy, name):
    task, settings = parcel(), {"policy": policy, "filter": name, "particles": 50}
    evidence = random_run(task, 4, 20)
    decisions = decide(task, evidence, **settings)
    assert decisions == decide(task, evidence, **settings)
    for each, decision in zip(evidence, decisions, strict=True):
        values = {option.name: option.value for option in decision.options}
        assert (decision.number, decision.step, decision.policy) == (each.number, each.step, policy)
        assert all(map(isfinite, values.values()))
        assert values[decision.hint or SILENCE] == pytest.approx(max(values.values()))
        assert decision.reason[0] == decision.reason[0].upper()
        assert len(decision.reason.split()) >= 4


def test_nothing_is_said_once_the_task_is_over():
    task = doors()
    last = decide(task, Script(task).human("left").evidence, hint_cost=0)[-1]
    assert (last.hint, last.reason) == ("", "The task is over.")


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("depth", [1, 2])
def test_a_task_needs_neither_senses_nor_hints(depth, name):
    task = parse_task(DOORS[: DOORS.index("senses:")])
    last = decide(task, Script(task).human("right").evidence, person_depth=depth, filter=name)[-1]
    assert last.reason == "No hint applies here."


def test_a_parameter_on_which_the_filter_rests_cannot_change():
    task = doors()
    with pytest.raises(InputError, match="'rationality' cannot change during a run"):
        decide(task, Script(task).idle(changes=("rationality=2",)).evidence)


def test_a_free_hint_that_changes_nothing_is_not_sent():
    task = parcel()
    (decision,) = decide(task, Script(task).evidence, hint_cost=0, rationality=0, unlisted=0)
    assert decision.hint == ""


def test_a_change_in_the_evidence_holds_from_that_decision_on():
    task = bets()
    script = Script(task).human("right").idle(changes=("hint_cost=100",)).idle()
    script.idle(changes=("policy=threshold",))
    decisions = decide(task, script.evidence, leaf="published")[1:]
    assert [decision.hint for decision in decisions] == ["prize", "", "", "prize"]
    assert [decision.policy for decision in decisions] == ["tomcom"] * 3 + ["threshold"]


def test_a_request_carries_the_words_the_step_and_the_reason():
    task = bets()
    assistant = assistant_for(task, hint_seconds=7)
    *_, (situation, decision) = map(assistant.update, Script(task).human("right").evidence)
    hint = assistant.planner.request(situation, decision)
    assert (hint.name, hint.text, hint.step, hint.seconds) == ("prize", "prize: left", 1, 7)
    assert "most likely as 'right'" in hint.reason


def test_the_oracle_policy_is_refused_outside_a_simulation():
    task = doors()
    with pytest.raises(InputError, match="simulate"):
        assistant_for(task, policy="oracle")
    with pytest.raises(InputError, match="simulate"):
        decide(task, Script(task).idle(changes=("policy=oracle",)).evidence)


@pytest.mark.parametrize(
    ("settings", "cure"),
    [({"policy": "treshold"}, "threshold"), ({"filter": "linearized"}, "linearised")],
)
def test_an_unknown_name_is_refused_with_the_likely_one(settings, cure):
    with pytest.raises(InputError, match=cure):
        assistant_for(doors(), **settings)


def test_an_unknown_parameter_in_the_evidence_is_refused():
    task = doors()
    with pytest.raises(InputError, match="hint_cost"):
        decide(task, Script(task).idle(changes=("hintcost=2",)).evidence)
