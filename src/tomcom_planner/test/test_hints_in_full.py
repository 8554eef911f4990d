"""Choosing among hints of unequal strength, the limits, owning up, and the deviation variants."""

from dataclasses import replace

import numpy as np
import pytest
from tiny_tasks import SORTING, Script, parcel

from tomcom_planner import Assistant
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import EVERYTHING, SILENCE, WARNING
from tomcom_sim.episode.loop import Episode
from tomcom_sim.people.person import Person, Traits
from tomcom_tasks import parse_task

FLASH = "  flash: {about: bin, reliability: 0.9, cost: 0.7}\n"
EXPLANATION = "  explanation: {about: bin, reliability: 0.999, cost: 2}\n"


def sorting(hints):
    return parse_task(f"{SORTING}hints:\n{hints}")


def hints_while(task, actions, **settings):
    """She presses these whatever she is told, once a second. Each hint is shown."""
    assistant, script = Assistant(task, task.parameters.changed(settings)), Script(task)
    hints = [assistant.update(script.evidence[0])[1].hint]
    for second, action in enumerate(actions.split(), start=1):
        script.human(action, hints=tuple(filter(None, hints[-1:])), stamp=second * NANOSECONDS)
        hints.append(assistant.update(script.evidence[-1])[1].hint)
    return hints[1:]


def test_a_flash_that_she_ignores_gives_way_to_an_explanation():
    task = sorting(FLASH + EXPLANATION)
    hints = [hint for hint in hints_while(task, "blue " * 5) if hint]
    assert (hints[0], hints[-1]) == ("flash", "explanation")


def test_a_hint_that_she_keeps_ignoring_gives_way_to_silence():
    hints = hints_while(sorting(FLASH), "blue " * 14)
    assert "flash" in hints[:2]
    assert not any(hints[-4:])


def test_the_same_hint_is_repeated_if_the_bank_may_not_learn_that_she_ignores_it():
    hints = hints_while(sorting(FLASH + EXPLANATION), "blue " * 14, inattentive=0)
    assert set(hints) - {""} == {"flash"}
    assert hints[-4:].count("flash") >= 2


def test_a_hint_waits_for_a_state_in_which_it_is_cheap():
    task = sorting("  bin: {about: bin, cost: [{when: {sorted: 0}, cost: 50}, {cost: 1}]}\n")
    hints = hints_while(task, "blue blue red blue", heed_outcome=0)
    assert hints[:2] == ["", ""]
    assert hints[3] == "bin"


@pytest.mark.parametrize("policy", ["tomcom", "threshold"])
def test_a_flash_and_an_explanation_share_the_repeat_limit(policy):
    hints = hints_while(sorting(FLASH + EXPLANATION), "blue " * 8, hint_repeats=2, policy=policy)
    assert len(list(filter(None, hints))) == 2


def test_hints_keep_the_minimum_gap():
    hints = hints_while(sorting(EXPLANATION), "blue " * 9, hint_gap=2.5, hint_cost=0.1)
    assert set(np.diff(np.flatnonzero(hints))) == {3}


@pytest.mark.parametrize("depth", [1, 2])
def test_no_debt_is_charged_once_her_action_ends_the_task(depth):
    last_press = parse_task(
        "format: 1\nname: last\naspects:\n  over: {values: [open, shut], known: true}\n"
        "  rule: {values: [a, b], prior: {a: 0.1, b: 0.9}}\nactions: {end: {set: {over: shut}}}\n"
        "goal: {over: shut}\nhints: {rule: {about: rule}}\n"
    )
    parameters = last_press.parameters.changed(
        {"planner_depth": depth, "unlisted": 0, "caution": 0}
    )
    _, decision = Assistant(last_press, parameters).update(Script(last_press).evidence[0])
    assert {each.name: each.value for each in decision.options} == {SILENCE: 0, "rule": -1.5}


@pytest.mark.parametrize(("say", "count"), [(False, 0), (True, 1)])
def test_she_is_told_once_that_nothing_explains_her_and_only_if_that_is_wanted(say, count):
    task = parse_task(SORTING)
    episode = Episode(task, task.parameters.changed({"say_unexplained": say}), "informed")
    presses = iter(["red", *["green", "black"] * 8, *["red"] * 11])
    episode.person.act = lambda: next(presses)
    episode.run()
    assert [hint.name for hint in episode.trace.hints] == ["unexplained"] * count
    assert all("cannot explain" in hint.text for hint in episode.trace.hints)


@pytest.mark.parametrize(("variant", "name"), [("warn", WARNING), ("everything", EVERYTHING)])
def test_the_deviation_variants_speak_once_after_each_error(variant, name):
    hints = hints_while(
        sorting(FLASH), "red blue red red green", policy="deviation", deviation=variant
    )
    assert hints == ["", name, "", "", name]


@pytest.mark.parametrize(("variant", "mended"), [("warn", False), ("everything", True)])
def test_only_telling_everything_says_what_is_wrong_and_it_costs_each_thing_told(variant, mended):
    task, settings = parcel(), {"policy": "deviation", "deviation": variant}
    script = Script(task).robot("fetch_small").human("clear")
    assistant = Assistant(task, task.parameters.changed(settings))
    *_, last = map(assistant.update, script.evidence)
    hint = assistant.planner.request(*last)
    traits = replace(Traits(false_beliefs=2), heed=1, doubt=0)
    person = Person(traits, task, task.start, np.random.default_rng(0))
    person.read(hint)
    size = [aspect.name for aspect in task.aspects].index("size")
    assert (person.belief[size] == task.start[size]) == ("size: small" in hint.text) == mended
    assert hint.cost == (3.0 if mended else 1.5)
