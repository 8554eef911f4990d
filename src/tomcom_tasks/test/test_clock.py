"""Events by the clock, and regions that a condition covers."""

import pytest
from interrupted_tasks import BLIND
from task_samples import changed, press, state_of

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import WORLD
from tomcom_ros.files.document import MistakeError
from tomcom_tasks import World, parse_task
from tomcom_tasks.checks.reachability import explore
from tomcom_tasks.checks.review import check_ways
from tomcom_tasks.model.schedule import Schedule

SWAP = "swap: {at: 1, set: {blind: down, recipe: coffee}}"
S = 10**9


def with_clock(*events):
    return parse_task(changed(BLIND, SWAP, "\n  ".join(events)))


def fired(task, presses, until=100):
    """The time and name of each event, beside these presses by their times."""
    world = World(task, 0)
    schedule, steps = Schedule(world), []
    for seconds, action in presses.items():
        steps += schedule.fire_until(seconds * S)
        world.press(press(action))
        schedule.update(seconds * S)
    steps += schedule.fire_until(until * S)
    assert all((step.actor, step.loss, step.reward) == (WORLD, 0, 0) for step in steps)
    return [(step.stamp / S, step.action) for step in steps]


@pytest.mark.parametrize(
    ("keys", "presses", "times"),
    [
        ("at: 5", {}, [5]),
        ("at: 0", {}, [0]),
        ("at: 5", {2: "tea"}, []),  # the task is over
        ("at: 5, when: {lamp: on}", {2: "flip"}, [5]),
        ("at: 5, when: {lamp: on}", {8: "flip"}, [8]),
        ("after: 3, when: {lamp: on}", {2: "flip", 3: "coffee"}, [5]),
        ("after: 3, when: {lamp: on}", {2: "flip", 4: "flip", 6: "flip"}, [9]),
        ("at: 20, after: 3, when: {lamp: on}", {2: "flip"}, [20]),
        ("after: 4, limit: 3", {5: "flip"}, [4, 8, 12]),
    ],
)
def test_an_event_fires_when_its_time_has_come_and_no_more_often_than_its_limit(
    keys, presses, times
):
    task = with_clock(f"drop: {{{keys}, set: {{blind: down}}}}")
    assert fired(task, presses) == [(seconds, "drop") for seconds in times]


def test_one_event_can_start_or_forestall_another():
    task = with_clock(
        "rise: {after: 2, when: {blind: down}, set: {blind: up}}",
        "drop: {at: 5, set: {blind: down}}",
        "glow: {after: 5, when: {blind: up}, set: {lamp: on}}",
    )
    assert fired(task, {}) == [(5, "drop"), (7, "rise"), (12, "glow")]


def test_an_event_that_cannot_fire_is_refused():
    world = World(parse_task(BLIND), 0)
    with pytest.raises(InputError, match=r"no event 'swop'. Did you mean 'swap'"):
        world.press(press("swop", WORLD))
    world.press(press("swap", WORLD))
    with pytest.raises(InputError, match="'swap' cannot happen after step 1: it has reached its"):
        world.press(press("swap", WORLD))


def test_plans_do_not_foresee_the_clock_but_know_what_it_has_done():
    task = parse_task(BLIND)
    assert not task.aspects[1].fixed
    assert World(task, 0).press(press("tea")).loss == 0
    world = World(task, 0)
    world.press(press("swap", WORLD))
    assert world.press(press("tea")).loss == 9


def test_an_aspect_is_covered_only_while_all_its_regions_are():
    task = parse_task(BLIND)
    down = state_of(task, blind="down")
    assert (task.visible(task.start).tolist(), task.visible(down).tolist()) == ([1, 1], [0, 1])
    assert (task.covered(task.start).any(), task.covered(down).tolist()) == (False, [0, 1, 0, 0])
    assert not parse_task(changed(BLIND, "[blind, lamp,", "[recipe,")).covered(down).any()


def test_check_follows_the_clock_into_a_dead_end_and_not_out_of_it():
    check_ways(explore(parse_task(BLIND)))
    jammed = changed(BLIND, "coffee: {cases", "coffee: {when: {lamp: on, blind: up}, cases")
    jammed = changed(jammed, "  lift: {when: {blind: down}, set: {blind: up}}\n", "")
    jammed = changed(jammed, SWAP, SWAP + "\n  rise: {at: 9, set: {blind: up}}")
    with pytest.raises(MistakeError, match=r"dead end.*presses alone must lead to the goal"):
        check_ways(explore(parse_task(jammed)))


def test_check_keeps_the_order_of_events_whose_time_is_certain():
    task = with_clock("late: {at: 9, set: {recipe: coffee}}", "early: {at: 1, set: {blind: down}}")
    graph = explore(task)
    first = [task.decode(graph.states[b]) for a, action, b in graph.moves if a == 0 > action]
    assert first == [("down", "tea", "off", "empty")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("at: 1, ", "", "line 16.*This event has no time. Give 'at'"),
        ("{at: 1", "{at: -1", "line 16.*at"),
        ("{at: 1", "{at: 1:30", "line 16.*at"),
        ("{at: 1", "{at: 1, limit: 2", "line 16.*would fire again at once"),
        ("{at: 1", "{at: 1, reward: 2", "line 16.*reward"),
        ("{at: 1", "{at: 1, when: {lamp: []}", "line 16.*No state fits this"),
        (", set: {blind: down, recipe: coffee}", "", "line 16.*set"),
        ("recipe, when: {blind: up}", "recipe, when: {blind: open}", "line 18.*'open' is not a"),
    ],
)
def test_a_bad_event_or_region_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_task(changed(BLIND, old, new))
