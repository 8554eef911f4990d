"""One participant of a mixed design in a real browser: a plant, probes, crashes, the debriefing."""

from contextlib import closing
from math import dist

import pandas as pd
import pytest
from command_line import wait_for
from planted_samples import PRACTISED, TRUTH, write_planted
from study_rig import Console, click, pages, press, speak
from study_samples import STUDY, TASK, write_study

from tomcom_bringup.cli import main
from tomcom_hw.lab import write_settings
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_sim.stand_ins import board, ur_bench
from tomcom_sim.stand_ins.process import StandIn
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.protocol.plants import as_values
from tomcom_study.session.store.planning import plan
from tomcom_study.session.store.probing import read_probes

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def fitting(rules):
    return [f"{rule.removesuffix('.choice')} {value}" for rule, value in rules.items()]


def pick_by_keyboard(screen, label):
    """From the element before the answers."""
    screen.keyboard.press("Tab")
    screen.keyboard.press("Space")
    while screen.evaluate("document.activeElement.parentElement.textContent") != label:
        screen.keyboard.press("ArrowDown")


def confirm_by_keyboard(screen, label="Continue"):
    expect(screen.get_by_role("button", name=label)).to_be_enabled()
    screen.keyboard.press("Tab")
    screen.keyboard.press("Enter")


def test_a_participant_is_misled_probed_through_a_crash_and_debriefed(browser, tmp_path):
    text = PRACTISED + "parameters: {hint_seconds: 600}\n"
    folder = plan(write_planted(tmp_path, text), tmp_path / "study")
    assert folder.settings.slots[0].group == "helped"
    path = folder.path / "participants/P01/trial-1-1"

    with pages(browser) as visit, closing(Console(folder.path)) as process:
        process.start("run", "--mouse")
        console, screen = visit(process.url), visit(process.screen_url)
        stage, title = screen.frame_locator("iframe"), screen.locator("h1")
        click(console, "Next participant")
        click(screen, "I agree")
        expect(title).to_have_text("The parts")
        (plant,) = folder.sessions[0].plants
        taught = TRUTH | as_values([plant])
        expect(screen.locator("main")).to_contain_text(plant.value)
        expect(screen.locator("main")).not_to_contain_text(plant.truth)
        click(screen, "Continue")

        click(console, "Start")
        press(screen, *fitting(taught))
        expect(title).to_have_text("Round 1 of 2")
        assert not folder.sessions[0].unpractised

        click(console, "Start")
        first, *others = fitting({plant.aspect: plant.value} | taught)
        press(screen, first)
        expect(console.locator("#steps")).to_contain_text(plant.value)
        speak(console, str(1 + next(i for i, r in enumerate(TRUTH) if r != plant.aspect)))
        expect(card := stage.locator("[data-hint]")).to_be_visible()
        press(screen, others[0])
        expect(title).to_have_text("Question 1 of 2")
        expect(screen.locator("iframe")).to_be_hidden()
        expect(card).to_have_count(0)
        expect(console.locator("#situation")).to_contain_text("She is at question 1 of 2")
        expect(console.locator("#actions .go")).to_be_disabled()
        stage.locator(f'[data-action="{others[1]}"]').dispatch_event("click")
        fixed = read_probes(path)[-1]
        pick_by_keyboard(screen, taught[fixed.aspects[0]])
        pick_by_keyboard(screen, "Certain")
        confirm_by_keyboard(screen)
        expect(title).to_have_text("Question 2 of 2")
        pick_by_keyboard(screen, "I do not know")
        expect(screen.locator("fieldset")).to_have_count(1)
        expect(screen.get_by_role("button", name="Continue")).to_be_enabled()
        expect(screen.locator(".saved")).to_have_count(0)  # a tick would say "right"
        order = screen.locator("label").all_inner_texts()

        process.kill()
        process.start("resume")
        screen.reload()
        expect(screen.get_by_label("I do not know")).to_be_checked()
        expect(screen.locator("label")).to_have_text(order)
        click(screen, "Continue")
        expect(title).to_have_text("Paused")
        click(console, "Continue")
        press(screen, others[1], "declare_finished", f"undo_{first.split()[0]}")
        press(screen, *fitting({plant.aspect: plant.truth}))
        expect(title).to_have_text("Round 2 of 2")

        click(console, "Start")
        press(screen, *fitting(TRUTH)[:2])
        for number in (1, 2):
            expect(title).to_have_text(f"Question {number} of 2")
            screen.get_by_label("I do not know").check()
            click(screen, "Continue")
        press(screen, fitting(TRUTH)[2])  # it went on by itself

        untrue = f"you were taught “{plant.value}”, but “{plant.truth}” is right"
        expect(screen.locator("main")).to_contain_text(untrue)
        expect(console.locator("#situation")).to_contain_text("has yet to confirm")
        confirm_by_keyboard(screen, "I have read this")
        expect(console.locator("#situation")).to_contain_text("Next is P02")
        expect(screen.locator("main")).not_to_contain_text(untrue)  # for the next one to read

    start, asked, end = read_probes(path)
    assert asked == fixed
    assert list(Recording(path).read(topics.PROBES)) == [start, asked, end]
    (gap,) = folder.sessions[0].trials[1].clock.gaps()
    assert (gap.start, gap.end, gap.reason) == (start.stamp, end.stamp, "probe")
    evidence = Journal(path, topics.EVIDENCE).read_new()
    frozen, thawed = evidence[asked.evidence : asked.evidence + 2]
    assert (frozen.stamp, frozen.step) == (start.stamp, 2)
    assert thawed.stamp > end.stamp
    assert thawed.paused == pytest.approx(gap.seconds)
    assert not any(each.differs for each in replay(from_recording(path)))
    assert main(["study", "export", str(folder.path), "--cores", "1"]) == 0
    probes = pd.read_csv(folder.path / "export/probes.csv")
    assert probes["answer"].tolist() == [taught[asked.aspects[0]], *["I do not know"] * 3]
    assert probes["inferred_wrong"][:2].tolist() == pytest.approx(asked.inferred_wrong)
    plants = pd.read_csv(folder.path / "export/plants.csv").set_index("aspect")
    assert plants["inferred_wrong"].idxmax() == plants["planted"].idxmax() == plant.aspect


