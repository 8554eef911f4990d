"""What a procedure makes of each press, what she can believe about it, and its bad files."""

import json

import numpy as np
import pytest

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, ROBOT, Press
from tomcom_tasks import World, load_task, parse_task
from tomcom_tasks.checks.reachability import best_run
from tomcom_tasks.screen.buttons import actions_without_button

HEAD = "format: 1\nname: test\nfamily: procedure\n"
CHAIN = HEAD + "steps: {a: {}, b: {after: [a]}, c: {after: b}, d: {after: c}}\n"
BENCH = f"""{HEAD}tools: drill
steps:
  hole: {{tools: drill}}
  plug: {{after: hole, choices: [red, blue], repair: 2}}
  screw: {{after: plug}}
  hook: {{who: both, fails: 0.5}}
"""


def play(text, *actions):
    """The world afterwards, and each press's loss. Every try of a step succeeds."""
    world, losses = World(parse_task(text), 0), []
    for action in actions:
        press = Press(actor=HUMAN, action=action)
        losses.append(world.press(press, outcome="done" * bool(world.attempt(press))).loss)
    return world, losses


def believing(world, **false):
    values = world.task.by_name(world.task.decode(world.state)) | false
    return world.task.encode(list(values.values()))


def best(task, state):
    return {task.actions[a].name for a in task.best_actions(state, HUMAN)}


def hint(world, name):
    return world.task.hint_text(next(h for h in world.task.hints if h.name == name), world.state)


@pytest.mark.parametrize(
    ("actions", "losses", "done"),
    [
        ("a b c d", [0, 0, 0, 0], True),
        ("b c a d", [3, 0, 0, 0], True),  # early
        ("a c d", [0, 3, 0], False),  # skipped
        ("a a b c d", [0, 4, 0, 0, 0], True),  # repeated
        ("a b c d d a declare_finished", [0, 0, 0, 0, 4, 4, 0], True),  # after the end
        ("a b c declare_finished d", [0, 0, 0, 4, 0], True),  # the last is skipped
    ],
)
def test_one_mistake_is_one_error_with_its_cost(actions, losses, done):
    world, found = play(CHAIN, *actions.split())
    assert (found, world.done) == (losses, done)
    if done:
        assert world.reward == -4 - sum(losses)


def test_a_step_without_its_tool_costs_and_is_not_done():
    world, losses = play(BENCH, "hole", "take_drill", "take_drill", "hole")
    assert losses == [4, 0, 1, 0]
    assert world.reward == -7


def test_a_wrong_variant_is_undone_with_all_that_was_built_on_it():
    world, losses = play(BENCH, "take_drill", "hole", "plug blue", "screw", "hook")
    assert (losses, world.done) == ([0, 0, 3, 2, 0], False)
    assert best(world.task, world.state) == {"undo_plug"}
    assert world.press(Press(actor=HUMAN, action="undo_plug")).reward == -3
    assert best(world.task, world.state) == {"plug red"}


def test_a_failed_try_is_no_error_and_the_next_pays_for_its_repair():
    world, press = World(parse_task(BENCH), 0), Press(actor=HUMAN, action="hook")
    steps = [world.press(press, outcome=outcome) for outcome in ("failed", "done")]
    assert [(step.loss, step.reward) for step in steps] == [(0, -1), (0, -2)]


def test_a_reported_outcome_keeps_the_cost_of_an_early_step():
    world, losses = play(HEAD + "steps: {a: {}, b: {after: a, fails: 0.5}}", "b")
    assert (losses, world.reward) == ([3], -4)


def test_any_presses_play_and_all_buttons_stay_lit():
    task, random = load_task("gearbox"), np.random.default_rng(0)
    world, actions = World(task, 0), [a for a in task.actions if a.name != "wait"]
    for i in random.integers(len(actions), size=300):
        assert world.done or len(world.offered()) == len(actions)
        world.press(Press(actor=actions[i].actor, action=actions[i].name))


def test_each_false_belief_makes_its_error_look_best():
    world, _ = play(CHAIN, "a")
    task = world.task
    assert best(task, believing(world, **{"c.after.b": "need not wait"})) == {"b", "c"}
    assert best(task, believing(world, **{"b.needed": "done or needless"})) == {"c"}
    # She still waits for what comes before the step that she overlooks.
    assert best(task, believing(world, **{"d.after.c": "need not wait"})) == {"b"}
    world, _ = play(CHAIN, "a", "b", "c")
    assert best(task, believing(world, **{"d.needed": "done or needless"})) == {"declare_finished"}
    world, _ = play(BENCH, "take_drill", "hole", "hook")
    assert best(world.task, believing(world, **{"plug.choice": "blue"})) == {"plug blue"}


