import math
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")
expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

from display_tasks import MARKUP, SNACK  # noqa: E402

from tomcom_planner.gate.sentences import cut_off, said_whole, speech_of  # noqa: E402
from tomcom_ros.core import records, topics  # noqa: E402


def aspect(name, right, *, matters=True):
    chances = (right, 1 - right, 0.0)
    values = ("open", "closed", "ajar")
    return records.AspectBelief(
        name=name, truth="open", matters=matters, values=values, probabilities=chances
    )


def test_the_printed_directions_have_an_address_that_opens_each_page(start):
    _, *lines = start(SNACK, play=False).display.directions.splitlines()
    addresses = [urlsplit(line.split()[-1]) for line in lines]
    assert [each.path for each in addresses] == ["/participant", "/observer", "/"]
    for each in addresses:
        with closing(HTTPConnection(each.netloc)) as connection:
            connection.request("GET", f"{each.path}?{each.query}")
            assert connection.getresponse().status == 200


def test_the_log_tells_how_a_sentence_went(start, visit):
    rig = start(SNACK, play=False)
    page, tell = visit(rig, "/observer"), rig.probe.sender(topics.SPEECH)
    rig.fates(hint := rig.hint("recipe_bowl"))
    tell(begun := speech_of(hint, 0, length=2.0))
    expect(page.locator("#log .tag")).to_have_text("speaking")
    tell(said_whole(begun, 0))
    expect(page.locator("#log .tag")).to_have_text("shown and said")
    tell(cut_off(begun, 0, 1.0, "She acted."))
    expect(page.locator("#log .bad")).to_have_text("Not said to its end. She acted.")
    expect(page.locator("#log .tag")).to_have_text("shown")


def test_a_late_observer_gets_the_whole_picture(start, visit):
    rig = start(SNACK, play=False)
    rig.act("take_rice", "trash_held")
    for number, loss in enumerate((0.1, math.nan, 2.5)):
        rig.send[topics.AWARENESS](
            records.Awareness(number=number, step=2, loss=loss, aware=loss < 1, surprise=0.75)
        )
    values = {"silence": -3.0, "plate": -math.inf, "recipe_bowl": -1.5}
    options = tuple(records.Option(name=name, value=value) for name, value in values.items())
    rig.send[topics.DECISIONS](records.Decision(hint="recipe_bowl", options=options, reason=MARKUP))
    attention = (0.0, 0.0, 1.5, 0.0, 0.0, 0.0, 0.0)
    rig.send[topics.EVIDENCE](records.Evidence(number=2, step=2, state=(), attention=attention))
    rig.fates(rig.hint("recipe_bowl", reason="She expects tofu."))
    rig.fates(rig.hint("pot", step=0, reason="She missed it."))
    refused = {
        "id": "gate",
        "source": "wizard",
        "step": 2,
        "name": "plate",
        "text": "",
        "seconds": 1,
    }
    rig.send[topics.HINT_REQUESTS](records.Hint(**refused, reason="By hand."))
    rig.send[topics.HINTS_DROPPED](records.Hint(**refused, reason="She is still reading."))

    page = visit(rig, "/observer")
    expect(page.locator("#head")).to_contain_text("The person is simulated")
    expect(page.locator("#steps li")).to_have_count(2)
    expect(page.locator("#steps .error")).to_contain_text("trash item")
    expect(page.locator("#awareness .note")).to_have_text("not aware")
    expect(page.locator("#awareness .loss")).to_contain_text("2.50")
    expect(page.locator("#awareness .limit")).to_have_text("limit 1.0")
    expect(page.locator("#awareness .surprise rect")).to_have_count(3)
    expect(page.locator("#decision .reason")).to_have_text(f"Hint: recipe bowl. {MARKUP}")
    expect(page.locator("#decision .name")).to_have_text(["recipe bowl", "silence", "plate"])
    expect(page.locator("#decision .chosen")).to_contain_text("1.50")
    expect(page.locator("[data-attention=pot]")).to_have_text("1.5 s")
    expect(page.locator("#log .shown")).to_contain_text("She expects tofu.")
    expect(page.locator("#log .dropped")).to_contain_text(
        ["By hand.She is still reading.", "She missed it.It was meant for step 0"]
    )
    expect(page.locator("#screen [data-hint=recipe_bowl]")).to_be_visible()

    error = {"number": 2, "step": 2, "action": "trash_held", "loss": 2.0, "chance": 0.9}
    rig.send[topics.CAUSES](records.Cause(**error, kind="belief", aspect="pot", value="rice"))
    expect(page.locator("#steps .error")).to_contain_text("believed pot: rice")
    rig.send[topics.CAUSES](records.Cause(**error, kind="guess", aspect="pot"))
    expect(page.locator("#steps .error")).to_contain_text("a guess: did not know pot")
    rig.send[topics.AWARENESS](
        records.Awareness(number=3, step=2, loss=0.0, aware=True, surprise=9.0, explained=False)
    )
    expect(page.locator("#awareness .note")).to_have_text("cannot explain what she does")


def test_false_beliefs_that_matter_come_first_among_many(start, visit):
    rig = start(SNACK, play=False)
    page = visit(rig, "/observer")
    many = [aspect(f"door_{number}", 0.99) for number in range(127)]
    aspects = (
        aspect("idle", 0.1, matters=False),
        *many,
        aspect("guess", 0.5),
        aspect("wrong", 0.2),
    )
    rig.send[topics.BELIEF](records.Belief(number=0, step=0, aspects=aspects))
    rows = page.locator("#belief li")
    expect(rows).to_have_count(130)
    names = rows.evaluate_all("all => all.map(each => each.dataset.aspect)")
    assert (names[:3], names[-1]) == (["wrong", "guess", "door_0"], "idle")
    expect(rows.first.locator(".values span")).to_have_text(["closed 80%", "open 20%"])
    expect(page.locator("#belief .note")).to_have_text("2 false · 1 unclear · 127 right")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    lost = records.AspectBelief(
        name="node", truth="1a", matters=True, values=("?", "1a"), probabilities=(0.9, 0.1)
    )
    rig.send[topics.BELIEF](records.Belief(number=1, step=0, aspects=(lost,)))
    expect(page.locator("#belief .note")).to_have_text(
        "0 false · 1 not known · 0 unclear · 0 right"
    )
    expect(rows.locator(".values span")).to_have_text(["does not know 90%", "1a 10%"])

    door = replace(aspect("door", 0.26), unsure=0.8, holds=(0.1, 0.1, 0.0))
    rig.send[topics.BELIEF](records.Belief(number=2, step=0, aspects=(door,)))
    named = page.locator("#belief li.unknown .values span")
    expect(named).to_have_text(["does not know 80%", "open 10%", "closed 10%"])


def test_the_gaze_leaves_a_trail_and_goes_when_the_samples_stop(start, visit):
    rig = start(SNACK, play=False)
    page = visit(rig, "/observer")
    trail = "(document.querySelector('.trail').getAttribute('points'))"
    for _ in range(400):
        rig.send[topics.GAZE](records.ScreenGaze(x=0.25, y=0.5))
        page.wait_for_timeout(50)
        if points := page.evaluate(trail).split()[1:]:
            break
    assert set(points) == {"400,450"}
    expect(page.locator("#screen .note")).to_have_text("no data")
    expect(page.locator(".point")).to_be_hidden()
