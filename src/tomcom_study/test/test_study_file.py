"""The study file, the orders of conditions, and the stages that follow from both."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from study_samples import PRACTICE, STUDY, TASK, write_study

from tomcom_ros.core.errors import InputError
from tomcom_study.session.protocol.order import assign, imbalance, williams
from tomcom_study.session.protocol.stages import stages_of
from tomcom_study.session.protocol.study import load_study
from tomcom_study.session.protocol.wizard import hotkeys

KIT = Path(__file__).parents[3] / "examples/kit_assembly/task.yaml"


def draw_orders(conditions, count, seed):
    return [each.order for each in assign([], conditions, count, seed)]


@pytest.mark.parametrize("n", range(1, 8))
def test_each_condition_is_as_often_in_each_period_and_after_each_other(n):
    conditions = list("abcdefg"[:n])
    orders = draw_orders(conditions, 2 * len(williams(conditions)), seed=5)
    assert all(sorted(order) == conditions for order in orders)
    places = Counter(place for order in orders for place in enumerate(order))
    pairs = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(places), len(set(places.values()))) == (n * n, 1)
    assert len(pairs) == n * (n - 1)
    assert len(set(pairs.values())) <= 1
    assert not imbalance([], conditions, len(orders))


def test_the_seed_fixes_the_orders_and_more_people_only_extend_them():
    orders = draw_orders("abc", 18, seed=1)
    assert draw_orders("abc", 7, seed=1) == orders[:7]
    assert draw_orders("abc", 18, seed=2) != orders
    assert "Plan for 6 or 12." in imbalance([], "abc", 7)
    assert "Plan for 2." in imbalance([], "ab", 1)


def test_the_sushi_study_follows_the_published_protocol():
    study = load_study("sushi")
    form = study.form
    orders = draw_orders(list(form.conditions), form.participants, form.seed)
    assert list(Counter(orders).values()) == [7, 7]
    stages = stages_of(form, ("unassisted", "assisted"))
    assert [each.name or each.condition for each in stages if each.period] == [
        *("unassisted", "general", "difficulty"),
        *("assisted", "general", "difficulty", "signals"),
    ]
    assert all("not the original" in each.source for each in form.questionnaires.values())
    # She cannot tell the condition from what she reads, and the planner decides in both.
    assert not any("assisted" in each.page.title + each.page.text for each in stages)
    assert {name: study.parameters(name).speaker for name in form.conditions} == {
        "assisted": "wizard",
        "unassisted": "nobody",
    }
    assert {study.parameters(name).policy for name in form.with_practice} == {"tomcom"}
    keys = list(hotkeys(study.task).values())
    assert all(keys)
    assert len(set(keys)) == len(keys)


def test_the_button_study_has_5_practice_and_20_scored_episodes():
    study = load_study("buttons")
    assert study.form.participants == 9
    assert "episodes: 20" in study.task_of("unassisted").text
    assert "episodes: '5'" in study.task_of("practice").text


def test_a_condition_s_parameters_lie_over_the_study_s(tmp_path):
    text = STUDY + "parameters: {hint_cost: 3, filter: particle}\n"
    study = load_study(write_study(tmp_path, text))
    wizard, planner = map(study.parameters, ("wizard", "planner"))
    assert (wizard.hint_cost, wizard.filter, wizard.speaker) == (3, "particle", "wizard")
    assert (planner.hint_cost, planner.filter, planner.speaker) == (0.5, "particle", "policy")


def test_a_task_that_is_changed_for_practice_keeps_its_pictures(tmp_path):
    text = STUDY.replace("corridor.yaml", str(KIT))
    text += "practice: {seconds: 60, task_keys: {name: trying}}\n"
    study = load_study(write_study(tmp_path, text))
    assert study.task_of("practice").name == "trying"
    assert study.task_of("practice").text.count("#picture ") == study.task.text.count("#picture ")
    assert "#picture " in study.task.text


def test_a_wizard_needs_a_task_with_hints(tmp_path):
    path = write_study(tmp_path)
    (tmp_path / "corridor.yaml").write_text(TASK.partition("hints:")[0])
    with pytest.raises(InputError, match=r"line 7.*The task has no hints"):
        load_study(path)


def test_the_titles_of_her_stages_can_be_in_her_language(tmp_path):
    words = "words: {tracker: Brille, check: Gleich., practice: Übung, round: Runde, of: von}\n"
    form = load_study(write_study(tmp_path, STUDY + PRACTICE + words)).form
    pages = {each.page.title: each.page.text for each in stages_of(form, ("wizard", "planner"))}
    assert pages["Brille"] == "Gleich."
    assert {"Übung 1", "Runde 2 von 2"} <= pages.keys()


def test_a_file_as_windows_saves_it_reads_alike(tmp_path):
    clean = load_study(path := write_study(tmp_path))
    path.write_bytes(STUDY.replace("\n", "\r\n").encode("utf-16"))
    assert load_study(path) == clean


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ("format: 1", "format: 2", 1, "reads study format 1, not 2. Upgrade"),
        ("format: 1\n", "", 1, "starts with 'format: 1'"),
        ("corridor.yaml", "hall.yaml", 3, "hall.yaml: No such file"),
        ("corridor.yaml", "suhsi", 3, "Did you mean 'sushi'?"),
        ("participants: 2", "participants: 0", 4, "greater than or equal to 1"),
        ("seed:", "sed:", 5, "Did you mean 'seed'?"),
        ("wizard: {", "../up: {", 7, "is no name"),
        ("wizard: {", "practice: {", 7, "Choose another"),
        ("hints: wizard", "hints: wizzard", 7, "Did you mean 'wizard'?"),
        ("hints: wizard", "hints: oracle", 7, "Use one of"),
        ("hint_cost: 0.5", "hint_cots: 0.5", 8, "Did you mean 'hint_cost'?"),
        ("hint_cost: 0.5", "hint_cost: -1", 8, "cannot be '-1'"),
        ("hint_cost: 0.5", "filter: bnak", 8, "Did you mean 'bank'?"),
        ("hint_cost: 0.5", "speaker: wizard", 8, "'hints' says who speaks"),
        ("hint_cost: 0.5", "policy: threshold", 8, "'hints' names it"),
        ("seconds: 600\nq", "seconds: 10 min\nq", 19, "not '10 min'"),
        ("It was easy.", "It was easy., labels: [one]", 24, "2 to 11 labels"),
        ("id: saw", "id: easy", 25, "'easy' is taken"),
        ("only_if: saw", "only_if: easy", 26, "no earlier yes_no item"),
        ("at_most: 3", "at_least: 9", 28, "Raise that too"),
        ("at_most: 3", "task_keys: {oders: 2}", 28, "This key is unknown"),
        ("at_most: 3}", "at_most: 3}\nscores: {s: {more: 1}}", 29, "no item with a number"),
        ("at_most: 3}", "at_most: 3}\ncorrelations: [[easy, hard]]", 29, "no score or item"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_cure(tmp_path, old, new, line, cure):
    assert (STUDY + PRACTICE).count(old) == 1
    path = write_study(tmp_path, (STUDY + PRACTICE).replace(old, new))
    with pytest.raises(InputError) as refusal:
        load_study(path)
    assert str(refusal.value).startswith(f"{path}, line {line}")
    assert cure in str(refusal.value)
