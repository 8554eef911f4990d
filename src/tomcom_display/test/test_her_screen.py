"""In a browser: what reaches her page, which page is hers, and how cards share the screen."""

import json
from contextlib import closing
from itertools import combinations

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

from display_rig import Rig, until  # noqa: E402
from display_tasks import WARD  # noqa: E402
from pomdp_samples import TIGER  # noqa: E402
from test_her_feed import TWINS, swapped  # noqa: E402
from test_participant_page import HIDE, boxes, overlap  # noqa: E402

from tomcom_ros.core import topics  # noqa: E402
from tomcom_ros.core.records import Cause, Pause  # noqa: E402
from tomcom_tasks import load_task  # noqa: E402

# For each text of the cards: its size on the monitor, and whether it lies wholly in its card.
TEXTS = """cards => cards.flatMap((card) => {
    const outer = card.getBoundingClientRect();
    const walker = document.createTreeWalker(card, NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) {
        const range = document.createRange();
        range.selectNodeContents(walker.currentNode);
        const box = range.getBoundingClientRect();
        const size = parseFloat(getComputedStyle(walker.currentNode.parentElement).fontSize);
        const inside = box.left >= outer.left && box.right <= outer.right
            && box.top >= outer.top && box.bottom <= outer.bottom;
        found.push([(size * outer.width) / card.offsetWidth, inside]);
    }
    return found;
})"""
LONG = "Patient B's order was changed on the phone: the dose is now 50 mg, twice a day"


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("tomcom_display.participant.hints.PAINT_SECONDS", 20.0)


def test_nothing_that_reaches_her_page_names_what_is_hidden(start, browser):
    rig, received, answers = start(WARD, play=True), [], []
    with browser.new_page() as page:
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f))
        )
        page.on("response", lambda answer: answers.append(answer))
        page.goto(f"{rig.url}/participant")
        page.click("[data-action=give]")
        expect(page.locator(".score")).to_have_text("\N{MINUS SIGN}1")
        expect(page.locator(".card")).to_have_text(["atward"])
        received += [answer.text() for answer in answers]
        for word in ("drawer", "Links", "it_is", "dose", "secret"):
            assert word not in "".join(received)

        hint = rig.hint("it_is_left", step=1)
        expect(page.locator(".card.hinted")).to_have_text("drawerLinks")
        assert rig.fates(hint)[0][0] == "shown"
        rig.act("finish")
        expect(page.locator(".ending")).to_be_visible()
        rig.stop_display()
        page.wait_for_event("requestfailed")  # it has noticed, and tries again
        expect(page.locator(".status")).to_be_hidden()
    assert "dose" not in "".join(received)


def test_a_run_that_ends_before_its_task_is_no_lost_connection(start, visit):
    rig = start(WARD, play=True)
    page = visit(rig, "/")
    expect(page.locator("#head")).to_contain_text("round")
    rig.display.conclude()
    rig.stop_display()
    expect(page.locator("#participant .status")).to_have_text("Finished")
    expect(page.locator("#head")).to_contain_text("The run is over")


def twins(name):
    text, one, other, actions = TWINS[name]
    return [(text, 0), (swapped(text, one, other), 0)], actions[0]


def seeded(text):
    return [(text, 0), (text, 3)], None


