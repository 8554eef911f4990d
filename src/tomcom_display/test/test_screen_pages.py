"""The pages in a lab: markers, real boards, and device trouble."""

import json

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")
cv2 = pytest.importorskip("cv2", reason="needs OpenCV")
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

from display_rig import until  # noqa: E402
from display_tasks import MARKUP, SNACK  # noqa: E402

from tomcom_display.observer.health import SILENT, NodeProblems  # noqa: E402
from tomcom_display.targets import TargetPage  # noqa: E402
from tomcom_hw.screen.layout import load_layout  # noqa: E402
from tomcom_hw.screen.lens import Lens  # noqa: E402
from tomcom_hw.screen.view import Viewer  # noqa: E402
from tomcom_ros.core import topics  # noqa: E402
from tomcom_ros.core.records import HUMAN, CameraGaze, ScreenGaze  # noqa: E402
from tomcom_tasks.screen.buttons import lights  # noqa: E402


def register(page, lab, selector):
    """The markers in a screenshot, and where on the stage they place an element's centre."""
    picture = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    viewer = Viewer(load_layout(lab), Lens(np.eye(3), np.zeros(5), picture.shape[::-1]))
    view = viewer.view(picture)
    box = page.locator(selector).bounding_box()
    # OpenCV counts from the middle of the first pixel, and a browser from its corner.
    x, y = box["x"] + box["width"] / 2 - 0.5, box["y"] + box["height"] / 2 - 0.5
    gaze = viewer.locate(view, CameraGaze(x=x, y=y))
    return view.screen.ids, (gaze.x, gaze.y)


@pytest.mark.parametrize("dictionary", ["DICT_4X4_50", "DICT_APRILTAG_36h11"])
def test_a_screenshot_registers_to_the_stage_in_any_window(start, visit, tmp_path, dictionary):
    (tmp_path / "screen.yaml").write_text(f"dictionary: {dictionary}")
    rig = start(SNACK, lab=tmp_path)
    page = visit(rig, "/participant")
    left, top, width, height = next(r.box for r in rig.task.regions if r.name == "pot")
    for wide, high in ((1920, 1080), (1000, 900), (1500, 600)):
        page.set_viewport_size({"width": wide, "height": high})
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        ids, at = register(page, tmp_path, "[data-region=pot]")
        assert ids == tuple(range(8))
        assert at == pytest.approx((left + width / 2, top + height / 2), abs=0.001)
    expect(visit(rig, "/observer").locator(".border path")).to_have_count(0)


def test_a_watched_page_confirms_hints_and_names_boards_but_sends_nothing_else(
    start, visit, monkeypatch
):
    rig = start(SNACK, watched=True)
    assert rig.fates(rig.hint("pot"))[0][0] == "dropped"
    monkeypatch.setattr("tomcom_display.participant.hints.PAINT_SECONDS", 20.0)
    visit(rig, "/participant")
    assert rig.fates(rig.hint("plate"))[0][0] == "shown"
    page = visit(rig, "/")
    expect(page.locator("#head")).not_to_contain_text("simulated")
    expect(page.locator(".border path")).to_have_count(0)

    names = {"person": "your board", "shared": "shared board", "": "no button"}
    for light in lights(rig.task, set(rig.task.actions_of(HUMAN)) - {rig.task.wait}):
        button = page.locator(f"#participant [data-action={light.action}]")
        assert button.locator(".board").text_content() == names[light.board]
        lit = button.locator(".nine i").evaluate_all("all => all.findIndex(i => i.className)")
        assert lit == (light.button if light.board else -1)
    page.locator("#participant [data-action=take_rice]").click()
    page.keyboard.press("1")
    rig.act("take_salmon")
    assert {press.action for press in rig.heard[topics.PRESSES]} == {"take_salmon"}
    assert rig.heard[topics.GAZE] == []


def test_the_observer_sees_trouble_while_it_lasts_and_a_look_at_a_board(start, visit):
    rig = start(SNACK, watched=True)
    page = visit(rig, "/observer")
    rig.probe.complain(f"It is unplugged. {MARKUP}")
    expect(page.locator("#problems")).to_have_text(f"probeIt is unplugged. {MARKUP}")
    rig.probe.complain("")
    expect(page.locator("#problems li")).to_have_count(0)

    def noted():
        rig.send[topics.GAZE](ScreenGaze(x=-1.0, y=-1.0, board="robot"))
        return page.locator("#screen .note").text_content() == "on the robot board"

    assert until(noted)


def test_a_node_that_stops_reporting_is_trouble_but_a_pause_of_all_is_not():
    posted, now = [], [0.0]
    problems = NodeProblems(lambda: now[0])
    problems.report("gaze", "")
    problems.report("display", "")
    now[0] = 60.0
    assert problems.current() == {}
    for node in ("display", "gaze"):
        problems.report(node, "")
        posted.append(problems.current())
    assert posted == [{"gaze": SILENT}, {}]


def test_a_grid_that_must_be_left_lights_its_exit_on_the_goal(start, visit):
    grid = {"format": 1, "name": "hall", "family": "grid", "moves": "compass", "map": "..."}
    grid |= {"start": "0 0", "goals": {"a": {"cell": [1, 0]}}, "goal": "a", "must_exit": True}
    rig = start(json.dumps(grid), play=True)
    page = visit(rig, "/participant")
    expect(page.locator("[data-action=exit]")).to_be_disabled()
    expect(page.locator("button:enabled")).not_to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator("[data-action=exit]")).to_be_enabled()
    page.keyboard.press("e")
    expect(page.locator(".ending")).to_contain_text("after 2 steps")


def test_the_gaze_check_paints_each_target_where_it_says(browser, tmp_path):
    targets = TargetPage(tmp_path, 0)
    page = browser.new_page()
    try:
        targets.show(text="Press space.")
        page.goto(targets.url)
        expect(page.locator(".instruction")).to_have_text("Press space.")
        page.keyboard.press(" ")
        until(targets.started.is_set)
        targets.show((0.1, 0.9))
        until(targets.painted)
        assert register(page, tmp_path, ".target")[1] == pytest.approx((0.1, 0.9), abs=0.001)
    finally:
        page.close()
        targets.close()
