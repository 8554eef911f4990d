"""A POMDP file as a task."""

import numpy as np
import pytest
from pomdp_samples import TIGER

from tomcom_ros.core.records import HUMAN, Press
from tomcom_tasks import World, parse_task


def run(seed, *actions, text=TIGER):
    world = World(parse_task(text), seed)
    start = world.task.decode(world.state)
    return start, [world.press(Press(actor=HUMAN, action=action)) for action in actions], world


def test_outcomes_have_the_files_chances_and_follow_from_the_seed():
    runs = [run(seed, "listen", "open-left")[:2] for seed in range(400)]
    left = np.array([[start[0], *one.state[:2], two.state[0]] for start, (one, two) in runs])
    start, stayed, heard, after = np.char.endswith(left, "left").T
    assert (start == stayed).all()
    shares = [start.mean(), (heard == start).mean(), (after == start).mean()]
    assert shares == pytest.approx([0.5, 0.85, 0.5], abs=0.06)
    assert [two.reward for _, (_, two) in runs] == np.where(start, -100, 10).tolist()
    assert run(7, "listen", "open-left")[:2] == runs[7]


def test_outcomes_list_each_next_state_with_each_observation():
    task = parse_task(TIGER)
    left = task.encode(["tiger-left", "nothing yet", "0"])
    for action, expected, reward in (("listen", [0.85, 0.15], -1), ("open-left", [0.25] * 4, -100)):
        rows, chances, after, rewards = task.outcomes(left[None], task.action_number(HUMAN, action))
        assert chances == pytest.approx(expected)
        assert (set(rows), set(rewards), set(after[:, 2])) == ({0}, {reward}, {1})
        assert len(np.unique(after, axis=0)) == len(expected)


def test_listening_is_a_check_until_she_has_heard_enough():
    start, steps, _ = run(0, *["listen"] * 8)
    wrong = start[0].replace("tiger", "open")
    assert [steps[0].loss, steps[0].check_cost, steps[-1].loss] == pytest.approx([0, 11, 11])
    assert run(0, wrong)[1][0].loss == pytest.approx(110)


@pytest.mark.parametrize(
    ("text", "turns"), [(TIGER, 20), (TIGER.partition("\n")[2], 100)], ids="ab"
)
def test_it_ends_after_its_turns(text, turns):
    *_, world = run(0, *["listen"] * turns, text=text)
    assert (world.done, world.reward) == (True, -turns)
