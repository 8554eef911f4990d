"""The console's two servers and what they let through. The rig is a process that only listens."""

import errno
import json
import sys
import time
from contextlib import closing

import pytest
from console_rig import TOKEN, finish_trial, open_console, reach
from study_samples import STUDY, contents, write_study

from tomcom_ros.core.journal import Journal
from tomcom_study.session.console.calibration import Calibration
from tomcom_study.session.console.conductor import Conductor
from tomcom_study.session.console.requests import OPERATOR, PARTICIPANT
from tomcom_study.session.console.rig import Rig
from tomcom_study.session.console.wire import Setup
from tomcom_study.session.store.exclusion import rule
from tomcom_study.session.store.planning import plan
from tomcom_study.session.withdrawal.withdraw import withdraw

CHECKS = [
    {"passed": False, "reason": "Too far off."},
    {"passed": True, "gaze_width": 0.04, "error": 0.01},
]


@pytest.fixture
def study(tmp_path):
    with open_console(tmp_path, iter(CHECKS)) as opened:
        yield opened


def test_the_console_needs_its_token_and_both_refuse_a_foreign_host_or_origin(study):
    _, console, screen = study
    invite = json.dumps({"do": "invite", "key": "P01"})
    for query in ("", "?token=", f"?token={TOKEN}x", "?token=%ff"):
        assert {console.fetch(path + query)[0] for path in ("/", "/feed", "/watch")} == {403}
        assert console.fetch(f"/do{query}", invite)[0] == 403
    foreign = [{"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}]
    for headers in [*foreign, {"Origin": f"http://127.0.0.1:{screen.port}"}]:
        assert console.fetch(f"/do?token={TOKEN}", invite, **headers)[0] == 403
    assert {screen.fetch("/", **headers)[0] for headers in foreign} == {403}
    assert not console.view["inviting"]
    own = f"http://127.0.0.1:{console.port}"
    assert console.fetch(f"/do?token={TOKEN}", invite, Origin=own)[0] == 200


def test_her_screen_reaches_nothing_of_the_console_and_never_tells_the_condition(study):
    folder, console, screen = study
    reach("trial", console, screen)
    before = contents(folder.path)
    assert {screen.do(act) for act in OPERATOR.keys() - PARTICIPANT.keys()} == {409}
    for path in ("/watch", "/observer/feed", "/study/console.html"):
        assert screen.fetch(path)[0] == 404
    assert contents(folder.path) == before
    told = json.dumps(screen.view)
    assert not any(word in told for word in (TOKEN, str(console.port), "wizard", "planner"))


def test_nothing_is_recorded_before_consent_and_video_is_a_choice_of_its_own(study):
    folder, console, screen = study
    before = contents(folder.path)
    assert screen.do("consent") == 409
    console.do("invite")
    assert (console.do("note", text="Early."), console.do("calibrate")) == (409, 409)
    assert screen.do("decline") == 200
    assert contents(folder.path) == before
    for choice in ({}, {"video": True}):
        console.do("invite")
        screen.do("consent", **choice)
        console.do("end")
    assert [each.consent.video for each in folder.sessions] == [False, True]


def test_nobody_is_invited_after_an_edit_that_the_open_console_would_ignore(study, tmp_path):
    _, console, _ = study
    write_study(tmp_path, STUDY.replace("600", "300"))
    assert console.do("invite") == 409
    write_study(tmp_path)
    assert console.do("invite") == 200


def test_a_calibration_copies_nobody_s_data_out_of_the_lab_folder(tmp_path):
    (tmp_path / "moved.yaml").symlink_to("nowhere")
    for name in ("gaze.yaml", "mine/journal/settings.jsonl", "export/x.csv", "answers.csv"):
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    listing = "import os, sys; sys.exit(' '.join(os.listdir(sys.argv[3].partition('=')[2])))"
    with closing(Calibration([sys.executable, "-c", listing], tmp_path)) as calibration:
        while not (result := calibration.result()):
            time.sleep(0.02)
    assert result == (None, "Failed. gaze.yaml")


def test_the_operator_s_restart_is_a_pause_and_no_crash(study, monkeypatch):
    _, console, screen = study
    reach("trial", console, screen)
    sent = []
    monkeypatch.setattr(Rig, "send", lambda _, order: sent.append((order.kind, order.text)))
    assert console.do("restart") == 200
    assert ("pause", "operator") in sent


def test_a_click_that_comes_twice_counts_once(study):
    folder, console, screen = study
    reach("page", console, screen)
    key = screen.view["key"]
    assert (screen.do("next", key=key), console.do("skip", key=key)) == (200, 409)
    assert folder.sessions[0].stage.id == "calibration"


def test_a_calibration_is_accepted_only_once_it_was_passed(study):
    folder, console, screen = study
    reach("calibration", console, screen)
    for status in (409, 200):
        console.do("calibrate")
        while console.view["session"]["calibrating"]:
            time.sleep(0.05)
        assert console.do("accept") == status
    (session,) = folder.sessions
    assert session.parameters(session.stage).gaze_width == 0.04


def test_a_check_of_the_tracker_ends_with_her_session(study, monkeypatch):
    _, console, screen = study
    monkeypatch.setattr(Calibration, "result", lambda _: None)
    reach("questionnaire", console, screen)
    console.do("skip")
    finish_trial(console)
    for item in ("easy", "saw"):
        screen.do("answer", item=item, value=0)
    assert (console.do("calibrate"), console.do("next")) == (200, 200)
    session = console.view["session"]
    assert (session["status"], session["calibrating"]) == ("complete", False)


def test_an_open_console_notices_a_slot_that_an_early_end_or_a_withdrawal_frees(study):
    folder, console, screen = study
    reach("page", console, screen)
    console.do("end")
    assert console.view["upcoming"] == ["P02", ", then ".join(folder.settings.orders[0])]
    withdraw(folder, "P01")
    while console.view["roster"]:
        time.sleep(0.02)
    assert console.view["session"] is None


def test_an_answer_is_checked_and_on_the_disk_when_it_is_acknowledged(study):
    folder, console, screen = study
    reach("questionnaire", console, screen)
    for item, value in (("easy", 3), ("easy", "2"), ("use", 50), ("more", 1), ("other", 1)):
        assert screen.do("answer", item=item, value=value) == 409
    assert screen.do("answer", item="easy", value=float("nan")) == 400
    for item, value in (("easy", -2), ("saw", 1), ("use", 37.5)):
        assert screen.do("next") == 409
        assert screen.do("answer", item=item, value=value) == 200
        assert folder.sessions[0].answers[-1].value == value
    screen.do("answer", item="saw", value=0)
    assert screen.do("next") == 200
    assert {each.item: each.value for each in folder.sessions[0].answers} == {"easy": -2, "saw": 0}


def test_an_answer_that_the_disk_refuses_is_not_acknowledged(study, monkeypatch):
    _, console, screen = study
    reach("questionnaire", console, screen)

    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "append", full)
        assert screen.do("answer", item="easy", value=1) == 507
        assert screen.view["items"][0]["value"] is None
        assert "No space left" in console.view["alarms"][0]
    assert screen.do("answer", item="easy", value=1) == 200
    assert console.view["alarms"] == []


def test_she_is_not_asked_about_a_round_that_was_skipped(study):
    folder, console, screen = study
    reach("trial", console, screen)
    console.do("skip")
    assert screen.view["key"] == "P01/trial-2-1"
    finish_trial(console)
    assert screen.view["key"] == "P01/questions-2-1"
    console.do("skip")
    assert folder.sessions[0].status == console.view["session"]["status"] == "incomplete"


def test_a_played_session_is_marked_and_neither_takes_a_slot_nor_a_real_person(tmp_path):
    folder = plan(write_study(tmp_path), tmp_path / "study")

    def console(setup):
        return Conductor(folder, setup, Rig([]), Calibration)

    console(Setup()).admit(video=False, on_paper=False)
    real = console(Setup(mouse=True))
    assert (real.session, real.free_slots) == (None, [1, 2])
    real.admit(video=False, on_paper=False)
    assert [(each.played, each.consent.slot) for each in folder.sessions] == [(True, 1), (False, 1)]
    assert console(Setup()).session.pseudonym == "P01"


def test_the_console_and_a_command_both_exclude_and_neither_undoes_the_other(study):
    folder, console, screen = study
    reach("questionnaire", console, screen)
    for trial, reason in (("trial-1-1", " "), ("trial-2-1", "Not yet run."), ("../P02", "None.")):
        assert console.do("exclude", item=trial, text=reason) == 409
    rule(folder.sessions[0], "trial-1-1", counts=False, reason="Noise.")
    assert console.do("include", item="trial-1-1", text="It was the other one.") == 200
    assert [each.counts for each in folder.sessions[0].rulings] == [False, True]
