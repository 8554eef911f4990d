"""The scores of the mind-reading, against sums by hand, and a rehearsal from end to end."""

import shutil
from itertools import product

import numpy as np
import pandas as pd
import pytest
from planted_samples import PRACTISED, TRUTH, write_planted

from tomcom_bringup.cli import main
from tomcom_inference.evidence.maker import evidence_of
from tomcom_ros.core import topics
from tomcom_ros.core.records import Press
from tomcom_study.analysis.study_results.mind_reading.course import first_acted, first_told
from tomcom_study.analysis.study_results.mind_reading.scores import auc, score_tables
from tomcom_study.analysis.study_results.report import export_study, write_report
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.memory.parameters import trial_parameters
from tomcom_study.session.protocol.plants import aspect_numbers
from tomcom_study.session.protocol.probes import DONT_KNOW
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_study.session.store.folder import StudyFolder
from tomcom_tasks import load_task


def test_the_auc_of_weighted_cases_is_that_of_all_pairs_of_their_copies():
    random = np.random.default_rng(0)
    for _ in range(20):
        ranks, wrong = random.integers(5, size=30), np.arange(30) % 3 == 0
        copies = random.integers(1, 4, size=30)
        pairs = list(product(*(np.repeat(ranks[each], copies[each]) for each in (wrong, ~wrong))))
        exact = np.mean([(a > b) + (a == b) / 2 for a, b in pairs])
        assert auc(ranks, wrong, copies.astype(float)) == pytest.approx(exact)


def cases(people, chances, wrong, detected):
    table = {"participant": people, "wrong": wrong, "seconds": 60.0, "acted": True}
    for reader in ("inferred", "no_gaze"):
        table |= {f"{reader}_wrong": chances, f"{reader}_detected": detected}
    return {"probes": pd.DataFrame(table | {"prior_wrong": 0.25, "prior_detected": np.nan})}


def test_the_scores_are_those_worked_by_hand():
    chances, wrong = [0.9, 0.7, 0.1, 0.7, 0.1, 0.1], [True, True, True, False, False, False]
    detected = [10, 30, np.nan, 5, np.nan, np.nan]
    scores = score_tables(cases(list("aabbcc"), chances, wrong, detected))["mind_reading"]
    tomcom, prior = scores.iloc[0], scores.iloc[1]
    assert tomcom["auc"] == pytest.approx((3 + 2.5 + 1) / 9)
    assert tomcom["brier"] == pytest.approx((0.01 + 0.09 + 0.81 + 0.49 + 0.01 + 0.01) / 6)
    assert tomcom["calibration_error"] == pytest.approx((0.1 + 0.4 + 0.7) / 6)
    detection = tomcom[["detected", "false_alarms", "detection_seconds"]].tolist()
    assert detection == pytest.approx([2 / 3, 1 / 3, 20])
    assert (prior["auc"], prior["auc_behind"]) == pytest.approx((0.5, 6.5 / 9 - 0.5))


def test_intervals_come_from_people_so_more_answers_of_the_same_people_do_not_narrow_them():
    random = np.random.default_rng(1)
    chances, people = random.random(60), np.arange(60) // 5
    columns = people, chances, random.random(60) < chances, np.full(60, np.nan)
    once, often = (
        score_tables(cases(*(np.tile(each, times) for each in columns)))["mind_reading"].iloc[0]
        for times in (1, 10)
    )
    assert once["auc_low"] < once["auc"] < once["auc_high"]
    for name in ("auc_low", "auc_high", "brier_low", "calibration_error_high"):
        assert often[name] == pytest.approx(once[name])


def test_a_hidden_fault_tells_her_nothing_until_it_is_found_and_a_part_that_does_not_fit_at_once():
    task = load_task("gearbox")
    actions = ["clean", "gasket with sealant", "take_press", "bearing_in right bin"]
    presses = [Press(actor="human", action=each) for each in [*actions, "declare_finished"]]
    evidence = evidence_of(task, task.parameters, presses)
    rules = [aspect_numbers(task)[f"{step}.choice"] for step in ("gasket", "bearing_in", "oil")]
    assert [first_acted(task, j, evidence) for j in rules] == [2, 4, 6]
    assert [first_told(task, j, evidence) for j in rules] == [5, 4, 6]


def test_a_press_depends_on_a_rule_even_if_an_earlier_fault_makes_it_an_error_either_way():
    task = load_task("pump")
    presses = [Press(actor="human", action=each) for each in ("bearing ceramic", "seal red")]
    evidence = evidence_of(task, task.parameters, presses)
    rules = [aspect_numbers(task)[f"{step}.choice"] for step in ("bearing", "seal", "hose")]
    assert [first_acted(task, j, evidence) for j in rules] == [1, 2, 3]


