"""What the experimenter decided holds in every result, and a withdrawal holds everywhere."""

import json
import os
import shutil
import zipfile
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO

import pandas as pd
import pytest
from study_samples import STUDY, contents, write_study

from tomcom_bringup.cli import main
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import Journal, create_run, read_run
from tomcom_ros.core.records import Pause
from tomcom_study import read_runs
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_study.session.store.clock import CRASH, TIME_UP
from tomcom_study.session.store.entries import Consented, Event, journal
from tomcom_study.session.store.folder import StudyFolder


def tomcom(*arguments, code=0):
    with redirect_stdout(StringIO()) as out:
        assert main([*map(str, arguments), "--json"]) == code
    return json.loads(out.getvalue() or "null")


def table(folder, name):
    return pd.read_csv(folder / "export" / f"{name}.csv")


def rewrite(entries, change):
    records = change(entries.read_new())
    entries.path.write_text("")
    entries._read = 0
    for each in records:
        entries.append(each)


@pytest.fixture(scope="module")
def rehearsal(tmp_path_factory):
    home = tmp_path_factory.mktemp("standing")
    file = write_study(home, STUDY.replace("{hints: wizard}", "{hints: none}"))
    return rehearse(file, home / "study", participants=4).path


@pytest.fixture
def study(rehearsal, tmp_path):
    return shutil.copytree(rehearsal, tmp_path / "my study")


def test_only_what_the_console_counts_is_in_any_result(study, tmp_path):
    first, second, _, played = StudyFolder(study).sessions
    # Skipped as its time ran out, and rated all the same, as an earlier console allowed.
    first.add(Event(kind="skipped", stage="trial-1-1", text="She sneezed."))
    tomcom("study", "exclude", study, "P02/trial-2-1", "--reason", "<b>Fire</b> alarm.")
    rewrite(journal(played.path, Consented), lambda old: [replace(old[0], played=True)])
    counted = ["P01/trial-2-1", "P02/trial-1-1", "P03/trial-1-1", "P03/trial-2-1"]

    result = tomcom("study", "report", study, "--cores=1")
    assert (result["participants"], result["trials"]) == (3, 4)
    runs = table(study, "runs").set_index("run")
    assert list(runs.query("counted").index) == counted
    assert runs.dropna(subset="reason")[["status", "reason"]].to_numpy().tolist() == [
        ["skipped", "She sneezed."],
        ["excluded", "<b>Fire</b> alarm."],
    ]
    assert table(study, "actions").query("counted")["run"].unique().tolist() == counted
    people = table(study, "participants")
    assert list(people["status"]) == ["incomplete", "incomplete", "complete", "complete"]
    assert list(people["played"]) == list(~people["counted"]) == [False, False, False, True]
    rated = table(study, "answers").query("item == 'easy'")
    assert [f"{row.participant}/trial-{row.period}-1" for row in rated.itertuples()] == counted
    apart = table(study, "answers_left_out").query("item == 'easy'")
    assert list(apart["why"]) == ["skipped", "excluded", "played", "played"]
    page = (study / "report.html").read_text()
    assert all(each in page for each in ("&lt;b&gt;Fire", "She sneezed.", "in no result: P04"))

    moved = shutil.copytree(study / "participants", tmp_path / "moved")
    for given in (study, moved, sorted(study.glob("participants/*/trial-*"))):
        assert sum(run.counted for run in read_runs(given)) == 4
    assert [run.counted for run in read_runs(first.path / "trial-1-1")] == [True]
    tomcom("evaluate", played.path, "--out", tmp_path / "nothing", code=2)
    evaluation = tomcom("evaluate", study, "--cores=1", "--out", tmp_path / "evaluation")
    assert (evaluation["runs"], evaluation["participants"]) == (4, 3)
    assert evaluation["actions"] == runs.query("counted")["actions"].sum()

    for what in ("P02/trial-2-1", "P04"):
        tomcom("study", "include", study, what, "--reason", "A mistake of mine.")
    assert tomcom("study", "exclude", study, "P03", "--reason", "Knew it.")["free_slots"] == [3]
    names = [run.name for run in read_runs(study) if run.counted]
    assert [name[:3] for name in names] == ["P01", "P02", "P02", "P04", "P04"]
    assert second.read_rulings()


