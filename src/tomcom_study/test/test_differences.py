"""A replay that decides otherwise than its recording says why."""

from dataclasses import replace

import pytest

from tomcom_inference import evidence_of
from tomcom_planner import Assistant
from tomcom_ros.core import topics
from tomcom_ros.core.records import HUMAN, Press, Run
from tomcom_study.replay.differences import EVENTS, FORESEEN, POOLED, TRIES
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.store.bags import write_bag
from tomcom_tasks import load_task, parse_task

SEARCHES = [Press(actor=HUMAN, action=f"search_{place}") for place in ("shelf", "drawer")]
SETTINGS = {"offers": False, "policy": "threshold"}


def record(folder, changes, *, more="", without=(), beliefs=True, evidence=None, decided=None):
    """`without` are parameters that the recording release lacked; the last two rewrite records."""
    task = parse_task(load_task("fetch").text + more)
    parameters = task.parameters.changed(SETTINGS | changes)
    stored = parameters.model_dump_json(exclude=set(without))
    bag = [(topics.RUN, Run(version="0.0.9", task=task.text, parameters=stored))]
    assistant = Assistant(task, parameters)
    for each in map(evidence or replace, evidence_of(task, parameters, SEARCHES)):
        situation, decision = assistant.update(each)
        bag += [(topics.EVIDENCE, each), (topics.DECISIONS, (decided or replace)(decision))]
        bag += [(topics.BELIEF, situation.belief())] * beliefs
    write_bag(folder, bag)
    return folder


def last_reasons(folder, **changes):
    replayed = list(replay(from_recording(folder, changes)))
    assert all(bool(each.why) == each.differs for each in replayed)
    return replayed[-1].why


def silent(decision):
    return replace(decision, hint="", reason="All is well.")


def test_a_changed_setting_is_named_and_nothing_else(tmp_path):
    record(tmp_path, {})
    assert not last_reasons(tmp_path, threshold=from_recording(tmp_path).parameters.threshold)
    assert last_reasons(tmp_path, threshold=0) == [("You changed threshold.", "")]


@pytest.mark.parametrize("beliefs", [True, False])
def test_a_run_from_before_she_learnt_by_trying_says_so(tmp_path, beliefs):
    # Only once two places are ruled out is the true one likely enough to need no hint.
    old = {"heed_outcome": 0, "threshold": 0.14}
    record(tmp_path, old, without=["heed_outcome"], beliefs=beliefs)
    ((cause, detail),) = last_reasons(tmp_path)
    assert cause == TRIES
    assert "'search_drawer' at step 2" in detail
    assert ("Her belief in 'shelf' for 'place' is 0." in detail) == beliefs
    assert not last_reasons(tmp_path, heed_outcome=0)


def test_a_run_from_before_values_counted_events_says_so(tmp_path):
    more = "events: {limit: 1, cases: [{when: {place: shelf}, set: {place: drawer}}]}\n"
    record(tmp_path, {}, more=more, without=["outcomes"], decided=silent)
    assert [cause for cause, _ in last_reasons(tmp_path)] == [EVENTS]


def test_a_recorded_hint_that_the_gate_would_drop_says_so(tmp_path):
    def shown_at_once(evidence):
        return replace(evidence, hints=("place",) * (evidence.number > 0))

    record(tmp_path, {}, evidence=shown_at_once, decided=lambda each: replace(each, hint="place"))
    assert last_reasons(tmp_path) == [(FORESEEN, "She is still reading 'place'.")]


def test_any_other_difference_names_the_part_and_the_version(tmp_path):
    ((cause, detail),) = last_reasons(record(tmp_path, {}, decided=silent))
    assert "the policy now gives another result. tomcom 0.0.9 recorded" in cause
    assert detail == "The recorded reason: All is well."


def test_gaze_is_pooled_afresh_even_with_the_recorded_width(tmp_path):
    width = from_recording(
        record(tmp_path, {}, beliefs=False, decided=silent)
    ).parameters.gaze_width
    assert last_reasons(tmp_path, gaze_width=width) == [(POOLED, "")]
