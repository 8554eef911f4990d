"""A study's folder: frozen settings, sessions, the trial's clock, withdrawal and repair."""

import shutil
from pathlib import Path

import pytest
from rosbags.highlevel import AnyReader
from study_samples import PRACTICE, STUDY, TASK, contents, write_study

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal, create_run
from tomcom_ros.core.parameters import Parameters, names_file
from tomcom_ros.core.records import Pause, Press
from tomcom_study.recording.reader import Recording
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_study.session.store.clock import FINISHED, TIME_UP, TrialClock
from tomcom_study.session.store.entries import Event
from tomcom_study.session.store.folder import StudyFolder, console_lock
from tomcom_study.session.store.planning import check_unchanged, plan
from tomcom_study.session.store.repairs import repair
from tomcom_study.session.withdrawal.withdraw import withdraw
from tomcom_tasks import World

WALK = ["first", "second", "third"]


@pytest.fixture
def file(tmp_path):
    return write_study(tmp_path)


@pytest.fixture
def folder(file):
    return plan(file, file.parent / "study")


def test_the_plan_may_change_until_the_first_consent(file, folder):
    file.write_text(STUDY.replace("600", "300"))
    with pytest.raises(InputError, match="the study file changed"):
        check_unchanged(folder)
    plan(file, folder.path, participants=4, seed=9)
    check_unchanged(folder)
    assert (folder.study.form.trials.seconds, len(folder.settings.orders)) == (300, 4)
    assert folder.amendments == []


@pytest.mark.parametrize(
    ("name", "text", "what"),
    [
        ("doors.yaml", STUDY.replace("0.5", "2"), "the study file"),
        ("corridor.yaml", TASK.replace("-10", "-20"), "the task file"),
    ],
    ids=["study", "task"],
)
def test_a_later_change_is_refused_or_holds_as_an_amendment(file, folder, name, text, what):
    frozen = folder.admit(1, video=False).study
    (file.parent / name).write_text(text)
    with pytest.raises(InputError, match=f"{what} changed.*--amend"):
        check_unchanged(folder)
    with pytest.raises(InputError, match=f"frozen.*{what}.*--amend"):
        plan(file, folder.path)
    plan(file, folder.path, reason="After the pilot.")
    folder.admit(2, video=False)
    first, second = folder.sessions
    assert [each.reason for each in folder.amendments] == ["After the pilot."]
    assert first.study == frozen
    assert text in (second.study.text, second.study.task_text)


def test_an_amendment_adds_people_and_never_changes_an_order(file, folder):
    folder.admit(1, video=False)
    orders = folder.settings.orders
    for change in ({"seed": 4}, {"participants": 1}):
        with pytest.raises(InputError, match="must stay"):
            plan(file, folder.path, reason="Why not.", **change)
    plan(file, folder.path, participants=4, reason="More power.")
    assert folder.settings.orders[:2] == orders
    assert folder.free_slots() == [2, 3, 4]


@pytest.mark.parametrize(
    ("old", "new", "cure"),
    [
        ("hints: wizard", "hints: none", "must keep 'hints: wizard'"),
        ("It was easy.", "It was easy., scale: analogue", "a new id"),
        ("It was easy.", "It was easy., labels: [no, yes]", "a new id"),
    ],
)
def test_no_amendment_lets_the_report_pool_what_is_not_alike(file, folder, old, new, cure):
    folder.admit(1, video=False)
    file.write_text(STUDY.replace(old, new))
    with pytest.raises(InputError, match=cure):
        plan(file, folder.path, reason="Why not.")
    assert folder.amendments == []


def test_a_study_is_not_planned_where_a_withdrawal_would_delete_the_user_s_own_files(file):
    (file.parent / "figures").mkdir()
    with pytest.raises(InputError, match=r"figures: .* Rename it"):
        plan(file, file.parent)


