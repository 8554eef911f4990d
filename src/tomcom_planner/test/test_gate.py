"""Which hints reach the screen."""

from dataclasses import replace

import pytest
from tiny_tasks import parcel

from tomcom_planner.gate.gate import Gate
from tomcom_ros.core import topics
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import NEXT_ACTION, OFFER, WARNING, Hint

SECOND = 10**9


def hint(name, step=0):
    text = "three seconds to read all this"
    return Hint(id=name, source="test", step=step, name=name, text=text, seconds=5, reason="")


def showing(*names):
    gate = Gate(parcel(), Parameters())
    for name in names:
        assert gate.submit(hint(name), step=0, now=10 * SECOND) == ""
    return gate


def test_an_overtaken_hint_is_dropped_and_blocks_nothing():
    gate = Gate(parcel(), Parameters())
    assert "Overtaken" in gate.submit(hint("pot", step=3), step=4, now=0)
    assert gate.submit(hint("pot", step=4), step=4, now=0) == ""


def test_a_card_does_not_hold_up_a_newer_hint():
    assert showing("pot").submit(hint("board"), 0, 10 * SECOND) == ""


def test_a_fourth_card_waits_until_one_has_had_its_reading_time():
    gate = showing("pot", "board", "plate")
    assert "still reading 3 cards" in gate.submit(hint("order"), 0, 13 * SECOND - 1)
    assert gate.submit(hint("order"), 0, 13 * SECOND) == ""


def test_a_card_comes_again_once_she_has_acted_in_spite_of_it():
    gate = showing("pot")
    assert "still reading 'pot'" in gate.submit(hint("pot"), 0, 12 * SECOND)
    assert "still reading 'pot'" in gate.submit(hint("pot", step=1), 1, 10 * SECOND + 1)
    assert gate.submit(hint("pot", step=1), 1, 12 * SECOND) == ""


def test_a_card_whose_facts_have_changed_is_replaced_at_once_even_on_a_full_screen():
    gate = showing("pot", "board", "plate")
    assert gate.submit(replace(hint("pot"), text="The pot is empty"), 0, 10 * SECOND) == ""


def test_an_offer_waits_for_a_clear_screen_and_holds_up_no_hint():
    gate = showing("pot")
    assert "still reading 'pot'" in gate.submit(hint(OFFER), 0, 15 * SECOND - 1)
    assert gate.submit(hint(OFFER), 0, 15 * SECOND) == ""
    assert gate.submit(hint("board"), 0, 15 * SECOND) == ""


def test_a_dictated_action_gives_way_at_once():
    gate = showing("pot", "board", NEXT_ACTION)
    assert gate.submit(hint(NEXT_ACTION), 0, 10 * SECOND) == ""
    assert gate.submit(hint("plate"), 0, 10 * SECOND) == ""


def test_a_clock_that_jumps_back_does_not_shut_the_gate():
    assert showing("pot").submit(hint("pot"), 0, 0) == ""


def test_only_withdrawing_a_hint_on_the_screen_makes_room():
    gate = showing("pot", "board", "plate")
    gate.withdraw(hint("order"))
    assert gate.submit(hint("order"), 0, 11 * SECOND)
    gate.withdraw(hint("pot"))
    assert gate.submit(hint("order"), 0, 11 * SECOND) == ""


@pytest.mark.parametrize(
    ("changes", "why"),
    [({"id": "first"}, "had this id"), ({"text": " "}, "no text"), ({"step": 5}, "only at 0")],
)
def test_a_request_that_she_could_not_be_shown_is_dropped_with_its_reason(changes, why):
    gate, published = Gate(parcel(), Parameters()), {}
    assert gate.route(replace(hint(WARNING), id="first"), 0, published.__setitem__)
    assert not gate.route(replace(hint(WARNING), **changes), 60 * SECOND, published.__setitem__)
    assert why in published[topics.HINTS_DROPPED].reason