@pytest.mark.parametrize("what", ["P09", "P01/trial-9-9", "P01/questions-1-1", "P01/../P02"])
def test_only_a_trial_that_exists_is_excluded(study, what):
    tomcom("study", "exclude", study, what, "--reason", "Why not.", code=2)
    assert not any(each.rulings for each in StudyFolder(study).sessions)


def test_a_trial_that_timed_out_lasted_to_its_limit(tmp_path):
    file = write_study(tmp_path, STUDY.replace("seconds: 600", "seconds: 7.25"))
    study = rehearse(file, tmp_path / "study", participants=1).path
    assert all(run.seconds(run.evidence[-1].stamp) < 7.25 for run in read_runs(study))
    tomcom("study", "export", study, "--cores=1")
    assert table(study, "runs")[["status", "seconds"]].to_numpy().tolist() == [[TIME_UP, 7.25]] * 2


def test_a_skipped_trial_keeps_its_crash_and_its_row(study):
    first, second, *_ = StudyFolder(study).sessions

    def end(trial, reason):
        def change(marks):
            stamp = marks[0].stamp + 250 * NANOSECONDS
            return [marks[0], *[Pause(stamp=stamp, paused=True, reason=reason)] * bool(reason)]

        rewrite(Journal(trial.path, topics.PAUSE), change)

    # The rig came back before the one was skipped, and not before the other.
    for trial, reason in zip(second.trials, (CRASH, ""), strict=True):
        end(trial, reason)
        second.add(Event(kind="skipped", stage=trial.stage.id))
    shutil.rmtree(first.trials[1].path)
    first.add(Event(kind="skipped", stage="trial-2-1"))  # before it began

    tomcom("study", "export", study, "--cores=1")
    runs = table(study, "runs").head(4)
    assert list(runs["status"]) == ["finished", "skipped", "skipped", "skipped"]
    assert list(runs["crashes"]) == [0, 0, 1, 1]
    assert runs.loc[1, ["seconds", "errors", "hints_lost"]].isna().all()


