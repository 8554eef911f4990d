import math
from dataclasses import replace
from itertools import combinations

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

from display_rig import until  # noqa: E402
from display_tasks import LAMP, MARKUP, REGIONS, SNACK, maze  # noqa: E402

from tomcom_ros.core import topics  # noqa: E402
from tomcom_tasks.format.loading import load_task  # noqa: E402

# A headless browser never hides a page by itself.
HIDE = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""
RECORD_CARDS = """() => {
    window.cards = new Set();
    new MutationObserver(() => {
        for (const card of document.querySelectorAll(".notice")) cards.add(card.dataset.hint);
    }).observe(document.body, {childList: true, subtree: true});
}"""
BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """On a busy machine a page may need more than a second to paint."""
    monkeypatch.setattr("tomcom_display.participant.hints.PAINT_SECONDS", 20.0)


def button(page, action):
    return page.locator(f"#participant [data-action={action}]")


def press_key(page, action):
    expect(button(page, action)).to_be_enabled()
    page.keyboard.press(button(page, action).locator("kbd").text_content())


def boxes(page, selector):
    return page.locator(selector).evaluate_all(BOXES)


def overlap(a, b):
    wide = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return wide > 0 and min(a["bottom"], b["bottom"]) > max(a["top"], b["top"])


def labels(locator):
    return locator.get_by_role("img").evaluate_all("all => all.map(each => each.ariaLabel)")


def test_she_cooks_a_dish_by_keys_and_mouse(start, visit):
    rig = start(SNACK, play=True)
    page = visit(rig, "/")
    places = boxes(page, "#participant button")
    expect(page.locator("#participant [data-region=orders]")).to_have_text(f"ordersbowl {MARKUP}")
    page.keyboard.press(button(page, "serve").locator("kbd").text_content())  # it is dark
    by_key = ["take_rice", "place_on_stack", "take_salmon", "place_on_board"]
    by_mouse = ["cut", "take_from_board", "place_on_stack", "assemble", "serve"]
    for action in by_key:
        press_key(page, action)
    expect(button(page, "cut")).to_be_enabled()
    assert labels(page.locator("#participant [data-storage=robot]")) == ["tofu"]
    assert boxes(page, "#participant button") == places
    for action in by_mouse:
        button(page, action).click()
    expect(page.locator("#participant .ending")).to_have_text("FinishedScore 1 after 9 steps")
    until(lambda: len(rig.actions()) == 9)
    assert rig.actions() == by_key + by_mouse
    assert {press.action for press in rig.heard[topics.PRESSES]} == {*by_key, *by_mouse}
    assert len({press.sequence for press in rig.heard[topics.PRESSES]}) == 9


def test_the_pointer_is_her_gaze(start, visit):
    rig = start(SNACK, play=True)
    page = visit(rig, "/")
    gaze = rig.heard[topics.GAZE]
    assert not until(lambda: gaze)[-1].known

    pot = page.locator("#participant [data-region=pot]")
    pot.hover()
    until(lambda: len(gaze) > 10 and all(sample.known for sample in gaze[-10:]))  # at rest, too
    left, top, width, height = next(r.box for r in rig.task.regions if r.name == "pot")
    assert (gaze[-1].x, gaze[-1].y) == pytest.approx((left + width / 2, top + height / 2), abs=0.01)

    page.locator("#belief").hover()
    until(lambda: not gaze[-1].known)
    for leave in (lambda: page.evaluate(HIDE, True), page.close):
        page.evaluate(HIDE, False)
        pot.hover()
        until(lambda: gaze[-1].known)
        leave()
        until(lambda: not gaze[-1].known)


def test_without_play_the_page_only_watches_and_hints_need_no_page(start, visit):
    rig = start(SNACK, play=False)
    hint = rig.hint("pot")
    [(fate, shown)] = rig.fates(hint)
    assert (fate, replace(shown, stamp=0)) == ("shown", hint)
    assert shown.stamp > 0
    page = visit(rig, "/participant")
    expect(page.locator(".notice")).to_contain_text("Look at the pot")
    button(page, "take_rice").click()
    press_key(page, "take_rice")
    rig.act("take_salmon")
    expect(page.locator("[data-region=human_hand]")).to_have_attribute("data-holds", "salmon")
    until(lambda: rig.heard[topics.PRESSES])
    assert {press.action for press in rig.heard[topics.PRESSES]} == {"take_salmon"}
    assert rig.heard[topics.GAZE] == []


