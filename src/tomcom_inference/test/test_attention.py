"""Where a look counts."""

from itertools import product

import numpy as np
import pytest

from tomcom_inference import Tracker
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core.records import ScreenGaze
from tomcom_tasks import World, load_task, parse_task

BATH = """
format: 1
name: bath
aspects:
  water: {values: [cold, warm], start: warm, prior: {cold: 0.8, warm: 0.2}}
  plug: {values: [out, in], known: true}
  bathed: {values: [not yet, done], known: true}
actions:
  heat: {set: {water: warm}, reward: -6}
  plug: {when: {plug: out}, set: {plug: in}}
  bathe:
    when: {plug: in}
    cases: [{when: {water: warm}, set: {bathed: done}, reward: 5}, {reward: -5}]
goal: {bathed: done}
regions:
  room: {shows: [water, plug, bathed]}
"""


def after_looking(task, x, y, seconds=1):
    start = World(task, 0).first_evidence()
    maker = EvidenceMaker(task, task.parameters.gaze_width, start)
    for tenth in range(1, 10 * seconds + 1):
        maker.gaze.add(ScreenGaze(stamp=tenth * 10**8, x=x, y=y))
    return start, maker.idle(seconds * 10**9)


def attention(task, x, y):
    return np.array(after_looking(task, x, y)[1].attention)


@pytest.mark.parametrize(("x", "y", "warm"), [(0.18, 0.4, 1), (0.02, 0.08, 1), (0.5, 0.83, 0.2)])
def test_a_look_at_the_end_of_a_wide_region_tells_her_and_one_at_the_buttons_does_not(x, y, warm):
    task = parse_task(BATH)
    tracker = Tracker(task, task.parameters)
    *_, situation = map(tracker.update, after_looking(task, x, y, seconds=3))
    assert situation.belief().aspects[0].probabilities[1] == pytest.approx(warm, abs=0.01)


def test_a_look_counts_in_full_anywhere_in_a_region_and_well_inside_for_no_other():
    task = load_task("sushi")
    for (i, region), (u, v) in product(enumerate(task.regions), product((0, 0.5, 1), repeat=2)):
        left, top, width, height = region.box
        assert attention(task, left + u * width, top + v * height)[i] == pytest.approx(1)
        inside = left + 0.03 + u * (width - 0.06), top + 0.054 + v * (height - 0.108)
        assert attention(task, *inside) == pytest.approx(np.eye(len(task.regions))[i])


def test_a_look_at_a_border_counts_for_both_sides():
    task = load_task("sushi")
    by_name = dict(zip((r.name for r in task.regions), attention(task, 0.3435, 0.45), strict=True))
    assert by_name["pot"] == pytest.approx(by_name["board"])
    assert by_name["pot"] > 0.9


def test_a_region_within_another_keeps_a_margin():
    nested = "  room: {box: [0.1, 0.1, 0.8, 0.5], shows: plug}\n"
    nested += "  tap: {box: [0.4, 0.3, 0.2, 0.1], shows: water}\n"
    task = parse_task(BATH.replace("  room: {shows: [water, plug, bathed]}\n", nested))
    assert attention(task, 0.5, 0.35) == pytest.approx([1, 1])
    assert attention(task, 0.39, 0.35) == pytest.approx([1, (1 - 1 / 9) ** 2])
    assert attention(task, 0.2, 0.35) == pytest.approx([1, 0])
