"""The button task, the blind spot and a POMDP file, played in a browser."""

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

from display_rig import until  # noqa: E402
from pomdp_samples import TIGER  # noqa: E402

from tomcom_tasks import load_task  # noqa: E402

BUTTONS = "format: 1\nname: short\nfamily: buttons\ndelays: {robot: 0, graph: 0.1, node: 60}"


def test_a_view_opens_after_its_delay_and_only_while_she_holds_its_button(start, visit):
    rig = start(BUTTONS, play=True)
    page = visit(rig, "/")
    picture = page.locator("#participant .picture")

    def shows(view):
        expect(picture).to_have_attribute("data-view", view)

    shows("ready")
    page.locator("#participant [data-action=view_graph]").click()
    shows("graph")  # the preview
    owner, colour, *_ = rig.state.values[rig.state.aspects.index("exit start")].split()
    expect(picture.locator("[data-edge]").first).to_have_attribute("data-edge", f"{owner} {colour}")
    rig.act("go", actor="robot")
    shows("nothing")
    expect(page.locator("#participant [data-action=view_robot]")).to_be_enabled()
    for key, view in (("q", "robot"), ("w", "graph")):
        page.keyboard.down(key)
        shows(view)
        page.keyboard.up(key)
        shows("nothing")
    page.keyboard.press("e", delay=120)  # too short to open, so it is no look
    page.keyboard.press("q")  # without a delay even a tap shows
    shows("robot")
    assert until(lambda: rig.actions()[4:]) == ["view_robot"]
    expect(page.locator("#participant .tally")).to_be_hidden()


@pytest.mark.parametrize(
    ("text", "secret", "action", "score"),
    [
        (load_task("blind_spot").text, "taken", "change_lane", "4"),
        (TIGER.replace("turns: 20", "turns: 1"), "tiger", "listen", "1"),
    ],
    ids=["blind spot", "tiger"],
)
def test_she_chooses_without_seeing_the_hidden_state(start, visit, text, secret, action, score):
    page = visit(start(text, play=True), "/")
    assert secret not in page.locator("#participant").inner_text()
    page.locator(f"#participant [data-action={action}]").click()
    expect(page.locator("#participant .ending")).to_contain_text(f"{score} after 1 step")