@pytest.mark.parametrize(
    ("runs", "action"),
    [
        *map(twins, ("kitchen", "fetch", "goal")),
        seeded(TIGER),
        seeded(load_task("buttons").text),
    ],
    ids=["kitchen", "table", "grid", "pomdp", "buttons"],
)
@pytest.mark.usefixtures("ros")
def test_her_browser_gets_the_same_frames_whatever_is_hidden(browser, tmp_path, runs, action):
    def frames_of(number, run):
        """The truth, and each value of each subject. Frames may join them in any way."""
        frames = []
        with (
            closing(Rig(tmp_path / str(number), *run, play=True)) as rig,
            browser.new_page() as page,
        ):
            page.on("websocket", lambda it: it.on("framereceived", lambda f: frames.append(f)))
            page.goto(f"{rig.url}/participant")
            page.wait_for_selector(".buttons button:enabled")
            if action:
                page.click(f"[data-action={action}]")
                until(rig.actions)
            rig.hint("warning", step=len(rig.actions()), text="Look out")
            expect(page.locator(".timer div")).to_be_attached()
            truth = rig.state.values, rig.task.view, [each.values for each in rig.task.aspects]
        heard = set()
        for news in map(json.loads, frames):
            timeless = (hint | {"until": 0, "shown": 0} for hint in news.pop("hints", ()))
            heard |= {("hint", json.dumps(hint)) for hint in timeless}
            heard |= {(k, json.dumps(v)) for k, v in news.items() if k not in ("clock", "primary")}
        return truth, heard

    (one, heard), (other, also_heard) = map(frames_of, (0, 1), runs)
    assert one != other
    assert heard == also_heard
    assert dict(heard).keys() >= {"scene", "state", "lights", "hint"}


def test_only_her_screen_reports_a_hint(start, visit, monkeypatch):
    rig = start(WARD, watched=True)
    hers, copy = visit(rig, "/participant"), visit(rig, "/participant")
    visit(rig, "/")
    expect(copy.locator(".copy")).to_be_visible()
    hers.reload()
    assert rig.fates(rig.hint("dose"))[0][0] == "shown"
    expect(hers.locator(".copy")).to_be_hidden()
    with monkeypatch.context() as hurry:
        hurry.setattr("tomcom_display.participant.hints.PAINT_SECONDS", 1.0)
        hers.evaluate(HIDE, True)
        assert rig.fates(rig.hint("it_is_left"))[0][0] == "dropped"
    copy.click(".copy")
    assert rig.fates(rig.hint("it_is_left"))[0][0] == "shown"


def test_a_tab_that_was_opened_in_the_background_does_not_take_her_place(start, visit, browser):
    rig = start(WARD, watched=True)
    with browser.new_page() as tab:
        tab.add_init_script(f"({HIDE})(true)")
        tab.goto(f"{rig.url}/participant")
        hers = visit(rig, "/participant")
        expect(tab.locator(".copy")).to_be_visible()
        tab.evaluate(HIDE, False)
        assert rig.fates(rig.hint("dose"))[0][0] == "shown"
        expect(hers.locator(".copy")).to_be_hidden()
        expect(tab.locator(".copy")).to_be_visible()


def test_a_new_card_takes_the_place_of_an_old_one_and_moves_no_other(start, visit, monkeypatch):
    monkeypatch.setattr("tomcom_display.participant.hints.reading_seconds", lambda hint: 0.0)
    rig = start(WARD, play=True)
    page = visit(rig, "/participant")

    def show(name, text):
        rig.hint(name, text=text)
        expect(page.locator(".notice.newest")).to_have_text(text)
        lefts = [box["left"] for box in boxes(page, ".notice")]
        texts = page.locator(".notice").all_text_contents()
        return "".join(text for _, text in sorted(zip(lefts, texts, strict=True)))

    assert [*map(show, ("dose", "it_is_left", "warning"), "abc")] == ["a", "ab", "abc"]
    assert show("it_is_left", "B") == "aBc"
    assert show("unexplained", "d") == "dBc"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (load_task("sushi").text, ["recipe_trout_roll", "recipe_california_roll", "working_on"]),
        (load_task("grid_world").text, ["pose", "goal", "warning"]),
        (load_task("buttons").text, ["map", "warning", "unexplained"]),
        (WARD, ["dose", "it_is_left", "warning"]),
    ],
    ids=["kitchen", "grid", "buttons", "cards"],
)
def test_three_cards_are_readable_at_once_and_cover_nothing(start, visit, text, names):
    rig = start(text, play=True)
    page = visit(rig, "/participant")
    page.set_viewport_size({"width": 1280, "height": 720})
    for count, name in enumerate(names, 1):
        rig.hint(name, text=LONG)
        expect(page.locator(".notice")).to_have_count(count)
        expect(page.locator(".notice.newest")).to_have_attribute("data-hint", name)
    texts = page.locator(".notice").evaluate_all(TEXTS)
    assert min(size for size, _ in texts) >= 11
    assert all(inside for _, inside in texts)
    cards = boxes(page, ".notice")
    needed = boxes(page, ".place, .card, .buttons, .tally, .grid > svg, .sequence")
    assert not any(overlap(*pair) for pair in combinations(cards, 2))
    assert not any(overlap(card, box) for card in cards for box in needed)