def test_a_withdrawal_finds_her_data_under_any_name_and_keeps_the_work_on_others(study):
    labelled = [run for run in read_runs(study) if any(step.loss for step in run.steps)]
    her, other = labelled[0].participant, labelled[-1].participant
    assert her != other
    hers, trial = study / "participants" / her, study / "participants" / labelled[0].name
    (mine := study / "mine").mkdir()
    tomcom("study", "export", study, "--cores=1")
    tomcom("evaluate", study, "--cores=1", "--out", mine / "all")
    tomcom("evaluate", trial, "--cores=1", "--out", mine / "one")
    tomcom("fit", study, "--cores=1", "--only=lapse", "--pooled", "--out", mine / "a.txt")
    tomcom("study", "repair", trial, "--out", mine / "whole")
    tomcom("study", "timeline", mine / "whole", "--out", study / "talk.html")
    shutil.copytree(hers, mine / "safe")
    shutil.copytree(study / "export", mine / "first look")
    shutil.copy(trial / "recording_0.mcap", mine / "x.mcap")
    shutil.copy(hers / "journal/event.jsonl", mine / "said")
    run = read_run(trial)  # a replay has the evidence, with new stamps
    create_run(mine / "again", run.task, labelled[0].parameters, 5)
    again = Journal(mine / "again", topics.EVIDENCE)
    for each in Journal(trial, topics.EVIDENCE).read_new():
        again.append(replace(each, stamp=7 + each.number))
    labels = pd.read_csv(mine / "all/labels.csv").assign(note="Prüfen; später")
    labels.loc[labels["run"].str.startswith(other), "cause"] = "no error"
    for place in (mine / "all", hers / "look"):
        place.mkdir(exist_ok=True)
        labels.to_csv(place / "labels.csv", sep=";", encoding="cp1252", index=False)
    (mine / "ages.csv").write_text(f'who,age\n{her},31\n{other},"4\n5"\n')
    (mine / "plan.txt").write_text("Buy batteries.")
    shutil.copy(study / "participants" / other / "trial-1-1/recording_0.mcap", mine / "y.mcap")
    with zipfile.ZipFile(mine / "old.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(study / "export/runs.csv", "runs.csv")
    before = contents(study)

    planned = tomcom("study", "withdraw", study, her, "--dry-run")
    assert contents(study) == before
    result = tomcom("study", "withdraw", study, her, code=1)
    assert result["left"] == planned["left"] == [str(mine / "old.zip")]
    after = contents(study)
    assert set(map(str, before.keys() - after.keys())) == set(result["files"])
    assert sorted(str(file.relative_to(mine)) for file in after if mine in file.parents) == [
        *("ages.csv", "all/analysis/README", "all/labels.csv", "old.zip"),
        *("one/analysis/README", "one/labels.csv", "plan.txt", "y.mcap"),
    ]
    assert not (study / "talk.html").exists()
    assert [file.name for file, data in after.items() if her.encode() in data] == [
        "withdrawal.jsonl"
    ]
    assert pd.read_csv(mine / "one/labels.csv").empty
    assert (mine / "ages.csv").read_text() == f'who,age\n{other},"4\n5"\n'
    others = labels[~labels["run"].str.startswith(her)].reset_index(drop=True)
    for file in (mine / "all/labels.csv", study / "labels-of-others-1.csv"):
        pd.testing.assert_frame_equal(pd.read_csv(file, sep=";"), others, check_dtype=False)
    kept = {
        f: data for f, data in before.items() if hers.parent in f.parents and hers not in f.parents
    }
    assert kept.items() <= after.items()
    (mine / "old.zip").unlink()
    assert tomcom("study", "withdraw", study, her)["left"] == []


def test_a_withdrawal_lists_the_files_that_it_cannot_search(study):
    older, others = study / "ethics.pdf", study / "participants/P02/photo.jpg"
    made = [study / "all.sav", study / "printed.pdf"]
    for file in (older, others, *made):
        file.write_bytes(b"%PDF\0\1P01")
    os.utime(older, (0, 0))
    assert tomcom("study", "withdraw", study, "P01")["unread"] == list(map(str, made))
    assert all(file.exists() for file in (older, others, *made))


def test_a_withdrawal_is_not_done_while_another_journal_tells_of_her(study):
    _, second, third, fourth = StudyFolder(study).sessions
    second.add(Event(kind="note", text="p01 felt dizzy."))  # as an earlier console misfiled it
    tomcom("study", "exclude", study, "P03", "--reason", "Watched P01.")
    fourth.add(Event(kind="note", text="Unlike P02, she wore glasses."))
    journals = second.path / "journal/event.jsonl", third.path / "journal/ruling.jsonl"
    assert tomcom("study", "withdraw", study, "P01", code=1)["left"] == list(map(str, journals))
    for file in journals:
        file.write_text(file.read_text().replace("p01 felt dizzy", "").replace("P01", "someone"))
    assert tomcom("study", "withdraw", study, "P01")["left"] == []
    assert StudyFolder(study).session("P03").exclusion().reason == "Watched someone."


def test_a_withdrawal_claims_a_freed_slot_only_if_she_held_one(study, capsys):
    tomcom("study", "exclude", study, "P02", "--reason", "Knew it.")
    for who, held in (("P01", True), ("P02", False)):
        capsys.readouterr()
        tomcom("study", "withdraw", study, who)
        assert ("freed" in capsys.readouterr().err) == held
