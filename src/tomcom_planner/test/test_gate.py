"""Which hints reach the screen."""

from tiny_tasks import parcel

from tomcom_planner.gate import Gate
from tomcom_ros.parameters import Parameters
from tomcom_ros.records import NEXT_ACTION, Hint

SECOND = 10**9


def hint(name, step=0):
    return Hint(id=name, source="test", step=step, name=name, text="", seconds=5, reason="")


def showing(name):
    gate = Gate(parcel(), Parameters())
    assert gate.submit(hint(name), step=0, now=10 * SECOND) == ""
    return gate


def test_an_overtaken_hint_is_dropped_and_blocks_nothing():
    gate = Gate(parcel(), Parameters())
    assert "Overtaken" in gate.submit(hint("pot", step=3), step=4, now=0)
    assert gate.submit(hint("pot", step=4), step=4, now=0) == ""


def test_a_hint_gets_its_reading_time_and_no_more():
    gate = showing("pot")
    assert "still reading 'pot'" in gate.submit(hint("board"), 0, 15 * SECOND - 1)
    assert gate.submit(hint("board"), 0, 15 * SECOND) == ""


def test_a_dictated_action_gives_way_at_once():
    assert showing(NEXT_ACTION).submit(hint(NEXT_ACTION), 0, 11 * SECOND) == ""


def test_a_clock_that_jumps_back_does_not_shut_the_gate():
    assert showing("pot").submit(hint("board"), 0, 0) == ""


def test_only_withdrawing_the_hint_on_the_screen_opens_the_gate():
    gate = showing("pot")
    gate.withdraw(hint("board"))
    assert gate.submit(hint("plate"), 0, 11 * SECOND)
    gate.withdraw(hint("pot"))
    assert gate.submit(hint("plate"), 0, 11 * SECOND) == ""
