"""The bundled studies of the related methods, from consent to report in a real browser."""

import subprocess
from contextlib import closing

import pandas as pd
import pytest
import yaml
from command_line import TOMCOM, wait_for
from study_rig import Console, click, pages

from tomcom_bringup.cli import main
from tomcom_planner.policies.learning.table_file import table_text
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.session.memory.person import attended
from tomcom_study.session.memory.table import table_after
from tomcom_study.session.protocol.study import study_path
from tomcom_study.session.scenes.log import SceneLog
from tomcom_study.session.store.folder import StudyFolder
from tomcom_tasks import parse_task

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
pytestmark = [pytest.mark.long, pytest.mark.timeout(1200)]


def shortened(name, tmp_path, trials, **keys):
    """The bundled study with short trials, and without practice."""
    data = yaml.safe_load(study_path(name).read_text("utf-8"))
    del data["practice"]
    data["trials"] |= trials
    (file := tmp_path / f"{name}.yaml").write_text(yaml.safe_dump(data | keys, sort_keys=False))
    return file


def planned(*given, **keys):
    file = shortened(*given, **keys)
    folder = file.parent / "study"
    assert main(["study", "plan", str(file), "--out", str(folder)]) == 0
    return folder


def attend(console, screen, folder, do_trial):
    click(console, "Next participant")
    click(screen, "I agree")
    wait_for(lambda: StudyFolder(folder).sessions, "her consent")

    def present():
        return StudyFolder(folder).sessions[0].stage

    while stage := present():
        if stage.kind == "trial":
            do_trial(StudyFolder(folder).sessions[0], stage)
        elif stage.kind != "calibration":
            expect(screen.locator("h1")).to_have_text(stage.page.title)
            for each in screen.get_by_label("Slightly agree").all():
                each.check()
            for each in screen.get_by_role("slider").all():
                each.press("End")
            for each in screen.locator("input[inputmode]").all():
                each.fill("7")
            click(screen, "Continue")
        wait_for(lambda stage=stage: screen.wait_for_timeout(50) or present() != stage, stage.id)
    expect(screen.locator("h1")).to_have_text("Thank you")


def reported(folder, *tables):
    assert main(["study", "report", str(folder), "--cores", "1"]) == 0
    exported = (pd.read_csv(folder / "export" / f"{name}.csv") for name in tables)
    return (folder / "report.html").read_text("utf-8"), *exported


def test_she_names_the_fruit_through_a_crash_and_a_reload(browser, tmp_path):
    scenes = {"Center": {"target": [0.5, 4], "other": [-0.5, 4]}}
    scenes["Hidden"] = {"target": [1.4, 4], "other": [0.4, 4]}
    folder = planned("fetch_fruit", tmp_path, {}, scenes=scenes)

    def watch(session, stage):
        def log():
            return SceneLog(session, stage)

        def name_the_fruit(number):
            expect(screen.locator("#scenes")).to_have_attribute("data-showing", str(number))
            showing = log().showings[-1]
            right, wrong = (
                "FJ" if (showing.target == "apple") == (showing.apple_key == "F") else "JF"
            )
            for key in (wrong, "Space", right.lower()):
                screen.keyboard.press(key)
            expect(screen.locator("#scenes .chosen")).to_contain_text(showing.target.capitalize())
            wait_for(lambda: len(log().guesses_in(showing)) == 3, "her keys")

        click(console, "Start")
        name_the_fruit(1)
        if stage.period == 1:
            process.kill()
            expect(screen.locator("h1")).to_have_text("Paused")
            process.start("resume")
            expect(console.locator("#situation")).to_contain_text("Paused after a crash")
            click(console, "Continue")
        elif stage.period == 2:
            screen.reload()
        # A busy machine may freeze her page, which cuts a scene off too.
        number = 1
        while log().upcoming():
            if len(log().showings) > number:
                name_the_fruit(number := len(log().showings))
            screen.wait_for_timeout(100)

    with pages(browser) as visit, closing(Console(folder)) as process:
        process.start("run")
        console, screen = visit(process.url), visit(process.screen_url)
        attend(console, screen, folder, watch)

    page, shown, keys, runs = reported(folder, "scenes", "scene_keys", "runs")
    whole = shown[~shown["interrupted"]]
    assert whole.groupby("motion")["scene"].apply(sorted).tolist() == [["Center", "Hidden"]] * 3
    assert whole["correct"].all()
    assert (whole["first_answer"] != whole["target"]).all()
    assert shown[shown["showing"] == 1]["interrupted"].tolist()[:2] == [True, True]
    assert len(keys[(keys["period"] == 1) & (keys["showing"] == 1)]) == 3
    assert runs["crashes"].tolist() == [1, 0, 0]
    assert "Which fruit is it for?" in page
    assert "imulated" not in page.partition("</style>")[2]


