"""The sequential button task: its graphs, its rules and its score."""

from itertools import count

import numpy as np
import pytest

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, ROBOT, Pause, Press
from tomcom_tasks import World, load_task, parse_task
from tomcom_tasks.families.buttons.family import COLOURS
from tomcom_tasks.screen.buttons import COLOURS as LIGHTS
from tomcom_tasks.screen.buttons import actions_without_button, lights

HEAD = "format: 1\nname: short\nfamily: buttons\n"


def values(world):
    state = world.describe(0)
    return dict(zip(state.aspects, state.values, strict=True))


def graph(world):
    return {name: value for name, value in values(world).items() if name.startswith("exit")}


def play(task, seed, blunder=False):
    """Her right colour is read from the graph's words. Each press comes a second after the last."""
    world, clock, steps, graphs = World(task, seed), count(0, NANOSECONDS), [], []

    def press(actor, action):
        steps.append(world.press(Press(stamp=next(clock), actor=actor, action=action)))

    press(HUMAN, "view_graph")
    while not world.done:
        now = values(world)
        owner, *words = now[f"exit {now['node']}"].split()
        edges = dict(zip(words[::2], words[1::2], strict=True))
        move = task.robot_move(world.state, seed, world.step)
        if now["phase"] == "preview":
            graphs.append(graph(world))
            press(ROBOT, move)
            continue
        if blunder:
            press(HUMAN, next(c for c in COLOURS if owner == ROBOT or c not in edges))
            assert values(world) == now
        assert move == (f"robot_{now['move']}" if owner == ROBOT else None)
        colour = now["move"] if move else words[-2]
        press(owner, move or colour)
        assert values(world)["node"] == "start" or values(world)["node"][-1] == edges[colour]
    return world, steps, graphs


@pytest.mark.parametrize("seed", range(3))
def test_each_episode_has_a_new_graph_and_only_her_own_time_is_charged(seed):
    world, steps, graphs = play(load_task("buttons"), seed)
    presses = [step for step in steps if step.action not in ("go", "view_graph")]
    assert len(presses) == 20 * 5
    assert len({str(each) for each in graphs}) == 20
    assert not any(step.loss for step in steps)
    assert world.reward == -3 * sum(step.actor == HUMAN for step in presses)


def test_a_press_without_an_edge_is_an_error_and_the_graphs_depend_on_the_seed_alone():
    task = parse_task(HEAD + "episodes: 3\nlength: 4\nsecond_cost: 0")
    world, steps, graphs = play(task, 1, blunder=True)
    assert sum(step.loss for step in steps) == -world.reward == 12
    assert graphs == play(task, 1)[2] != play(task, 2)[2]


def test_her_clock_stands_still_in_a_pause():
    task = load_task("buttons")
    world = next(w for w in map(World, [task] * 20, range(20)) if values(w)["move"] == "none")
    world.press(Press(stamp=0, actor=HUMAN, action="view_graph"))
    world.press(Press(stamp=10 * NANOSECONDS, actor=ROBOT, action="go"))
    marks = [(2, True), (5, False), (11, True), (71, False), (90, True), (95, False)]
    pauses = [Pause(stamp=at * NANOSECONDS, paused=paused) for at, paused in marks]
    press = Press(stamp=72 * NANOSECONDS, actor=HUMAN, action="view_node")
    assert world.press(press, pauses).reward == -3 * 2


def test_a_view_changes_nothing_and_is_no_error():
    world = World(load_task("buttons"), 0)
    world.press(Press(actor=HUMAN, action="view_graph"))
    with pytest.raises(InputError, match="cannot 'red'"):  # during the preview
        world.press(Press(actor=HUMAN, action="red"))
    world.press(Press(actor=ROBOT, action="go"))
    before = values(world)
    for view in ("robot", "graph", "node"):
        step = world.press(Press(actor=HUMAN, action=f"view_{view}"))
        assert (step.loss, step.reward, values(world)) == (0, 0, before | {"view": view})


def test_the_robot_picks_evenly_at_a_fork_and_takes_two_to_six_seconds():
    task = parse_task(HEAD + "forks: 1")
    starts = [values(World(task, seed)) for seed in range(400)]
    first = [s["move"] == s["exit start"].split()[1] for s in starts if s["move"] != "none"]
    assert len(first) == pytest.approx(200, abs=30)
    assert np.mean(first) == pytest.approx(0.5, abs=0.1)
    seconds = [task.robot_seconds("robot_red", 0, step, 99) for step in range(200)]
    assert (min(seconds), max(seconds)) == pytest.approx((2, 6), abs=0.1)
    assert task.robot_seconds("go", 0, 0, 99) == 3


def test_each_colour_is_lit_in_that_colour_on_its_owners_board():
    task = parse_task(HEAD + "colours: 6")
    assert actions_without_button(task) == []
    for actor, prefix in ((HUMAN, ""), (ROBOT, "robot_")):
        lit = lights(task, [task.action_number(actor, prefix + colour) for colour in COLOURS])
        assert tuple(light.colour for light in lit) == LIGHTS[:6]


@pytest.mark.parametrize("line", ["robot_seconds: [6, 2]", "colours: 1", "delays: {grap: 1}"])
def test_a_wrong_setting_is_refused_with_its_line(line):
    with pytest.raises(InputError, match="line 4"):
        parse_task(HEAD + line)
