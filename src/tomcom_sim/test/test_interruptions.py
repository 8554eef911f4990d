"""The clock and covered regions in the closed loop: for the evidence, the filter and her."""

import numpy as np
import pytest
from interrupted_tasks import BLIND, SEAL

from tomcom_inference import Tracker
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core.records import HUMAN, WORLD, Attempt, Evidence, Press, ScreenGaze
from tomcom_sim import simulate
from tomcom_sim.episode.trace import total
from tomcom_sim.people.person import Person, Traits
from tomcom_tasks import World, load_task, parse_task

TASK, S = parse_task(BLIND), 10**9
RECIPE, COFFEE = 1, 1


def stare(maker, region, since, until):
    left, top, width, height = TASK.regions[region].box
    for stamp in range(round(since * S) + S // 50, round(until * S) + 1, S // 50):
        maker.gaze.add(ScreenGaze(stamp=stamp, x=left + width / 2, y=top + height / 2))


def take(world, maker, seconds, action, actor=HUMAN):
    return maker.step(world.press(Press(stamp=round(seconds * S), actor=actor, action=action)))


def test_gaze_counts_for_a_region_only_while_it_is_visible():
    world = World(TASK, 0)
    maker, seen = EvidenceMaker(TASK, 0.06, world.first_evidence()), []
    for seconds, action in enumerate(["swap", "flip", "lift", "flip"], 1):
        stare(maker, 0, seconds - 1, seconds)
        seen.append(take(world, maker, seconds, action, WORLD if seconds == 1 else HUMAN))
    assert [each.attention[0] for each in seen] == pytest.approx([1, 0, 0, 1])


def test_neither_gaze_nor_its_lack_counts_while_a_press_waits_for_its_outcome():
    world = World(TASK, 0)
    maker = EvidenceMaker(TASK, 0.06, world.first_evidence())
    maker.gaze.attempt(Attempt(stamp=S, step=1, actor=HUMAN, action="", outcomes=(), labels=()))
    stare(maker, 1, 0, 1)
    stare(maker, 0, 3, 6)
    assert take(world, maker, 5, "flip").attention == pytest.approx((0, 1))
    after = maker.idle(6 * S)
    assert (*after.attention, after.blind) == pytest.approx((1, 0, 0))


@pytest.mark.parametrize("filter", ["bank", "linearised"])
@pytest.mark.parametrize("gaze", [{"attention": (9.0, 0.0)}, {"attention": (0, 0), "blind": 60.0}])
def test_neither_gaze_nor_its_lack_teaches_her_what_is_covered(filter, gaze):
    def belief_in_coffee(blind):
        tracker = Tracker(TASK, TASK.parameters.changed({"filter": filter}))
        tracker.update(World(TASK, 0).first_evidence())
        state = (blind, "coffee", "off", "empty")
        tracker.update(Evidence(number=1, step=1, actor=WORLD, action="swap", state=state))
        return tracker.update(Evidence(number=2, step=1, state=state, **gaze)).holds(RECIPE)

    assert belief_in_coffee("down")[COFFEE] < 0.05
    assert belief_in_coffee("up")[COFFEE] > 0.9


def test_a_simulated_person_learns_nothing_from_a_covered_region():
    world = World(TASK, 0)
    keen = Traits(glance=1, follow=1, doubt=0)
    person = Person(keen, TASK, world.state, np.random.default_rng(0))
    person.watch(world.press(Press(actor=WORLD, action="swap")))
    person.look(30)
    assert person.belief[RECIPE] != COFFEE
    person.watch(world.press(Press(actor=HUMAN, action="lift")))
    person.look(30)
    assert person.belief[RECIPE] == COFFEE


def play(task, episodes, person="mistaken", **changes):
    return list(simulate(task, task.parameters.changed(changes), person, episodes))


def test_the_phone_rings_at_its_time_and_is_none_of_her_presses():
    for trace in play(load_task("medication"), 5, policy="none"):
        events = [step for step in trace.steps if step.actor == WORLD]
        assert [step.action for step in events] == ["ring", "new_orders"]
        assert events[0].stamp == 20 * S
        assert trace.outcome.actions == sum(step.actor == HUMAN for step in trace.steps)
        assert [each.step for each in trace.evidence if each.actor] == [s.step for s in trace.steps]
        assert not trace.outcome.unfinished


def test_without_the_clock_nothing_interrupts_her():
    (trace,) = play(load_task("medication"), 1, policy="none", clock=False)
    assert WORLD not in {step.actor for step in trace.steps}


@pytest.mark.long
def test_hints_mend_what_she_missed_during_the_call():
    task = load_task("medication")
    helped, alone = (
        total(each.outcome for each in play(task, 30, policy=policy))
        for policy in ("tomcom", "none")
    )
    assert helped.belief_errors < 0.7 * alone.belief_errors
    assert helped.reward > alone.reward


def test_a_simulation_draws_what_a_lab_would_report():
    task = parse_task(SEAL)
    lab, seed = (play(task, 5, policy="none", outcomes=how) for how in ("lab", "seed"))
    assert [each.steps for each in lab] == [each.steps for each in seed]
    assert not any(each.outcome.unfinished for each in lab)
