"""A procedure's screen, in a browser."""

import json

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

from display_rig import until  # noqa: E402
from test_her_feed import Page  # noqa: E402
from test_her_screen import TEXTS  # noqa: E402
from test_participant_page import boxes  # noqa: E402

from tomcom_ros.core import topics  # noqa: E402
from tomcom_tasks import load_task  # noqa: E402

FINGER = 36  # pixels


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("tomcom_display.participant.hints.PAINT_SECONDS", 20.0)


def test_the_gearbox_can_be_read_and_hit_and_hides_a_fault_until_she_finishes(start, visit):
    rig = start(load_task("gearbox").text, play=True)
    page, observer = visit(rig, "/participant"), visit(rig, "/observer")
    page.bring_to_front()
    (stage,) = boxes(page, ".stage")
    for region, box in zip(rig.task.regions, boxes(page, ".step"), strict=True):
        corner = [box["x"] - stage["x"], box["y"] - stage["y"], box["width"], box["height"]]
        drawn = [
            pixels / stage[side]
            for pixels, side in zip(corner, ["width", "height"] * 2, strict=True)
        ]
        assert drawn == pytest.approx(rig.task.drawn_boxes(region)[0], abs=0.002)
    assert min(min(b["width"], b["height"]) for b in boxes(page, ".step button")) >= FINGER
    sizes, inside = zip(*page.locator(".step button").evaluate_all(TEXTS), strict=True)
    assert min(sizes) >= 11
    assert all(inside)

    pinion = page.locator("[data-region=pinion]")
    page.keyboard.press(page.locator("[data-action=key_in] kbd").text_content())
    pinion.get_by_text("hub out").click()
    expect(pinion.locator(".badge")).to_have_text("done")
    expect(page.locator(".tally")).to_be_hidden()
    page.click("[data-action=plug\\ copper\\ washer]")
    for each in (page, observer):
        expect(each.locator(".remark")).to_have_text("“plug” needs the wrench")
    page.click("[data-action=declare_finished]")
    expect(pinion.locator(".badge")).to_have_text("wrong")
    expect(pinion.locator(".right .label")).to_have_text("hub in")
    expect(page.locator("[data-action=undo_pinion]")).to_have_css("outline-style", "solid")
    expect(pinion.locator(".right")).to_have_css("outline-style", "none")
    expect(page.locator("[data-region=oil] .badge")).to_have_text("missing")
    page.focus("[data-action=pinion\\ hub\\ out]")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(pinion.locator(".badge")).to_have_text("")
    assert until(lambda: rig.actions()[-1] == "undo_pinion")


def test_in_the_lab_she_touches_the_screen_and_her_finger_is_no_gaze(start, browser):
    rig = start(load_task("gearbox").text, watched=True)
    with browser.new_page(has_touch=True) as page:
        page.goto(f"{rig.url}/participant")
        page.tap("[data-action=clean]")
        assert until(rig.actions) == ["clean"]
    assert rig.heard[topics.GAZE] == []


def test_her_page_cannot_tell_two_orders_or_right_variants_apart():
    def frames(steps):
        page = Page(
            json.dumps({"format": 1, "name": "twin", "family": "procedure", "steps": steps})
        )
        page.act("a x")
        assert page.values == {"a": "done", "b": "to do"}
        return page.frames

    one = frames({"a": {"choices": ["x", "y"]}, "b": {"after": "a"}})
    assert one == frames({"b": {}, "a": {"choices": ["y", "x"], "after": "b"}})
