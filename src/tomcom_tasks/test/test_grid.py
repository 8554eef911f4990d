"""The reconstructed grid world meets what the thesis states about it."""

import numpy as np
import pytest
from task_samples import CORRIDOR, all_states, press, state_of

from tomcom_ros.core.records import HUMAN
from tomcom_tasks import World, load_task, parse_task

LETTERS = {"F": "forward", "L": "left", "R": "right"}
ALIKE = ["1 0 N", "2 0 N", "1 2 S", "2 2 S"]


@pytest.fixture(scope="module")
def grid():
    return load_task("grid_world")


def walk(task, letters, **values):
    state = state_of(task, **values)[None]
    for letter in letters:
        state = task.step(state, task.action_number(HUMAN, LETTERS[letter]))[0]
    return state


def percept(task, letters, **values):
    return tuple(task.readings(walk(task, letters, **values))[0])


def test_it_has_the_published_size(grid):
    assert [len(aspect.values) for aspect in grid.aspects] == [88, 2, 2]
    assert len(all_states(grid)) == 352
    assert [hint.name for hint in grid.hints] == ["pose", "door", "goal"]
    assert [s.reliability for s in grid.senses if s.name != "done"] == [0.9] * 3


def test_the_four_starts_look_alike_until_a_right_turn(grid):
    assert len({percept(grid, "", pose=pose) for pose in ALIKE}) == 1
    turned = [percept(grid, "R", pose=pose) for pose in ALIKE]
    assert turned[0] == turned[1] != turned[2] == turned[3]


def test_her_pose_is_resolved_after_four_actions(grid):
    def candidates(letters):
        def history(pose):
            return [percept(grid, letters[:k], pose=pose) for k in range(len(letters) + 1)]

        return sum(history(pose) == history("2 0 N") for pose in ALIKE)

    assert [candidates("RRR"), candidates("RRRF")] == [2, 1]


def test_the_door_is_first_seen_after_five_actions(grid):
    alone = "RRRFFRRF"
    seen = [percept(grid, alone[:k]) != percept(grid, alone[:k], door="open") for k in range(9)]
    # She turns on the spot, and has it on her right, ahead, and on her left.
    assert np.flatnonzero(seen).tolist() == [5, 6, 7]


def test_one_step_from_beside_the_corner_shows_the_door(grid):
    assert percept(grid, "", pose="1 0 W") == percept(grid, "", pose="1 0 W", door="open")
    assert percept(grid, "F", pose="1 0 W") != percept(grid, "F", pose="1 0 W", door="open")


def test_the_way_through_the_door_takes_six_actions_and_the_other_nine(grid):
    # The action that enters the goal is free.
    states = np.array([state_of(grid, door="open"), state_of(grid)])
    assert grid.value(states).tolist() == [-5, -8]


def test_a_step_into_the_border_leaves_her_where_she_is(grid):
    assert np.array_equal(walk(grid, "RRF"), walk(grid, "RR"))


def test_a_wrong_step_at_the_fork_costs_three_actions(grid):
    fork = walk(grid, "RFLFF")[0]
    assert grid.decode(fork)[0] == "3 2 N"
    assert grid.losses(fork, HUMAN)[grid.action_number(HUMAN, "forward")] == 3


@pytest.mark.parametrize("letters", ["RRRFFRRFFFLFFLFFF", "RRLFLFFLFFF", "RFLFFLFFF"])
def test_the_reference_walks_end_on_the_goal(grid, letters):
    world = World(grid, 0)
    for letter in letters:
        world.press(press(LETTERS[letter]))
    assert world.done
    assert world.reward == 1 - len(letters)


def test_compass_moves_are_offered_only_towards_floor():
    task = parse_task(CORRIDOR)
    assert [task.actions[i].name for i in World(task, 0).offered()] == ["right"]


def test_a_goal_can_be_told_only_from_where_it_is_seen():
    task = parse_task(CORRIDOR)
    states = [state_of(task, pose=p, goal=g) for p in ("0 0", "1 0") for g in ("near", "far")]
    assert task.readings(np.array(states))[:, 0].tolist() == [0, 0, 1, 0]


def test_where_she_must_exit_she_can_walk_past_the_goal():
    world = World(parse_task(CORRIDOR + "must_exit: true\n"), 0)
    losses = [world.press(press(move)).loss for move in ("right", "right", "right", "left")]
    assert losses == [0, 0, 2, 0]
    assert not world.done
    world.press(press("exit"))
    assert world.done