@pytest.mark.long
def test_a_reaching_arm_backs_off_and_rests_before_she_is_asked(browser, tmp_path):
    file = write_study(tmp_path, STUDY + "probes: {about: code, presses: [1, 1]}\n")
    needs_light = TASK.replace("goal: {place: out}", "goal: {place: out, lamp: lit}")
    (tmp_path / "corridor.yaml").write_text(needs_light)
    folder, lab = plan(file, tmp_path / "study").path, tmp_path / "lab"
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
        console, screen = visit(process.url), visit(process.screen_url)
        for label in ("Next participant", "Consent on paper", "She has signed", "Turn the page"):
            click(console, label)
        expect(console.locator("#health")).to_contain_text("robot/confirm")
        for label in ("Confirm the arm", "The workspace is clear", "Start"):
            click(console, label)
        wait_for(lambda: any(hers.call("colours")[0]), "her first button's light")
        hers.call("tap", button=0)  # upon which the robot reaches for the lamp
        expect(screen.locator("h1")).to_have_text("Question 1 of 1")
        assert not any(hers.call("colours")[0])
        hers.call("tap", button=1)
        screen.get_by_label("I do not know").check()
        click(screen, "Continue")
        expect(console.locator("#situation")).to_contain_text("Running")

    read = Recording(folder / "participants/P01/trial-1-1").read
    start, asked, end = read(topics.PROBES)
    statuses = list(read(topics.ROBOT_STATUS))
    assert any(each.phase for each in statuses if start.stamp < each.stamp < asked.stamp)
    resting = [each for each in statuses if asked.stamp - 400_000_000 < each.stamp < end.stamp]
    assert not any(each.phase for each in resting)
    assert max(dist(each.position, resting[0].position) for each in resting) < 0.001
    assert [each.action for each in read(topics.STEPS) if each.actor == "human"] == ["first"]