def test_hints_are_shown_once_stay_through_steps_and_reloads_and_cover_nothing(start, visit):
    rig = start(SNACK, play=True)
    other = visit(rig, "/participant")
    page = visit(rig, "/participant")
    rig.act("take_tofu", actor="robot")
    hints = []
    for name, fields in [
        ("recipe_bowl", {}),
        ("robot_hand", {}),
        ("next_action", {"action": "take_rice"}),
    ]:
        hints.append(rig.hint(name, **fields))
        rig.fates(hints[-1])
    assert labels(page.locator("[data-hint=recipe_bowl]")) == ["rice", "cut salmon"]
    assert labels(page.locator("[data-hint=robot_hand]")) == ["tofu"]
    expect(page.locator(".place.hinted")).to_have_attribute("data-region", "robot_hand")
    expect(page.locator("button.hinted")).to_have_attribute("data-action", "take_rice")
    needed = boxes(page, ".place, .buttons, .tally")
    assert not any(overlap(card, box) for card in boxes(page, ".notice") for box in needed)

    button(page, "take_salmon").click()
    expect(page.locator("button.hinted")).to_have_count(0)
    page.reload()
    for each in (page, other):
        expect(each.locator(".notice")).to_have_count(2)
        expect(each.locator("[data-region=human_hand]")).to_have_attribute("data-holds", "salmon")

    assert rig.fates(rig.hint("pot", seconds=0.2))[0][0] == "shown"
    expect(page.locator("[data-hint=pot]")).to_have_count(0)
    assert [[fate for fate, _ in rig.fates(hint)] for hint in hints] == [["shown"]] * 3


def test_hints_that_she_cannot_see_in_time_are_dropped_for_good(start, visit, monkeypatch):
    rig = start(SNACK, play=True)
    visit(rig, "/observer")  # its copy of the screen does not count
    page = visit(rig, "/participant")
    page.evaluate(RECORD_CARDS)
    with monkeypatch.context() as hurry:
        hurry.setattr("tomcom_display.participant.hints.PAINT_SECONDS", 0.3)
        page.evaluate(HIDE, True)
        [(fate, dropped)] = rig.fates(rig.hint("pot"))
        assert (fate, "painted" in dropped.reason) == ("dropped", True)
        page.evaluate(HIDE, False)

        # A frozen page finds the hint in its queue afterwards.
        debugger = page.context.new_cdp_session(page)
        debugger.send("Debugger.enable")
        paused = []
        debugger.on("Debugger.paused", lambda event: paused.append(event))
        debugger.send("Runtime.evaluate", {"expression": "setTimeout(() => { debugger; })"})
        until(lambda: debugger.send("Runtime.evaluate", {"expression": "0"}) and paused)
        assert rig.fates(rig.hint("stack"))[0][0] == "dropped"
        debugger.send("Debugger.resume")

    rig.act("take_rice")
    expect(button(page, "place_in_pot")).to_be_enabled()
    [(fate, dropped)] = rig.fates(rig.hint("board", step=0))
    assert (fate, "at step 1" in dropped.reason) == ("dropped", True)

    last = rig.hint("plate")
    expect(page.locator(".notice")).to_have_attribute("data-hint", "plate")
    rig.fates(last)
    assert [hint.id for hint in rig.heard[topics.HINTS_SHOWN]] == [last.id]
    assert page.evaluate("[...cards]") == ["plate"]


def test_a_hint_ends_in_time_though_the_node_hangs(start, visit, monkeypatch):
    rig = start(SNACK, play=True)
    page = visit(rig, "/participant")
    page.evaluate(RECORD_CARDS)
    monkeypatch.setattr("tomcom_display.participant.hints.HintCards._expire", lambda _: None)
    assert rig.fates(rig.hint("pot", seconds=1.0))[0][0] == "shown"
    expect(page.locator(".notice")).to_have_count(0)
    assert page.evaluate("[...cards]") == ["pot"]


def test_a_lost_connection_shows_and_the_page_comes_back_by_itself(start, visit):
    rig = start(SNACK, play=True)
    page = visit(rig, "/")
    rig.act("take_rice")
    rig.stop_display()
    expect(page.locator("#participant .status")).to_contain_text("Connection lost")
    expect(page.locator("#head")).to_contain_text("Connection lost")
    expect(page.locator("#participant button:enabled")).to_have_count(0)
    rig.start_display(int(rig.url.rpartition(":")[2]))
    button(page, "place_in_pot").click()
    expect(page.locator("#steps li")).to_contain_text(["place in pot", "take rice"])
    expect(page.locator("#participant .status")).to_be_hidden()


