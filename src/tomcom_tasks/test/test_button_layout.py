"""Which button on which board each action gets."""

from collections import defaultdict

import numpy as np

from tomcom_ros.core.records import HUMAN, ROBOT, Press
from tomcom_tasks import World, load_task, parse_task
from tomcom_tasks.screen.buttons import actions_without_button, lights


def random_play(task, steps):
    """Each state's lights, and who acted to get there."""
    world, random, actor = World(task, 0), np.random.default_rng(0), ""
    for _ in range(steps):
        if world.done:
            return
        yield actor, lights(task, world.offered())
        action = task.actions[random.choice(world.offered())]
        actor = world.press(Press(actor=action.actor, action=action.name)).actor


def test_sushi_fits_on_the_three_boards_with_what_both_can_do_on_the_shared_one():
    task = load_task("sushi")
    assert actions_without_button(task) == []
    boards = {
        (each.actor, each.action): each.board for each in lights(task, range(len(task.actions)))
    }
    assert boards[HUMAN, "cook"] == boards[ROBOT, "cook"] == "shared"
    assert (boards[HUMAN, "take_rice"], boards[ROBOT, "take_rice"]) == ("person", "robot")


def test_a_lit_button_has_one_meaning_and_her_buttons_differ_in_colour_or_shape():
    for _, lit in random_play(load_task("sushi"), 2000):
        meanings = defaultdict(set)
        for light in lit:
            meanings[light.board, light.button].add((light.action, light.colour))
        assert {len(each) for each in meanings.values()} == {1}
        hers = [(light.colour, light.shape) for light in lit if light.actor == HUMAN]
        assert len(set(hers)) == len(hers)


def test_her_presses_never_give_a_robots_button_another_meaning():
    meanings, compared = {}, 0
    for actor, lit in random_play(load_task("sushi"), 2000):
        if actor == ROBOT:
            meanings = {}
        for light in lit:
            if light.actor == ROBOT:
                compared += (light.board, light.button) in meanings
                assert (
                    meanings.setdefault((light.board, light.button), light.action) == light.action
                )
    assert compared > 1000


def test_actions_spill_onto_the_shared_board_and_then_are_named_as_having_no_button():
    actions = ", ".join(f"a{i}: {{set: {{lamp: lit}}}}" for i in range(20))
    task = parse_task(
        "format: 1\nname: many\naspects: {lamp: {values: [dark, lit]}}\n"
        f"actions: {{{actions}}}\ngoal: {{lamp: lit}}\n"
    )
    assert [each.board for each in lights(task, range(20))] == (
        ["person"] * 9 + ["shared"] * 9 + [""] * 2
    )
    assert actions_without_button(task) == ["a18", "a19"]
