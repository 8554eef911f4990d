"""The study's commands that need no ROS, on a rehearsal."""

import csv
import json
import shutil
from contextlib import redirect_stdout
from io import StringIO

import pandas as pd
import pytest
from study_samples import MARKUP, MIXED, PRACTICE, STUDY, contents, write_study

from tomcom_bringup.cli import main
from tomcom_ros.core import topics
from tomcom_study.analysis.evaluation.runs import read_runs
from tomcom_study.recording.reader import Recording
from tomcom_study.session.store.entries import Event
from tomcom_study.session.store.folder import StudyFolder

TYPED = f'=HYPERLINK("x"), "ä";\n{MARKUP}'


def study(*arguments):
    with redirect_stdout(StringIO()) as out:
        assert main(["study", *map(str, arguments), "--json"]) == 0
    return json.loads(out.getvalue())


def table(folder, name):
    return pd.read_csv(folder / "export" / f"{name}.csv")


@pytest.fixture(scope="module")
def rehearsal(tmp_path_factory):
    home = tmp_path_factory.mktemp("rehearsal")
    text = STUDY.replace("  planner:", "  alone: {}\n  planner:") + PRACTICE
    file = write_study(home, text + "correlations: [[easy, use]]\n")
    result = study("rehearse", file, "--participants=6", "--cores=1", "--out", home / "out")
    return home / "out", result


@pytest.fixture
def copy(rehearsal, tmp_path):
    """As it was after two of its six people."""
    return shutil.copytree(
        rehearsal[0], tmp_path / "copy", ignore=shutil.ignore_patterns("P0[3-6]")
    )


def test_a_plan_warns_of_an_unbalanced_number_and_only_writes_with_out(tmp_path, capsys):
    file = write_study(tmp_path)
    before = contents(tmp_path)
    assert study("plan", file)["warnings"] == []
    assert len(study("plan", file, "--participants", 5)["orders"]) == 5
    assert "Plan for 4 or 6." in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.long
def test_a_rehearsal_is_marked_as_simulated_and_estimates_power(rehearsal, capsys):
    folder, result = rehearsal
    assert (result["simulated"], result["participants"], result["left_out"]) == (True, 6, {})
    power = result["power"]["reward"]
    assert 0.05 <= round(power["power_low"], 6) <= power["power"] <= power["power_high"] <= 1
    assert power["needed"] % 6 == 0  # whole blocks of orders
    page = (folder / "report.html").read_text()
    assert "no evidence about people" in page
    titles = ("Data quality", "Errors, seq", "Agreement", "Errors prevented", "Questionn", "Power")
    places = [page.index(f">{title}", page.index("<h2")) for title in titles]
    assert places == sorted(places)
    assert read_runs([folder / "participants/P01/trial-1-1"])[0].simulated
    assert main(["study", "run", str(folder), "--play"]) == 2
    assert "this is a rehearsal" in capsys.readouterr().err


def test_a_rehearsal_never_writes_over_a_study(rehearsal):
    folder, before = rehearsal[0], contents(rehearsal[0])
    for command in ("rehearse", "plan"):
        assert main(["study", command, str(folder.parent / "doors.yaml"), f"--out={folder}"]) == 2
    assert contents(folder) == before


def test_the_export_holds_what_was_recorded_and_its_dictionary_explains_it(rehearsal):
    folder, _ = rehearsal
    dictionary = table(folder, "dictionary")
    assert dictionary["meaning"].notna().all()
    for name in ("actions", "hints", "error_sequences", "answers", "participants", "runs"):
        rows, explained = table(folder, name), dictionary[dictionary["file"] == f"{name}.csv"]
        assert list(rows.columns) == list(explained["column"].dropna())
        assert len(rows)
        assert rows["simulated"].all()
    actions, hints = table(folder, "actions"), table(folder, "hints")
    assert table(folder, "error_sequences")["length"].sum() == actions["error"].sum()
    for session in StudyFolder(folder).sessions:
        for trial in session.trials:
            run, read = f"{session.pseudonym}/{trial.stage.id}", Recording(trial.path).read
            assert list(actions[actions["run"] == run]["action"]) == [
                step.action for step in read(topics.STEPS)
            ]
            assert len(list(read(topics.DECISIONS))) == len(list(read(topics.EVIDENCE)))
    assert set(zip(hints["condition"], hints["source"], strict=True)) == {
        ("wizard", "wizard"),
        ("planner", "planner"),
    }


