import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

from display_tasks import MARKUP, SNACK  # noqa: E402

from tomcom_ros.core import records, topics  # noqa: E402


def test_the_observer_reads_an_unlisted_belief_and_what_would_list_it(start, visit):
    rig = start(SNACK, play=False)
    rig.act("take_rice", "trash_held")
    page = visit(rig, "/observer")
    expect(page.locator("#steps li")).to_have_count(2)
    expect(page.locator("#variants")).to_be_hidden()

    def find(chance):
        texts = {"name": "no rice", "words": MARKUP, "addition": f"a:\n  b: {MARKUP}\n"}
        found = records.Variant(aspect="recipe_bowl", chance=chance, **texts)
        rig.send[topics.VARIANTS](records.Variants(number=2, step=2, found=(found,)))
        expect(page.locator("#variants summary")).to_have_text(f"{MARKUP} {chance:.0%}")

    find(0.4)
    page.locator("#variants summary").click()
    find(0.9)
    expect(page.locator("#variants pre")).to_be_visible()
    assert page.locator("#variants pre").text_content() == f"a:\n  b: {MARKUP}\n"

    error = {"number": 2, "step": 2, "action": "trash_held", "loss": 2.0, "chance": 0.9}
    rig.send[topics.CAUSES](records.Cause(**error, kind="unlisted", value="no rice"))
    expect(page.locator("#steps .error")).to_contain_text("an unlisted belief: no rice")
