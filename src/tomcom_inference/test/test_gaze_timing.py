"""When a look counts: by its stamp, once, and only for what her screen showed then."""

import numpy as np
import pytest

from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core.records import HUMAN, ROBOT, Pause, Press, RobotStatus, ScreenGaze
from tomcom_tasks import World, parse_task

MS = 10**6
HOUR = 3_600_000
POT, CLOCK, WALL = ({"x": x, "y": 0.3} for x in (0.2, 0.8, 0.5))
TASK = parse_task("""
format: 1
name: soup
aspects:
  pot: {values: [empty, full]}
  stirred: {values: [not yet, done], known: true}
  clock: {values: [early, late], prior: {early: 0.5, late: 0.5}}
actions:
  fill: {who: robot, when: {pot: empty}, set: {pot: full}}
  stir: {set: {stirred: done}}
goal: {pot: full, stirred: done}
regions:
  pot: {box: [0.1, 0.2, 0.2, 0.2], shows: [pot, stirred]}
  clock: {box: [0.7, 0.2, 0.2, 0.2], shows: clock}
""")


class Run:
    """Times are in milliseconds. Results are the seconds on the pot, on the clock, and blind."""

    def __init__(self):
        self.world = World(TASK, 0)
        self.maker = EvidenceMaker(TASK, 0.06, self.world.first_evidence())

    def look(self, start, end, every=5, **gaze):
        for stamp in range(start + every, end + 1, every):
            self.maker.gaze.add(ScreenGaze(stamp=stamp * MS, **gaze))
        return self

    def pause(self, at, paused):
        self.maker.gaze.pause(Pause(stamp=at * MS, paused=paused))
        return self

    def blank(self, at, blank):
        self.maker.gaze.blank(Pause(stamp=at * MS, paused=blank))
        return self

    def close(self, at, action=""):
        if action:
            press = Press(stamp=at * MS, actor=ROBOT if action == "fill" else HUMAN, action=action)
            evidence = self.maker.step(self.world.press(press))
        else:
            evidence = self.maker.idle(at * MS)
        return pytest.approx((*evidence.attention, evidence.blind), abs=1e-9)


def test_a_look_after_a_press_waits_for_the_next_evidence_even_if_it_arrives_first():
    run = Run().look(0, 500, **CLOCK).look(500, 800, **POT)
    assert run.close(502, "fill") == (0.002, 0.5, 0)
    assert run.close(800) == (0.298, 0, 0)


@pytest.mark.parametrize(
    ("action", "at", "late"),
    [("fill", CLOCK, (0, 0.07, 0)), ("stir", POT, (0.07, 0, 0)), ("fill", POT, (0, 0, 0))],
)
def test_a_late_look_counts_once_and_not_for_what_the_press_changed(action, at, late):
    run = Run().look(0, 430, **WALL)
    assert run.close(500, action) == (0, 0, 0)
    assert run.look(430, 500, **at).look(500, 900, **WALL).close(900) == late


def test_a_page_out_of_view_and_a_pause_do_not_end_each_other_or_count_twice():
    run = Run().blank(100, True).look(0, 200, **POT).pause(200, True).pause(300, False)
    run.look(300, 400, **POT).pause(400, True).blank(500, False).pause(600, False)
    assert run.look(600, 800, **CLOCK).close(2000) == (0.1, 0.2, 1.2)


def test_a_display_that_falls_silent_shows_nothing_two_seconds_later():
    run = Run().blank(0, False).blank(1500, False).look(0, 5000, **POT)
    assert run.close(5000) == (3.5, 0, 0)
    run.blank(6000, True).blank(7000, False).look(5000, 8000, **CLOCK)
    assert run.close(8000) == (0, 1, 0)


def test_what_covered_her_screen_before_the_clock_was_set_back_does_not_come_again():
    run = Run().blank(100, True).blank(9000, False).pause(300, True).pause(8000, False)
    run.blank(200, False).pause(200, False)
    assert run.look(0, 1000, **POT).close(1000) == (0.9, 0, 0)


