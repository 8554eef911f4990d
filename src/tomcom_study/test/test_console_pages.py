"""The console's and the participant's pages in a real browser. The rig only listens."""

import time

import pytest
from console_rig import finish_trial, open_console, reach
from study_samples import STUDY

from tomcom_study.session.console.rig import Rig
from tomcom_study.session.console.wire import Status
from tomcom_study.session.store.clock import TIME_UP
from tomcom_study.session.withdrawal.withdraw import withdraw

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

GERMAN = STUDY.replace('"We record', '"Erste Zeile\\nZweite Zeile. We record').replace(
    "It was easy.}", "It was easy., optional: true}"
)
GERMAN += "language: de\nwords: {agree: Einverstanden, decline: Nein danke}\n"


@pytest.fixture
def visit(browser):
    faults = []
    with browser.new_context(viewport={"width": 800, "height": 600}) as context:
        context.set_default_timeout(120_000)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))

        def open_page(side):
            (page := context.new_page()).goto(side.url)
            return page

        yield open_page
    assert faults == []


@pytest.fixture
def orders(monkeypatch):
    sent = []
    monkeypatch.setattr(Rig, "send", lambda _, order: sent.append((order.kind, order.text)))
    return sent


def click(page, label):
    page.get_by_role("button", name=label).last.click()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_notes_stay_with_their_person_up_to_the_last_planned_one(visit, tmp_path):
    with open_console(tmp_path, iter([]), STUDY.replace("ants: 2", "ants: 1")) as study:
        folder, console, screen = study
        page = visit(console)
        box = page.get_by_label("Note")
        for pseudonym in ("P01", "P02"):
            reach("page", console, screen)
            expect(page.locator(".who")).to_have_text(pseudonym)
            expect(box).to_have_value("")
            box.fill(f"About {pseudonym}")
            console.do("end")
        page.goto("about:blank")  # the tab keeps its draft
        withdraw(folder, "P02")
        until(lambda: console.view["session"] is None)
        reach("trial", console, screen)
        page.goto(console.url)
        expect(page.locator("#refusal")).to_contain_text("note about P02 is discarded")
        expect(box).to_have_value("")

        finish_trial(console)
        while console.view["session"]["stage"]:
            console.do("skip", text="No time.")
        for _ in range(2):
            expect(page.locator("#situation")).to_contain_text("The study is complete")
            page.reload()
        expect(page.locator("#situation")).to_contain_text("P03: incomplete")
        page.route("**/do?*", lambda route: (route.fetch(), route.abort()), times=1)
        box.fill("Once")
        box.press("Enter")
        expect(page.locator("#notes li")).to_contain_text("Once")
        expect(box).to_have_value("")
        (note,) = folder.sessions[1].notes
        assert console.do("note", item=note.item, text="Once") == 200  # a retry that crossed it

        page.get_by_text("Trials", exact=True).last.click()
        click(page, "Exclude…")
        page.get_by_label("Reason").fill("Fire alarm.")
        click(page, "Exclude")
        expect(page.get_by_text("excluded: Fire alarm.")).to_be_visible()
    notes = {each.pseudonym: [note.text for note in each.notes] for each in folder.sessions}
    assert notes == {"P01": ["About P01"], "P03": ["Once"]}
    assert [each.status for each in folder.sessions[1].scored_trials] == ["excluded", "skipped"]