@pytest.fixture(scope="module")
def rehearsed(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("planted")
    text = PRACTISED.replace("hints: wizard", "hints: tomcom").replace("  questions: 2\n", "")
    folder = rehearse(
        write_planted(tmp_path, text + "carry: all\n"), tmp_path / "out", 2, None, "informed"
    )
    return folder.path, export_study(folder.path, cores=1).tables


def test_the_export_has_her_answers_her_plants_and_her_belief_at_each_step(rehearsed):
    path, tables = rehearsed
    probes, plants = (pd.read_csv(path / f"export/{name}.csv") for name in ("probes", "plants"))
    assert probes["truth"].tolist() == probes["aspect"].map(TRUTH).tolist()
    assert set(probes["answer"]) <= {*TRUTH.values(), "pine", "cold", "paper", DONT_KNOW}
    assert probes["simulated"].all()
    assert probes.groupby("run").size().tolist() == [3] * 4
    journalled = {
        (s.pseudonym, p.aspect, p.value) for s in StudyFolder(path).sessions for p in s.plants
    }
    hers = plants[plants["planted"]]
    assert set(zip(hers["participant"], hers["aspect"], hers["taught"], strict=True)) == journalled
    assert (hers["inferred_wrong"] > 0.5).all()
    assert (plants[~plants["planted"]]["inferred_wrong"] < 0.5).all()
    beliefs, actions = tables["beliefs"], tables["actions"]
    for run, rows in beliefs.groupby("run"):
        assert set(rows["step"]) == {0, *actions[actions["run"] == run]["step"]}
        assert rows.groupby(["step", "aspect"])["probability"].sum().to_numpy() == pytest.approx(
            1, abs=1e-4
        )


def test_a_probe_is_no_part_of_the_trials_time_and_the_trial_replays(rehearsed):
    path, tables = rehearsed
    runs = tables["runs"].set_index("run")
    for trial in (each for each in StudyFolder(path).sessions[0].trials if not each.practice):
        start, _, end = Recording(trial.path).read(topics.PROBES)
        marks, row = trial.clock.marks, runs.loc[f"P01/{trial.stage.id}"]
        assert row["seconds"] * 1e9 == marks[-1].stamp - marks[0].stamp - (end.stamp - start.stamp)
        assert end.stamp - start.stamp > 10e9
        assert row["pauses"] == 0
        assert not any(each.differs for each in replay(from_recording(trial.path)))


def test_other_answers_change_no_inference_and_a_withdrawal_takes_hers(rehearsed, tmp_path):
    path, before = shutil.copytree(rehearsed[0], tmp_path / "copy"), rehearsed[1]["probes"]

    def second_trial():
        session = StudyFolder(path).sessions[0]
        return trial_parameters(session, session.trials[-1].stage)

    parameters, journal = second_trial(), path / "participants/P01/journal/event.jsonl"
    text = journal.read_text()
    for value in (*TRUTH.values(), "pine", "cold", "paper"):
        text = text.replace(f'"{value}"', f'"{DONT_KNOW}"')
    journal.write_text(text)
    assert second_trial() == parameters
    assert parameters.carried
    assert write_report(path, cores=1)["simulated"]
    assert "These people are simulated" in (path / "report.html").read_text()
    after = pd.read_csv(path / "export/probes.csv")
    assert set(after[after["participant"] == "P01"]["answer"]) == {DONT_KNOW}
    for column in ("inferred_wrong", "prior_wrong", "no_gaze_wrong"):
        assert after[column].tolist() == pytest.approx(before[column].tolist())
    assert main(["study", "withdraw", str(path), "P01"]) == 0
    files = [each for each in path.rglob("*") if each.is_file()]
    assert not any("P01" in str(f) or f.name in ("probes.csv", "plants.csv") for f in files)


def test_answers_that_do_not_count_are_exported_apart_and_leave_no_old_score(rehearsed, tmp_path):
    path, before = shutil.copytree(rehearsed[0], tmp_path / "copy"), rehearsed[1]
    assert before["probes_left_out"].empty
    for name in ("P01", "P02"):
        assert main(["study", "exclude", str(path), name, "--reason", "She knew."]) == 0
    write_report(path, cores=1)
    apart = pd.read_csv(path / "export/probes_left_out.csv")
    assert apart["answer"].tolist() == before["probes"]["answer"].tolist()
    assert set(apart["why"]) == {"excluded"}
    for name in ("probes", "plants", "mind_reading", "mind_calibration", "beliefs"):
        assert pd.read_csv(path / f"export/{name}.csv").empty


@pytest.mark.long
def test_the_bundled_study_reads_its_simulated_people(tmp_path):
    assert (
        main(["study", "rehearse", "planted", "--participants", "12", "--out", str(tmp_path)]) == 0
    )
    probes = pd.read_csv(tmp_path / "export/probes.csv")
    wrong, once = (probes["answer"] != probes["truth"]).to_numpy(), np.ones(len(probes))
    tomcom, prior = (
        probes[each].round(6).rank(method="dense").to_numpy(int)
        for each in ("inferred_wrong", "prior_wrong")
    )
    assert auc(tomcom, wrong, once) >= max(0.75, auc(prior, wrong, once) + 0.15)
    random = np.random.default_rng(0)
    shuffled = [auc(tomcom, random.permutation(wrong), once) for _ in range(200)]
    assert np.mean(shuffled) == pytest.approx(0.5, abs=0.02)