def test_only_the_hints_that_bear_on_her_next_choice_matter():
    world, _ = play(CHAIN, "a")
    assert [h.name for h in world.task.relevant_hints(world.state)] == ["b.needed", "c.after.b"]
    assert hint(world, "b.needed") == "“b” still has to be done"
    assert hint(world, "c.after.b") == "“b” comes before “c”"


def test_a_step_that_she_puts_off_is_in_doubt_only_once_it_holds_up_another():
    def doubted(*actions):
        world, _ = play(HEAD + "steps: {a: {}, b: {after: a}, x: {}, c: {after: [b, x]}}", *actions)
        return "x.needed" in [hint.name for hint in world.task.relevant_hints(world.state)]

    assert [doubted(), doubted("a"), doubted("a", "b")] == [False, False, True]


def test_the_robot_asks_for_a_tool_only_when_she_should_put_it_back():
    text = HEAD + "tools: saw\nsteps: {a: {tools: saw}, b: {who: robot, tools: saw}}"
    worlds = [play(text, *["take_saw", "a", "return_saw"][:count])[0] for count in range(4)]
    requests = [world.task.request(world.state) for world in worlds]
    assert requests == ["", "", "The robot needs the saw. Put it back", ""]


def test_hints_and_buttons_take_the_files_words():
    words = "words: {right_variant: '{step} in {variant}', redo_step: '{hint}. Noch einmal'}\n"
    text = f"{BENCH}{words}labels: {{plug: Dübel, red: Rot}}"
    assert hint(play(text)[0], "plug.choice") == "Dübel in Rot"
    world, _ = play(text, "plug blue")
    assert hint(world, "plug.choice") == "Dübel in Rot. Noch einmal"
    assert world.task.actions[world.task.action_number(HUMAN, "plug red")].label == "Dübel: Rot"
    own = f"{BENCH}hints: {{plug.choice: {{text: 'Take a {{plug.choice}} one'}}}}"
    assert hint(play(own)[0], "plug.choice") == "Take a red one"


def test_priors_are_set_for_all_steps_or_for_one():
    task = parse_task(
        f"""{HEAD}priors: {{early: 0.1, skip: 0}}
steps:
  a: {{priors: {{skip: 0.3}}}}
  b: {{choices: [x, y, z]}}
  c: {{after: [a, b], priors: {{early: {{a: 0.4}}}}}}
  d: {{after: [a, c]}}
"""
    )
    false = {a.name: a.prior[1:].sum() for a in task.aspects if a.fixed}
    expected = {"a.needed": 0.3, "b.choice": 0.2, "c.after.a": 0.4, "c.after.b": 0.1}
    assert false == pytest.approx(expected | {"d.after.c": 0.1})


def test_declaring_the_work_finished_shows_her_what_is_missing_or_wrong():
    def shown(*actions):
        world, _ = play(BENCH, *actions)
        task, readings = world.task, world.task.readings(world.state[None])[0]
        senses = [sense for sense, reading in zip(task.senses, readings, strict=True) if reading]
        return {task.aspects[j].name for sense in senses for j in sense.shown}

    assert shown("hook", "plug blue", "screw") == set()
    found = shown("hook", "plug blue", "screw", "declare_finished")
    assert found == {"hole.needed", "plug.fault", "plug.choice"}


def test_the_arm_turns_back_from_a_step_that_she_has_done():
    task = parse_task(BENCH)
    hook = task.action_number(ROBOT, "hook")
    assert task.robot_goes_on(play(BENCH, "take_drill")[0].state, hook)
    assert not task.robot_goes_on(play(BENCH, "hook")[0].state, hook)


def test_the_clock_can_change_a_variant_behind_a_covered_screen():
    text = f"""{BENCH}aspects: {{phone: {{values: [quiet, ringing], known: true}}}}
visible_when: {{phone: quiet}}
clock: {{call: {{at: 5, set: {{phone: ringing, plug.choice: blue}}}}}}
"""
    world, _ = play(text, "take_drill", "hole", "hook")
    world.press(Press(actor="world", action="call"))
    assert best(world.task, world.state) == {"plug blue"}
    assert not world.task.visible(world.state).any()


def test_the_gearbox_is_short_and_leaves_the_boards_to_the_arm():
    task = load_task("gearbox")
    lines = task.text.splitlines()
    assert len(lines) <= 60
    assert max(map(len, lines)) <= 100
    assert task.parameters.touch
    assert actions_without_button(task, touch=True) == []
    assert not parse_task(BENCH).parameters.touch