def test_her_screen_keeps_to_the_study_and_two_tabs_show_what_is_saved(visit, tmp_path):
    with open_console(tmp_path, iter([]), GERMAN) as (folder, console, screen):
        desk, one = visit(console), visit(screen)
        console.do("invite")
        expect(one.locator("html")).to_have_attribute("lang", "de")
        expect(one.locator("main")).to_contain_text("Zweite Zeile")
        assert "Erste Zeile\nZweite Zeile" in one.locator("main").inner_text()
        click(desk, "Consent on paper")
        click(one, "Nein danke")
        expect(desk.locator("#situation")).to_contain_text("She did not agree")
        expect(desk.locator("dialog")).to_be_hidden()

        reach("questionnaire", console, screen)
        other = visit(screen)
        one.get_by_label("Neutral").check()
        other.get_by_label("Slightly agree").check()
        other.get_by_role("textbox").fill("Gut.")
        expect(one.get_by_label("Slightly agree")).to_be_checked()
        expect(one.get_by_role("textbox")).to_have_value("Gut.")
        click(one, "Take this answer back")
        expect(other.get_by_label("Slightly agree")).not_to_be_checked()
        assert [(each.item, each.value) for each in folder.sessions[0].answers] == [
            ("more", "Gut.")
        ]


def test_two_consoles_file_each_decision_once_and_under_its_person(visit, tmp_path):
    with open_console(tmp_path, iter([])) as (folder, console, screen):
        reach("trial", console, screen)
        one, other = visit(console), visit(console)
        other.get_by_label("Note").fill("Left in the other tab.")
        for page in (other, one):
            click(page, "Skip…")
        one.locator("dialog").get_by_role("button", name="Skip").click()
        expect(other.locator("dialog")).to_be_hidden()  # or it would skip the next round
        expect(other.locator("#situation")).to_contain_text("Round 2")

        for page in (other, one):
            click(page, "End early…")
        click(one, "End the session")
        expect(other.locator("dialog")).to_be_hidden()
        reach("page", console, screen)
        expect(other.locator(".who")).to_have_text("P02")
        until(lambda: folder.sessions[0].notes)
    first, second = folder.sessions
    assert [each.status for each in first.scored_trials] == ["skipped", "ended early"]
    assert [each.text for each in first.notes] == ["Left in the other tab."]
    assert second.events == []


def test_keys_and_questions_hold_at_the_edges_of_a_trial(visit, tmp_path, orders, monkeypatch):
    keys = {"code": "q", "lamp": "Q"}
    monkeypatch.setattr("tomcom_study.session.console.views.hotkeys", lambda _: keys)
    text = STUDY.replace("  seconds: 600", "  seconds: 600\n  repeat: 4\n  rest: 600")
    with open_console(tmp_path, iter([]), text) as (folder, console, screen):
        reach("trial", console, screen)
        page, conductor = visit(console), console.conductor
        conductor.rig.status = Status(stage="trial-1-1", started=True, running=True)
        expect(page.locator("#situation")).to_contain_text("Running")
        for label in ("Pause", "Skip…", "End early…"):
            expect(page.get_by_role("button", name=label)).to_be_in_viewport(ratio=1)
        for key in ("Q", "Shift+q"):  # as they come with Caps Lock
            page.keyboard.press(key)
        until(lambda: len([text for kind, text in orders if kind == "hint"]) == 2)
        assert [text for kind, text in orders if kind == "hint"] == ["code", "lamp"]

        # The time runs out before the question's pause has reached the rig.
        orders.clear()
        click(page, "Skip…")
        until(lambda: ("pause", "operator") in orders)
        finish_trial(console, TIME_UP)
        expect(page.locator("dialog")).to_contain_text("Round 1")
        expect(page.get_by_text("has just come to its end")).to_be_visible()
        assert not conductor.resting
        page.locator("dialog").get_by_role("button", name="Skip").click()
        expect(page.locator("#progress li", has_text="Round 1")).to_contain_text("skipped")

        with monkeypatch.context() as ready:
            ready.setattr(type(conductor), "obstacle", "")
            assert console.do("go") == 200
        finish_trial(console)
        assert conductor.resting
        expect(page.locator("#situation")).to_contain_text("Round 3")
        page.keyboard.press("Escape")
        until(lambda: not conductor.resting)

        click(page, "End early…")
        finish_trial(console, TIME_UP)
        click(page, "End the session")
        expect(page.locator("#situation")).to_contain_text("P01: ended early")
    statuses = [each.status for each in folder.sessions[0].scored_trials]
    assert statuses == ["skipped", "finished", "time up", "ended early"]
