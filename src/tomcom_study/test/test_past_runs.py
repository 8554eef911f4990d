"""What is read from a past run, and what of it counts."""

import shutil
from dataclasses import replace
from io import BytesIO

import pytest
from mcap.reader import make_reader
from study_samples import STUDY, write_study

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import Pause
from tomcom_study import read_runs
from tomcom_study.analysis.evaluation.analysis import analyse
from tomcom_study.analysis.evaluation.tables import make_tables
from tomcom_study.analysis.study_results.trials import read_trial, trial_job
from tomcom_study.recording.reader import Recording
from tomcom_study.recording.steady_time import CLOCK_SET
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_study.session.store.bags import write_bag
from tomcom_study.session.store.repairs import repair

PRACTICE = "practice: {seconds: 600, hints: wizard, at_most: 1}\n"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("past")
    text = STUDY.replace("conditions:\n", "conditions:\n  alone: {hints: none}\n") + PRACTICE
    return rehearse(write_study(folder, text), folder / "study", participants=1)


@pytest.mark.parametrize("changes", [{"policy": "none"}, {"speaker": "wizard"}, {"offers": True}])
def test_a_run_keeps_its_condition_under_other_settings(study, changes):
    runs = [run for run in read_runs(study.path, changes=changes) if run.counted]
    found = sorted((run.condition, run.wizard) for run in runs)
    assert found == [("alone", False), ("planner", False), ("wizard", True)]


def test_a_wizard_s_hints_in_practice_are_not_in_the_agreement(study):
    (run,) = read_runs(study.path / "participants/P01/practice-1")
    for counted in (True, False):
        tables = make_tables([analyse(replace(run, counted=counted))], [[]])
        assert tables["agreement"].empty != counted


@pytest.mark.parametrize("jump", [3600, -3600, -30])
def test_a_clock_that_was_set_changes_no_duration(study, tmp_path, jump):
    trial = study.sessions[0].trials[-1]
    job = trial_job(trial)
    usual = read_trial(job)
    when = usual.run.steps[1].stamp + 1
    shift = jump * NANOSECONDS

    recording = Recording(trial.path)
    messages = [
        (topic, replace(each, stamp=each.stamp + shift * (each.stamp > when)))
        for topic in (topics.RUN, topics.STEPS, topics.EVIDENCE, topics.HINTS_SHOWN)
        for each in recording.read(topic)
    ]
    write_bag(tmp_path, messages)
    began, ended = recording.read(topics.PAUSE)
    bridge = (
        Pause(stamp=when, paused=True, reason=CLOCK_SET),
        Pause(stamp=when + shift, paused=False),
    )
    marks = began, *bridge, replace(ended, stamp=ended.stamp + shift)
    write_bag(tmp_path, [(topics.PAUSE, each) for each in marks])
    found = read_trial(replace(job, path=str(tmp_path)))

    def times(run):
        return [run.seconds(each.stamp) for each in (*run.steps, *run.hints, *run.evidence)]

    assert times(found.run) == times(usual.run)
    assert 0 <= found.quality.gaze_loss <= 1


def test_a_cut_recording_does_not_pass_for_a_shorter_trial(study, tmp_path):
    trial = study.sessions[0].trials[-1]
    job, cut = trial_job(trial), shutil.copytree(trial.path, tmp_path / "cut")
    file = cut / "recording_0.mcap"
    chunks = make_reader(BytesIO(file.read_bytes())).get_summary().chunk_indexes
    file.write_bytes(file.read_bytes()[: chunks[len(chunks) // 3].chunk_start_offset + 20])
    found = read_trial(replace(job, path=str(cut)))
    assert found.run.steps == read_trial(job).run.steps
    assert "came from the journals" in " ".join(found.run.lacks)

    (whole := tmp_path / "whole").mkdir()
    repair(cut, whole)
    assert read_trial(replace(job, path=str(whole))).run.steps == read_trial(job).run.steps


def test_a_run_in_which_a_policy_only_happened_to_be_silent_is_not_unassisted(tmp_path):
    text = STUDY.replace("conditions:\n", "conditions:\n  alone: {hints: none}\n")
    text = text.replace("hint_cost: 0.5", "hint_cost: 100")
    study = rehearse(write_study(tmp_path, text), tmp_path / "study", participants=1)
    runs = {run.condition: run for run in read_runs(study.path)}
    assert not runs["planner"].hints
    assert (runs["alone"].unassisted, runs["planner"].unassisted) == (True, False)
