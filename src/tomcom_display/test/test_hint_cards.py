import random
from dataclasses import replace

import pytest

from tomcom_display.participant.hints import HintCards
from tomcom_planner.gate.cards import MOST_CARDS, Cards, reading_seconds
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import HUMAN, NEXT_ACTION, ROBOT, Hint, Step


class Bench:
    def __init__(self, needs_page):
        self.time = 0.0
        self.up, self.shown, self.dropped = (), [], []
        self.board = HintCards(
            needs_page=needs_page,
            post=lambda hints: setattr(self, "up", hints),
            shown=self.shown.append,
            dropped=self.dropped.append,
            clock=lambda: self.time,
        )

    def wait(self, seconds):
        self.time += seconds
        self.board.expire()

    @property
    def ids(self):
        return [posted.id for posted in self.up]

    def step(self, number, actor):
        self.board.step(Step(step=number, actor=actor, action="go", reward=0, loss=0, state=()))


def hint(name="pot", step=0):
    return Hint(id=name, source="planner", step=step, name=name, text="", seconds=5, reason="why")


def test_without_a_page_a_hint_is_shown_at_once_and_only_once():
    bench = Bench(needs_page=False)
    bench.board.offer(hint())
    bench.board.offer(hint())
    bench.board.painted("pot")
    assert (bench.shown, bench.dropped) == ([hint()], [])


def test_a_hint_stays_its_seconds_from_when_it_was_painted_while_steps_go_on():
    bench = Bench(needs_page=True)
    bench.board.offer(hint())
    bench.wait(0.9)
    assert bench.shown == []
    bench.board.painted("pot")
    bench.board.painted("pot")
    bench.step(1, HUMAN)
    bench.wait(4.9)
    assert [posted.shown for posted in bench.up] == [True]
    bench.wait(0.2)
    assert (bench.up, bench.shown, bench.dropped) == ((), [hint()], [])


def test_a_hint_that_is_painted_too_late_is_dropped_even_before_the_timer_notices():
    bench = Bench(needs_page=True)
    bench.board.offer(hint())
    bench.time = 1.01
    bench.board.painted("pot")
    bench.wait(1)
    assert (bench.up, bench.shown) == ((), [])
    assert ["within a second" in each.reason for each in bench.dropped] == [True]


@pytest.mark.parametrize(("step", "done", "reason"), [(2, False, "step 2"), (1, True, "is over")])
def test_a_hint_that_the_task_has_overtaken_is_dropped(step, done, reason):
    bench = Bench(needs_page=False)
    bench.board.reach(step, done)
    bench.board.offer(hint(step=1))
    assert (bench.up, bench.shown) == ((), [])
    assert reason in bench.dropped[0].reason


def test_a_pause_keeps_a_cards_time_and_drops_what_has_not_appeared():
    bench = Bench(needs_page=True)
    bench.board.offer(hint())
    bench.board.painted("pot")
    bench.wait(1)
    bench.board.offer(hint("late"))
    bench.board.pause(True)
    bench.board.painted("late")
    bench.board.offer(hint("later"))
    bench.wait(60)
    bench.board.pause(False)
    bench.wait(3.9)
    assert [(posted.id, posted.paused) for posted in bench.up] == [("pot", False)]
    bench.wait(0.2)
    assert (bench.up, bench.shown) == ((), [hint()])
    assert [each.id for each in bench.dropped] == ["late", "later"]


def test_a_dictated_action_ends_with_her_next_step_alone():
    bench = Bench(needs_page=False)
    bench.board.offer(hint(NEXT_ACTION, step=1))
    bench.step(1, HUMAN)  # the step that led to the hint may come after it
    bench.step(2, ROBOT)
    assert len(bench.up) == 1
    bench.step(3, HUMAN)
    assert (bench.up, bench.dropped) == ((), [])


def test_a_card_replaces_the_one_of_its_name():
    bench = Bench(needs_page=True)
    bench.board.offer(hint())
    bench.board.painted("pot")
    for text in ("rice", "empty"):
        bench.board.offer(replace(hint(), id=text, text=text))
    bench.board.painted("empty")
    assert bench.ids == ["empty"]
    assert [each.id for each in bench.shown] == ["pot", "empty"]
    assert [each.id for each in bench.dropped] == ["rice"]


def test_a_fourth_card_after_a_pause_takes_down_none_before_it_is_read():
    bench = Bench(needs_page=False)
    for name, letters in (("long", 45), ("short", 15), ("middling", 30)):
        bench.board.offer(replace(hint(name), text="x" * letters))
    bench.board.pause(True)
    bench.wait(60)
    bench.board.pause(False)
    bench.board.offer(hint(NEXT_ACTION))
    bench.wait(1.9)
    assert bench.ids == ["long", "short", "middling", NEXT_ACTION]
    bench.wait(0.2)
    assert (bench.ids, bench.dropped) == (["long", "middling", NEXT_ACTION], [])


@pytest.mark.parametrize("needs_page", [False, True])
def test_whatever_the_gate_lets_pass_fits_and_stays_its_reading_time(needs_page):
    bench, gate, draw, latest = Bench(needs_page), Cards(), random.Random(0), {}
    for number in range(500):
        bench.wait(draw.choice([0.125, 0.5, 1.0]))
        new = replace(hint(draw.choice("abcdef")), id=str(number), text="x" * draw.randrange(90))
        if not gate.refusal(new, now := int(bench.time * NANOSECONDS)):
            gate.put_up(new, now)
            bench.board.offer(new)
            bench.board.painted(new.id)
            latest[new.name] = new.id, bench.time + reading_seconds(new)
        unread = {card for card, read_at in latest.values() if bench.time < read_at}
        assert unread <= set(bench.ids) <= {card for card, _ in latest.values()}
        assert len(bench.ids) <= MOST_CARDS
    assert 100 < len(bench.shown) < 500
