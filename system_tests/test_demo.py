"""The live graph in one process, its recording, and replay."""

import json
import signal
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from command_line import SET_QUICK, TOMCOM, result_of, wait_for
from rosbags.highlevel import AnyReader

from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_recording, replay

# Without devices, and when no hint is dropped.
UNUSED = {
    topics.PAUSE,
    topics.PROBES,
    topics.ATTEMPTS,
    topics.OUTCOMES,
    topics.OUTCOME_REPORTS,
    topics.BLANK,
    topics.CHANGES,
    topics.USED_BELIEF,
    topics.ACTION_STATES,
    topics.REACTIONS,
    topics.ANSWERS,
    topics.ROBOT_STATUS,
    topics.ROBOT_PROPOSAL,
    topics.ROBOT_LAYOUT,
    topics.REACH_PLANS,
    topics.CAMERA_GAZE,
    topics.HINTS_DROPPED,
    topics.VARIANTS,
    topics.SPEECH,
}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """A whole episode; the limit in seconds is never reached."""
    folder = tmp_path_factory.mktemp("demo") / "a run"
    arguments = ["--headless", "--seed", 1, "--seconds", 300, "--out", folder, *SET_QUICK]
    return folder, result_of("demo", *arguments)


def test_the_summary_counts_what_was_recorded(demo):
    folder, result = demo
    recording = Recording(folder)
    hers = [step for step in recording.read(topics.STEPS) if step.actor == "human"]
    assert result["actions"] == len(hers) > 30
    assert result["errors"] == sum(step.loss > 0 for step in hers)
    assert result["hints"] == len(list(recording.read(topics.HINTS_SHOWN))) > 0
    assert list(recording.read(topics.STATE))[-1].done


def test_rosbags_reads_every_message(demo):
    with AnyReader([demo[0]]) as reader:
        kinds = Counter(
            (c.topic, reader.deserialize(data, c.msgtype).__msgtype__)
            for c, _, data in reader.messages()
        )
        assert kinds.total() == reader.message_count
    expected = {(f"/tomcom/{t.name}", t.type_name) for t in set(topics.ALL) - UNUSED}
    assert kinds.keys() >= expected | {("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray")}


def test_each_step_has_one_evidence_and_each_evidence_one_explained_decision(demo):
    recording = Recording(demo[0])
    steps, evidence = list(recording.read(topics.STEPS)), list(recording.read(topics.EVIDENCE))
    decisions = list(recording.read(topics.DECISIONS))
    assert [step.step for step in steps] == list(range(1, len(steps) + 1))
    assert [(e.step, e.stamp, e.action) for e in evidence if e.actor] == [
        (step.step, step.stamp, step.action) for step in steps
    ]
    assert [d.number for d in decisions] == list(range(len(evidence)))
    assert all(d.reason and d.options[0].name == "silence" for d in decisions)
    assert any(sum(e.attention) > 0 for e in evidence)


def test_a_hint_counts_as_evidence_once_it_was_shown(demo):
    recording = Recording(demo[0])
    evidence = list(recording.read(topics.EVIDENCE))
    shown = [hint for hint in recording.read(topics.HINTS_SHOWN) if hint.stamp < evidence[-1].stamp]
    assert [name for e in evidence for name in e.hints] == [hint.name for hint in shown]
    assert {hint.id for hint in shown} <= {hint.id for hint in recording.read(topics.HINTS)}


def test_replay_repeats_every_decision_and_belief_to_the_last_bit(demo):
    folder, result = demo
    beliefs = {belief.number: belief for belief in Recording(folder).read(topics.BELIEF)}
    for each in replay(from_recording(folder)):
        assert replace(each.decision, stamp=0) == replace(each.recorded, stamp=0)
        assert each.situation.belief() == beliefs[each.decision.number]
    replayed = result_of("replay", folder)
    assert replayed["differences"] == 0
    assert (replayed["steps"], replayed["hints"]) == (result["steps"], result["hints"])


def test_replay_shows_what_other_settings_would_have_decided(demo):
    spoken = sum(bool(decision.hint) for decision in Recording(demo[0]).read(topics.DECISIONS))
    dear = result_of("replay", demo[0], "--set", "hint_cost=1000")
    assert (dear["hints"], dear["differences"]) == (0, spoken)


def test_gaze_is_pooled_again_for_another_width(demo):
    def attention(width):
        return sum(
            sum(e.attention) for e in from_recording(demo[0], {"gaze_width": width}).evidence
        )

    assert attention(0.0601) == pytest.approx(attention(0.06), rel=0.05)
    assert attention(0.2) > 1.5 * attention(0.06)


def test_a_recording_goes_through_the_live_graph_again(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    again = result_of("replay", demo[0], "--live", "--rate", 4)
    assert [each.name for each in tmp_path.iterdir()] == ["replays"]
    assert (again["steps"], again["differences"]) == (demo[1]["steps"], 0)
    old, new = (
        [each.stamp for each in Journal(Path(run), topics.EVIDENCE).read_new()]
        for run in (demo[0], again["recording"])
    )
    assert len({after - before for before, after in zip(old, new, strict=True)}) == 1


def test_a_csv_goes_through_the_live_graph_and_gives_beliefs_and_hints(tmp_path):
    rows = [f"{i / 2},human,{a}" for i, a in enumerate(["right"] * 3 + ["forward"] * 2)]
    (tmp_path / "walk.csv").write_text("\n".join(["time,actor,action", *rows]))
    out = tmp_path / "out"
    result = result_of("replay", tmp_path / "walk.csv", "--task=grid_world", "--live", "--out", out)
    recording = Recording(out)
    assert result["steps"] == 5
    assert result["hints"] == len(list(recording.read(topics.HINTS))) > 0
    assert [belief.step for belief in recording.read(topics.BELIEF)][-1] == 5
    assert not any(evidence.hints for evidence in recording.read(topics.EVIDENCE))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_demo_with_a_summary_and_a_whole_recording(tmp_path, stop):
    folder = tmp_path / "run"
    command = [*TOMCOM, "demo", "--headless", "--json", "--set=person_seconds=0.5", "--out", folder]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            wait_for(Journal(folder, topics.STEPS).read_new, "the first step")
        finally:
            run.send_signal(stop)
        out, error = run.communicate()
    assert run.returncode == 0
    assert "Traceback" not in error
    assert f"Recording: {folder}" in error
    with AnyReader([folder]) as reader:
        assert reader.topics["/tomcom/task/steps"].msgcount == json.loads(out)["steps"] > 0