@pytest.mark.long
def test_typed_text_stays_text_and_a_lost_recording_holds_up_no_other(copy):
    session = StudyFolder(copy).sessions[0]
    session.add(Event(kind="answer", stage="questions-1-1", item="more", value=TYPED))
    session.add(Event(kind="note", text=TYPED))
    (session.path / "trial-1-1/recording_0.mcap").write_text("damaged")
    result = study("report", copy, "--cores=1")
    assert (list(result["left_out"]), result["trials"]) == (["P01/trial-1-1"], 5)
    lost = pd.read_csv(copy / "export/runs.csv").set_index("run").loc["P01/trial-1-1"]
    assert (lost["counted"], lost["reason"]) == (False, "Its recording cannot be read.")
    for name in ("answers", "notes"):
        with (copy / "export" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            assert f"'{TYPED}" in [row["text"] for row in csv.DictReader(file)]
    page = (copy / "report.html").read_text()
    assert "&lt;b&gt;bold" in page
    assert "<img src=x" not in page


def test_a_withdrawal_lists_and_removes_all_of_hers_and_frees_the_slot(copy):
    before = contents(copy)
    listed = study("withdraw", copy, "P02", "--dry-run")["files"]
    assert contents(copy) == before
    result = study("withdraw", copy, "P02")
    assert (result["files"], result["free_slots"]) == (listed, [2, 3, 4, 5, 6])
    assert set(map(str, before.keys() - contents(copy).keys())) == set(listed)
    assert study("export", copy, "--cores=1")["rows"]["participants"] == 1
    traces = [file.name for file, data in contents(copy).items() if b"P02" in data]
    assert traces == ["withdrawal.jsonl"]
    assert study("status", copy)["withdrawn"] == ["P02"]
    successor = StudyFolder(copy).admit(1, video=False)
    assert (successor.pseudonym, successor.consent.slot) == ("P03", 2)


def test_repair_writes_a_new_folder_only(copy, tmp_path):
    trial = copy / "participants/P01/trial-1-1"
    bag = trial / "recording_0.mcap"
    bag.write_bytes(bag.read_bytes()[:5000])
    assert main(["study", "repair", str(trial), "--out", str(trial)]) == 2
    assert study("repair", trial, "--out", tmp_path / "whole")["restored"] > 0
    assert bag.stat().st_size == 5000


def test_a_report_can_be_made_before_any_trial_and_tells_of_amendments(tmp_path, capsys):
    file, folder = write_study(tmp_path, STUDY + PRACTICE), tmp_path / "study"
    study("plan", file, "--out", folder)
    for command in ("report", "timeline"):
        assert main(["study", command, str(folder)]) == 2
        assert "Run `tomcom study run` first" in capsys.readouterr().err
    first = StudyFolder(folder).admit(1, video=False)
    first.add(Event(kind="skipped", stage="practice-1"))
    first.add(Event(kind="answer", stage="questions-1-1", item="saw", value=1.0))
    first.add(Event(kind="ended", text="Felt unwell."))
    write_study(tmp_path, (STUDY + PRACTICE).replace("saw", "seen").replace("you see", "you get"))
    study("plan", file, "--out", folder, "--participants=4", "--amend=Two more.")
    StudyFolder(folder).admit(2, video=False)
    assert study("report", folder, "--cores=1")["trials"] == 0
    page = (folder / "report.html").read_text()
    assert all(text in page for text in ("holds for P02: Two more.", "Felt unwell.", "ended early"))
    assert "criterion: P01." in page
    assert "saw: Did you see a hint?" in page  # which the amendment removed


@pytest.mark.parametrize("legible", [True, False])
def test_the_console_warns_of_legible_motion_without_an_arm(legible, tmp_path, capsys):
    text = STUDY.replace("hint_cost: 0.5", f"legible: {legible}")
    study("plan", write_study(tmp_path, text), "--out", tmp_path / "study")
    assert main(["study", "run", str(tmp_path / "study"), "--lab", str(tmp_path)]) == 2
    out, error = capsys.readouterr()
    assert "there is no buttons.yaml" in error
    assert ("'legible' has no effect" in out) == legible


def test_a_mixed_design_keeps_its_groups_apart_from_the_plan_to_the_report(tmp_path):
    file, folder = write_study(tmp_path, MIXED), tmp_path / "out"
    planned = study("plan", file, "--participants=8", "--effect=1", "--correlation=0.75")
    assert planned["design"].startswith("Mixed design")
    assert planned["power"]["interaction"]["needed"] == 20  # 9 a group, as for d = 1.41
    study("rehearse", file, "--participants=8", "--cores=1", "--out", folder)
    groups = {each["pseudonym"]: each["group"] for each in study("status", folder)["participants"]}
    assert list(groups.values()) == planned["groups"]
    for name in ("runs", "actions", "hints", "answers", "participants"):
        rows = table(folder, name)
        assert rows["group"].tolist() == rows["participant"].map(groups).tolist()
    assert set(table(folder, "hints").set_index(["group", "condition", "source"]).index) == {
        ("person", "helped", "wizard"),
        ("machine", "helped", "planner"),
    }
    rewards = table(folder, "runs").pivot_table("reward", "group", "condition")
    gains = table(folder, "conditions").query("condition == 'helped'").set_index("group")["gain"]
    assert gains.to_dict() == pytest.approx((rewards["helped"] - rewards["alone"]).to_dict())
    tested = table(folder, "outcomes").groupby(["group", "condition"])["reward"]
    means = table(folder, "means").query("outcome == 'reward'").set_index(["group", "condition"])
    assert tested.mean().to_dict() == pytest.approx(rewards.stack().to_dict())
    assert means["mean"].to_dict() == pytest.approx(tested.mean().to_dict())
    assert means["sd"].to_dict() == pytest.approx(tested.std().to_dict())
    effects = table(folder, "effects").groupby("outcome")["effect"].agg(" ".join)
    assert effects["item easy"] == "group condition interaction period order"
    assert "item t" not in effects  # only one group was asked
    assert "machine/helped" in (folder / "report.html").read_text()
    assert "machine/helped" in {run.condition for run in read_runs(folder)}
