"""`tomcom fit` estimates how common each false rule is."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from tomcom_bringup.cli import main
from tomcom_inference.human.priors import with_priors
from tomcom_ros.core.chances import parse_chances
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_study import fit, read_runs
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_tasks import parse_task

TASK = """\
format: 1
name: levers
aspects:
  lever: {values: [right, left], prior: {right: 0.95, left: 0.05}}
  exit: {values: [north, south], prior: {north: 0.8, south: 0.2}, matters_when: {pulled: 4}}
  pulled: {values: [0, 1, 2, 3, 4], known: true}
actions:
  right:
    set: {pulled: {map: {0: 1, 1: 2, 2: 3, 3: 4, 4: 4}}}
    cases: [{when: {lever: right}}, {reward: -9}]
  left:
    set: {pulled: {map: {0: 1, 1: 2, 2: 3, 3: 4, 4: 4}}}
    cases: [{when: {lever: left}}, {reward: -9}]
goal: {pulled: 4}
hints:
  lever: {about: lever}
"""
STUDY = """\
format: 1
name: twice
task: task.yaml
participants: 1
conditions: {told: {hints: tomcom}}
consent: {text: May we?}
trials: {seconds: 60, repeat: 2}
"""


@pytest.fixture(autouse=True)
def task(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("task.yaml").write_text(TASK)
    return parse_task(TASK)


def write(people):
    """Each person's runs, as the first letters of her presses."""
    for i, runs in enumerate(people):
        (folder := Path("runs", f"p{i}")).mkdir(parents=True)
        for n, keys in enumerate(runs.split()):
            rows = (f"{t},human,{'left' if k == 'l' else 'right'}\n" for t, k in enumerate(keys))
            (folder / f"{n}.csv").write_text("time,actor,action\n" + "".join(rows))


def lever(runs):
    return fit(runs, only="priors", scored=False, cores=1).priors[0]


def test_the_command_writes_priors_that_a_run_can_use(task, capsys):
    write(["lll"] * 7 + ["rrr"] * 3)
    arguments = ["--task=task.yaml", "--only=priors", "--cores=1", "--report=fit", "--json"]
    assert main(["fit", "runs", *arguments]) == 0
    result = json.loads(capsys.readouterr().out)
    found, unmet = result["priors"]
    assert 0.3 < found["low"] < found["value"] < 0.7 < found["high"] < 1
    assert (found["people"], unmet["people"], unmet["value"]) == (10, 0, None)
    assert result["held_out"] < result["given"]
    assert pd.read_csv("fit/tables/fit_priors.csv")["aspect"].tolist() == ["lever", "exit"]
    priors = task.parameters.changed(read_parameter_file(Path("fitted.yaml"))).priors
    chances = [each.prior[1] for each in with_priors(task, priors)[:2]]
    assert chances == pytest.approx([found["value"], 0.2], abs=0.001)


def test_a_person_counts_once_and_her_own_insight_does_not_hide_her(task):
    write(["llrr rrrr rrrr", "llll llll", "rrrr"])
    runs = read_runs("runs", task=task)
    found = lever(runs)
    assert (found.people, found.value) == (3, pytest.approx(2.1 / 5, abs=0.04))
    assert found == lever([run for run in runs if run.name.endswith("0.csv")])
    # Her first meeting does not count, so her later ones cannot stand in for it.
    assert lever([replace(runs[0], counted=False), *runs[1:]]).people == 2


def test_right_choices_after_a_hint_say_little(task):
    write(["rrrr"] * 8)
    runs = read_runs("runs", task=task)
    told = [
        replace(
            run,
            evidence=[e if e.number != 1 else replace(e, hints=("lever",)) for e in run.evidence],
        )
        for run in runs
    ]
    assert lever(runs).high < 0.3
    assert lever(told).value is None


def test_other_parameters_reach_a_later_trial_through_the_earlier_one():
    Path("study.yaml").write_text(STUDY)
    rehearse("study.yaml", Path("out"))

    def carried(path, **changes):
        return parse_chances(read_runs(path, changes=changes)[-1].parameters.carried)

    recorded = carried("out")
    assert carried("out", hint_cost=3) == recorded
    assert carried("out", rationality=0.1)["lever"] != recorded["lever"]
    assert carried("out/participants/P01/trial-1-2", rationality=0.1) == recorded
    assert carried("out", carried="") == {}
    assert main(["replay", "out/participants/P01/trial-1-2"]) == 0