def test_a_file_that_a_parameter_names_is_frozen_with_the_study(file, monkeypatch):
    takes_file = [key for key in Parameters.model_fields if names_file(key, "mine.txt")]
    key, named = takes_file[-1], file.parent / "mine.txt"
    for check in ("Assistant", "check_parameter"):  # any text does
        monkeypatch.setattr(f"tomcom_study.session.protocol.study.{check}", lambda *_: None)
    file.write_text(STUDY.replace("hint_cost: 0.5", f"{key}: mine.txt"))
    named.write_text("first\n")
    folder = plan(file, file.parent / "study")
    folder.admit(1, video=False)
    named.write_text("second\n")
    with pytest.raises(InputError, match=f"parameter '{key}' changed"):
        check_unchanged(folder)
    named.unlink()
    assert getattr(folder.sessions[0].study.parameters("planner"), key) == "first\n"


def test_planning_never_replaces_the_user_s_edit_of_a_bundled_study(tmp_path):
    copy = plan("sushi", tmp_path).path / "study.yaml"
    copy.write_text(edited := copy.read_text().replace("720", "600"))
    with pytest.raises(InputError, match="would be replaced"):
        plan("sushi", tmp_path)
    assert plan(copy, tmp_path).study.text == edited


def test_nobody_is_overwritten_and_an_early_end_passes_her_order_on(folder):
    first = folder.admit(1, video=False)
    first.add(Event(stamp=2, kind="ended"))
    kept = contents(first.path)
    second, third = folder.admit(3, video=False), folder.admit(4, video=True)
    assert [(each.pseudonym, each.consent.slot) for each in (second, third)] == [
        ("P02", 1),
        ("P03", 2),
    ]
    with pytest.raises(InputError, match="every slot is taken"):
        folder.admit(5, video=False)
    assert contents(first.path) == kept


def test_each_trial_has_its_own_seed_and_her_gaze_width_unless_the_study_sets_them(file):
    file.write_text(STUDY.replace("hint_cost: 0.5", "seed: 7, gaze_width: 0.2"))
    folder, seen = plan(file, file.parent / "study"), {"wizard": [], "planner": []}
    for width in (0.03, 0.04):
        session = folder.admit(1, video=False)
        session.add(Event(kind="calibration", value=width))
        for stage in (each for each in session.stages if each.kind == "trial"):
            parameters = session.parameters(stage)
            seen[stage.condition].append((parameters.seed, parameters.gaze_width))
    (one, first), (other, second) = seen["wizard"]
    assert one != other
    assert (first, second) == (0.03, 0.04)
    assert seen["planner"] == [(7, 0.2)] * 2


def test_practice_goes_on_until_the_criterion_is_met(file):
    file.write_text(STUDY + PRACTICE.replace("at_most: 3", "at_most: 5"))
    session = plan(file, file.parent / "study").admit(1, video=False)
    while session.stage.kind != "trial":
        session.add(Event(kind="done", stage=session.stage.id))
    tries = [([], TIME_UP), (["amber", "violet"], FINISHED), (["violet"], FINISHED)]
    for number, (actions, ending) in enumerate(tries, 1):
        assert session.stage.id == f"practice-{number}"
        path, world = session.trial_path(session.stage), World(session.study.task, 0)
        create_run(path, TASK, Parameters(), 1)
        steps = Journal(path, topics.STEPS)
        for action in WALK + actions:
            steps.append(world.press(Press(actor="human", action=action)))
        TrialClock(path).mark(Pause(stamp=2, paused=True, reason=ending))
        session.finish_trial(session.stage)
        assert not session.unpractised
    assert session.stage.id == "trial-1-1"


def test_the_clock_stands_still_in_pauses_and_stops_at_the_last_sign_of_life(tmp_path):
    create_run(tmp_path, TASK, Parameters(), 1)
    clock = TrialClock(tmp_path)
    for second, reason in ((100, "ready"), (110, ""), (115, "operator"), (145, "")):
        clock.mark(Pause(stamp=second * NANOSECONDS, paused=bool(reason), reason=reason))
    clock.beat(147 * NANOSECONDS)
    after_crash = TrialClock(tmp_path)
    assert after_crash.seconds() == 7
    assert [(gap.seconds, gap.reason) for gap in after_crash.gaps()] == [(30, "operator")]
    clock.beat(9999 * NANOSECONDS)  # as a copy of the folder has it
    assert TrialClock(tmp_path).seconds() == 5