def test_a_covered_card_keeps_its_time_and_none_counts_unseen(start, visit):
    rig = start(WARD, play=True)
    page = visit(rig, "/participant")
    pause = rig.probe.sender(topics.PAUSE)
    rig.fates(rig.hint("it_is_left", seconds=3.0))
    pause(Pause(stamp=rig.probe.now(), paused=True))
    until(lambda: rig.display.paused)
    assert rig.fates(rig.hint("dose"))[0][0] == "dropped"
    page.wait_for_timeout(3000)  # all of the card's time
    pause(Pause(stamp=rig.probe.now(), paused=False))
    expect(page.locator(".notice")).to_have_attribute("data-hint", "it_is_left")

    # A study covers her page, which is a frame, a moment longer than the run is paused.
    page.goto(rig.display.address("/observer"))
    page.evaluate("""() => {
        const frame = Object.assign(document.createElement("iframe"), {src: "/participant"});
        frame.style.visibility = "hidden";
        document.body.append(frame);
    }""")
    until(lambda: rig.display._window._holder)
    hint = rig.hint("dose")
    expect(page.locator("#log li").first).to_contain_text("waiting")
    page.wait_for_timeout(300)
    assert hint.id not in [each.id for each in rig.heard[topics.HINTS_SHOWN]]
    page.evaluate("document.querySelector('iframe').style.visibility = 'visible'")
    assert rig.fates(hint)[0][0] == "shown"


def test_enter_twice_accepts_once_and_no_press_calls_the_help_off(start, visit):
    rig = start(load_task("fetch").text, play=True)
    page = visit(rig, "/participant")
    acks = []
    rig.probe.listen(topics.ACKS, acks.append)
    page.click("[data-action=search_shelf]")
    until(rig.actions)
    rig.hint("offer", step=1, action="search_desk", text="Shall I?")
    until(lambda: rig._task_node._offers._open.hint)
    while not page.locator("[data-hint=helping]").count():  # until the answer's key is lit
        page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".buttons button:enabled")).to_have_count(0)
    rig._presses.press("human", "search_box")  # as from a board
    until(lambda: any("under way" in ack.reason for ack in acks))

    rig.hint("next_action", action="search_desk")
    expect(page.locator(".notice")).to_have_attribute("data-hint", "next_action")
    expect(page.locator("[data-action=search_shelf]")).to_be_enabled()
    page.keyboard.press("Enter")
    page.click("[data-action=search_desk]")
    until(lambda: len(rig.actions()) > 1)
    assert rig.actions() == ["search_shelf", "search_desk"]


def test_the_steps_panel_shows_a_whole_error_in_the_tasks_words(start, visit):
    rig = start(load_task("sushi").text, play=False)
    page = visit(rig, "/")
    page.set_viewport_size({"width": 1280, "height": 720})
    rig.act("take_rice", "trash_held")
    expect(page.locator("#steps li")).to_have_count(2)
    error = {"number": 2, "step": 2, "action": "trash_held", "loss": 2.0, "chance": 0.9}
    rig.send[topics.CAUSES](Cause(**error, kind="belief", aspect="recipe_crab_maki", value="x"))
    row = page.locator("#steps li").first
    expect(row).to_contain_text("believed crab maki recipe: x")
    whole = "row => [row, ...row.children].every((it) => it.scrollWidth <= it.clientWidth)"
    assert row.evaluate(whole)