def test_she_answers_offers_of_help(browser, tmp_path):
    (tmp_path / "model.yaml").write_text("format: 1\n")
    parameters = {
        "idle_seconds": 0.5,
        "hint_gap": 1,
        "offer_seconds": 600,
        "offer_model": "model.yaml",
    }
    folder = planned("offers", tmp_path, {"seconds": 30}, parameters=parameters)

    def stall(session, stage):
        click(console, "Start")
        if stage.condition != "alone":
            expect(console.locator("#situation")).to_contain_text("Help is offered.")
            offer = screen.frame_locator("iframe").locator('[data-hint="offer"]')
            expect(offer).to_be_visible()
            screen.keyboard.press("Enter" if stage.condition == "planned" else "Backspace")

    with pages(browser) as visit, closing(Console(folder)) as process:
        process.start("run", "--mouse")
        console, screen = visit(process.url), visit(process.screen_url)
        attend(console, screen, folder, stall)

    page, offers, states = reported(folder, "offers", "action_states")
    first = offers.groupby("condition").head(1).set_index("condition")
    assert first["answer"].to_dict() == {"eager": "declined", "planned": "accepted"}
    assert (first["answer_seconds"] > 0).all()
    assert first["state"]["planned"] == "help_needed"
    assert set(states["condition"]) == {"eager", "planned"}
    assert "unwanted offers per trial" in page


def test_a_table_learns_from_her_and_goes_on_in_her_next_trial(browser, tmp_path):
    folder = planned("learned", tmp_path, {"seconds": 20, "repeat": 2, "rest": 1})

    def fumble(session, stage):
        if stage.number == 1:
            click(console, "Start")
        steps, hers = Journal(session.trial_path(stage), topics.STEPS), []
        lit = screen.frame_locator("iframe").locator("[data-action]:enabled")
        while not session.trial(stage).clock.ending:
            hers += steps.read_new()
            if session.trial(stage).clock.running and (count := lit.count()):
                lit.nth(len(hers) % count).evaluate_all("all => all[0]?.click()")
            screen.wait_for_timeout(500)

    with pages(browser) as visit, closing(Console(folder)) as process:
        process.start("run", "--mouse")
        console, screen = visit(process.url), visit(process.screen_url)
        attend(console, screen, folder, fumble)

    trials = StudyFolder(folder).sessions[0].trials
    paths = [each.path for each in trials if each.stage.condition == "learned"]
    first, second = map(attended, paths)
    learnt = table_text(table_after(parse_task(first.task), first.parameters, first.evidence))
    assert second.parameters.learned_table == learnt != first.parameters.learned_table
    assert not any(each.differs for path in paths for each in replay(from_recording(path)))
    page, rules, answers = reported(folder, "learned_rules", "answers")
    assert set(rules["trial"]) == {1, 2}
    assert answers[answers["item"] == "team_feeling"]["value"].tolist() == [7, 7]
    assert "Learning when to speak" in page


def test_the_arm_s_stand_in_bends_its_reaches_in_one_condition(browser, tmp_path):
    file, folder = shortened("legible", tmp_path, {"seconds": 90}), tmp_path / "rehearsal"

    def let_her_work(session, stage):
        confirm = console.get_by_role("button", name="Confirm the arm")
        start = console.get_by_role("button", name="Start", exact=True)
        expect(console.locator("#situation h2")).to_contain_text(stage.page.title)
        while not session.trial(stage).clock.ending:
            for button in (start, console.get_by_role("button", name="Continue")):
                if button.evaluate_all("all => all.some((each) => !each.disabled)"):
                    button.evaluate_all("all => all[0]?.click()")
            if confirm.evaluate_all("all => all.some((each) => !each.disabled)"):
                confirm.evaluate_all("all => all[0]?.click()")
                clear = console.get_by_role("button", name="The workspace is clear")
                clear.evaluate_all("all => all[0]?.click()")
            console.wait_for_timeout(2000)

    with pages(browser) as visit, closing(Console(folder)) as process:
        command = ["study", "rehearse", str(file), "--live", "--headless", "--out", str(folder)]
        process.process = subprocess.Popen([*TOMCOM, *command], stdout=subprocess.PIPE, text=True)
        console, screen = (visit(process.process.stdout.readline().split()[-1]) for _ in range(2))
        attend(console, screen, folder, let_her_work)

    page = (folder / "report.html").read_text("utf-8")
    reaches = pd.read_csv(folder / "export/reaches.csv")
    assert reaches["simulated"].all()
    assert (reaches["duration"] > 0).all()
    assert "Legible reaches" in page
    assert "has no arm" not in page
    if pd.read_csv(folder / "export/runs.csv")["gaze_loss"].max() > 0.5:
        pytest.skip("the arm ran, but this machine is too busy for the eye tracker's stand-in")
    any_in = reaches.groupby("condition")[["watched", "bent"]].any()
    assert any_in["watched"].to_dict() == {"legible": True, "straight": True}
    assert any_in["bent"].to_dict() == {"legible": True, "straight": False}