def chains(count, tools=0):
    """Ten chains of steps, each with a choice and a chance of failing."""
    random, names = np.random.default_rng(0), [f"t{i}" for i in range(tools)]
    steps = {f"s{i}": {"after": [f"s{i - 10}"] * (i >= 10), "fails": 0.2} for i in range(count)}
    for i, step in enumerate(steps.values()):
        own = {"who": "robot"} if tools and random.random() < 0.5 else {"choices": ["x", "y"]}
        step |= own | {"tools": [names[i % tools]] if tools else []}
    return f"{HEAD}tools: {json.dumps(names)}\nsteps: {json.dumps(steps)}"


def tangle(count, tools):
    """Twenty chains, whose steps need three tools each."""
    random, names = np.random.default_rng(0), [f"t{i}" for i in range(tools)]
    steps = {f"s{i}": {"after": [f"s{i - 20}"] * (i >= 20)} for i in range(count)}
    for step in steps.values():
        step |= {"who": random.choice([HUMAN, ROBOT]), "tools": list(random.choice(names, 3))}
    return f"{HEAD}tools: {json.dumps(names)}\nsteps: {json.dumps(steps)}"


@pytest.mark.parametrize(("count", "tools"), [(30, 5), (30, 8), (60, 5)])
def test_ten_open_steps_may_contend_for_many_tools(count, tools):
    task = parse_task(chains(count, tools))
    steps = best_run(task, 0, 400)
    assert task.done(task.encode(steps[-1].state)[None])[0]
    assert not any(step.loss for step in steps)


def test_with_touch_the_robot_gets_the_shared_board():
    steps = {f"h{i}": {} for i in range(20)} | {f"r{i}": {"who": "robot"} for i in range(18)}
    assert not actions_without_button(parse_task(f"{HEAD}steps: {json.dumps(steps)}"), touch=True)


@pytest.mark.parametrize("count", [30, 60])
def test_many_steps_with_ten_open_solve(count):
    task = parse_task(chains(count))
    assert task.value(task.start[None])[0] == pytest.approx(-count * 1.2 / 0.8)
    assert task.done(task.encode(best_run(task, 0, 200)[-1].state)[None])[0]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("steps:\n  a: {after: b}\n  b: {after: a}", r"line 5 .*circle: a after b after a"),
        ("steps:\n  a: {after: a}", r"line 5 .*circle: a after a"),
        ("steps:\n  mix: {}\n  b: {after: mixx}", r"line 6 .*'mixx' is not a step.*mix"),
        ("tools: saw\nsteps:\n  a: {tools: sav}", r"line 6 .*'sav' is not in the list.*saw"),
        ("tools: saw\nsteps:\n  a: {}", r"line 4 .*No step needs 'saw'"),
        ("tools: a\nsteps:\n  a: {tools: a}", r"line 4 .*'a' is taken"),
        ("steps:\n  a: {}\n  wait: {}", r"line 6 .*'wait' is taken"),
        ("steps:\n  a: {choices: [x, y]}\n  a x: {}", r"line 6 .*'a x' is taken"),
        ("steps:\n  a: {who: robot}", r"line 4 .*person has no step"),
        ("steps:\n  a: {choices: [x, x]}", r"line 5 .*stands twice"),
        ("steps:\n  a: {choices: [x]}", r"line 5 \(steps > a > choices\)"),
        ("steps:\n  a: {}\n  b: {who: robot, choices: [x, y]}", r"line 6 .*never chooses"),
        ("steps:\n  a: {fails: 1}", r"line 5 \(steps > a > fails\)"),
        ("steps:\n  a: {priors: {early: {b: 0.1}}}", r"line 5 .*'b' is not listed"),
        ("steps:\n  a: {afterr: b}", r"line 5 .*unknown.*after"),
        (chains(61).removeprefix(HEAD), r"line 5 .*61 steps; the limit is 60"),
        (tangle(60, 8).removeprefix(HEAD), r"line 4 \(tools\).*too large"),
        ("steps:\n  a: {}\nvisible_when: {a: dun}", r"line 6 \(visible_when.*'dun' is not"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_line(body, message):
    with pytest.raises(InputError, match=message):
        parse_task(HEAD + body)


def test_a_forgotten_family_is_named():
    with pytest.raises(InputError, match=r"line 4 .*Add 'family: procedure'"):
        parse_task("format: 1\nname: x\ntools: saw\nsteps: {a: {tools: saw}}")


def test_a_step_of_the_other_actor_says_whose_it_is():
    with pytest.raises(InputError, match=r"Only the robot has.*who: both"):
        play(HEAD + "steps: {hole: {}, hold: {who: robot}}", "hold")
