"""What a correct task file compiles to."""

from itertools import product

import numpy as np
import pytest
from task_samples import LAMP, TEA, changed, state_of

from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_tasks import load_task, parse_task
from tomcom_tasks.format.cases import Vocabulary
from tomcom_tasks.model.rules import Case

SIZES = (2, 3, 4, 2)


def random_case(random, result):
    tests = {
        j: frozenset(np.flatnonzero(random.random(size) < 0.6).tolist())
        for j, size in enumerate(SIZES)
        if random.random() < 0.6
    }
    return Case(tests, result=result)


def test_of_overlapping_cases_exactly_the_first_remains():
    words = Vocabulary({str(j): list("abcd"[:size]) for j, size in enumerate(SIZES)})
    random = np.random.default_rng(0)

    def fitting(cases, state):
        return [c.result for c in cases if all(state[j] in t for j, t in c.tests.items())]

    for _ in range(200):
        cases = [random_case(random, result) for result in range(6)]
        disjoint = words.disjoint(cases, ())
        for state in product(*map(range, SIZES)):
            assert fitting(disjoint, state) == fitting(cases, state)[:1]


def test_every_key_of_the_explicit_form_reaches_the_task():
    task = parse_task(LAMP)
    switch, fuse, lamp, door = task.aspects
    assert (switch.label, switch.prior.tolist()) == ("wall switch", [1, 0])
    assert (fuse.fixed, fuse.concentration, fuse.drift) == (True, 4, 0.1)
    assert (lamp.known, door.fixed) == (True, False)
    assert [(a.actor, a.name, a.key) for a in task.actions] == [
        (HUMAN, "flip", "f"),
        (HUMAN, "try", ""),
        (HUMAN, "wait", ""),
        (ROBOT, "flip", ""),
    ]
    assert task.habit_logits({}).tolist() == [[1.5, 1.5, 0], [0, 0, 0], [0, 0, 0]]
    assert task.matters(task.start).tolist() == [True, True, False, True]
    assert task.readings(np.array([task.start, state_of(task, switch="on")]))[:, 0].tolist() == [
        0,
        1,
    ]
    assert (task.regions[0].aspects.tolist(), task.hints[0].reliability) == ([0], 0.9)
    assert task.parameters.lapse == 0.1


def test_effects_happen_at_once():
    swap = "{switch: {from: lamp}, lamp: {from: switch}}"
    task = parse_task(changed(LAMP, "{lamp: {from: switch}}", swap))
    after = task.step(state_of(task, switch="on")[None], task.action_number(HUMAN, "try"))[0]
    assert np.array_equal(after[0], state_of(task, lamp="on"))


def test_names_that_look_like_numbers_or_truth_values_stay_as_typed():
    task = parse_task(changed(TEA, "[cold, hot]", "[cold, hot, no, 010, 1.10, null]"))
    assert task.aspects[0].values[2:] == ("no", "010", "1.10", "null")


def test_a_merged_alias_gives_way_to_the_keys_beside_it():
    text = changed(TEA, "boil: {", "heat: &heat {")
    task = parse_task(
        changed(text, "  brew_left:", "  boil: {<<: *heat, who: human}\n  brew_left:")
    )
    boiled = task.step(task.start[None], task.action_number(HUMAN, "boil"))[0]
    assert task.decode(boiled[0])[0] == "hot"
    assert [task.actions[i].name for i in task.actions_of(ROBOT)] == ["heat"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    text = TEA + "description: Thé für zwei\n"
    (tmp_path / "tea.yaml").write_bytes(text.replace("\n", newline).encode(encoding))
    assert load_task(tmp_path / "tea.yaml").text == text


def test_no_break_spaces_count_as_spaces():
    assert parse_task(TEA.replace(" ", "\u00a0")).hints[0].text == "The tea is on the right"


FAMILY = """
from tomcom_tasks.solvers import general as solver
from tomcom_ros.files.document import MistakeError

def expand(data):
    if not data["steps"].isdigit():
        raise MistakeError(("steps",), "Write a number.")
    steps = int(data["steps"])
    onward = {str(i): str(i + 1) for i in range(steps)}
    return {
        "aspects": {"at": {"values": [*onward, str(steps)]}},
        "actions": {"climb": {"set": {"at": {"map": onward}}}},
        "goal": {"at": str(steps)},
    }, solver.solve
"""


def test_a_users_package_adds_a_family_through_an_entry_point(tmp_path, monkeypatch):
    (tmp_path / "ladder_family.py").write_text(FAMILY)
    (info := tmp_path / "ladder-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: ladder\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tomcom.family]\nladder = ladder_family:expand\n")
    monkeypatch.syspath_prepend(tmp_path)
    head = "format: 1\nname: up\nfamily: ladder\n"
    task = parse_task(head + "steps: 3\n")
    assert task.value(task.start[None])[0] == -3
    with pytest.raises(InputError, match=r"up\.yaml, line 4 \(steps\): Write a number"):
        parse_task(head + "steps: many\n", "up.yaml")
