"""Offers, a learned table and legible reaches as conditions of one rehearsed study."""

import pandas as pd
import pytest

from tomcom_planner.policies.learning.table_file import table_text
from tomcom_planner.policies.learning.task_table import new_table
from tomcom_ros.core.errors import InputError
from tomcom_study.analysis.study_results.report import write_report
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.memory.person import attended
from tomcom_study.session.memory.table import table_after, table_into
from tomcom_study.session.protocol.study import load_study
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_study.session.store.planning import check_unchanged, plan
from tomcom_tasks import parse_task

# The robot has two buttons to choose from after each right press of hers.
TASK = """
format: 1
name: lamps
aspects:
  code: {values: [left, right], start: left, prior: {left: 0.5, right: 0.5}}
  lamp: {values: [off, dark, red, green], known: true}
  round: {values: [0, 1, 2, 3], known: true}
actions:
  red: {who: robot, when: {lamp: dark}, set: {lamp: red}}
  green: {who: robot, when: {lamp: dark}, set: {lamp: green}, reward: -5}
  left:
    when: {lamp: {not: dark}}
    cases: [{when: {code: left}, set: &next {lamp: dark, round: {map: {0: 1, 1: 2, 2: 3}}}}, {}]
  right:
    when: {lamp: {not: dark}}
    cases: [{when: {code: right}, set: *next}, {}]
goal: {round: 3, lamp: red}
hints:
  code: {about: code, text: "Press {code}"}
"""
STUDY = """
format: 1
name: methods
task: lamps.yaml
participants: 3
conditions:
  bent: {parameters: {legible: true}}
  offered: {parameters: {offers: true, offer_model: model.yaml}}
  learnt: {hints: learned, parameters: {learned_table: table.yaml, learning_rate: 0.5}}
  alone: {}
consent: {text: We record your presses.}
trials: {seconds: 90, repeat: 2}
"""
FILES = {"offer_model": "model.yaml", "learned_table": "table.yaml"}


def written(folder, study=STUDY):
    (folder / "lamps.yaml").write_text(TASK)
    (folder / "model.yaml").write_text("format: 1\n")
    (folder / "table.yaml").write_text(table_text(new_table(parse_task(TASK), 1.5)))
    (folder / "methods.yaml").write_text(study)
    return folder / "methods.yaml"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = tmp_path_factory.mktemp("methods")
    folder = rehearse(written(files), files / "rehearsal")
    for name in FILES.values():  # the plan has them
        (files / name).unlink()
    write_report(folder.path, cores=1)
    return folder


def exported(folder, name):
    return pd.read_csv(folder.path / f"export/{name}.csv")


def measure(folder, name):
    rows = exported(folder, "measures").query("measure == @name")
    return rows.set_index(["participant", "condition"])["value"].sort_index()


@pytest.mark.parametrize("name", ["offers", "learned", "legible"])
def test_a_bundled_study_has_its_method_in_some_conditions_only(name):
    study = load_study(name)
    uses = {
        "offers": lambda each: each.offers,
        "learned": lambda each: bool(each.learned_table and each.learning_rate),
        "legible": lambda each: each.legible,
    }[name]
    assert {uses(study.parameters(each)) for each in study.form.conditions} == {False, True}


@pytest.mark.parametrize(("key", "name"), FILES.items())
def test_an_edit_of_a_condition_s_file_is_noticed(tmp_path, key, name):
    folder = plan(written(tmp_path), tmp_path / "study")
    folder.admit(1, video=False)
    (tmp_path / name).write_text((tmp_path / name).read_text() + "# edited\n")
    with pytest.raises(InputError, match=f"parameter '{key}' changed"):
        check_unchanged(folder)
    assert not any("edited" in each for each in folder.sessions[0].study.settled.values())


def test_the_offers_are_answered_and_agree_with_the_runs(folder):
    offers, runs = exported(folder, "offers"), exported(folder, "runs")
    assert {"accepted", "declined"} <= set(offers["answer"])
    assert set(offers["state"]) == {"help_needed"}
    assert (offers[offers["answer"] == "accepted"]["answer_seconds"] > 0).all()
    hers = runs[runs["condition"] == "offered"].groupby(["participant", "condition"])
    for name, column in (("offers", "offers"), ("help_accepted", "offers_accepted")):
        assert measure(folder, name).to_dict() == hers[column].mean().to_dict()


def test_only_the_legible_condition_bends_and_both_are_judged_alike(folder):
    reaches = exported(folder, "reaches")
    assert set(reaches[reaches["bent"]]["condition"]) == {"bent"}
    assert set(reaches[reaches["watched"]]["condition"]) == set(folder.study.form.conditions)
    assert (reaches["clarity"] > reaches["straight_clarity"]).equals(reaches["bent"])
    assert "This rehearsal has no arm" in (folder.path / "report.html").read_text("utf-8")


def test_the_baseline_is_the_condition_without_any_method(folder):
    gains = exported(folder, "conditions").set_index("condition")["gain"]
    assert list(gains[gains.isna()].index) == ["alone"]


def test_her_table_carries_into_her_next_trial_and_to_nobody_else(folder):
    for session in folder.sessions:
        trials = [each for each in session.trials if each.stage.condition == "learnt"]
        first, second = (attended(each.path) for each in trials)
        planned = session.study.parameters("learnt").learned_table
        learnt = table_text(table_after(parse_task(TASK), first.parameters, first.evidence))
        assert first.parameters.learned_table == planned != learnt
        assert second.parameters.learned_table == learnt
        assert not any(each.differs for each in replay(from_recording(trials[1].path)))
    session.carry = "none"
    assert table_into(session, trials[1].stage) == planned


def test_the_report_has_each_method_and_the_dictionary_each_measure(folder):
    page = (folder.path / "report.html").read_text("utf-8")
    for title in ("Offers of help", "Legible reaches", "Learning when to speak"):
        assert f"<h2>{title}</h2>" in page
    meanings = exported(folder, "dictionary").query("file == 'measures.csv'")["meaning"].sum()
    assert all(name in meanings for name in exported(folder, "measures")["measure"])
    assert "measure clarity" in set(exported(folder, "effects")["outcome"])
