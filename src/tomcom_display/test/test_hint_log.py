import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

from display_tasks import MARKUP  # noqa: E402

from tomcom_ros.core import topics  # noqa: E402
from tomcom_ros.core.journal import Journal  # noqa: E402
from tomcom_tasks.format.loading import load_task  # noqa: E402


def test_past_hints_stay_newest_first_also_after_a_restart(start, visit):
    rig = start(
        load_task("sushi").text.replace("\nparameters:\n", "\nparameters:\n  hint_log: 2\n")
    )
    page = visit(rig, "/participant")
    expect(page.locator(".hint-log")).to_be_hidden()
    said = [("plate", "first"), ("pot", "old"), ("board", MARKUP), ("pot", "new"), ("warning", "!")]
    journal = Journal(rig.folder, topics.HINTS_SHOWN)
    for name, text in said:
        hint = rig.hint(name, text=text, seconds=0.05)
        rig.fates(hint)
        journal.append(hint)  # as the gate does
    expect(page.locator(".hint-log p:visible")).to_have_text(["new", MARKUP])
    page.close()
    rig.stop_display()
    rig.start_display()
    expect(visit(rig, "/participant").locator(".hint-log p")).to_have_text(["new", MARKUP])