@pytest.mark.parametrize("jump", [3600, -3600])
def test_setting_the_computer_s_clock_does_not_move_the_trial_s(tmp_path, monkeypatch, jump):
    create_run(tmp_path, TASK, Parameters(), 1)
    clock = TrialClock(tmp_path)
    clock.mark(Pause(stamp=9000 * NANOSECONDS, paused=False))
    for second in range(10):
        now = (9000 + second + jump * (second > 4)) * NANOSECONDS
        with monkeypatch.context() as patch:
            patch.setattr("time.monotonic_ns", lambda steady=second * NANOSECONDS: steady)
            clock.bridge(now)
        assert clock.seconds(now) == second
    assert [(gap.seconds, gap.reason) for gap in clock.gaps()] == [(0, "clock set")]


def test_half_a_line_that_a_crash_left_costs_nothing(folder):
    session = folder.admit(1, video=False)
    session.add(Event(kind="note", text="one"))
    with (session.path / "journal/event.jsonl").open("a") as journal:
        journal.write('{"stamp": 3, "ki')
    folder.sessions[0].add(Event(kind="note", text="two"))
    assert [note.text for note in folder.sessions[0].notes] == ["one", "two"]


def test_a_person_at_work_or_an_unknown_one_is_not_withdrawn(folder):
    folder.admit(1, video=False)
    with console_lock(folder.path):
        before = contents(folder.path)
        for name, why in (("P01", "End the session first"), ("..", "no participant")):
            with pytest.raises(InputError, match=why):
                withdraw(folder, name)
        assert contents(folder.path) == before


def test_a_recording_is_repaired_wherever_it_was_cut(file, tmp_path):
    trial = rehearse(file, tmp_path / "rehearsal", 1).sessions[0].trials[0].path
    steps, bag = list(Recording(trial).read(topics.STEPS)), trial / "recording_0.mcap"
    whole = bag.read_bytes()
    middle = whole[
        : whole.index(b"\x0f\x04\0\0\0\0\0\0\0") * 4 // 5
    ]  # of the data, without the index
    cuts = [whole[:3], whole[:5000], middle, middle + bytes(4096), whole[:-3]]
    for number, cut in enumerate(cuts):
        bag.write_bytes(cut)
        before = contents(trial)
        (out := tmp_path / str(number)).mkdir()
        repair(trial, out)
        assert contents(trial) == before
        assert list(Recording(out).read(topics.STEPS)) == steps
        with AnyReader([out]) as other_reader:
            assert other_reader.topics["/tomcom/task/steps"].msgcount == len(steps)


def test_a_folder_of_format_1_still_opens_and_a_newer_one_is_refused(tmp_path):
    path = shutil.copytree(Path(__file__).parent / "study_format_1", tmp_path / "study")
    folder = StudyFolder(path)
    (session,) = folder.sessions
    assert (session.pseudonym, session.order) == ("P02", ("wizard", "planner"))
    assert [each.participant for each in folder.withdrawals] == ["P01"]
    assert [each.reason for each in folder.amendments] == ["Two more."]
    assert [(each.item, each.value) for each in session.answers] == [("easy", 1), ("saw", 0)]
    assert [(each.status, each.clock.seconds()) for each in session.trials] == [("time up", 600)]
    assert session.parameters(session.stage).hint_cost == 0.5
    with (path / "journal/settings.jsonl").open("a") as journal:
        journal.write('{"format": 2, "version": "9.0"}\n')
    with pytest.raises(InputError, match=r"tomcom 9\.0 wrote this in folder format 2"):
        StudyFolder(path)
