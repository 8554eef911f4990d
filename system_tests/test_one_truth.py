"""A study's report, `evaluate`, `fit` and the timeline agree on people and on corrections."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from study_samples import STUDY, TASK, write_study

from tomcom_bringup.cli import main
from tomcom_study import read_runs
from tomcom_study.analysis.evaluation.analysis import analyse
from tomcom_study.analysis.evaluation.labels import labelled_errors
from tomcom_study.analysis.evaluation.sections import calibration, roc, sequences
from tomcom_study.analysis.evaluation.simulated import episode_jobs, play
from tomcom_study.analysis.evaluation.tables import make_tables
from tomcom_study.analysis.study_results.collect import collect
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_tasks import load_task

FIT = ["--only=lapse", "--pooled", "--cores=1"]


@pytest.fixture(scope="module")
def rehearsal(tmp_path_factory):
    home = tmp_path_factory.mktemp("truth")
    text = STUDY.replace("  wizard: {hints: wizard}", "  alone: {hints: none}")
    rehearse(write_study(home, text), home / "study", participants=2)
    collect(home / "study", cores=1)
    return home / "study"


@pytest.fixture
def tomcom(rehearsal, tmp_path, monkeypatch, capsys):
    """Runs a command beside a copy of the study."""
    shutil.copytree(rehearsal, tmp_path / "study")
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main([*arguments, "--json"]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


def correct(path, cause, row=0):
    table = pd.read_csv(path)
    table.loc[row, "cause"] = cause
    table.to_csv(path, index=False)
    return table.loc[row]


def first_labels():
    return next(f for f in sorted(Path("study").rglob("labels.csv")) if len(pd.read_csv(f)))


def test_a_study_s_correction_holds_everywhere_and_is_disclosed(tomcom, caplog):
    errors = int(collect(Path("study"), cores=1).tables["runs"]["errors"].sum())
    choices = tomcom("fit", "study", *FIT)["choices"]
    row = correct(first_labels(), "no error")

    assert tomcom("study", "report", "study", "--cores=1")["corrections"] == 1
    page = Path("study/report.html").read_text()
    assert "Corrected in labels.csv: 1, of which 1 to" in page
    assert f"<td>{row['automatic']}</td><td>no error</td>" in page
    listed = pd.read_csv("study/export/corrections.csv")[["run", "step", "cause"]]
    assert listed.to_numpy().tolist() == [[row["run"], row["step"], "no error"]]
    assert pd.read_csv("study/export/runs.csv")["errors"].sum() == errors - 1

    found = tomcom("evaluate", "study", "--cores=1")
    assert (found["errors"], found["corrections"]) == (errors - 1, 1)
    found = tomcom("fit", "study", *FIT)
    assert (found["choices"], found["corrections"]) == (choices - 1, 1)
    assert "labels" not in caplog.text


def test_a_correction_in_an_evaluation_of_a_study_goes_back_to_the_study(tmp_path, tomcom, caplog):
    def evaluate():
        runs = [analyse(run) for run in read_runs("study")]
        return [e.cause for own in labelled_errors(runs, copy) for e in own if e.corrected]

    def in_study():
        return list(collect(Path("study"), cores=1).tables["corrections"]["cause"])

    copy = tmp_path / "evaluation/labels.csv"
    assert evaluate() == []
    correct(copy, "no error")
    (copy.parent / "analysis").mkdir()
    (copy.parent / "analysis/README").touch()
    assert tomcom("fit", "study", *FIT)["corrections"] == 0
    assert tomcom("study", "export", "study", "--cores=1")["rows"]["corrections"] == 0
    assert caplog.text.count("corrections that do not count yet: 1.") == 2
    assert evaluate() == in_study() == ["no error"]
    correct(first_labels(), "not known")
    assert evaluate() == in_study() == ["not known"]
    correct(first_labels(), "no error")
    correct(copy, "something else")
    assert "corrects it otherwise" in tomcom("evaluate", "study", "--cores=1", status=2)


def test_a_correction_outlives_the_repair_of_its_recording(tomcom):
    correct(file := first_labels(), "no error")
    table = pd.read_csv(file)  # as it was written while the recording was cut short
    table["id"] = table["id"].str.replace("error_", "error_cut")
    table.to_csv(file, index=False)
    assert len(collect(Path("study"), cores=1).tables["corrections"]) == 1
    assert len(pd.read_csv(file)) == len(table)


def test_fit_and_timeline_find_the_corrections_in_an_evaluation_beside_the_runs(tomcom):
    for trial in Path("study").glob("participants/*/trial-*"):
        shutil.copytree(trial, Path("recordings", trial.parent.name, trial.name))
    before = tomcom("fit", "recordings", *FIT)
    labelled_errors([analyse(run) for run in read_runs("recordings")], Path("first/labels.csv"))
    Path("first/analysis").mkdir()
    Path("first/analysis/README").touch()
    run = Path("recordings", correct("first/labels.csv", "no error")["run"])
    assert tomcom("fit", "recordings", *FIT)["choices"] == before["choices"] - 1
    correct(shutil.copytree(Path("first"), Path("second")) / "labels.csv", "not known")
    assert "Choose one with --labels" in tomcom("fit", "recordings", *FIT, status=2)
    chosen = tomcom("fit", "recordings", "--labels=second/labels.csv", *FIT)
    assert (chosen["choices"], chosen["corrections"]) == (before["choices"], 1)
    assert "Choose one with --labels" in tomcom("study", "timeline", str(run), status=2)
    tomcom("study", "timeline", str(run), "--labels=first/labels.csv")
    assert "corrected labels: 1" in (run / "timeline.html").read_text()


def test_a_person_is_one_participant_however_her_runs_are_named(rehearsal, tmp_path):
    def people(paths):
        return [run.participant for run in read_runs(sorted(paths))]

    for pattern in ("study", "study/participants", "*/participants/*", "*/participants/*/trial*"):
        assert people(rehearsal.parent.glob(pattern)) == ["P01", "P01", "P02", "P02"], pattern
    assert people([rehearsal.parent]) == ["P01", "P01", "P02", "P02"]
    assert people([rehearsal / "participants/P02"]) == ["P02", "P02"]
    for trial in rehearsal.glob("participants/*/trial-*"):
        shutil.copytree(trial, tmp_path / trial.parent.name.lower() / trial.name)
    assert people(tmp_path.iterdir()) == people([tmp_path]) == ["p01", "p01", "p02", "p02"]


def test_an_evaluation_has_the_study_s_conditions_even_if_two_share_a_policy(rehearsal, tmp_path):
    def conditions(*studies):
        return {run.name: run.condition for run in read_runs(studies)}

    reported = collect(rehearsal, cores=1).tables["runs"]
    assert conditions(rehearsal) == dict(zip(reported["run"], reported["condition"], strict=True))
    text = STUDY.replace("  wizard: {hints: wizard}", "  alone: {hints: tomcom}")
    other = rehearse(write_study(tmp_path, text), tmp_path / "other", participants=1).path
    assert set(conditions(other).values()) == {"planner", "alone"}
    pooled = set(conditions(rehearsal, other).values())
    assert pooled == {"planner", "alone (none)", "alone (tomcom)"}


def words(section):
    return " ".join(part for part in section.parts if isinstance(part, str))


def test_where_hindsight_cannot_follow_no_cause_is_made_up(tmp_path):
    (tmp_path / "task.yaml").write_text("format: 1\nname: short\nfamily: buttons\nepisodes: 3\n")
    text = STUDY.replace("corridor.yaml", "task.yaml").replace("hints: wizard", "hints: none")
    rehearse(write_study(tmp_path, text), tmp_path / "study", participants=1, person="hasty")
    tables = collect(tmp_path / "study", cores=1).tables
    errors = tables["actions"].query("error")
    assert set(errors["cause"]) == {"not known"}
    erring = tables["conditions"].query("errors > 0")
    assert erring[["sequences", "belief_errors", "sequence_length"]].isna().all(axis=None)
    assert tables["error_sequences"].empty
    assert "hindsight" not in set(tables["calibration"]["reference"])
    assert f"the cause of {len(errors)} of the" in words(sequences(tables, true_labels=False))
    assert "Left out" in words(roc(tables, true_labels=False))


def test_a_filter_that_holds_no_false_belief_gets_no_score_for_them(tmp_path):
    (tmp_path / "task.yaml").write_text("format: 1\nname: short\nfamily: buttons\nepisodes: 3\n")
    task = load_task(tmp_path / "task.yaml")
    runs = [play(episode_jobs(task, task.parameters, "hasty", 1)[0])]
    section = calibration(make_tables(runs, labelled_errors(runs, tmp_path / "labels.csv")))
    assert "gave no false belief any chance" in words(section)
    assert [row[0] for row in section.parts[-1].rows] == ["next press", "next error"]


def test_another_filter_is_not_measured_against_the_bank_s_hindsight(rehearsal, tmp_path):
    runs = [analyse(run) for run in read_runs(rehearsal, changes={"filter": "linearised"})]
    tables = make_tables(runs, labelled_errors(runs, tmp_path / "labels.csv"))
    assert set(tables["calibration"]["reference"]) == {"next press", "next error"}
    assert "no measure of another filter (linearised)" in words(calibration(tables))
    assert "It runs the bank" in words(sequences(tables, true_labels=False))


def test_hindsight_s_score_says_on_how_many_errors_it_rests(tmp_path):
    (tmp_path / "task.yaml").write_text(TASK)
    task = load_task(tmp_path / "task.yaml")
    runs = [play(job) for job in episode_jobs(task, task.parameters, "mistaken", 2)]
    tried, every = (sum(len(getattr(r, n)) for r in runs) for n in ("inferred_labels", "labels"))
    tables = make_tables(runs, labelled_errors(runs, tmp_path / "labels.csv"))
    assert 0 < tried < every
    assert f"tried on {tried} of the {every} errors" in words(sequences(tables, true_labels=True))
