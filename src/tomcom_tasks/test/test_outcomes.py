"""Actions with outcomes by chance: drawn, reported, and taken again from a record."""

from collections import Counter

import pytest
from interrupted_tasks import SEAL
from task_samples import changed, press

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import ROBOT, Evidence
from tomcom_tasks import World, parse_task
from tomcom_tasks.screen.buttons import lights
from tomcom_tasks.screen.outcome_buttons import outcome_lights

TASK = parse_task(SEAL)


def drawn(seed, action="hammer"):
    world = World(TASK, seed)
    return world.press(press(action)), world.outcome


def test_outcomes_are_drawn_by_their_chances_and_the_seed_fixes_them():
    counts = Counter(drawn(seed)[1] for seed in range(600))
    expected = {"seated": 150, "cracked": 300, "slipped": 150}
    assert counts == pytest.approx(expected, abs=45)
    assert [drawn(seed) for seed in range(20)] == [drawn(seed) for seed in range(20)]


def test_each_try_has_a_draw_of_its_own():
    world, names = World(parse_task(changed(SEAL, ", set: {seal: in}}", "}")), 0), set()
    for _ in range(30):
        world.press(press("hammer"))
        names.add(world.outcome)
    assert names == {"seated", "cracked", "slipped"}


@pytest.mark.parametrize(
    ("action", "outcome", "seal", "reward", "is_error"),
    [
        ("hammer", "seated", "in", -1, True),
        ("hammer", "CRACKED", "none", -8, True),
        ("push", "1", "in", -1, False),
        ("push", "2", "none", -3, False),
    ],
)
def test_the_reward_is_the_outcomes_and_the_loss_is_the_choices(
    action, outcome, seal, reward, is_error
):
    step = World(TASK, 0).press(press(action), outcome=outcome)
    assert (step.state[0], step.reward) == (seal, reward)
    # Pushing until it is in is worth -1.2 / 0.9, and a blow first -4.5 and 0.75 of that.
    assert step.loss == pytest.approx(is_error * (4.5 - 0.25 * 1.2 / 0.9))


def test_an_outcome_that_the_action_lacks_is_refused_and_changes_nothing():
    world = World(TASK, 0)
    with pytest.raises(InputError, match=r"'shut' is no outcome of 'hammer'.*seated, cracked, sl"):
        world.press(press("hammer"), outcome="shut")
    assert world.describe(0) == World(TASK, 0).describe(0)


@pytest.mark.parametrize("outcome", ["seated", "cracked", "slipped"])
def test_a_recorded_step_is_taken_again_with_its_outcome_whatever_the_seed_would_draw(outcome):
    step = World(TASK, 0).press(press("hammer"), outcome=outcome)
    for seed in range(6):
        world = World(TASK, seed)
        again = world.retake(step)
        assert (again.state, again.reward, world.outcome) == (step.state, step.reward, outcome)
        evidence = Evidence(number=1, step=1, actor="human", action="hammer", state=step.state)
        assert World(TASK, seed).retake(evidence).state == step.state


def test_an_attempt_lists_the_possible_outcomes_with_their_labels():
    world = World(parse_task(SEAL + "labels: {slipped: Daneben}\n"), 0)
    hammer, push = (world.attempt(press(action)) for action in ("hammer", "push"))
    assert (hammer.step, hammer.labels) == (1, ("seated", "It cracked", "Daneben"))
    assert (push.outcomes, push.labels) == (("1", "2"), ("seal: in", "2"))
    world.press(press("push"), outcome="1")
    assert world.attempt(press("close", ROBOT)).outcomes == ("shut", "dropped")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  push:\n", "  push:\n    drawn: true\n"),
        ("0.9, set: {seal: in}}, {chance: 0.1,", "1, set: {seal: in}}, {chance: 0,"),
    ],
)
def test_the_lab_is_not_asked_for_what_is_drawn_or_certain(old, new):
    assert World(parse_task(changed(SEAL, old, new)), 0).attempt(press("push")) is None


def test_the_buttons_of_outcomes_are_none_of_the_tasks():
    own = lights(TASK, range(2))
    asking = outcome_lights(TASK, World(TASK, 0).attempt(press("hammer")))
    assert [light.action for light in asking][:2] == ["outcome/seated", "outcome/cracked"]
    assert len({(it.board, it.button) for it in (*own, *asking)}) == 5
    assert len({it.key for it in (*own, *asking)}) == 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("chance: 0.5", "chance: 0.4", r"line 1\d.*The chances sum to 0.9. Make them sum to 1"),
        ("chance: 0.5", "chance: 50", r"line 12.*chance.*1"),
        ("chance: 0.5, ", "", r"line 12.*chance"),
        ("name: slipped", "name: Cracked", r"line 13.*Two outcomes are named 'cracked'"),
        ("{chance: 0.9,", "{name: 2, chance: 0.9,", r"line 16.*Two outcomes are named '2'"),
        ("0.25, set: {seal: in}", "0.25, set: {seal: on}", r"line 11.*'on' is not a value of seal"),
        ("reward: -8", "rewrad: -8", r"line 12.*Did you mean 'reward'"),
        ("  push:", "  outcome/push:", "This name is taken"),
        ("goal:", "parameters: {outcomes: sensor}\ngoal:", "'outcomes' cannot be 'sensor'"),
    ],
)
def test_a_bad_outcome_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_task(changed(SEAL, old, new))
