"""From gaze samples to the chance that she took a region in."""

import numpy as np
import pytest
from tiny_tasks import Script, parcel, track

from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core.records import NEXT_ACTION, Hint, ScreenGaze

SHELF = {"x": 0.2, "y": 0.2}
SECOND = 10**9


def new_maker():
    task = parcel()
    return EvidenceMaker(task, task.parameters.gaze_width, Script(task).evidence[0])


def pooled(rate, count, **gaze):
    maker = new_maker()
    for i in range(1, count + 1):
        maker.gaze.add(ScreenGaze(stamp=i * SECOND // rate, **gaze))
    return maker.idle(count * SECOND // rate)


def chance_of_seeing_the_shelf(evidence):
    task = parcel()
    looks = track(task, [*Script(task).evidence, evidence])[-1].seen.looks
    return sum(look.chance for look in looks if look.aspects.tolist() == [1])


def test_40_samples_at_120_hz_give_the_published_chance():
    chance = chance_of_seeing_the_shelf(pooled(120, 40, **SHELF))
    assert chance == pytest.approx(1 - 0.97**40, abs=1e-4)
    assert round(chance, 2) == 0.70


def test_the_rate_of_the_tracker_does_not_matter():
    slow, fast = pooled(120, 60, x=0.33, y=0.2), pooled(200, 100, x=0.33, y=0.2)
    assert slow.attention == pytest.approx(fast.attention)
    assert slow.attention[0] == pytest.approx(0.5 * (1 - 0.5**2) ** 2)


def test_distance_is_measured_in_screen_widths_in_both_directions():
    beside, below = pooled(120, 40, x=0.345, y=0.2), pooled(120, 40, x=0.2, y=0.38)
    assert 0 < beside.attention[0] == pytest.approx(below.attention[0])


def test_unknown_gaze_is_not_looking_away():
    away, unknown = pooled(120, 120, x=0.9, y=0.1), pooled(120, 120, known=False, **SHELF)
    assert chance_of_seeing_the_shelf(away) == 0
    assert unknown.blind == pytest.approx(1)
    assert chance_of_seeing_the_shelf(unknown) == pytest.approx(1 - 0.97**12, abs=1e-4)


def test_a_gap_in_the_stream_counts_as_unknown():
    evidence = pooled(1, 2, **SHELF)
    assert (evidence.attention[0], evidence.blind) == pytest.approx((0.2, 1.8))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("x", [np.nan, np.inf, -1e300])
def test_wild_coordinates_reveal_nothing(x):
    assert pooled(120, 5, x=x, y=0.2).attention == (0, 0)


def test_a_repeated_sample_counts_once_and_a_clock_may_jump_back():
    maker = new_maker()
    for milliseconds in (10, 10, 5, 20, -5000, -4990):
        maker.gaze.add(ScreenGaze(stamp=milliseconds * 10**6, **SHELF))
    evidence = maker.idle(-4990 * 10**6)
    assert (evidence.attention[0], evidence.blind) == pytest.approx((0.03, 0))


def test_each_look_hint_and_change_is_in_exactly_one_evidence():
    maker = new_maker()
    maker.gaze.add_look(0.2, 0.2, 0.5)
    maker.change("hint_cost", 2)
    for name, action in (("size", ""), (NEXT_ACTION, "pack"), ("free words", "")):
        words = {"id": name, "source": "", "text": "", "reason": ""}
        maker.shown(Hint(name=name, action=action, step=0, seconds=1, **words))
    first, second = maker.idle(SECOND), maker.idle(2 * SECOND)
    assert (first.number, first.hints, first.dictated) == (1, ("size",), "pack")
    assert (first.changes, first.attention[0]) == (("hint_cost=2",), 0.5)
    assert (second.number, second.hints, second.dictated) == (2, (), "")
    assert (second.changes, second.attention[0]) == ((), 0)
