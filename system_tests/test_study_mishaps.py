"""A trial through a stop of the arm, a dead driver, a suspended console and a full disk."""

import shutil
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from command_line import wait_for
from study_rig import Console, click, pages, press
from study_samples import STUDY, write_study

from tomcom_hw.lab import write_settings
from tomcom_ros.core import topics
from tomcom_sim.stand_ins import board, ur_bench
from tomcom_sim.stand_ins.process import StandIn
from tomcom_study.recording.reader import Recording
from tomcom_study.session.store.clock import TrialClock
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.planning import plan

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def seat(visit, process):
    console, screen = visit(process.url), visit(process.screen_url)
    for label in ("Next participant", "Consent on paper", "She has signed", "Turn the page"):
        click(console, label)
    return console, screen


def go_on(console, label="Continue"):
    click(console, label)
    expect(console.locator("#situation")).to_contain_text("Running")


def confirm_arm(console):
    expect(console.locator("#situation")).to_contain_text("The arm is not confirmed.")
    expect(console.locator("#actions .go")).to_be_disabled()
    expect(console.locator("#health")).to_contain_text("robot/confirm")
    click(console, "Confirm the arm")
    expect(console.locator("dialog")).to_contain_text("the tool will")
    click(console, "The workspace is clear")


def the_trial(folder):
    (trial,) = StudyFolder(folder).sessions[0].trials
    return trial, [s.action for s in Recording(trial.path).read(topics.STEPS) if s.actor == "human"]


def test_the_arm_moves_only_after_a_confirmation_and_a_dead_driver_costs_nothing(browser, tmp_path):
    folder, lab = plan(write_study(tmp_path), tmp_path / "study").path, tmp_path / "lab"
    with (
        pages(browser) as visit,
        StandIn("board") as hers,
        StandIn("board") as shared,
        StandIn("board") as its,
        StandIn("ur") as arm,
        closing(Console(folder)) as process,
    ):
        boards = {"person": hers, "shared": shared, "robot": its}
        write_settings(lab / "buttons.yaml", board.demo_settings(boards))
        write_settings(lab / "robot.yaml", ur_bench.demo_settings(arm.about["address"]))
        process.start("run", "--lab", lab, "--motion")
        console, _ = seat(visit, process)
        alarms = console.locator("#alarms")
        confirm_arm(console)
        go_on(console, "Start")
        wait_for(lambda: any(hers.call("colours")[0]), "her first button's light")
        hers.call("tap", button=0)
        expect(console.locator("#steps")).to_contain_text("first")

        arm.call("safety", mode="protective")
        expect(alarms).to_contain_text("The arm has stopped, and the trial is paused.")
        click(console, "Confirm the arm")
        expect(console.locator("dialog")).to_contain_text("clears the protective stop")
        arm.call("safety", mode="normal")
        expect(console.locator("dialog")).to_be_hidden()
        confirm_arm(console)
        go_on(console)

        process.kill([p for p in process.family() if "tomcom_hw.buttons.node" in p.cmdline()])
        expect(alarms).to_contain_text("restored and paused")
        expect(console.locator("#situation")).to_contain_text("The arm is not confirmed.")
        expect(console.locator("#steps")).to_contain_text("first")
    trial, actions = the_trial(folder)
    assert actions == ["first"]
    assert [gap.reason for gap in trial.clock.gaps()] == ["arm stopped"]
    assert trial.clock.marks[-1].reason == "crash"


@pytest.mark.long
def test_a_full_disk_pauses_the_trial_with_an_alarm_and_loses_nothing(browser, tmp_path):
    plan(write_study(tmp_path), planned := tmp_path / "planned")
    (disk := tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=40m disk "$0" && cp -r "$1"/. "$0" && shift && exec "$@"'
    small_disk = ["unshare", "-rm", "sh", "-c", script, disk, planned]
    if not shutil.which("unshare") or subprocess.run([*small_disk, "true"]).returncode:
        pytest.skip("needs the right to make mount namespaces (unshare -rm)")

    with pages(browser) as visit, closing(Console(disk, small_disk)) as process:
        process.start("run", "--play")
        seen = Path(f"/proc/{process.process.pid}/root{disk}")
        console, screen = seat(visit, process)
        go_on(console, "Start")
        # Slowly, so that the trial can pause in time; and at one blow, so that its writes fail.
        for action, megabytes in (("first", 25), ("second", 40)):
            press(screen, action)
            expect(console.locator("#steps")).to_contain_text(action)
            with suppress(OSError):
                (seen / "ballast").write_bytes(bytes(megabytes * 2**20))
            expect(console.locator("#alarms")).to_contain_text("The disk is full")
            expect(screen.locator("h1")).to_have_text("Paused")
            expect(console.locator("#actions .go")).to_be_disabled()
            (seen / "ballast").unlink()
            go_on(console)
        press(screen, "third", "violet")
        expect(screen.locator("h1")).to_have_text("About this round")
        shutil.copytree(seen, tmp_path / "kept")
    trial, actions = the_trial(tmp_path / "kept")
    assert (trial.status, actions) == ("finished", ["first", "second", "third", "violet"])
    assert [gap.reason for gap in trial.clock.gaps()] == ["disk full"] * 2


@pytest.mark.long
def test_no_time_runs_out_behind_a_question_or_while_tomcom_is_suspended(browser, tmp_path):
    text = STUDY.replace("seconds: 600", "seconds: 5")
    folder = plan(write_study(tmp_path, text), tmp_path / "study").path
    with pages(browser) as visit, closing(Console(folder)) as process:
        process.start("run", "--mouse")
        console, _ = seat(visit, process)

        def clock():
            return TrialClock(folder / "participants/P01/trial-1-1")

        go_on(console, "Start")
        console.get_by_role("button", name="Skip…").dispatch_event("click")
        wait_for(lambda: clock().marks[-1].reason == "operator", "the question's pause")
        click(console, "Cancel")

        go_on(console)
        with suspended(process.family()[:1]):
            wait_for(lambda: not clock().running, "the rig's own pause")
        expect(console.locator("#alarms")).to_contain_text("was suspended")

        go_on(console)
        with suspended(process.family()):
            expect(console.locator("#alarms")).to_contain_text("does not answer")
            time.sleep(1)  # the page and the rig both give up after 5 s
        expect(console.locator("#alarms")).to_contain_text("was suspended")
        go_on(console)
        expect(console.locator("#situation")).to_contain_text("About this round")
    trial, _ = the_trial(folder)
    assert [gap.reason for gap in trial.clock.gaps()] == ["operator", "suspended", "suspended"]
    assert (trial.status, trial.standing.left_out) == ("time up", "")
    assert 5 <= trial.clock.seconds() < 7


@contextmanager
def suspended(processes):
    for each in processes:
        each.suspend()
    try:
        yield
    finally:
        for each in processes:
            each.resume()