def test_a_look_may_be_late_for_several_evidences():
    run = Run().look(0, 400, **WALL)
    for at, action in ((450, "stir"), (470, "fill"), (480, "")):
        assert run.close(at, action) == (0, 0, 0)
    assert run.look(400, 500, **POT).close(500) == (0.03, 0, 0)


def test_a_tracker_that_falls_silent_is_waited_for_a_second():
    run = Run().look(0, 500, **POT)
    assert run.close(1000) == (0.5, 0, 0)
    assert run.close(2000) == (0, 0, 1.5)
    assert run.look(500, 2500, **POT).close(2500) == (0.5, 0, 0)


def test_the_good_eye_counts_although_it_trails_the_bad_one():
    run = Run().look(4, 1004, every=8, known=False).look(0, 920, every=8, **POT)
    assert run.close(1000) == (0.92, 0, 0)
    assert run.look(920, 1200, every=8, **POT).close(1200) == (0.28, 0, 0)


def test_a_blink_is_blind():
    run = Run().look(0, 100, **POT).look(100, 180, known=False).look(180, 300, **POT)
    assert run.close(300) == (0.22, 0, 0.08)


def test_a_pause_takes_away_its_own_time_and_no_look_before_it():
    run = Run().look(0, 430, **POT).pause(500, True).look(430, 500, **POT)
    run.look(500, 8930, **CLOCK).pause(9000, False).look(8930, 9000, **CLOCK)
    assert run.look(9000, 9300, known=False).close(9300) == (0.5, 0, 0.3)


def test_a_clock_that_is_set_back_loses_no_look():
    run = Run().look(0, 930, **POT)
    assert run.close(1000, "fill") == (0.93, 0, 0)
    run.look(930, 1200, **POT).look(1195 - HOUR, 1500 - HOUR, **CLOCK)
    assert run.close(1500 - HOUR) == (0.2, 0.3, 0)
    assert run.look(1500 - HOUR, 2000 - HOUR, **POT).close(2000 - HOUR) == (0.5, 0, 0)


def test_a_press_that_was_held_up_counts_no_time_twice():
    run = Run().look(0, 3000, **POT)
    assert run.close(3000) == (3, 0, 0)
    assert run.close(500, "stir") == (0, 0, 0)
    assert run.look(3000, 4000, **POT).close(4000) == (1, 0, 0)


def test_a_look_at_a_board_is_none_at_the_screen():
    assert Run().look(0, 500, board="robot", **POT).close(500) == (0, 0, 0)


def test_a_late_look_at_the_arm_is_paired_with_what_it_did_then():
    run = Run()
    arm = {"position": (), "orientation": (), "safety": "normal", "ready": True, "board": "robot"}
    for stamp in range(0, 600, 5):
        phase = "approach" if stamp > 300 else ""
        run.maker.gaze.arm.add_status(RobotStatus(stamp=stamp * MS, phase=phase, **arm))
    run.look(0, 400, board="robot").look(400, 600, **WALL).close(600, "fill")
    assert run.maker.latest.arm_attention == pytest.approx(0.1)


@pytest.mark.parametrize("seed", range(5))
def test_delay_and_disorder_change_no_total(seed):
    """The oracle counts the samples of each kind."""
    random, run = np.random.default_rng(seed), Run()
    kinds = np.append(np.repeat(random.integers(3, size=20), 60), [0] * 60)
    stamps = 5 * np.arange(1, len(kinds) + 1)
    arrivals = stamps + random.uniform(60, 75, len(kinds))
    ticks, total = [*sorted(random.integers(100, stamps[-1], 12))], np.zeros(3)
    for i in np.argsort(arrivals):
        while ticks and ticks[0] < arrivals[i]:
            total += run.close(int(ticks.pop(0))).expected
        run.look(stamps[i] - 5, stamps[i], **(POT, CLOCK, {"known": False})[kinds[i]])
    total += run.close(int(stamps[-1])).expected
    assert total == pytest.approx(0.005 * np.bincount(kinds), abs=0.016)
    assert total.sum() == pytest.approx(stamps[-1] / 1000)
