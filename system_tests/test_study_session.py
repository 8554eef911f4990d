"""One participant in a real browser: consent, the wizard, crashes, the planner, the report."""

import json
from contextlib import closing

import pytest
from command_line import wait_for
from study_rig import Console, click, pages, press, speak
from study_samples import MARKUP, STUDY, write_study

from tomcom_bringup.cli import main
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.store.folder import StudyFolder

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def hint_on(screen, name):
    return screen.frame_locator("iframe").locator(f'[data-hint="{name}"]')


def consent(console, screen, folder):
    click(console, "Next participant")
    expect(screen.locator("main")).to_contain_text(f"We record your presses. {MARKUP}")
    assert not (folder / "participants").exists()
    screen.get_by_role("button", name="I agree").dblclick()
    expect(screen.locator("h1")).to_have_text("Your task")
    click(screen, "Continue")


def reaches_no_observer(screen):
    """Her page knows the port of the trial's display node, which also serves the advice."""
    view = screen.request.post(f"{screen.url}do", data="{}").json()["view"]
    for path in ("", "observer", "observer/feed", "participant/feed"):
        assert screen.request.get(f"http://127.0.0.1:{view['frame']}/{path}").status == 404


def holds_no_secret(frames):
    """The door's code comes only with its hint, and her condition never."""
    news = [json.loads(frame) for frame in frames]
    assert {"view", "scene", "state", "hints"} <= {subject for each in news for subject in each}
    for each in news:
        each["hints"] = [hint for hint in each.get("hints", ()) if hint["name"] != "code"]
        assert not any(word in json.dumps(each) for word in ('"code', "wizard", "planner"))
        assert "violet" not in json.dumps([each.get("state"), each["hints"]])


def answer(screen, text):
    go_on = screen.get_by_role("button", name="Continue")
    screen.get_by_label("Slightly agree").check()
    expect(go_on).to_be_disabled()
    screen.get_by_label("Yes").check()
    screen.get_by_role("slider").press("End")
    screen.get_by_role("textbox").fill(text)
    expect(screen.locator(".saved")).to_have_count(4)
    screen.reload()
    expect(screen.get_by_role("textbox")).to_have_value(text)
    expect(screen.get_by_label("Slightly agree")).to_be_checked()
    go_on.click()


def scrub(timeline):
    expect(timeline.locator("body")).to_have_css("display", "grid")  # imported styles came along
    expect(timeline.locator("#steps")).to_contain_text("Nothing yet.")
    click(timeline, "hint \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}")
    expect(timeline.locator('[data-hint="lamp"]')).to_be_visible()
    click(timeline, "error \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}")
    for panel, text in (("steps", "amber"), ("belief", "code"), ("decision", "silence")):
        expect(timeline.locator(f"#{panel}")).to_contain_text(text, ignore_case=True)


def test_a_participant_gets_from_consent_through_crashes_to_the_report(browser, tmp_path):
    folder = tmp_path / "my study"
    file = write_study(tmp_path, STUDY + "parameters: {hint_seconds: 600}\n")
    assert main(["study", "plan", str(file), "--out", str(folder)]) == 0
    assert StudyFolder(folder).settings.orders[0] == ("wizard", "planner")
    first = folder / "participants/P01/trial-1-1"

    with pages(browser) as visit, closing(Console(folder)) as process:
        process.start("run", "--mouse")
        console, screen = visit(process.url), visit(process.screen_url)
        heard, hers = [], []
        screen.on("websocket", lambda socket: socket.on("framereceived", lambda f: hers.append(f)))
        screen.reload()
        console.on("websocket", lambda socket: socket.on("framereceived", heard.append))
        consent(console, screen, folder)

        click(console, "Start")
        press(screen, "first")
        expect(console.locator("#steps")).to_contain_text("first")
        reaches_no_observer(screen)
        speak(console, "2")
        expect(hint_on(screen, "lamp")).to_contain_text("Mind the lamp.")
        console.get_by_label("Note").fill(f"=1+1 {MARKUP}")
        console.keyboard.press("Enter")
        expect(console.locator("#notes li")).to_contain_text(MARKUP)
        press(screen, "second")
        expect(console.locator("#steps")).to_contain_text("second")
        for page in (console, screen):
            page.reload()
        expect(screen.frame_locator("iframe").locator('[data-action="third"]')).to_be_enabled()
        expect(console.locator("#situation")).to_contain_text("Running")
        expect(console.locator("#clock")).not_to_contain_text("0:00 /")

        process.kill()
        expect(console.locator("#alarms")).to_contain_text("tomcom study resume")
        expect(screen.locator("h1")).to_have_text("Paused")
        cut_off = (first / "recording_0.mcap").read_bytes()
        (interrupted,) = StudyFolder(folder).sessions[0].trials
        seconds = int(interrupted.clock.seconds())
        process.start("resume")
        expect(console.locator("#alarms")).to_contain_text("restored and paused")
        assert seconds >= 1
        expect(console.locator("#clock")).to_have_text(f"{seconds // 60}:{seconds % 60:02} / 10:00")
        click(console, "Continue")
        press(screen, "third")
        # At the door the planner would speak, and only the wizard may.
        decisions = Journal(first, topics.DECISIONS)
        wait_for(lambda: any(d.hint and d.step >= 3 for d in decisions.read_new()), "its advice")
        press(screen, "amber", "violet")
        answer(screen, f"=1+1 {MARKUP}")

        click(console, "Start")
        press(screen, "first")
        expect(console.locator("#steps")).to_contain_text("first")
        process.kill(process.family()[1:])
        expect(console.locator("#alarms")).to_contain_text("restored and paused")
        click(console, "Continue")
        press(screen, "second", "third")
        expect(hint_on(screen, "code")).to_be_visible()
        press(screen, "violet")
        answer(screen, "Fine.")
        expect(screen.locator("h1")).to_have_text("Thank you")
        expect(console.locator("#situation")).to_contain_text("P01: complete")
        assert any('"state"' in text for text in heard)
        hidden = ("decision", "belief", "awareness", "cause", "log")
        assert not any(f'"{name}":' in text for text in heard for name in hidden)
        holds_no_secret(hers)
        process.close()

        assert main(["study", "timeline", str(folder)]) == 0
        assert main(["study", "report", str(folder), "--cores", "1"]) == 0
        report = visit((folder / "report.html").as_uri())
        expect(report.locator("body")).to_contain_text("P01")
        expect(report.locator("body")).to_contain_text(MARKUP)
        report.get_by_role("link", name="P01/trial-1-1").click()
        scrub(report)

    (session,) = StudyFolder(folder).sessions
    assert not session.consent.video
    assert [each.value for each in session.answers] == [
        *(1, 1, 100, f"=1+1 {MARKUP}"),
        *(1, 1, 100, "Fine."),
    ]
    assert (first / "cut-off/1.mcap").read_bytes() == cut_off
    walk = ["first", "second", "third"]
    actions = [*walk, "amber", "violet"], [*walk, "violet"]
    for trial, hers in zip(session.trials, actions, strict=True):
        read = Recording(trial.path).read
        assert trial.status == "finished"
        assert [step.action for step in read(topics.STEPS) if step.actor == "human"] == hers
        assert {hint.source for hint in read(topics.HINTS_SHOWN)} == {trial.stage.condition}
        (gap,) = trial.clock.gaps()
        assert gap.reason == "crash"
        assert not any(gap.start < each.stamp < gap.end for each in read(topics.EVIDENCE))
        # The same decisions without the crash show that the belief came back.
        again = list(replay(from_recording(trial.path)))
        assert all(each.recorded is not None and not each.differs for each in again)
