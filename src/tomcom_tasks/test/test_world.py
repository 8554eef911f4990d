"""A run of a task, and the robot's moves in it."""

import numpy as np
import pytest
from task_samples import LAMP, SNACK, TEA, press, state_of

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_tasks import World, load_task, parse_task


def play(task, seed):
    """The robot moves whenever it can, and otherwise a person who knows everything."""
    world, steps = World(task, seed), []
    while not world.done and len(steps) < 200:
        if move := task.robot_move(world.state, seed, world.step):
            steps.append(world.press(press(move, ROBOT)))
        else:
            action = task.actions[task.best_actions(world.state, HUMAN)[0]]
            steps.append(world.press(press(action.name)))
    return world, steps


@pytest.mark.parametrize("seed", range(5))
def test_optimal_partners_serve_every_order_without_an_error(seed):
    world, steps = play(load_task("sushi"), seed)
    assert world.done
    assert sum(step.action == "serve" for step in steps) == 6
    assert {step.loss for step in steps} == {0}
    assert {step.actor for step in steps} == {HUMAN, ROBOT}
    assert [step.step for step in steps] == list(range(1, len(steps) + 1))
    assert world.reward == 60 - len(steps)


def test_the_same_seed_gives_the_same_run():
    task = load_task("sushi")
    assert play(task, 3)[1] == play(task, 3)[1] != play(task, 4)[1]


def test_the_seed_draws_two_different_orders():
    task = load_task("sushi")
    starts = [World(task, seed).describe(0) for seed in range(40)]
    orders = {tuple(s.values[s.aspects.index(f"order_{i}")] for i in (1, 2)) for s in starts}
    assert all(first != second for first, second in orders)
    assert {first for first, _ in orders} == set(task.view["recipes"])


@pytest.mark.parametrize(
    ("actor", "action", "message"),
    [
        (HUMAN, "serve", "cannot 'serve' after step 0, only: take_rice"),
        (HUMAN, "wait", "cannot 'wait'"),
        (HUMAN, "take_ryce", "Did you mean 'take_rice'"),
        (ROBOT, "shape", "The robot has no action 'shape'"),
        ("cat", "take_rice", "Write human or robot"),
    ],
)
def test_a_refused_press_says_why_and_changes_nothing(actor, action, message):
    world = World(parse_task(SNACK), 0)
    before = world.describe(0)
    with pytest.raises(InputError, match=message):
        world.press(press(action, actor))
    assert world.describe(0) == before


def test_an_error_carries_what_it_gave_up():
    world = World(parse_task(TEA), 0)
    assert [world.press(press(action)).loss for action in ("boil", "brew_left")] == [0, 2]


def test_nothing_is_offered_after_the_end():
    world, _ = play(parse_task(TEA), 0)
    assert world.offered() == []
    assert world.task.robot_move(state_of(world.task, cup="tea"), 0, 0) is None
    with pytest.raises(InputError, match="The task is over"):
        world.press(press("brew_right"))


def test_an_event_follows_the_step_that_allows_it():
    world = World(parse_task(LAMP), 0)
    assert world.describe(0).values[-1] == "shut"
    assert world.press(press("flip")).state[-1] == "open"


def test_the_robot_picks_evenly_among_its_optimal_moves():
    task = load_task("sushi")
    state = state_of(task, order_1="tuna_maki")
    moves, counts = np.unique(
        [task.robot_move(state, 0, n) for n in range(300)], return_counts=True
    )
    assert set(moves) == {"take_rice", "take_nori", "take_tuna"}
    assert counts.min() > 70


def test_the_robot_holds_still_when_only_she_can_help():
    task = parse_task(SNACK)
    state = state_of(task, order_1="bowl", slot_1="tuna")
    assert task.robot_move(state, 0, 0) is None


def test_the_robot_clears_junk_that_is_in_its_way():
    task = parse_task(SNACK)
    state = state_of(task, order_1="nigiri", slot_1="shaped rice", robot_hand="cut rice")
    assert task.robot_move(state, 0, 0) == "trash_held"


def test_a_task_without_a_robot_has_no_robot_move():
    task = load_task("grid_world")
    assert task.robot_move(task.start, 0, 0) is None
