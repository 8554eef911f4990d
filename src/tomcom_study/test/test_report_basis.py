"""A study's report says what its numbers rest on, and its commands whom they mean."""

import shutil
from dataclasses import replace

import pytest
from study_samples import STUDY, write_study

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import Pause
from tomcom_study import read_runs
from tomcom_study.analysis.evaluation.sections import errors
from tomcom_study.analysis.rendering.page import Table
from tomcom_study.analysis.rendering.table_layout import text_of
from tomcom_study.analysis.study_results.collect import collect
from tomcom_study.analysis.study_results.effects import effects_section
from tomcom_study.analysis.study_results.quality import quality_section
from tomcom_study.analysis.study_results.questionnaires import questionnaire_section
from tomcom_study.analysis.study_results.report import export_study
from tomcom_study.analysis.study_results.statistics import statistics
from tomcom_study.analysis.study_results.trials import read_trial, trial_job
from tomcom_study.recording.reader import Recording
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_study.session.store import exclusion
from tomcom_study.session.store.bags import write_bag
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.withdrawal.withdraw import withdraw


@pytest.fixture(scope="module")
def rehearsal(tmp_path_factory):
    home = tmp_path_factory.mktemp("basis")
    text = STUDY.replace("  wizard: {hints: wizard}", "  alone: {hints: none}")
    text = text.replace("scale: yes_no", "scale: yes_no, labels: [Ja, Nein]")
    return rehearse(write_study(home, text), home / "study", participants=3).path


@pytest.fixture
def study(rehearsal, tmp_path):
    return StudyFolder(shutil.copytree(rehearsal, tmp_path / "study"))


def rewrite(folder, change):
    """Record a trial anew, with the messages that `change` makes of each of its own."""
    recording = Recording(folder)
    messages = [(t, new) for t in topics.ALL for old in recording.read(t) for new in change(t, old)]
    for file in (*folder.glob("*.*"), *folder.glob("journal/*")):
        if file.stem not in ("run", "run_pause"):
            file.unlink()
    write_bag(folder, sorted(messages, key=lambda message: message[1].stamp))


def first_table(parts):
    return next(part for part in parts if isinstance(part, Table))


def test_a_gain_that_rests_on_fewer_people_than_its_row_says_so(study):
    def planner():
        tables = collect(study.path, cores=1).tables
        paired = tables["conditions"].set_index("condition")["gain_participants"]["planner"]
        row = first_table(errors(tables)).rows[1]
        return row[1], paired, row[-1].partition(", n")[2]

    assert planner() == (3, 3, "")
    session = study.sessions[0]
    (alone,) = (each for each in session.trials if each.stage.condition == "alone")
    exclusion.rule(session, alone.stage.id, counts=False, reason="The phone rang.")
    assert planner() == (3, 2, " = 2")


def test_the_report_says_whose_gaze_is_a_mouse_pointer(study):
    def on_her_page(topic, each):
        yield replace(each, source="display-1") if topic is topics.STEPS else each

    rewrite(study.sessions[1].trials[0].path, on_her_page)
    collected = collect(study.path, cores=1)
    assert collected.tables["participants"]["mouse"].tolist() == [False, True, False]
    said = map(text_of, quality_section(collected).parts)
    assert "No eye was tracked, and the mouse pointer counts as gaze: P02." in said


def test_a_share_keeps_its_percent_and_names_the_answer_that_it_counts(study):
    collected = export_study(study.path, cores=1)
    answers = collected.tables["answers"]
    answers.loc[answers["item"] == "saw", "value"] = answers["participant"].eq("P01") * 1.0
    collected.tables.update(statistics(collected))
    row = first_table(questionnaire_section(collected).parts).rows[1]
    assert row[0] == "saw: Did you see a hint? (Ja = 1, Nein = 0)"
    assert row[1].startswith("0.33 [")


def test_no_other_person_is_suggested_for_a_pseudonym_that_is_not_there(study):
    withdraw(study, "P02")
    with pytest.raises(InputError, match=r"P02 has withdrawn\.$"):
        study.session("P02")
    for command in (study.session, lambda name: withdraw(study, name)):
        with pytest.raises(InputError, match="no participant 'P04'") as refusal:
            command("P04")
        assert not any(name in str(refusal.value) for name in ("P01", "P02", "P03"))


@pytest.mark.parametrize("tracked", [True, False])
def test_gaze_loss_covers_the_running_time_beside_a_pause_and_not_the_pause(study, tracked):
    trial = study.sessions[0].trials[0]
    run = read_trial(trial_job(trial)).run
    start, first, last = (run.evidence[number].stamp for number in (0, 1, -1))
    pause = start + (first - start) // 4, start + (first - start) // 2

    def changed(topic, each):
        if topic is topics.EVIDENCE:  # with the pause as blind time, as 0.1.0 counted it
            blind = pause[1] - pause[0] if tracked else first - start
            yield replace(each, blind=blind / NANOSECONDS * (each.number == 1))
        elif topic is topics.GAZE:
            yield replace(each, x=0.5, y=0.5, known=tracked or each.stamp > first)
        else:
            yield each
        if topic is topics.PAUSE and not each.paused:
            yield Pause(stamp=pause[0], paused=True, reason="operator")
            yield Pause(stamp=pause[1], paused=False)

    (trial.path / "journal/run_pause.jsonl").unlink()
    rewrite(trial.path, changed)
    paused = pause[1] - pause[0]
    lost = 0 if tracked else (first - start - paused) / (last - start - paused)
    assert read_trial(trial_job(trial)).quality.gaze_loss == pytest.approx(lost, abs=0.01)


def test_the_rehearsed_wizard_names_a_false_belief_that_her_error_has_just_refuted(tmp_path):
    study = rehearse(write_study(tmp_path), tmp_path / "study", participants=4)
    runs = [run for run in read_runs(study.path) if run.wizard]
    hints = [(hint.name, run.steps[hint.step - 1].action) for run in runs for hint in run.hints]
    assert set(hints) == {("code", "amber")}


def test_her_worst_trial_is_one_that_counts(study):
    collected = collect(study.path, cores=1)
    runs = collected.tables["runs"]
    runs.loc[[0, 1], ["gaze_loss", "latency_p95"]] = [[0.9, 0.5], [0.1, 0.02]]
    runs.loc[0, "counted"] = False
    assert first_table(quality_section(collected).parts).rows[0][4:6] == ["10%", "20"]


def test_net_rewards_at_different_prices_of_a_hint_are_marked(study, tmp_path):
    def marks(folder):
        said = map(text_of, effects_section(export_study(folder.path, cores=1)).parts)
        return [text.partition(". ")[0] for text in said if text.startswith("A hint is charged")]

    assert marks(study) == []
    two = rehearse(write_study(tmp_path), tmp_path / "two", participants=1)
    assert marks(two) == ["A hint is charged at 0.5 in planner, 1.5 in wizard"]
