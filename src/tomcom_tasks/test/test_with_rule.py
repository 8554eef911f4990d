"""A task in which another value of a rule is true, as a study's practice needs it."""

import pytest

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, Press
from tomcom_tasks import World, load_task, parse_task


def changed(name, rule, value):
    task = load_task(name)
    return task, parse_task(task.with_rule(rule, value))


def truth(task):
    return task.by_name(task.decode(task.start))


def loss(task, *presses):
    world = World(task, 0)
    for actor, action in presses:
        step = world.press(Press(actor=actor, action=action))
    return step.loss


@pytest.mark.parametrize(
    ("name", "rule", "value"),
    [
        ("pump", "seal.choice", "red"),
        ("gearbox", "torque.pattern", "circle"),
        ("medication", "top_drawer", "hydroxyzine"),
    ],
)
def test_only_that_rule_changes_and_her_screen_stays_the_same(name, rule, value):
    task, other = changed(name, rule, value)
    assert truth(other) == truth(task) | {rule: value} != truth(task)
    assert (other.actions, other.view) == (task.actions, task.view)


def test_the_planted_variant_is_right_and_the_true_one_an_error():
    task, other = changed("pump", "seal.choice", "red")
    red, blue = ([(HUMAN, "bearing steel"), (HUMAN, f"seal {each}")] for each in ("red", "blue"))
    assert loss(other, *red) == 0 == loss(task, *blue)
    assert loss(other, *blue) == loss(task, *red) > 0


def test_an_ordering_can_be_dropped_but_no_step():
    task, other = changed("pump", "seal.after.bearing", "need not wait")
    assert loss(other, (HUMAN, "seal blue")) == 0 < loss(task, (HUMAN, "seal blue"))
    with pytest.raises(InputError, match="A practice cannot follow 'done or needless'"):
        task.with_rule("seal.needed", "done or needless")


def test_a_recipe_is_spelt_out_and_can_change_places_with_a_variant():
    task, other = changed("sushi", rule := "recipe_salmon_nigiri", "with trout")
    j = [aspect.name for aspect in task.aspects].index(rule)
    stacks = ["shaped rice, cut salmon", "shaped rice, cut trout"]
    assert [task.spell(j, 0), task.spell(j, 1)] == stacks == [other.spell(j, 1), other.spell(j, 0)]
    assert other.start[j] == 0