def test_the_sushi_places_are_drawn_in_their_boxes_and_far_enough_apart(start, visit):
    rig = start(load_task("sushi").text, play=False)
    page = visit(rig, "/participant")
    [stage] = boxes(page, ".stage")
    width, height = stage["width"], stage["height"]
    assert width / height == pytest.approx(16 / 9)
    for region in rig.task.regions:
        [box] = boxes(page, f"[data-region={region.name}]")
        shares = (box["x"] - stage["x"]) / width, (box["y"] - stage["y"]) / height
        drawn = (*shares, box["width"] / width, box["height"] / height)
        assert drawn == pytest.approx(region.box, abs=0.002)
    assert not any(overlap(*pair) for pair in combinations(boxes(page, ".place, .buttons"), 2))
    centres = [
        (x + w / 2, (y + h / 2) * 9 / 16) for x, y, w, h in (r.box for r in rig.task.regions)
    ]
    assert min(math.dist(*pair) for pair in combinations(centres, 2)) >= 0.14

    items = rig.task.aspects[0].values[1:]
    pictures = page.evaluate(
        """async ([view, items]) => {
            const scene = {view, address: () => null, label: (name) => name};
            const art = new (await import("/web/kitchen/food_painter.js")).FoodPainter(scene);
            return items.map((item) => art.itemPicture(item).innerHTML);
        }""",
        [rig.task.view, items],
    )
    assert len(set(pictures)) == len(items) == 36


def test_the_grid_keeps_its_secrets_until_she_senses_or_is_told_them(start, visit):
    rig = start(load_task("grid_world").text, play=True)
    page, observer = visit(rig, "/participant"), visit(rig, "/observer")
    hers, observers = page.locator("#participant"), observer.locator("#screen")
    expect(hers.locator("[data-pose]")).to_have_count(4)
    expect(hers.locator("[data-door] .unknown")).to_have_count(1)
    expect(hers.locator("[data-goal^=g].maybe")).to_have_count(2)
    expect(hers.locator("[data-goal^=g].true")).to_have_count(0)
    expect(observers.locator("[data-pose]")).to_have_attribute("data-pose", "2 0 N")
    expect(observers.locator("[data-door] .closed")).to_have_count(1)
    expect(observers.locator("[data-goal=g1].true")).to_have_count(1)

    for key in ("ArrowLeft", "ArrowUp", "ArrowUp"):
        page.keyboard.press(key)
    expect(observers.locator("[data-pose]")).to_have_attribute("data-pose", "0 0 W")
    page.reload()
    expect(hers.locator("[data-pose]")).to_have_attribute("data-pose", "0 0 W")
    expect(hers.locator("[data-door] .closed")).to_have_count(1)
    rig.hint("goal")
    expect(hers.locator("[data-goal=g1].true")).to_have_count(1)


def test_a_maze_opens_up_as_she_walks(start, visit):
    rig = start(maze(), play=False)
    page = visit(rig, "/participant")
    expect(page.locator("[data-door] .unknown")).to_have_count(126)
    rig.act("right", "right", "right", "right")
    expect(page.locator("[data-door] .closed")).to_have_count(2)
    expect(page.locator("[data-door] .open")).to_have_count(1)
    rig.hint("map")
    expect(page.locator("[data-door] .unknown")).to_have_count(0)


@pytest.mark.parametrize("regions", ["", REGIONS], ids=["without regions", "with regions"])
def test_any_task_gets_cards_and_its_text_stays_text(start, visit, regions):
    rig = start(LAMP + regions, play=True)
    page = visit(rig, "/")
    hers = page.locator("#participant")
    expect(hers.locator("[data-region] [data-aspect=lamp]")).to_have_count(int(bool(regions)))
    expect(hers.locator("[data-aspect=door]")).to_be_visible()
    expect(hers.locator("[data-aspect=code]")).to_have_count(0)
    button(page, "switch").click()
    expect(hers.locator("[data-aspect=lamp] b")).to_have_text(f"lit {MARKUP}")
    rig.hint("code", step=1, reason=MARKUP)
    expect(hers.locator(".notice")).to_have_text(f"code {MARKUP}")
    expect(hers.locator("[data-aspect=code] b")).to_have_text("violet")
    for selector in ("#head", "#steps", "#log", "#participant .title"):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
