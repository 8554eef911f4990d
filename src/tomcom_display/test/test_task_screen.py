"""What a task file can do to the participant's screen, and her control of the hints."""

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

from display_rig import until  # noqa: E402

from tomcom_planner.node import PlannerNode  # noqa: E402
from tomcom_ros.core import topics  # noqa: E402
from tomcom_ros.core.journal import Journal  # noqa: E402
from tomcom_tasks import load_task  # noqa: E402

SAFE = """
format: 1
name: الخزنة
language: ar
aspects:
  drawer: {values: [shut, open], known: true}
  code: {values: [red, constructor], start: constructor, labels: {constructor: أزرق}}
  door: {values: [shut, open], known: true, pictures: {shut: door.svg}}
actions:
  peek: {set: {drawer: {map: {shut: open, open: shut}}}, key: space, label: Schublade}
  unlock: {when: {code: constructor}, set: {door: open}, key: ف}
goal: {door: open}
senses:
  note: {when: {drawer: open}, shows: code}
  sound: {readings: [{when: {drawer: open}, reading: creak}]}
hints:
  blink: {about: code, style: flash}
  story: {about: code}
labels: {code: الرمز, sound: الصوت, creak: صرير}
pictures: {peek: door.svg, story: door.svg}
background: door.svg
words: {unknown: ؟, finished: انتهى, result: "خطوات {steps}", more_hints: أكثر}
parameters: {hint_control: true, hint_cost: 2}
"""
DOOR = """<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7">
<script>top.document.title = "ran"</script></svg>"""


@pytest.fixture
def rig(start, tmp_path, monkeypatch):
    monkeypatch.setattr("tomcom_display.participant.hints.PAINT_SECONDS", 20.0)
    (tmp_path / "door.svg").write_text(DOOR)
    (tmp_path / "safe.yaml").write_text(SAFE, encoding="utf-8")
    text = load_task(tmp_path / "safe.yaml").text
    (tmp_path / "door.svg").unlink()  # a recording needs no other file
    return start(text, play=True)


def test_a_task_brings_its_words_pictures_and_senses(rig, visit):
    page = visit(rig, "/participant")
    code, sound = page.locator("[data-aspect=code]"), page.locator("[data-sense=sound]")
    expect(page.locator(".stage")).to_have_attribute("dir", "rtl")
    expect(code).to_have_count(0)
    for picture in (".background", "[data-aspect=door] img", "[data-action=peek] img"):
        expect(page.locator(picture)).to_have_js_property("naturalWidth", 7)
    lines = """label => {
        const range = document.createRange();
        range.selectNodeContents(label);
        return range.getClientRects().length;
    }"""
    assert page.locator("[data-action=peek] .label").evaluate(lines) == 1

    expect(page.locator("[data-action=peek]")).to_be_enabled()
    page.keyboard.press("Space")
    expect(code).to_have_text("الرمزأزرق")
    expect(sound).to_have_text("الصوتصرير")
    page.keyboard.press("Space")
    expect(code).to_have_count(0)
    expect(sound).not_to_contain_text("صرير")

    assert rig.fates(rig.hint("blink", step=2))[0][0] == "shown"
    expect(page.locator(".card.hinted")).to_have_text("الرمزأزرق")
    expect(page.locator(".notice")).to_have_count(0)
    rig.hint("story", step=2)
    expect(page.locator(".notice:has(img)")).to_have_text("الرمز: أزرق")

    rig.hint("everything", step=2, text="one\ntwo")
    expect(page.locator("[data-hint=everything] span")).to_have_text(["one", "two"])

    page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {key: 'ف'}))")
    expect(page.locator(".ending")).to_have_text("انتهىخطوات 3")
    assert page.title() == "الخزنة"


def test_she_sets_the_cost_of_hints(rig, visit):
    planner = PlannerNode(rig.folder)
    try:
        rig.add(planner)
        until(rig.display._planner.service_is_ready)
        page = visit(rig, "/")
        more = page.locator("#participant").get_by_text("أكثر")
        for bars in (4, 5):
            more.click()
            expect(page.locator("#participant .control .on")).to_have_count(bars)
        expect(more).to_be_disabled()
        expect(page.locator("#screen .control .on")).to_have_count(5)
        changes = Journal(rig.folder, topics.CHANGES).read_new()
        assert [(c.key, float(c.value)) for c in changes] == [("hint_cost", 1), ("hint_cost", 0.5)]
    finally:
        rig.stop_display()
        planner.destroy_node()
