"""The threshold and deviation policies."""

import pytest
from tiny_tasks import Script, bets, parcel

from tomcom_planner import Assistant
from tomcom_ros.core.records import NEXT_ACTION, SILENCE


def decide(script, **settings):
    assistant = Assistant(script.task, script.task.parameters.changed(settings))
    return [assistant.update(evidence)[1] for evidence in script.evidence]


def posting():
    return Script(parcel()).robot("fetch_small").human("pack")


@pytest.mark.parametrize(("threshold", "hint"), [(0.59, ""), (0.61, "size")])
def test_the_threshold_is_on_her_belief_in_the_truth(threshold, hint):
    (decision,) = decide(Script(parcel()), policy="threshold", threshold=threshold, unlisted=0)
    values = {option.name: option.value for option in decision.options}
    assert decision.hint == hint
    assert values["size"] == pytest.approx(threshold - 0.6)
    assert values[SILENCE] == 0
    assert "address" not in values  # she is less sure of it, but it does not matter yet


def test_the_threshold_policy_names_the_weakest_belief_first():
    script = Script(parcel()).robot("fetch_small")
    settings = {"policy": "threshold", "threshold": 1, "filter": "particle"}
    assert decide(script, notice=0, **settings)[-1].hint == "shelf"
    assert decide(script, notice=1, **settings)[-1].hint == "size"


def test_the_threshold_policy_falls_silent_once_its_hint_was_shown():
    script = Script(bets()).human("right").idle(hints=("prize",))
    *_, erred, told = decide(script, policy="threshold")
    assert (erred.hint, told.hint) == ("prize", "")
    assert "most likely as 'right'" in erred.reason


def test_the_deviation_policy_dictates_a_best_action_after_an_error():
    *before, erred = decide(posting().human("south"), policy="deviation")
    assert not any(decision.hint for decision in before)
    assert (erred.hint, erred.action) == (NEXT_ACTION, "north")
    assert erred.options[1].value == 4


def test_a_dictation_is_offered_until_it_was_shown():
    script = posting().human("south").idle().idle(dictated="north").idle()
    assert [d.action for d in decide(script, policy="deviation")[3:]] == ["north", "north", "", ""]


@pytest.mark.parametrize(
    ("dictations", "actions"), [(1, ["", "pack", ""]), (2, ["", "pack", "north"])]
)
def test_dictations_wait_for_her_turn_and_are_counted_in_her_presses(dictations, actions):
    script = Script(parcel()).robot("fetch_small").human("clear").robot("fetch_small")
    decisions = decide(script.human("pack"), policy="deviation", dictations=dictations)
    assert [decision.action for decision in decisions[2:]] == actions
    assert "robot's turn" in decisions[2].reason
